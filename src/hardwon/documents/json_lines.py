"""Logs of JSON lines in the repository, which people edit and merge."""

import json
from typing import Any, NamedTuple

from hardwon.workspace import limits
from hardwon.workspace.workspace import Workspace

_LOG_BYTES = 64 * limits.MB


class Line(NamedTuple):
    """`number` counts from 1. `record` is None where the line is not a JSON object."""

    number: int
    record: dict[str, Any] | None


def read_lines(workspace: Workspace, path: str) -> list[Line]:
    """Every line that is not blank. Appending from PowerShell can leave a byte-order mark on any of them."""
    lines = enumerate(workspace.read(path, _LOG_BYTES).text.split("\n"), 1)
    return [Line(number, _record(text)) for number, line in lines if (text := line.strip().lstrip("\ufeff"))]


def _record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
