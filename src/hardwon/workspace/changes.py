"""Edits to the work tree as values, so that every writer can show a diff instead of writing."""

import contextlib
import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hardwon.workspace.atomic import sweep, write_atomic
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.source import Source, split_lines
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class Change:
    """One file's new text. `before` is None for a new file, and `after` is None for a deletion."""

    path: str
    before: Source | None
    after: str | None

    @property
    def is_empty(self) -> bool:
        return (self.before.text if self.before else None) == self.after

    @cached_property
    def data(self) -> bytes | None:
        """`after` as it goes to disk, in the encoding and with the line ends of `before`."""
        return None if self.after is None else (self.before or Source()).encode(self.after)

    def diff(self) -> str:
        lines = difflib.unified_diff(
            split_lines(self.before.text if self.before else ""),
            split_lines(self.after or ""),
            f"a/{self.path}" if self.before else "/dev/null",
            "/dev/null" if self.after is None else f"b/{self.path}",
        )
        ending = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + ending for line in lines)


def change_to(workspace: Workspace, path: str, text: str | None) -> Change:
    """The change that gives `path` this text, whether or not it exists yet."""
    return Change(path, workspace.read(path) if workspace.exists(path) else None, text)


def diff_of(changes: Iterable[Change]) -> str:
    return "".join(change.diff() for change in changes)


def apply(workspace: Workspace, changes: Iterable[Change]) -> list[str]:
    """Make the changes and return the paths touched.

    Nothing is done if any file differs from its `before`. Deletions come last, so that an interruption
    leaves too much rather than too little.
    """
    real = sorted((change for change in changes if not change.is_empty), key=lambda c: c.after is None)
    for change in real:
        _require_unchanged(workspace.locate(change.path), change)
    for change in real:
        _make(workspace.locate(change.path), change)
    return [change.path for change in real]


def _require_unchanged(file: Path, change: Change) -> None:
    try:
        now = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        now = None
    except OSError as error:
        raise HardwonError(f"cannot be read: {os_reason(error)}", path=change.path) from error
    if now != (change.before.data if change.before else None):
        raise HardwonError("changed while hardwon was working", path=change.path, fix="Run it again.")


def _make(file: Path, change: Change) -> None:
    missing = [folder for folder in file.parents if not folder.exists()]
    try:
        if change.data is None:
            file.unlink()
        else:
            write_atomic(file, change.data)
            sweep(file.parent)
            if file.read_bytes() != change.data:
                raise HardwonError("does not read back as it was written", path=change.path)
    except OSError as error:
        for folder in missing:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise HardwonError(f"cannot be written: {os_reason(error)}", path=change.path) from error
