"""Logs of JSON lines in the repository, which people edit and merge."""

import json
from typing import Any, NamedTuple

from hardwon.workspace import limits
from hardwon.workspace.workspace import Workspace

_MAX_LOG_BYTES = 64 * limits.MB


class JsonLine(NamedTuple):
    """`number` counts from 1. `record` is None where the line is not a JSON object."""

    number: int
    record: dict[str, Any] | None


def read_lines(workspace: Workspace, path: str) -> list[JsonLine]:
    """Every line that is not blank. Appending from PowerShell can leave a byte-order mark on any of them."""
    text = workspace.read(path, _MAX_LOG_BYTES).text
    # PowerShell's `>>` adds UTF-16 to a file of UTF-8, and the two halves of that line end then read as two.
    lines = enumerate(text.replace("\n\0\n\0", "\n").replace("\0", "").split("\n"), 1)
    return [JsonLine(number, _record(bare)) for number, line in lines if (bare := line.strip().lstrip("\ufeff"))]


def _record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
