"""The file that `--out` names, which may be inside the repository or anywhere else."""

import os
from pathlib import Path

from hardwon.workspace.atomic import sweep, write_atomic
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.limits import MB
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import Transaction, WriteMode, real_path
from hardwon.workspace.workspace import Workspace, read_file

_MAX_BYTES = 1024 * MB


class OutFile:
    """Only an earlier report is replaced, since a typing slip could name a source file.

    A report is known by a line that starts with `marker`. A file with one of `suffixes` is replaced even without it.
    """

    def __init__(self, workspace: Workspace, typed: str, marker: str, suffixes: tuple[str, ...] = ()) -> None:
        self._workspace, self._typed, self._marker = workspace, typed, marker
        self.file = Path(os.path.normpath(workspace.start / os.path.expanduser(typed)))
        self._is_inside = self.file.is_relative_to(workspace.root)
        self.path = self.file.relative_to(workspace.root).as_posix() if self._is_inside else str(self.file)
        self._has_suffix = self.file.suffix.lower() in suffixes and not self.file.is_symlink()
        if self._is_inside:  # a link that came with the repository may not lead out of it
            workspace.locate(self.path)
        self._read()  # refuse before the report is made, which can be slow

    def write(self, text: str, *, dry_run: bool = False, generated: bool = False) -> Change:
        """Write `text` as UTF-8. `generated` says that nobody edits such a report, so no copy of the last is kept."""
        data = text.encode(errors="replace")
        with Transaction(self._workspace, WriteMode(dry_run)) as transaction:
            change = Change(self._typed, before := self._read(), data.decode())
            if self._is_inside:
                path = real_path(self._workspace, self.path)
                generated = generated and (before is None or self._is_report(before))
                if before and before.data != before.text.encode() and not change.is_empty:
                    transaction.write([Change(path, before, None)], generated=generated)  # an edit keeps its encoding
                    before = None
                transaction.write([Change(path, before, change.after)], generated=generated)
            elif not (dry_run or change.is_empty):
                try:
                    write_atomic(self.file, data)
                    sweep(self.file.parent)
                except OSError as error:
                    raise HardwonError(f"cannot be written: {os_reason(error)}", path=self._typed) from error
        return change

    def _read(self) -> Source | None:
        if not self.file.exists():
            return None
        if not self.file.is_file():
            raise HardwonError("is not a file", path=self._typed, fix="Give --out the file's own name.")
        source = read_file(self.file, _MAX_BYTES, name=self._typed)
        if source.text.strip() and not (self._has_suffix or self._is_report(source)):
            fix = "Name another file with --out, or remove it."
            raise HardwonError("exists, and is not an earlier report", path=self._typed, fix=fix)
        return source

    def _is_report(self, source: Source) -> bool:
        return f"\n{self._marker}" in f"\n{source.text}"
