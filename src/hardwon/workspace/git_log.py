"""Git's log, read in one process and without the contents of any file. The hook imports this."""

import datetime
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.workspace.git import Git

DAY = 24 * 60 * 60
RAW_FLAGS = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=dirty")
_FORMAT = "--format=%x01%H%x00%P%x00%an <%ae>%x00%at%x00%ct%x00%s%x00%b"


class FileChange(NamedTuple):
    """What one commit did to one file. A blob id of zeros stands for no file, or for the work tree's."""

    status: str  # git's letter: A added, D deleted, M modified, R renamed, T changed its type
    path: str
    old_path: str  # differs from `path` only in a rename
    old_blob: str
    new_blob: str


class Commit(NamedTuple):
    id: str
    parents: Sequence[str] = ()
    author: str = ""  # `Name <address>`
    author_time: int = 0  # a rebase keeps this one
    commit_time: int = 0
    subject: str = ""
    body: str = ""
    changes: Sequence[FileChange] = ()

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def date(self) -> datetime.date:
        """The day on which it was committed. A forged time can lie beyond the last year that `datetime` has."""
        return datetime.datetime.fromtimestamp(min(self.commit_time, 2**33), datetime.UTC).date()

    @property
    def files(self) -> list[str]:
        return [change.path for change in self.changes]


def read_log(
    git: Git,
    *selection: str,
    paths: Sequence[str] = (),
    changes: bool = True,
    renames: bool = False,
    timeout: float | None = None,
) -> list[Commit]:
    """What `git log SELECTION -- PATHS` lists, newest first."""
    command = log_command(*selection, paths=paths, changes=changes, renames=renames)
    return parse_log(git.run_bytes(*command, timeout=timeout))


def log_command(*selection: str, paths: Sequence[str] = (), changes: bool = True, renames: bool = False) -> list[str]:
    """git's arguments for `parse_log`. Only exact `renames` are found, since the others need every file's content."""
    files = (*RAW_FLAGS, "--root", "-M100%" if renames else "--no-renames") if changes else ("-z",)
    return ["log", "--no-notes", _FORMAT, *files, *selection, "--", *paths]


def parse_log(output: bytes) -> list[Commit]:
    commits: list[Commit] = []
    changes: list[FileChange] = []
    fields = iter(output.split(b"\0"))
    for field in fields:
        field = field.lstrip(b"\n")
        if field.startswith(b"\x01"):
            parents, author, written, landed, subject, body = (
                next(fields, b"").decode(errors="replace") for _ in range(6)
            )
            changes = []
            times = int(written or 0), int(landed or 0)
            commits.append(Commit(field[1:].decode(), parents.split(), author, *times, subject, body, changes))
        elif field.startswith(b":"):
            changes.append(_file_change(field, fields))
    return commits


def parse_changes(output: bytes) -> list[FileChange]:
    """The output of `git diff` or `git diff-tree` with `RAW_FLAGS`."""
    fields = iter(output.split(b"\0"))
    return [_file_change(field, fields) for field in fields if field.lstrip(b"\n").startswith(b":")]


def _file_change(header: bytes, fields: Iterator[bytes]) -> FileChange:
    *_, old_blob, new_blob, status = header.decode().split()
    old_path = os.fsdecode(next(fields, b""))
    path = os.fsdecode(next(fields, b"")) if status[0] in "RC" else old_path
    return FileChange(status[0], path, old_path, old_blob, new_blob)
