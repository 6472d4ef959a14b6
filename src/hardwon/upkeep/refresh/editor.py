"""The work tree during one refresh: what has been written so far, and what git could bring back."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import cached_property

from hardwon.upkeep.drift.kept import KEPT_FILE, format_kept, parse_kept
from hardwon.upkeep.refresh.results import Result
from hardwon.upkeep.refresh.sparing import spared
from hardwon.workspace.changes import Change, diff_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import WriteMode
from hardwon.workspace.workspace import Workspace

Texts = dict[str, str | None]  # each file's new text, or None for its deletion


class RefusalError(HardwonError):
    """One step cannot be taken safely. The others go on."""


class Editor:
    """A dry run sees its own earlier edits too, so that its diff is that of a real run."""

    def __init__(self, workspace: Workspace, writing: WriteMode) -> None:
        self.workspace, self.writing = workspace, writing
        self.result = Result()
        if writing.commit:
            workspace.git.require("--commit")
        self._first: dict[str, Source | None] = {}  # each file as it was when this run first read it
        self._now: dict[str, Source | None] = {}
        self._written: set[str] = set()
        self._vouched: set[str] = set()

    def source(self, path: str) -> Source | None:
        if path not in self._now:
            self._first[path] = self._now[path] = self.workspace.read(path) if self.workspace.exists(path) else None
        return self._now[path]

    def text(self, path: str) -> str:
        if (source := self.source(path)) is None:
            raise RefusalError("is no longer there", path=path)
        return source.text

    def wrote(self, path: str) -> bool:
        return path in self._written

    @property
    def written(self) -> list[str]:
        return sorted(path for path in self._written if self._now[path])

    @cached_property
    def _committed(self) -> frozenset[str]:
        """The files that were as HEAD has them before this run wrote anything."""
        git = self.workspace.git
        if git.resolve("HEAD") is None:
            return frozenset()
        changed = git.paths("diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", "HEAD", "--")
        return frozenset(git.paths("ls-tree", "-r", "--name-only", "-z", "HEAD")).difference(changed)

    def is_committed(self, path: str) -> bool:
        return path in self._committed or path in self._vouched

    def vouch_for(self, path: str) -> None:
        """Take a file for committed, as it differs from HEAD in nothing that anyone wrote."""
        self._vouched.add(path)

    def require_deletable(self, path: str) -> None:
        # git's own list of changes omits a file that it was told to assume unchanged, so the bytes are compared too.
        known = self.wrote(path) or path in self._vouched
        if not (self.is_committed(path) and (known or self.workspace.git.holds(path))):
            raise RefusalError("git does not hold it as it is, so it could not be brought back", fix="Commit it first.")

    def require_committable(self, path: str) -> None:
        is_new = self.source(path) is None or self._first[path] is None
        if not self.is_committed(path) and self.writing.commit and not is_new:
            raise RefusalError(f"--commit would take in your own changes to {path}", fix="Commit them first.")

    def remembering(self, name: str, keys: Sequence[str]) -> Texts:
        """The edit that makes `keys` the findings that a Keep has answered for a lesson or concept."""
        source = self.source(KEPT_FILE)
        kept = parse_kept(source.text) if source else {}
        return {} if set(kept.get(name, ())) == set(keys) else {KEPT_FILE: format_kept(kept | {name: keys})}

    def changes(self, texts: Mapping[str, str | None]) -> list[Change]:
        changes = (Change(path, self.source(path), text) for path, text in texts.items())
        return [change for change in changes if not change.is_empty]

    def make(self, texts: Mapping[str, str | None], subject: str, op: str) -> bool:
        """Write one concern's files in the order given, deletions last. Says whether anything changed."""
        planned = list(spared(self.workspace, self.changes(texts), subject))
        changes = [change for change, _ in planned if not change.is_empty]
        for change in changes:
            self.require_committable(change.path)
        with self.writing.lock(self.workspace) if changes else contextlib.nullcontext():
            for change in (each for each in changes if each.after is None):
                self.require_deletable(change.path)
            commit = self.writing.make(self.workspace, changes, subject, op)
        self.result.applied += [action for _, action in planned if action]
        self.result.commits += [commit] if commit else []
        for change in changes:
            after = None if change.after is None else Source((change.before or Source()).encode(change.after))
            self._now[change.path] = after
            self._written.add(change.path)
        return bool(changes)

    def finished(self) -> Result:
        whole = ((path, self._now[path]) for path in sorted(self._written))
        self.result.diff = diff_of(Change(path, self._first[path], now.text if now else None) for path, now in whole)
        return self.result
