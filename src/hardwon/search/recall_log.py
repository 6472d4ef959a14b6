"""Which lessons were brought back, and when. The log is private to the user, and holds no queries."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.workspace.errors import os_reason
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
        from hardwon.workspace.logs import append_record

        recall = Recall(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), list(paths), via)
        append_record(workspace.state_dir / _NAME, recall._asdict(), workspace.reporter, rotate_at=_ROTATE_AT)


def read_recalls(workspace: Workspace) -> list[Recall]:
    """Oldest first. A line that a killed writer left incomplete is skipped."""
    found: list[Recall] = []
    for file in (workspace.state_dir / f"{_NAME}.1", workspace.state_dir / _NAME):
        try:
            found += _parse(file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            workspace.reporter.note(f"the log {file} cannot be read: {os_reason(error)}")
    return found


def _parse(log: bytes) -> Iterator[Recall]:
    import json

    for line in log.splitlines():
        try:
            given = json.loads(line)
            yield Recall(str(given["ts"]), [str(path) for path in given["paths"]], str(given["via"]))
        except (ValueError, KeyError, TypeError):
            continue
