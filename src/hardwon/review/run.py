"""Reviewing the uncommitted change, a branch or a range of commits."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from hardwon.analysis.file_kinds import is_reviewable
from hardwon.documents import survey
from hardwon.guards.run import guard_change
from hardwon.guards.scanner import without_lessons
from hardwon.guards.trees import Tree, TreeChange, change_since, staged_change
from hardwon.review import prepare
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile
from hardwon.review.drift import drift
from hardwon.review.engine import choose, is_ignored, read_change
from hardwon.review.finding import ReviewFinding
from hardwon.review.related import SURE
from hardwon.review.store import Store
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

T = TypeVar("T")
_WAIT_SECONDS = 300  # for the background process to finish its writing
_BATCH = 500  # files


class Review(NamedTuple):
    findings: list[ReviewFinding]  # most important first
    files: int  # how many the change touches
    limits: list[str]  # what could not be looked at, and why


def review_change(workspace: Workspace, revision: str = "", *, staged: bool = False) -> Review:
    """The uncommitted change; or all since the branch left `revision`; or the range `A..B`; or only what is staged."""
    if staged and revision:
        raise HardwonError("the staged change is compared with the last commit", fix=f"Leave out {revision}.")
    if revision and os.path.exists(revision) and workspace.git.available and not workspace.git.resolve(revision):
        fix = f"Leave it out to review the uncommitted change, or run `hardwon brief {revision}`."
        raise HardwonError(f"{revision} is a path, and review takes a branch or a range", fix=fix)
    trees = staged_change(workspace) if staged else change_since(workspace, revision)
    limits = [] if trees.is_exact else [f"no common commit was found for {revision}, so its two ends were compared"]
    if workspace.git.is_shallow():
        limits.append("this clone is shallow, so an older fix is known only where a lesson quotes it")
    elif workspace.git.is_partial():
        limits.append("this is a partial clone, so past fixes are missed: `git fetch --refetch --no-filter` gets them")
    findings = with_store(workspace, lambda store: choose(all_findings(store, trees, limits), SURE))
    return Review(findings, len(trees.changed), list(dict.fromkeys(limits)))


def with_store(workspace: Workspace, read: Callable[[Store], T], *, history: bool = True) -> T:
    """Call `read` on the store once it is up to date. One that turns out to be damaged is made again."""

    def attempt() -> T:
        survey.run(workspace)
        with stored.open_store(workspace, wait=_WAIT_SECONDS) as store:
            stamps, checksum = stored.lesson_stamps(workspace)
            if store.fact("lessons") != checksum:
                prepare.update_lessons(store, stamps, checksum)
            if history:
                prepare.update_history(store)
            return read(store)

    try:
        try:
            return attempt()
        except sqlite3.DatabaseError:
            return attempt()
    except sqlite3.Error as error:
        raise HardwonError(f"the cache cannot be used: {error}", path=str(workspace.cache_dir)) from error


def all_findings(store: Store, trees: TreeChange, limits: list[str]) -> list[ReviewFinding]:
    """Before `choose`. A lesson that the change itself edits is known to its author, and can only be broken."""
    change = Change(list(changed_files(trees, limits)))
    files = {file.path: file for file in change.files}
    drifted = [each for each in drift(store, change, trees.after) if not is_ignored(each, files.get(each.path))]
    found = [*_broken_guards(store, trees), *read_change(store, change, trees.before.revision), *drifted]
    return [each for each in found if each.kind != "related" or not _is_written_by(trees, each)]


def _is_written_by(trees: TreeChange, finding: ReviewFinding) -> bool:
    """Whether the change edits the finding's lesson. In a file of entries, only the new ones count."""
    if finding.lesson not in trees.changed or not finding.lesson_line:
        return finding.lesson in trees.changed
    before = dict(trees.before.texts([trees.changed[finding.lesson]])).get(trees.changed[finding.lesson], "")
    opening = trees.after.workspace.read(finding.lesson).text.split("\n")[finding.lesson_line - 1]
    return opening.strip() not in before


def changed_files(trees: TreeChange, limits: list[str]) -> Iterator[ChangedFile]:
    """Docs, generated and binary files come without their text, since it is only their moves that matter."""
    workspace = trees.after.workspace
    paths = without_lessons(workspace, sorted(trees.changed))
    before, after = set(trees.before.files), set(trees.after.files)
    generated = _marked_generated(workspace, paths)
    for start in range(0, len(paths), _BATCH):
        batch = paths[start : start + _BATCH]
        wanted = [path for path in batch if is_reviewable(path) and path not in generated]
        old = _texts(trees.before, [trees.changed[path] for path in wanted], limits)
        new = _texts(trees.after, wanted, limits)
        for path in batch:
            old_path = trees.changed[path] if trees.changed[path] in before else ""
            new_path = path if path in after else ""
            is_read = (not old_path or old_path in old) and (not new_path or path in new)
            if old_path or new_path:
                yield ChangedFile(new_path, old_path, old.get(old_path, "") * is_read, new.get(path, "") * is_read)


def _texts(tree: Tree, paths: list[str], limits: list[str]) -> dict[str, str]:
    """A partial clone may lack some files."""
    try:
        return dict(tree.texts(paths))
    except HardwonError as error:
        limits.append(f"{error.path} was skipped, because this clone lacks its text")
        return _texts(tree, [path for path in paths if path != error.path], limits) if error.path in paths else {}


def _marked_generated(workspace: Workspace, paths: list[str]) -> set[str]:
    """By `.gitattributes`, as GitHub reads it."""
    request = ("check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored")
    fields = workspace.git.run(*request, stdin="\0".join(paths), ok=(0, 128)).split("\0") if paths else []
    return {path for path, value in zip(fields[::3], fields[2::3], strict=False) if value in ("set", "true")}


def _broken_guards(store: Store, trees: TreeChange) -> Iterator[ReviewFinding]:
    lessons = {each.path: each for each in store.lessons_by(stored.GUARDED, [""])}
    for broken in guard_change(trees, lessons.values()):
        yield lessons[broken.lesson].guard_finding(broken)
