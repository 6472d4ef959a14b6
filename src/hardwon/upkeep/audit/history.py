"""The scores of earlier audits."""

from typing import Any

from hardwon.documents.json_lines import read_lines
from hardwon.documents.locations import logs_folder
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def history_path(workspace: Workspace) -> str:
    return f"{logs_folder(workspace)}/audit-history.jsonl"


def audit_history(workspace: Workspace) -> list[dict[str, Any]]:
    """Oldest first, each with a text `ts` and a whole `health_score`. Whatever else is there costs a note."""
    path = history_path(workspace)
    try:
        lines = read_lines(workspace, path) if workspace.exists(path) else []
    except HardwonError as error:
        workspace.reporter.note(f"skipped {error}")
        return []
    records = []
    for number, record in lines:
        score = record.get("health_score") if record else None
        if record and isinstance(record.get("ts"), str) and isinstance(score, int | float) and 0 <= score <= 100:
            records.append(record | {"health_score": round(score)})
        else:
            workspace.reporter.note(f"{path}:{number}: not the record of an audit, and skipped")
    return records
