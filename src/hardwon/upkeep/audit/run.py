"""An audit, and its two logs. It never changes the catalog, a doc or a decision."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path

from hardwon.documents.catalog import read_catalog
from hardwon.documents.locations import logs_folder
from hardwon.upkeep.audit import page
from hardwon.upkeep.audit.findings import Audit, examine
from hardwon.upkeep.audit.history import audit_history, history_path
from hardwon.workspace.changes import apply, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.logs import append_record
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class Audited:
    """`report` is the page's path, or empty if it could not be written. `previous` is the score before this one."""

    audit: Audit
    previous: int | None
    report: str = ""
    diff: str = ""


def run_audit(workspace: Workspace, *, dry_run: bool = False) -> Audited:
    catalog = read_catalog(workspace)
    if catalog.source is None:
        raise HardwonError(f"there is no catalog at {catalog.path}", fix="Make one with `hardwon catalog init [DIR]`.")
    audit = examine(workspace, catalog, datetime.datetime.now().astimezone())
    history = audit_history(workspace)
    previous = history[-1]["health_score"] if history else None
    report = f"{logs_folder(workspace)}/last-audit.md"
    try:
        log = _own_file(workspace, history_path(workspace))
        if not dry_run:
            append_record(log, audit.to_dict(), workspace.reporter)
        _own_file(workspace, report)
        change = change_to(workspace, report, page.render(audit))
        apply(workspace, [] if dry_run else [change])
    except HardwonError as error:
        workspace.reporter.note(f"the audit's report is not written: {error}")
        return Audited(audit, previous)
    return Audited(audit, previous, report, change.diff())


def _own_file(workspace: Workspace, path: str) -> Path:
    """A log that is a link would have the audit write into whatever it leads to."""
    file = workspace.locate(path)
    if os.path.islink(file):
        raise HardwonError("is a link", path=path)
    return file
