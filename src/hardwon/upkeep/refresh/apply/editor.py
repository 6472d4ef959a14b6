"""The work tree during one refresh: what has been written so far, and what git could restore."""

from collections.abc import Mapping, Sequence

from hardwon.upkeep.drift.findings import format_kept, parse_kept
from hardwon.upkeep.drift.known import KEPT_FILE
from hardwon.upkeep.drift.tree import tracked_path
from hardwon.upkeep.refresh.apply.protected_files import without_protected_files
from hardwon.upkeep.refresh.results import RefreshResult
from hardwon.workspace.changes import Change, diff_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import Git
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import ConflictError, Transaction, WriteMode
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
        self._as_committed: dict[str, str] = {}  # HEAD's text of each
        self._clean_at_start = _clean_files(workspace.git)

    def source(self, path: str) -> Source | None:
        if path not in self._current:
            source = self.workspace.read(path) if self.workspace.exists(path) else None
            self._original[path] = self._current[path] = source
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

    def is_committed(self, path: str) -> bool:
        return tracked_path(self.workspace, path) in self._clean_at_start or path in self._as_committed

    def treat_as_committed(self, path: str, text_in_head: str) -> None:
        """Allow the deletion of a file that differs from HEAD only by hardwon's own stale mark."""
        self._as_committed[path] = text_in_head

    def require_deletable(self, path: str) -> None:
        # git's own list of changes omits a file that it was told to assume unchanged, so the bytes are compared too.
        known = self.wrote(path) or path in self._as_committed
        if not (self.is_committed(path) and (known or self.workspace.git.holds(tracked_path(self.workspace, path)))):
            raise RefusalError("git does not hold it as it is, so it could not be brought back", fix="Commit it first.")

    def kept_file_edit(self, keys: Mapping[str, Sequence[str]], *, add: bool = False) -> NewTexts:
        """The edit to the kept file that records `keys` as the kept findings of each lesson or concept."""
        source = self.source(KEPT_FILE)
        kept = parse_kept(source.text) if source else {}
        new = {name: {*found, *(kept.get(name, ()) if add else ())} for name, found in keys.items()}
        is_recorded = all(found == set(kept.get(name, ())) for name, found in new.items())
        return {} if is_recorded else {KEPT_FILE: format_kept({**kept, **new})}

    def changes(self, texts: Mapping[str, str | None]) -> list[Change]:
        changes = (Change(path, self.source(path), text) for path, text in texts.items())
        return [change for change in changes if not change.is_empty]

    def require_writable(self, texts: Mapping[str, str | None]) -> None:
        """Refuse a step that the transaction would refuse, before it is batched with others."""
        try:
            Transaction(self.workspace, WriteMode(dry_run=True)).write(self.changes(texts))
        except ConflictError as error:
            raise RefusalError(str(error)) from error

    def write(self, texts: Mapping[str, str | None], subject: str, op: str) -> bool:
        """Write the files of one step, and return whether anything changed.

        Each step takes the lock anew, so that other writers need not wait while the user thinks about a question.
        """
        planned = list(without_protected_files(self.workspace, self.changes(texts), subject))
        changes = [change for change, _ in planned if not change.is_empty]
        if changes:
            self.require_writable({change.path: change.after for change in changes})
            with Transaction(self.workspace, self.mode) as transaction:
                for change in (each for each in changes if each.after is None):
                    self.require_deletable(change.path)
                commit = transaction.write([self._unmarked(transaction, each) for each in changes], subject, op)
            self.result.commits += [commit] if commit else []
        self.result.applied += [action for _, action in planned if action]
        for change in changes:
            self._current[change.path] = None if change.data is None else Source(change.data)
            self._written.add(change.path)
        return bool(changes)

    def _unmarked(self, transaction: Transaction, change: Change) -> Change:
        """Remove an uncommitted stale mark ahead of a deletion, or the transaction would take it for the user's."""
        if change.after is not None or change.path not in self._as_committed:
            return change
        restore = Change(change.path, change.before, self._as_committed[change.path])
        transaction.write([restore], generated=True)
        return Change(change.path, Source(restore.data or b""), None)

    def finished(self) -> RefreshResult:
        whole = ((path, self._current[path]) for path in sorted(self._written))
        self.result.diff = diff_of(Change(path, self._original[path], now.text if now else None) for path, now in whole)
        return self.result


def _clean_files(git: Git) -> frozenset[str]:
    """The files that are exactly as HEAD has them."""
    if git.resolve("HEAD") is None:
        return frozenset()
    changed = git.paths("diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", "HEAD", "--")
    return frozenset(git.paths("ls-tree", "-r", "--name-only", "-z", "HEAD")).difference(changed)
