"""Where a change takes out what a fix commit put in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis.code import Syntax, Trigram, is_compound, is_name, tokens_by_line, trigrams
from hardwon.analysis.definitions import is_comment, is_import, is_source
from hardwon.analysis.file_kinds import is_test_file, kind_of
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile
from hardwon.review.finding import ReviewFinding
from hardwon.review.shapes import outline
from hardwon.review.store import KnownLesson, Patch, Store
from hardwon.workspace.text import one_line, shorten

_MOSTLY = 0.6  # the share of a fix's new code that must go, and of its old code that must return
_PLAINLY = 0.85  # the same, for a fix that has no lesson
_MAX_SMALL_FIX_FILES = 3
_MAX_PATCHES = 40  # tried for one file
_MAX_HOMES = 8  # files that gain one name; more do not tell where code went
_MAX_SHOWN_LINES = 6
_DEBUG_OUTPUT = ("console.log(", "console.debug(", "dbg!(", "log.debug(", "logger.debug(", "logging.debug(")


class _Delta(NamedTuple):
    """What one hunk of a fix did."""

    put_in: Counter[Trigram]
    taken_out: Counter[Trigram]
    tokens: list[str]  # on its added lines
    context: set[Trigram]
    lines: list[str]  # those that it added and removed, after their signs

    @property
    def words(self) -> list[str]:
        return [token for trigram in self.put_in + self.taken_out for token in trigram]


def undone(store: Store, change: Change) -> Iterator[ReviewFinding]:
    files = [file for file in change.files if file.path and file.old_path and file.edits]
    found = [
        (finding, patch)
        for file in files
        for patch in _patches_for(store, file)
        for finding in _findings(store, change, file, patch)
    ]
    reversed_files = Counter(commit for commit, _ in {(each.commit, each.path) for each, _ in found})
    for finding, patch in found:
        # A large commit also holds work that is no part of its fix.
        is_most = patch.files <= _MAX_SMALL_FIX_FILES or 2 * reversed_files[patch.commit] >= patch.files
        if finding.lesson or is_most or _is_named_by_subject(store, patch):
            yield finding


def is_product(path: str) -> bool:
    """Neither a test nor prose. Markdown outside the docs may be an agent's instructions, or only a glossary."""
    return is_source(path) and not is_test_file(path)


def _is_named_by_subject(store: Store, patch: Patch) -> bool:
    """Whether the commit's subject has rare words of this file's name or changed lines."""
    lines = (line for hunk in patch.hunks for line in hunk if line[:1] in ("+", "-"))
    text = "\n".join([patch.path.rpartition("/")[2], *lines]).lower()
    words = set(re.findall(r"\w{5,}", patch.subject.rpartition("): ")[2].lower()))
    return sum(store.rarity(word) for word in words if word in text) >= 1


def is_lessons_fix(store: Store, lesson: KnownLesson, patch: Patch) -> float:
    """How surely this part of a commit that the lesson is linked to is what the lesson tells of; 0 if it is not."""
    text = "\n".join(line[1:] for hunk in patch.hunks for line in hunk if line[:1] in ("+", "-"))
    shared = _shared_names(store, lesson, [token for line in tokens_by_line(text, "other") for token in line])
    is_small = patch.is_fix and patch.files <= _MAX_SMALL_FIX_FILES
    sure = lesson.cites(patch.path) + is_small + min(shared / 3, 1.5)
    return sure if sure >= 1 else 0


def was_dropped(tokens: Sequence[str], file: ChangedFile, change: Change) -> bool:
    """Whether removed code is gone for good, and not renamed, or rewritten with the same names."""
    names = set(filter(is_name, tokens))
    # Code that is extracted goes to a file with which this one now shares a new name.
    new_names = (name for name in file.added_words if is_compound(name) and name not in file.old_text)
    homes = {
        file,
        *(home for name in new_names if len(change.adding(name)) <= _MAX_HOMES for home in change.adding(name)),
    }
    homes = {home for home in homes if home is file or not is_test_file(home.path)}
    kept = [
        name for name in names if not homes.isdisjoint(adding := change.adding(name)) or (adding and is_compound(name))
    ]
    added = [token for edit in file.edits for token in edit.after.changed_tokens]
    return len(kept) * 2 <= len(names) and " ".join(outline(tokens)) not in " ".join(outline(added))


def _shared_names(store: Store, lesson: KnownLesson, tokens: Sequence[str]) -> float:
    return sum(
        store.rarity(name) * (1 if is_compound(name) else 0.4) for name in set(tokens).intersection(lesson.names)
    )


def _patches_for(store: Store, file: ChangedFile) -> Iterator[Patch]:
    """The fixes to this file, under any of its names, that added a line which goes or removed one which comes."""
    old, new = Counter(file.old_text.split("\n")), Counter(file.lines)
    keys = {stored.line_key(line) for line in old - new} | {-stored.line_key(line) for line in new - old}
    by_key = defaultdict(list)
    for key, number, _ in store.look_up(stored.LINE, keys):
        by_key[key].append(number)
    votes: dict[int, float] = defaultdict(float)
    for patches in by_key.values():
        for number in patches:
            votes[number] += 1 / len(patches)
    for number in sorted(votes, key=lambda each: (-votes[each], each))[:_MAX_PATCHES]:
        patch = store.patch(number)
        if patch.path == file.old_path or (votes[number] >= 1 and not store.workspace.exists(patch.path)):
            yield patch


def _findings(store: Store, change: Change, file: ChangedFile, patch: Patch) -> list[ReviewFinding]:
    hunks = [delta for hunk in patch.hunks if _size(delta := _delta(hunk, file.syntax))]
    reverted = [each for each in hunks if _is_reversed(each, file, change, _MOSTLY)]
    lost = [each for each in hunks if each in reverted or _is_dropped(each, file, change)]
    aids = [each for each in lost if _is_inline_test(each, file) or _is_debug_output(each)]
    hunks, lost = ([each for each in some if each not in aids] for some in (hunks, lost))
    if not lost:
        return []
    share = sum(map(_size, lost)) / sum(map(_size, hunks))
    found = []
    for lesson in store.lessons_by(stored.FIX, [patch.commit]):
        sure = is_lessons_fix(store, lesson, patch) if lesson.cites(file.path) or is_product(file.path) else 0
        told, main = max(((_shared_names(store, lesson, each.words), each) for each in lost), key=_most_told)
        # A small part of a fix counts only if the lesson speaks of that part.
        if sure and (share >= 0.5 or told >= (1 if main in reverted else 2)):
            why = f"This takes out what the fix {patch.commit[:8]} put in"
            score = 1 + share + sure + min(told, 10) / 10
            found.append(lesson.finding("undone", file.path, _line(main, file), why, score, patch.commit, main.words))
    if found or not patch.is_fix or kind_of(file.path) not in ("code", "config") or not is_source(file.path):
        return found
    plainly = [each for each in lost if each in reverted and _is_reversed(each, file, change, _PLAINLY)]
    is_most = sum(map(_size, plainly)) * 2 >= sum(map(_size, hunks))
    return [_without_lesson(patch, max(plainly, key=_worth_showing), file)] if is_most else []


def _worth_showing(delta: _Delta) -> tuple[bool, int]:
    """A sort key: any code before a hunk of imports, which shows nothing of what a fix did, and then by size."""
    lines = [line[1:] for line in delta.lines]
    return not all(is_import(lines, index) for index, line in enumerate(lines) if line.strip()), _size(delta)


def _is_inline_test(delta: _Delta, file: ChangedFile) -> bool:
    """A test that the fix added to a file of code, as in Rust. Taking it out brings no bug back."""
    is_added = all(line[0] == "+" for line in delta.lines)
    return is_added and not is_test_file(file.path) and file.is_test(_line(delta, file))


def _is_debug_output(delta: _Delta) -> bool:
    """Lines that the fix added only to see what went on. The statements start at the least indent."""
    code = [line[1:] for line in delta.lines if not is_comment(line[1:]) and re.search(r"\w", line)]
    indent = min((len(line) - len(line.lstrip()) for line in code), default=0)
    statements = [line.lstrip() for line in code if not line[indent].isspace()]
    is_added = all(line[0] == "+" for line in delta.lines)
    return is_added and bool(statements) and all(line.startswith(_DEBUG_OUTPUT) for line in statements)


def _most_told(pair: tuple[float, _Delta]) -> tuple[float, int]:
    return pair[0], _size(pair[1])


def _without_lesson(patch: Patch, delta: _Delta, file: ChangedFile) -> ReviewFinding:
    """Its remedy is the fix's own diff."""
    from hardwon.analysis.hidden import safe_text

    title, why = shorten(one_line(patch.subject), 200), f"This reverses the fix {patch.commit[:8]}"
    lines = [shorten(f"{line[0]} {safe_text(line[1:].strip())}", 120) for line in delta.lines]
    remedy = "\n".join(lines[:_MAX_SHOWN_LINES] + ["…"] * (len(lines) > _MAX_SHOWN_LINES))
    return ReviewFinding("undone", "", file.path, _line(delta, file), title, why, remedy, patch.commit, score=1)


def _delta(hunk: Sequence[str], syntax: Syntax) -> _Delta:
    old, new = ([line for line in hunk if line[:1] != sign] for sign in "+-")
    before, after = (tokens_by_line("\n".join(line[1:] for line in side), syntax) for side in (old, new))
    was, now = (Counter(trigrams([token for line in side for token in line])) for side in (before, after))
    added = [token for line, tokens in zip(new, after, strict=False) if line[:1] == "+" for token in tokens]
    context = {each for each, count in was.items() if now[each] == count}
    return _Delta(now - was, was - now, added, context, [line for line in hunk if line[:1] in ("+", "-")])


def _size(delta: _Delta) -> int:
    return delta.put_in.total() + delta.taken_out.total()


def _share(wanted: Counter[Trigram], file: ChangedFile, sign: int) -> float:
    """How many of these trigrams the file gained, or with `sign` -1 lost."""
    net = file.net_trigrams
    return sum(min(count, max(sign * net[each], 0)) for each, count in wanted.items()) / wanted.total() if wanted else 1


def _is_reversed(delta: _Delta, file: ChangedFile, change: Change, share: float) -> bool:
    """The fix's code goes, and what was there before comes back. After an insertion, that is its neighbours meeting."""
    if _share(delta.put_in, file, -1) < share or _share(delta.taken_out, file, 1) < share:
        return False
    return not (_is_look_alike(delta, file) or _has_lost_context(delta, file) or _has_moved(delta, file, change))


def _is_look_alike(delta: _Delta, file: ChangedFile) -> bool:
    """The fix deleted a block, and the new one shares its boilerplate but none of its own names."""
    own = {name for each in delta.taken_out for name in each if is_compound(name) and name not in file.old_text}
    return not delta.tokens and bool(own) and own.isdisjoint(file.added_words)


def _has_lost_context(delta: _Delta, file: ChangedFile) -> bool:
    """The code around the fix goes too, so there is nothing left for it to protect."""
    return bool(delta.context) and _share(Counter(delta.context), file, -1) > 0.5


def _is_dropped(delta: _Delta, file: ChangedFile, change: Change) -> bool:
    """The fix's code goes, and the code that it protected stays."""
    if not delta.tokens or not delta.put_in or _share(delta.put_in, file, -1) < _MOSTLY:
        return False
    if not delta.context or _has_lost_context(delta, file):
        return False
    new = [token for token in delta.tokens if not any(token in each for each in delta.taken_out)]
    return (
        was_dropped(new, file, change)
        and was_dropped(delta.tokens, file, change)
        and not _has_moved(delta, file, change)
    )


def _has_moved(delta: _Delta, file: ChangedFile, change: Change) -> bool:
    own = set(trigrams(delta.tokens)) & delta.put_in.keys()
    homes = {file, *change.likely_homes([token for each in own for token in each])}
    added = {each for home in homes for edit in home.edits for each in trigrams(edit.after.changed_tokens)}
    return bool(own) and len(own & added) >= _MOSTLY * len(own)


def _line(delta: _Delta, file: ChangedFile) -> int:
    """The first changed line of the edit that has the most of the fix in it."""
    places = []
    for edit in file.edits:
        for code, side, sign in ((edit.before, delta.put_in, -1), (edit.after, delta.taken_out, 1)):
            wanted = {each for each in side if sign * file.net_trigrams[each] > 0}
            found = [at + 1 for at, each in enumerate(trigrams(code.tokens)) if each in wanted and code.changed[at + 1]]
            places += [(len(found), code.lines[found[0]])] if found else []
    return (
        max(places)[1]
        if places
        else min(file.edits[0].before.changed_lines + file.edits[0].after.changed_lines, default=1)
    )
