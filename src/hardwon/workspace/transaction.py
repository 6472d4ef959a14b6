"""The one way to write in the work tree: lock, write, read back, commit."""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hardwon.workspace.atomic import write_atomic
from hardwon.workspace.changes import Change, apply
from hardwon.workspace.cleanup import BACKUP_SECONDS
from hardwon.workspace.commit import CommitDeclinedError, WrittenFile, commit_files
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.git import GitError
from hardwon.workspace.locks import write_lock
from hardwon.workspace.source import Source
from hardwon.workspace.text import conflict_line, shorten
from hardwon.workspace.workspace import Workspace

_SUBJECT_LENGTH = 72


@dataclass(frozen=True)
class WriteMode:
    """`--dry-run` and `--commit`."""

    dry_run: bool = False
    commit: bool = False


WRITE = WriteMode()


class ConflictError(HardwonError):
    """A file holds the markers of an unresolved merge."""


class Transaction:
    """Holds the repository's write lock. Read the files inside it, so that no other writer comes in between.

    It is not re-entrant. A dry run takes no lock and writes nothing, but raises for what a real run would refuse.
    """

    def __init__(self, workspace: Workspace, mode: WriteMode = WRITE) -> None:
        self.workspace, self.mode = workspace, mode
        self.declined = ""  # why the last write was not committed, if it should have been
        self._lock = contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self.mode.commit:
            self.workspace.git.require("--commit")
        if not self.mode.dry_run:
            self._lock.enter_context(write_lock(self.workspace))
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.close()

    def write(
        self, changes: Iterable[Change], subject: str = "", op: str = "", *, generated: bool = False, used_up: str = ""
    ) -> str:
        """Make the changes, and return the id of their commit if one was made. With no `subject`, none is.

        `op` is `extend`, `correct` or `purge`. `generated` files hold nobody's writing, and are simply replaced.
        `used_up` names a file, such as an approved proposal, whose deletion is committed whatever version git has.
        """
        changes = [change for change in changes if not change.is_empty]
        paths = {change.path: _path_for_git(self.workspace, change) for change in changes}  # raises for a refused path
        edited = [] if generated else [each for each in changes if each.before and each.path != used_up]
        for change in edited:
            _require_no_conflict(self.workspace, change)
        if self.mode.dry_run or not changes:
            return ""
        notes = _back_up(self.workspace, edited)
        _back_up(self.workspace, [each for each in changes if each.path == used_up])  # the user knows that it goes
        apply(self.workspace, changes)
        for note in notes:
            self.workspace.reporter.note(note)
        if not (self.mode.commit and subject):
            return ""
        files = [
            WrittenFile(paths[each.path], each.before.data if each.before else None, each.data, each.path == used_up)
            for each in changes
        ]
        return self._commit(files, shorten(subject, _SUBJECT_LENGTH), op)

    def _commit(self, files: Sequence[WrittenFile], subject: str, op: str) -> str:
        self.declined = ""
        try:
            return commit_files(self.workspace.git, files, subject, op)
        except CommitDeclinedError as error:
            self.declined = f"written, but not committed: {error}"
            self.workspace.reporter.refuse(self.declined)
            return ""
        except GitError as error:
            raise HardwonError(f"is written, but not committed: {error}", path=files[0].path) from error


def _require_no_conflict(workspace: Workspace, change: Change) -> None:
    """Markers inside a code block may be quoted on purpose, so there git is asked."""
    text, git = change.before.text if change.before else "", workspace.git
    if "\n>>>>>>>" not in text:
        return
    line = conflict_line(text)
    if line or (git.available and git.run("ls-files", "--unmerged", "--", real_path(workspace, change.path))):
        raise ConflictError("has conflict markers", path=change.path, line=line, fix="Resolve the conflict first.")


def real_path(workspace: Workspace, path: str) -> str:
    """`path` once its links are followed. It must lie in the repository."""
    return Path(os.path.realpath(workspace.locate(path))).relative_to(workspace.root).as_posix()


def _path_for_git(workspace: Workspace, change: Change) -> str:
    """A write goes to the file that a link leads to, but a deletion removes the link itself."""
    if change.after is not None:
        return real_path(workspace, change.path)
    path = Path(change.path)
    return (Path(real_path(workspace, path.parent.as_posix())) / path.name).as_posix()


def _back_up(workspace: Workspace, changes: Sequence[Change]) -> list[str]:
    """Copy each file that is about to lose a line which git does not hold. Return what the user should be told.

    A line that is only reworded, as by a repair or a new date, gets its copy without a note.
    """
    removed = {change: lines for change in changes if (lines := _lines(change.before) - _lines(change.after))}
    paths = {change: real_path(workspace, change.path) for change in removed}
    names = [f"{place}:./{path}" for path in paths.values() for place in ("HEAD", ":0")]
    in_git = workspace.git.blobs(names) if names and workspace.git.available else {}
    folder = workspace.state_dir / "backups" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    notes = []
    for change, lines in removed.items():
        for place in ("HEAD", ":0"):
            lines -= _lines(Source(in_git.get(f"{place}:./{paths[change]}", b"")))
        if lines and change.before:
            _save_copy(folder, paths[change], change.before)  # as given, a path could climb out of `folder`
            if _drops_words(lines, change.after or ""):
                notes.append(
                    f"{change.path} had uncommitted text that is now gone. A copy is in {folder / paths[change]}"
                )
    return notes


def _lines(text: Source | str | None) -> set[str]:
    whole = text.text if isinstance(text, Source) else text or ""
    return set(filter(None, map(str.strip, whole.split("\n"))))


def _drops_words(lines: set[str], text: str) -> bool:
    """Whether `text` has fewer than half the words of one of the lines."""
    kept = set(re.findall(r"[^\W\d_]+", text.lower()))
    per_line = (set(re.findall(r"[^\W\d_]+", line.lower())) for line in lines)
    return any(2 * len(words & kept) < len(words) for words in per_line)


def _save_copy(folder: Path, path: str, source: Source) -> None:
    try:
        if not folder.exists():
            folder.mkdir(0o700, parents=True)
            for old in folder.parent.iterdir():
                if time.time() - old.stat().st_mtime > BACKUP_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        write_atomic(folder / path, source.data, durable=False)
    except OSError as error:
        cause = f"has uncommitted text, and no copy of it can be kept in {folder.parent}: {os_reason(error)}"
        raise HardwonError(cause, path=path, fix="Commit it first, or set HARDWON_STATE_DIR.") from error
