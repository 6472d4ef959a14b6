"""Review for the hook. It answers from the store as it is, and leaves reading history to the background."""

import contextlib
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from hardwon.analysis.code import is_compound, is_name
from hardwon.analysis.conversation import FileEdit
from hardwon.analysis.file_kinds import is_reviewable
from hardwon.guards.scanner import committed_text, is_binary, texts_on_disk, without_lessons
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile
from hardwon.review.engine import alarms_in, choose, related_to
from hardwon.review.finding import ReviewFinding
from hardwon.review.related import VERY_SURE, named_in
from hardwon.review.shapes import Code
from hardwon.review.store import KnownLesson, Store
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import is_alive, start_detached
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

T = TypeVar("T")
_MAX_READ_AT_ONCE = 20  # lesson files; more are left to the background
_MAX_UNCOMMITTED_FILES = 300


def review_edits(workspace: Workspace, edits: Sequence[FileEdit]) -> list[ReviewFinding]:
    """What edits that were just made bring. Their paths are from the root."""
    return _without_waiting(workspace, lambda store: _review_edits(store, edits))


def review_uncommitted(workspace: Workspace) -> list[ReviewFinding]:
    """The whole uncommitted change, however it was made."""
    if not workspace.git.available:
        return []
    from hardwon.guards.trees import change_since
    from hardwon.review.run import all_findings

    trees = change_since(workspace)
    if not 0 < len(trees.changed) <= _MAX_UNCOMMITTED_FILES:
        return []
    return _without_waiting(workspace, lambda store: choose(_current(store, all_findings(store, trees, [])), VERY_SURE))


def lessons_named_in(workspace: Workspace, text: str) -> list[tuple[KnownLesson, str]]:
    """The lessons about a symbol that a plan or a prompt names, each with that symbol."""
    return _without_waiting(workspace, lambda store: named_in(store, text))


def prepare_review(workspace: Workspace) -> None:
    """For the start of a conversation, so that its first edit finds the store ready."""
    _without_waiting(workspace, lambda _: [], most=0)


def _without_waiting(workspace: Workspace, read: Callable[[Store], list[T]], most: int = _MAX_READ_AT_ONCE) -> list[T]:
    try:
        with stored.open_store(workspace) as store:
            stamps, checksum = stored.lesson_stamps(workspace)
            if store.fact("lessons") != checksum and len(store.changed_sources(stamps)[0]) <= most:
                from hardwon.review.prepare import update_lessons

                with contextlib.suppress(sqlite3.OperationalError):  # the background process is writing
                    update_lessons(store, stamps, checksum)
            if store.fact("lessons") != checksum or (_has_history(workspace) and not store.has_history()):
                _start_background(workspace)
            store.db.execute("BEGIN")  # so that all is read from one state of the store
            return read(store)
    except sqlite3.DatabaseError:
        _start_background(workspace)
        return []


def _has_history(workspace: Workspace) -> bool:
    """Without starting git, as `Git.available` does."""
    return os.path.exists(workspace.root / ".git")


def _start_background(workspace: Workspace) -> None:
    with contextlib.suppress(OSError, ValueError):
        if is_alive(int((workspace.cache_dir / f"{stored.LOCK}.pid").read_text())):
            return
    if os.access(workspace.cache_dir, os.W_OK):
        start_detached("hardwon.review.prepare", str(workspace.root), cwd=workspace.cache_dir)


def _review_edits(store: Store, edits: Sequence[FileEdit]) -> list[ReviewFinding]:
    workspace = store.workspace
    paths = without_lessons(workspace, list(dict.fromkeys(edit.path for edit in edits)))
    files = [
        ChangedFile(path, path if before else "", before, text)
        for path, text in texts_on_disk(workspace, list(filter(is_reviewable, paths)))
        for before in [_text_before(workspace, path, text, [edit for edit in edits if edit.path == path])]
    ]
    others = _OtherEdits(store, files)
    change = Change(files, others)
    alarms = _current(store, alarms_in(store, change, "HEAD"))
    if alarms and (unlisted := {each.path for each in alarms} - others.changed.keys()) and workspace.git.available:
        ignored = workspace.git.ignored(unlisted)
        alarms = [each for each in alarms if each.path not in ignored]
    found = alarms or _current(store, related_to(store, change))
    return choose([*_broken_guards(store, paths), *found], VERY_SURE)


def _text_before(workspace: Workspace, path: str, text: str, edits: Sequence[FileEdit]) -> str:
    """The file without these edits. For one that was written whole, or formatted since, its last commit stands in."""
    hunks = [FileEdit(path, hunk) for edit in edits for hunk in edit.diff.replace("\r\n", "\n").split("\n@@")]
    for hunk in reversed(hunks):
        if not (hunk.before.strip() and hunk.after.strip() and text.count(hunk.after) == 1):
            return committed_text(workspace, path) or ""
        text = text.replace(hunk.after, hunk.before)
    return text


class _OtherEdits:
    """An agent moves code in two edits. What else is uncommitted shows whether the code lives on.

    `guards.trees` would give the same, but its imports and its many git processes cost more than the hook may.
    """

    def __init__(self, store: Store, edited: Sequence[ChangedFile]) -> None:
        self._store, self._workspace, self._edited = store, store.workspace, edited

    @cached_property
    def changed(self) -> dict[str, str]:
        """The uncommitted files, each with its path in the last commit, which is empty for a new one."""
        request = ("status", "--porcelain", "-z", "--renames", "--untracked-files=all", "--ignore-submodules")
        found = {}
        with contextlib.suppress(HardwonError):
            entries = iter(self._workspace.git.paths(*request) if _has_history(self._workspace) else ())
            for entry in entries:
                status, path = entry[:2], entry[3:]
                found[path] = next(entries) if set(status) & set("RC") else "" if status == "??" else path
        return found

    def __iter__(self) -> Iterator[ChangedFile]:
        workspace, changed = self._workspace, self.changed
        if len(changed) > _MAX_UNCOMMITTED_FILES:
            return
        paths = without_lessons(workspace, list(filter(is_reviewable, changed)))
        committed = workspace.git.blobs(f"HEAD:{changed[path]}" for path in paths if changed[path]) if paths else {}
        texts = dict(texts_on_disk(workspace, paths)) | {file.path: file.old_text for file in self._edited}
        names = {name for file in self._edited for edit in file.edits for side in edit for name in self._traces(side)}
        for path in paths:
            old, new = Source(committed.get(f"HEAD:{changed[path]}", b"")).text, texts.get(path, "")
            before, after = Counter(old.split("\n")), Counter(new.split("\n"))
            differing = "\n".join((before - after) + (after - before))
            if not is_binary(old) and any(name in differing for name in names):
                yield ChangedFile(path if path in texts else "", changed[path], old, new)

    def _traces(self, code: Code) -> set[str]:
        """The names by which these changed lines would be known in another file."""
        names = set(filter(is_name, code.changed_tokens))
        return {name for name in names if is_compound(name) or self._store.rarity(name) == 1} or names


def _broken_guards(store: Store, paths: Sequence[str]) -> Iterator[ReviewFinding]:
    if lessons := {each.path: each for each in store.lessons_by(stored.GUARDED, [""])}:
        from hardwon.guards.edited import check_edited

        broken = (each for path in paths for each in check_edited(store.workspace, path, lessons.values()))
        yield from _current(store, [lessons[each.lesson].guard_finding(each) for each in broken])


def _current(store: Store, findings: Sequence[ReviewFinding]) -> list[ReviewFinding]:
    """After a switch of branch, the store lags until the background has caught up."""
    return [each for each in findings if not each.lesson or store.workspace.exists(each.lesson)]
