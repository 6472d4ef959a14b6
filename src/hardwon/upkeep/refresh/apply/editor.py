"""The work tree during one refresh: what has been written so far, and what git could restore."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import cached_property

from hardwon.upkeep.drift.findings import KEPT_FILE, format_kept, parse_kept
from hardwon.upkeep.refresh.apply.protected_files import without_protected_files
from hardwon.upkeep.refresh.results import RefreshResult
from hardwon.workspace.changes import Change, diff_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import WriteMode
from hardwon.workspace.workspace import Workspace

NewTexts = dict[str, str | None]  # each file's new text, or None for its deletion


class RefusalError(HardwonError):
    """One step cannot be taken safely. The other steps go on."""


class Editor:
    """The files of one refresh, with its edits so far. A dry run sees its own edits, so its diff matches a real run."""

    def __init__(self, workspace: Workspace, mode: WriteMode) -> None:
        self.workspace, self.mode = workspace, mode
        self.result = RefreshResult()
        if mode.commit:
            workspace.git.require("--commit")
        self._original: dict[str, Source | None] = {}  # each file as it was when this run first read it
        self._current: dict[str, Source | None] = {}
        self._written: set[str] = set()
        self._as_committed: set[str] = set()

    def source(self, path: str) -> Source | None:
        if path not in self._current:
            self._original[path] = self._current[path] = (
                self.workspace.read(path) if self.workspace.exists(path) else None
            )
        return self._current[path]

    def text(self, path: str) -> str:
        if (source := self.source(path)) is None:
            raise RefusalError("is no longer there", path=path)
        return source.text

    def wrote(self, path: str) -> bool:
        return path in self._written

    @property
    def written(self) -> list[str]:
        return sorted(path for path in self._written if self._current[path])

    @cached_property
    def _committed(self) -> frozenset[str]:
        """The files that were as HEAD has them before this run wrote anything."""
        git = self.workspace.git
        if git.resolve("HEAD") is None:
            return frozenset()
        changed = git.paths("diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", "HEAD", "--")
        return frozenset(git.paths("ls-tree", "-r", "--name-only", "-z", "HEAD")).difference(changed)

    def is_committed(self, path: str) -> bool:
        return path in self._committed or path in self._as_committed

    def treat_as_committed(self, path: str) -> None:
        """Treat a file as committed, because only hardwon's own stale mark sets it apart from HEAD."""
        self._as_committed.add(path)

    def require_deletable(self, path: str) -> None:
        # git's own list of changes omits a file that it was told to assume unchanged, so the bytes are compared too.
        known = self.wrote(path) or path in self._as_committed
        if not (self.is_committed(path) and (known or self.workspace.git.holds(path))):
            raise RefusalError("git does not hold it as it is, so it could not be brought back", fix="Commit it first.")

    def require_committable(self, path: str) -> None:
        is_new = self.source(path) is None or self._original[path] is None
        if not self.is_committed(path) and self.mode.commit and not is_new:
            raise RefusalError(f"--commit would take in your own changes to {path}", fix="Commit them first.")

    def kept_file_edit(self, name: str, keys: Sequence[str]) -> NewTexts:
        """The edit to the kept file that records `keys` as the kept findings of a lesson or concept."""
        source = self.source(KEPT_FILE)
        kept = parse_kept(source.text) if source else {}
        return {} if set(kept.get(name, ())) == set(keys) else {KEPT_FILE: format_kept(kept | {name: keys})}

    def changes(self, texts: Mapping[str, str | None]) -> list[Change]:
        changes = (Change(path, self.source(path), text) for path, text in texts.items())
        return [change for change in changes if not change.is_empty]

    def make(self, texts: Mapping[str, str | None], subject: str, op: str) -> bool:
        """Write the files of one step, deletions last. Returns whether anything changed."""
        planned = list(without_protected_files(self.workspace, self.changes(texts), subject))
        changes = [change for change, _ in planned if not change.is_empty]
        for change in changes:
            self.require_committable(change.path)
        with self.mode.lock(self.workspace) if changes else contextlib.nullcontext():
            for change in (each for each in changes if each.after is None):
                self.require_deletable(change.path)
            commit = self.mode.make(self.workspace, changes, subject, op)
        self.result.applied += [action for _, action in planned if action]
        self.result.commits += [commit] if commit else []
        for change in changes:
            after = None if change.after is None else Source((change.before or Source()).encode(change.after))
            self._current[change.path] = after
            self._written.add(change.path)
        return bool(changes)

    def finished(self) -> RefreshResult:
        whole = ((path, self._current[path]) for path in sorted(self._written))
        self.result.diff = diff_of(Change(path, self._original[path], now.text if now else None) for path, now in whole)
        return self.result
