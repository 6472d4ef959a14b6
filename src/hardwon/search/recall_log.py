"""Which lessons were brought back, and when. The log is private to the user, and holds no queries."""

import contextlib
import time
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.workspace.logs import append_record, read_records
from hardwon.workspace.workspace import Workspace

_NAME = "recalls.jsonl"
_ROTATE_AT = 2_000_000


class Recall(NamedTuple):
    ts: str
    paths: list[str]
    via: str


def record_recall(workspace: Workspace, paths: Sequence[str], via: str) -> None:
    """Note that `paths` were given as answers. `via` is the way in: `recall`, `run`, `hook` or `mcp`."""
    if paths:
        recall = Recall(timestamp(), list(paths), via)
        append_record(workspace.state_dir / _NAME, recall._asdict(), workspace.reporter, rotate_at=_ROTATE_AT)


def read_recalls(workspace: Workspace) -> list[Recall]:
    """Oldest first."""
    found = []
    for given in read_records(workspace.state_dir / _NAME, workspace.reporter):
        with contextlib.suppress(KeyError, TypeError):
            found.append(Recall(str(given["ts"]), [str(path) for path in given["paths"]], str(given["via"])))
    return found


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
