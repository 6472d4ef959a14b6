"""Bringing the store up to date with the lessons and with history. Run as a module, it does so in the background."""

import contextlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from hardwon.analysis.code import code_tokens, is_compound, is_name, syntax_of
from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.definitions import is_source
from hardwon.analysis.diffs import FileDiff
from hardwon.analysis.file_kinds import is_reviewable, is_test_file
from hardwon.analysis.hidden import safe_text
from hardwon.documents import survey
from hardwon.documents.discovery import Stamp
from hardwon.fixes.commits import FixClues, FixFinder
from hardwon.fixes.patches import read_additions, read_patches
from hardwon.guards.scanner import texts_on_disk, without_lessons
from hardwon.guards.trees import Tree
from hardwon.review import store as stored
from hardwon.review.digest import Digest, Reader, removed_by
from hardwon.review.samples import IDIOM_PLACES
from hardwon.review.shapes import patterns_in, plain
from hardwon.review.store import Patch, Sample, Store
from hardwon.review.undone import is_lessons_fix, is_product
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import Commit
from hardwon.workspace.parallel import spread
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

_MAX_FIXES = 5_000  # the latest commits that call themselves fixes; a lesson's are read however old they are
_MAX_PATCH_LINES = 800  # in one file
_MAX_LINE = 1_000  # characters; a longer one is a program's output
_MAX_KEYS = 6  # words by which a sample is found
_SAMPLED_FILES = 600  # from which the repository's common words are counted
_RECOUNT_AFTER = 200  # commits


def update_lessons(store: Store, stamps: dict[str, Stamp], checksum: str) -> None:
    """Read the lessons that changed. The arguments are those of `lesson_stamps`."""
    with _writing(store):
        changed, gone = store.changed_sources(stamps)
        for path in (*gone, *changed):
            _remove_file(store, path)
        digests = spread(store.workspace, Reader, changed, "Reading lessons") if changed else iter(())
        for path, found in zip(changed, digests, strict=True):
            store.db.execute("INSERT INTO sources VALUES (?, ?)", (os.fsencode(path), str(stamps[path])))
            for digest in found:
                _add_lesson(store, digest)
        _set_fact(store, "lessons", checksum)


def update_history(store: Store) -> None:
    """Find each lesson's fixes, and read the fixes that are new to the store."""
    workspace = store.workspace
    stamp = stored.history_stamp(workspace)
    head = workspace.git.resolve("HEAD") or ""
    state = f"{head} {stamp} {store.fact('lessons')}"
    is_refetched = bool(store.fact("partial")) and not workspace.git.is_partial()
    if store.fact("linked") == state and not is_refetched:
        return
    finder = FixFinder(workspace)
    with _writing(store):
        if is_refetched:
            _forget_commits(store)
        _set_fact(store, "partial", "yes" * workspace.git.is_partial())
        if not store.fact("counted") or abs(len(finder.log) - int(store.fact("counted"))) >= _RECOUNT_AFTER:
            _count_words(store)
            _set_fact(store, "counted", str(len(finder.log)))
        rows = store.db.execute("SELECT id, fixes, clues FROM lessons").fetchall()
        found = _fixes_of(store, finder, {lesson: FixClues(*json.loads(clues)) for lesson, _, clues in rows})
        read = {commit for (commit,) in store.db.execute("SELECT id FROM commits")}
        fixes = _fixes_in(store, finder.log)
        unread = [each for each in dict.fromkeys([*(c for ids in found for c in ids), *fixes]) if each not in read]
        for commit, diffs in read_patches(workspace.git, unread):
            if commit.parents:  # else it is the first commit, or a shallow clone's, which may yet be deepened
                _add_commit(store, commit, diffs)
        for (lesson, known, _), commits in zip(rows, found, strict=True):
            if known != " ".join(commits) or not set(unread).isdisjoint(commits):
                _link(store, lesson, commits)
        _set_fact(store, "elsewhere", " ".join(read.union(unread).difference(each.id for each in finder.log)))
        _set_fact(store, "linked", state)
        _set_fact(store, "history", f"{stamp} {store.fact('lessons')}")


def _forget_commits(store: Store) -> None:
    store.db.execute("DELETE FROM commits")
    store.db.execute("DELETE FROM patches")
    store.db.execute("DELETE FROM keys WHERE kind = ?", (stored.LINE,))
    _set_fact(store, "scanned", "")


def _fixes_of(store: Store, finder: FixFinder, clues: dict[int, FixClues]) -> list[list[str]]:
    """Each lesson's commits. The one that added it is costly to find, so it is kept for as long as history has it."""
    history = {commit.id for commit in finder.log}
    rows = store.db.execute("SELECT target, key FROM keys WHERE kind = ?", (stored.ADDED,))
    added = {lesson: commit for lesson, commit in rows.fetchall() if commit in history}
    new = [lesson for lesson in clues if lesson not in added]
    for lesson, fix in zip(new, finder.find([clues[each] for each in new]), strict=True):
        added[lesson] = fix.added
        _remove_keys(store, lesson, stored.ADDED)
        _add_keys(store, stored.ADDED, lesson, [(fix.added, 1)] if fix.added else [])
    found = finder.find(list(clues.values()), with_added=False)
    return [fix._replace(added=added[lesson]).all for lesson, fix in zip(clues, found, strict=True)]


@contextlib.contextmanager
def _writing(store: Store) -> Iterator[None]:
    store.db.execute("BEGIN IMMEDIATE")
    with store.db:
        yield
    store.forget_lessons()


def _set_fact(store: Store, name: str, value: str) -> None:
    store.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))


def _add_keys(store: Store, kind: str, target: int, weights: Iterable[tuple[str | int, float]]) -> None:
    store.db.executemany("REPLACE INTO keys VALUES (?, ?, ?, ?)", [(kind, key, target, each) for key, each in weights])


def _remove_keys(store: Store, target: int, *kinds: str) -> None:
    store.db.executemany("DELETE FROM keys WHERE target = ? AND kind = ?", [(target, kind) for kind in kinds])


def _add_lesson(store: Store, digest: Digest) -> None:
    lesson = digest.lesson
    row = (os.fsencode(lesson.path), json.dumps(digest.clues), json.dumps(lesson[1:], default=str))
    number = store.db.execute("INSERT INTO lessons VALUES (NULL, ?, '', ?, ?)", row).lastrowid or 0
    _add_keys(store, stored.TOPIC, number, digest.topics.items())
    _add_keys(store, stored.FILE, number, ((path.rpartition("/")[2], 1) for path in lesson.files))
    _add_keys(store, stored.GUARDED, number, [("", 1)] if lesson.guards else [])
    for kind, samples in ((stored.MISTAKE, digest.mistakes), (stored.REMEDY, digest.remedies)):
        for sample in samples:
            _add_sample(store, kind, sample._replace(lesson=number))


def _add_sample(store: Store, kind: str, sample: Sample) -> None:
    """It is found by the longest names in its telling part. Each key's weight is its share of them.

    Its keywords would lead to it from every file. So one that has only variables is found by those, or by a pattern.
    """
    shape = sample.shape
    telling = {token for index in sample.telling for token in shape[index : index + 3]}
    names = set(filter(is_name, telling)) or set(filter(is_name, shape))
    words = sorted(names or set(filter(is_compound, plain(shape))), key=lambda word: (-len(word), word))[:_MAX_KEYS]
    keys = {word: 1 / len(words) for word in words} | dict.fromkeys(() if names else sample.telling_patterns, 1)
    row = (sample.lesson, bool(sample.commit), json.dumps(sample))
    number = store.db.execute("INSERT INTO samples VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
    _add_keys(store, kind, number, keys.items())


def _remove_file(store: Store, path: str) -> None:
    name = os.fsencode(path)
    for (lesson,) in store.db.execute("DELETE FROM lessons WHERE path = ? RETURNING id", (name,)).fetchall():
        _remove_keys(store, lesson, stored.TOPIC, stored.FILE, stored.FIX, stored.ADDED, stored.GUARDED)
        _remove_samples(store, lesson, from_fix_only=False)
    store.db.execute("DELETE FROM sources WHERE path = ?", (name,))


def _remove_samples(store: Store, lesson: int, *, from_fix_only: bool) -> None:
    query = "DELETE FROM samples WHERE lesson = ? AND from_fix >= ? RETURNING id"
    for (sample,) in store.db.execute(query, (lesson, from_fix_only)).fetchall():
        _remove_keys(store, sample, stored.MISTAKE, stored.REMEDY)


def _fixes_in(store: Store, log: Sequence[Commit]) -> list[str]:
    """Only those since the last call, if history has merely grown at its end."""
    ids = [commit.id for commit in log]
    last, _, count = store.fact("scanned").partition(" ")
    is_ancestor = last in ids and len(ids) - ids.index(last) == int(count)
    _set_fact(store, "scanned", f"{ids[0]} {len(ids)}" if ids else "")
    fixes = (each.id for each in log[: ids.index(last) if is_ancestor else None] if _is_fix(each))
    return [commit for commit, _ in zip(fixes, range(_MAX_FIXES), strict=False)]


def _is_fix(commit: Commit) -> bool:
    message = CommitMessage(commit.subject, commit.body)
    may_be_undone = message.is_trivial or message.is_revert or message.adds_debug_output
    return len(commit.parents) == 1 and message.is_fix and not may_be_undone


def _add_commit(store: Store, commit: Commit, diffs: Sequence[FileDiff]) -> None:
    files = without_lessons(store.workspace, list(filter(is_reviewable, commit.files)))
    facts = (commit.id, safe_text(commit.subject), _is_fix(commit), sum(not is_test_file(path) for path in files))
    store.db.execute("INSERT INTO commits VALUES (?)", (commit.id,))
    for diff in diffs:
        hunks = [[line for line in hunk.body if line[:1] != "\\"] for hunk in diff.hunks]
        lines = [line for hunk in hunks for line in hunk if line[:1] in ("+", "-")]
        if diff.path in files and 0 < len(lines) <= _MAX_PATCH_LINES and max(map(len, lines)) <= _MAX_LINE:
            row = (commit.id, json.dumps(Patch(*facts, diff.path, hunks)))
            number = store.db.execute("INSERT INTO patches VALUES (NULL, ?, ?)", row).lastrowid or 0
            # An added line is found by its key and a removed one by the negative, as a change does the opposite.
            keys = {stored.line_key(line[1:]) * (1 if line[0] == "+" else -1) for line in lines}
            _add_keys(store, stored.LINE, number, ((key, 1) for key in keys if key))


def _link(store: Store, number: int, commits: Sequence[str]) -> None:
    lesson = store.lesson(number)
    _remove_keys(store, number, stored.FIX)
    _remove_samples(store, number, from_fix_only=True)
    _add_keys(store, stored.FIX, number, ((commit, 1) for commit in commits))
    store.db.execute("UPDATE lessons SET fixes = ? WHERE id = ?", (" ".join(commits), number))
    for commit in commits:
        added_names = cache(partial(_names_added, store.workspace, commit))
        for (row,) in store.db.execute("SELECT id FROM patches WHERE commit_id = ?", (commit,)).fetchall():
            patch = store.patch(row)
            if is_product(patch.path) and is_lessons_fix(store, lesson, patch):
                for sample in removed_by(lesson, patch, added_names):
                    _add_sample(store, stored.MISTAKE, sample._replace(lesson=number))


def _names_added(workspace: Workspace, commit: str) -> list[set[str]]:
    additions = read_additions(workspace.git, commit).items()
    return [set(code_tokens(text, syntax_of(path))) for path, text in additions if is_product(path)]


def _count_words(store: Store) -> None:
    workspace = store.workspace
    paths = [path for path in Tree(workspace).files if is_source(path) and is_reviewable(path)]
    paths = paths[:: len(paths) // _SAMPLED_FILES + 1]
    words: Counter[str] = Counter()
    patterns: Counter[str] = Counter()
    for path, text in texts_on_disk(Workspace(workspace.root, Reporter(lambda _: None)), paths):
        words.update(set(re.findall(r"\w+", text[:50_000])))
        patterns.update(set(patterns_in(code_tokens(text[:10_000], syntax_of(path)))))
    store.db.execute("DELETE FROM keys WHERE kind = ?", (stored.COMMON,))
    for counts, few in ((words, max(5, len(paths) / 50)), (patterns, IDIOM_PLACES)):
        _add_keys(
            store, stored.COMMON, 0, ((key, (few / count) ** 0.5) for key, count in counts.items() if count > few)
        )


def _work(root: str) -> None:
    from hardwon.workspace.locks import file_lock

    if hasattr(os, "nice"):
        os.nice(10)
    workspace = Workspace(root, Reporter(lambda _: None))
    lock = file_lock(workspace.cache_dir / stored.LOCK, "the review cache", 0)
    with contextlib.suppress(HardwonError), lock, stored.open_store(workspace, wait=60) as store:
        survey.run(workspace)
        update_lessons(store, *stored.lesson_stamps(workspace))
        if workspace.git.available:
            update_history(store)


if __name__ == "__main__":
    import sys

    _work(sys.argv[1])
