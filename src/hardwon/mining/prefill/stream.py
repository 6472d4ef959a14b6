"""A transcript as a stream of events. No host's format is stable, so whatever is unknown is skipped."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hardwon.mining.prefill.claude_code import ClaudeCode
from hardwon.mining.prefill.codex import Codex
from hardwon.mining.prefill.events import Event, Folder
from hardwon.workspace.limits import MB

_LONGEST_LINE = 16 * MB


def read_events(file: Path) -> Iterator[Event]:
    """One line is held at a time."""
    claude_code, codex = ClaudeCode(), Codex()

    def events_in(line: dict[str, Any]) -> Iterator[Event]:
        entry = line.get("payload") or line  # the first rollouts had no envelope
        if isinstance(folder := entry.get("cwd"), str):
            yield Folder(folder)
        yield from claude_code.read(line) if line["type"] in ("user", "assistant") else codex.read(entry)

    for text in _lines(file):
        try:
            yield from events_in(json.loads(text.lstrip("\ufeff")))
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):  # not JSON, or not a known shape
            continue


def _lines(file: Path) -> Iterator[str]:
    with file.open("rb") as raw:
        encoding = "utf-16" if raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        text = io.TextIOWrapper(raw, encoding, errors="replace")
        yield from iter(lambda: text.readline(_LONGEST_LINE), "")
