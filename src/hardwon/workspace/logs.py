"""Logs of JSON lines. They fail open: one that cannot be written costs a note, never the command."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hardwon.workspace.errors import os_reason
from hardwon.workspace.reporter import Reporter


def append_record(file: Path, record: Mapping[str, object], reporter: Reporter, *, rotate_at: int = 0) -> None:
    """Add one line. A log over `rotate_at` bytes first moves to `NAME.1`, replacing the one before it."""
    line = json.dumps(record).encode() + b"\n"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if rotate_at and file.exists() and file.stat().st_size > rotate_at:
            file.replace(file.with_name(f"{file.name}.1"))
        with file.open("ab+", buffering=0) as log:
            if log.tell():
                log.seek(-1, 2)
                if log.read(1) != b"\n":  # a torn or hand-edited last line must not swallow this one
                    line = b"\n" + line
            log.write(line)
    except OSError as error:
        reporter.note(f"the log {file} cannot be written: {os_reason(error)}")


def read_records(file: Path, reporter: Reporter) -> list[dict[str, Any]]:
    """Oldest first, those in `NAME.1` included. A line that a killed writer left incomplete is skipped."""
    records = []
    for part in (file.with_name(f"{file.name}.1"), file):
        try:
            lines = part.read_bytes().splitlines()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            reporter.note(f"the log {part} cannot be read: {os_reason(error)}")
            continue
        for line in lines:
            with contextlib.suppress(ValueError, RecursionError):
                records.append(json.loads(line))
    return [record for record in records if isinstance(record, dict)]
