"""Giving a `full`-tier lesson the sections that it lacks, in a process of its own."""

import contextlib
import datetime
import json
import os
import sys
from collections.abc import Mapping, Sequence

from hardwon.capture import Options, capture_draft
from hardwon.documents.headings import Role
from hardwon.documents.lessons import Lessons
from hardwon.mining.model.drafting import commit_evidence, file_evidence, write_parts
from hardwon.mining.model.interface import Model
from hardwon.mining.model.settings import require_model
from hardwon.workspace.atomic import write_atomic
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.logs import append_record
from hardwon.workspace.processes import start_detached
from hardwon.workspace.workspace import Workspace

_ROLES: tuple[Role, ...] = ("tried", "cause", "prevention", "examples")
_WAIT_SECONDS = 120
_LOG_BYTES = 1_000_000
_TASK = (
    "The lesson was saved in haste. From the commits, the code and the related lessons, write the sections that it "
    "lacks. Repeat nothing that it says. A section for which there is no evidence stays empty: never guess."
)


def start(model: Model, path: str, related: Mapping[str, Sequence[str]]) -> list[str]:
    """Start the expansion in the background, and return the notes for the user."""
    if not (gaps := _gaps(model.workspace, path)):
        return []
    try:
        start_detached(__name__, path, json.dumps(related), cwd=model.workspace.root)
    except OSError as error:
        return [f"It cannot be expanded in the background: {os_reason(error)}."]
    return [f"{model.name} is expanding it in the background ({', '.join(gaps)})."]


def expand(model: Model, path: str, related: Mapping[str, Sequence[str]]) -> list[str]:
    """Returns the parts that were added. What the lesson says, even if it was written meanwhile, stays."""
    workspace = model.workspace
    if not (gaps := _gaps(workspace, path)):
        return []
    material = {
        "lesson": workspace.read(path).text,
        "commits": commit_evidence(workspace, related.get("commits", ())[:4]),
        "files": file_evidence(workspace, related.get("files", ())),
        "related-lessons": file_evidence(workspace, related.get("lessons", ())[:3]),
    }
    written = write_parts(model, _TASK, material, gaps)
    parts = {role: written[role] for role in _gaps(workspace, path) if role in written}
    if parts:
        credit = f"Written by the model {model.name}: {', '.join(parts)}"
        options = Options(into=path, on_duplicate="overwrite", wait=_WAIT_SECONDS)
        outcome = capture_draft(workspace, parts | {"related": [credit]}, options)
        if outcome.action == "refused":
            raise HardwonError(outcome.reason)
    return list(parts)


def report_failures(workspace: Workspace) -> None:
    """Tell the user of background expansions that have failed since the last capture."""
    for file in sorted((workspace.state_dir / "failed-expansions").glob("*.txt")):
        with contextlib.suppress(OSError, UnicodeError):
            workspace.reporter.note(file.read_text(encoding="utf-8"))
            file.unlink()


def _gaps(workspace: Workspace, path: str) -> list[str]:
    lesson = Lessons(workspace).find(path)
    return [role for role in _ROLES if not lesson.part(role)]


def _main(path: str, related: str) -> None:
    workspace = Workspace()
    record: dict[str, object] = {"ts": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"), "path": path}
    try:
        record["added"] = expand(require_model(workspace, "an expansion"), path, json.loads(related))
    except (HardwonError, OSError) as error:
        record["error"] = str(error)
        message = f"{path} was saved but not expanded, because {error}".encode(errors="replace")
        with contextlib.suppress(OSError):
            write_atomic(workspace.state_dir / "failed-expansions" / f"{os.getpid()}.txt", message, durable=False)
    append_record(workspace.state_dir / "expansions.jsonl", record, workspace.reporter, rotate_at=_LOG_BYTES)


if __name__ == "__main__":
    _main(*sys.argv[1:])
