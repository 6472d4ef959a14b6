"""Which commits added, changed and deleted which files, read with one git process."""

import datetime
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hardwon.workspace.git import Git, GitError
from hardwon.workspace.workspace import Workspace

DAY = 24 * 60 * 60
LOOK_BACK = 60 * DAY  # a lesson may describe code as it was this long before it was committed
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=dirty")


class Commit(NamedTuple):
    """`age` counts commits back from the work tree, whose uncommitted changes are the commit with no `id`."""

    age: int
    id: str
    time: int
    subject: str

    @property
    def date(self) -> datetime.date:
        return datetime.datetime.fromtimestamp(min(self.time, 2**33), datetime.UTC).date()


class Edit(NamedTuple):
    """A file added (`A`), deleted (`D`) or changed. `blob` is its content after, or before a deletion."""

    commit: Commit
    status: str
    path: str
    blob: str


class History:
    """The commits since a while before the first lesson in `folders`, newest first."""

    def __init__(self, workspace: Workspace, folders: Sequence[str]) -> None:
        self.workspace = workspace
        self.git: Git = workspace.git
        self.complete = True
        self.work_tree = Commit(0, "", int(datetime.datetime.now(datetime.UTC).timestamp()), "")
        self.commits = [self.work_tree]
        self.edits: defaultdict[str, list[Edit]] = defaultdict(list)
        self.edits_in: defaultdict[Commit, list[Edit]] = defaultdict(list)
        self._deletions: dict[Commit, dict[str, str]] = {}
        self.head = self.git.resolve("HEAD")
        if self.head is None:
            self.note_incomplete("there are no commits yet" if self.git.available else "git has no repository here")
            return
        if self.git.is_shallow():
            self.note_incomplete("this is a shallow clone", "`git fetch --unshallow` brings the rest.")
        self._read(folders)

    def note_incomplete(self, why: str, fix: str = "") -> None:
        """Tell the user, once, that some drift cannot be detected."""
        if self.complete:
            self.workspace.reporter.note(f"drift lacks history, and may miss what has gone: {why}. {fix}".strip())
        self.complete = False

    def run_git(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        """git's output, or as much of it as git can give from the objects in this clone."""
        try:
            return self.git.run_bytes(*args, stdin=stdin, env=env)
        except GitError:
            self.note_incomplete("some of git's objects are missing, as in a partial clone")
            return self.git.run_bytes(*args, stdin=stdin, env=env, ok=range(256))

    @cached_property
    def by_id(self) -> dict[str, Commit]:
        return {commit.id: commit for commit in self.commits}

    def versions(self, path: str) -> list[Edit]:
        """A document's committed versions, oldest first, followed through its moves."""
        found: list[Edit] = []
        age = -1
        while edits := [edit for edit in self.edits.get(path, []) if edit.commit.age > age and edit.status != "D"]:
            found += edits
            age = edits[-1].commit.age
            path = self._moved_from(edits[-1])
        return [edit for edit in reversed(found) if edit.commit.id]

    def _moved_from(self, added: Edit) -> str:
        deleted = self._deleted_in(added.commit)
        name = posixpath.basename(added.path)
        return deleted.get(added.blob) or (deleted.get(name, "") if name.lower() != "readme.md" else "")

    def _deleted_in(self, commit: Commit) -> dict[str, str]:
        """The paths that a commit deleted, by their content and by their name."""
        if commit not in self._deletions:
            gone = [edit for edit in self.edits_in[commit] if edit.status == "D"]
            self._deletions[commit] = {key: e.path for e in gone for key in (e.blob, posixpath.basename(e.path))}
        return self._deletions[commit]

    def _read(self, folders: Sequence[str]) -> None:
        times = self.run_git("log", "--format=%ct", "HEAD", "--", *folders) or self.run_git("log", "-1", "--format=%ct")
        since = max(min(map(int, times.split()), default=0) - LOOK_BACK, 0)
        self._add(self.run_git("diff", *_RAW, "HEAD", "--"))
        order = ("--date-order", f"--max-age={since}", "--root", "--format=%x01%H %ct %s")
        self._add(self.run_git("log", *_RAW, *order, "HEAD", "--"))

    def _add(self, output: bytes) -> None:
        fields = fields_of(output)
        for field in fields:
            if field.startswith("\x01"):
                name, time, subject = field[1:].split(" ", 2)
                readable = os.fsencode(subject).decode(errors="replace")
                self.commits.append(Commit(len(self.commits), name, int(time or 0), readable))
            elif field.startswith(":"):
                *_, old, new, status = field.split()
                edit = Edit(self.commits[-1], status, next(fields, ""), old if status == "D" else new)
                self.edits[edit.path].append(edit)
                self.edits_in[edit.commit].append(edit)


def fields_of(output: bytes) -> Iterator[str]:
    """The fields of `--raw -z` output."""
    return (field.lstrip("\n") for field in os.fsdecode(output).split("\0"))
