"""Which commits added, changed and deleted which files, read with one git process."""

import posixpath
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from hardwon.upkeep.drift.tree import tracked_path
from hardwon.workspace.git import Git, GitError, partial_clone_error
from hardwon.workspace.git_log import DAY, RAW_FLAGS, Commit, log_command, parse_changes, parse_log
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

LOOK_BACK = 60 * DAY  # a lesson may describe code as it was this long before it was committed


class FileVersion(NamedTuple):
    """A file as a commit added (`A`), deleted (`D`) or changed it. A deletion has the last content as `blob`."""

    commit: Commit
    status: str
    path: str
    blob: str


class History:
    """The commits since a while before the first file in `folders`, newest first, and each path's versions.

    The uncommitted changes come first, as the commit `work_tree`, which has no id. The log is read on first use.
    """

    def __init__(self, workspace: Workspace, folders: Sequence[str]) -> None:
        self.workspace, self.folders = workspace, folders
        self.git: Git = workspace.git
        self.complete = True
        self.lacks_objects = False
        self._deletions: dict[Commit, dict[str, str]] = {}
        self.head = self.git.resolve("HEAD")
        if self.git.refusal:
            self.complete = False
            workspace.reporter.refuse("drift cannot be checked without git")  # a note has just said why
        elif self.head is None:
            self.note_incomplete("there are no commits yet" if self.git.available else "git has no repository here")
        elif self.git.is_shallow():
            self.note_incomplete("this is a shallow clone", "`git fetch --unshallow` brings the rest.")

    @cached_property
    def work_tree(self) -> Commit:
        changes = parse_changes(self.run_git("diff", *RAW_FLAGS, "--no-renames", "HEAD", "--")) if self.head else []
        return Commit("", commit_time=int(time.time()), changes=changes)

    @cached_property
    def commits(self) -> list[Commit]:
        return [self.work_tree, *(self._log_since_first(self.folders) if self.head else ())]

    @cached_property
    def edits(self) -> dict[str, list[FileVersion]]:
        """Each path's versions, newest first."""
        found: defaultdict[str, list[FileVersion]] = defaultdict(list)
        for commit in self.commits:
            for change in commit.changes:
                blob = change.old_blob if change.status == "D" else change.new_blob
                found[change.path].append(FileVersion(commit, change.status, change.path, blob))
        return dict(found)

    @cached_property
    def _ages(self) -> dict[str, int]:
        return {commit.id: age for age, commit in enumerate(self.commits)}

    def _log_since_first(self, folders: Sequence[str]) -> list[Commit]:
        touching = self._log("HEAD", paths=folders, changes=False) or self._log("-1", changes=False)
        since = max(min((commit.commit_time for commit in touching), default=0) - LOOK_BACK, 0)
        return self._log("--date-order", f"--max-age={since}", "HEAD")

    def _log(self, *selection: str, paths: Sequence[str] = (), changes: bool = True) -> list[Commit]:
        return parse_log(self.run_git(*log_command(*selection, paths=paths, changes=changes)))

    def age(self, commit: Commit) -> int:
        """The commit's position, counting back from the work tree at 0."""
        return self._ages[commit.id]

    def has(self, commit_id: str) -> bool:
        return commit_id in self._ages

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
            self.lacks_objects = True
            self.note_incomplete("some of git's objects are missing, as in a blobless clone", partial_clone_error().fix)
            return self.git.run_bytes(*args, stdin=stdin, env=env, ok=range(256))

    def versions(self, path: str) -> list[FileVersion]:
        """A document's committed versions, oldest first, followed through its moves."""
        found: list[FileVersion] = []
        path, age = tracked_path(self.workspace, path), -1
        while edits := [e for e in self.edits.get(path, []) if self.age(e.commit) > age and e.status != "D"]:
            found += edits
            age = self.age(edits[-1].commit)
            path = self._moved_from(edits[-1])
        return [edit for edit in reversed(found) if edit.commit.id]

    def first_commit(self, path: str) -> Commit:
        """The commit that added a document, or the work tree if none has."""
        return next((each.commit for each in self.versions(path)), self.work_tree)

    def of_lessons(self, paths: Iterable[str]) -> "dict[str, LessonHistory]":
        """The committed texts of these files, read with one git process."""
        versions = {path: self.versions(path) for path in paths}
        blobs = self.git.blobs(edit.blob for edits in versions.values() for edit in edits)
        texts = {blob: Source(data).text for blob, data in blobs.items()}
        return {
            path: LessonHistory([(edit.commit, texts.get(edit.blob)) for edit in edits], self)
            for path, edits in versions.items()
        }

    def _moved_from(self, added: FileVersion) -> str:
        deleted = self._deleted_in(added.commit)
        name = posixpath.basename(added.path)
        return deleted.get(added.blob) or (deleted.get(name, "") if name.lower() != "readme.md" else "")

    def _deleted_in(self, commit: Commit) -> dict[str, str]:
        """The paths that a commit deleted, by their content and by their name."""
        if commit not in self._deletions:
            deleted = [change for change in commit.changes if change.status == "D"]
            self._deletions[commit] = {key: e.path for e in deleted for key in (e.old_blob, posixpath.basename(e.path))}
        return self._deletions[commit]


class LessonHistory(NamedTuple):
    """A lesson's committed versions, oldest first. A text is None where git lacks the blob."""

    versions: list[tuple[Commit, str | None]]
    repository: History

    def first_with(self, words: str) -> Commit:
        """The first commit in which the lesson contained `words`."""
        commits = (commit for commit, text in self.versions if text is None or words in text)
        return next(commits, self.repository.work_tree)

    @property
    def first(self) -> Commit:
        return self.first_with("")

    def since(self, words: str) -> "LessonHistory":
        """The history of an entry, which starts with the first version of its file that has it."""
        age = self.repository.age
        first = age(self.first_with(words))
        return self._replace(versions=[each for each in self.versions if age(each[0]) <= first])
