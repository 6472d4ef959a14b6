"""The lessons that are about the changed lines, or about the definition that holds them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hardwon.analysis.code import is_compound
from hardwon.analysis.definitions import is_source, main_symbols
from hardwon.analysis.file_kinds import is_test_file
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile
from hardwon.review.finding import ReviewFinding
from hardwon.review.store import KnownLesson, Store

# A score is near 1 for a change inside a function that a lesson is about. These are set by reading findings.
SURE, VERY_SURE = 1.0, 1.4
_INSIDE, _USED, _KEPT = (
    1.0,
    0.7,
    0.35,
)  # how a name figures: it holds the change, comes or goes, or is on a changed line
_CITES_THE_FILE = 1.35
_IN_TEST_OR_PROSE = 0.5
_FURTHER_NAMES = (1, 0.5, 0.25)  # the weights of a lesson's best names in one file
_MIN_ABOUT = 0.6  # for at least one name; a single mention is 0.2
_MAX_LOOK_BACK = 600  # lines, for the definitions around an edit
_MIN_SCORE = 0.25
_NEARBY = 10  # lines on each side of a name
_MAX_LINES = 400  # of one file's changed lines
_MIN_SUBJECT = 5  # a title of fewer rare words than this is too easily matched

_Topics = dict[str, list[tuple[int, float, float]]]


class _Use(NamedTuple):
    weight: float
    line: int


def related(store: Store, change: Change) -> Iterator[ReviewFinding]:
    """Each lesson that shares a topic with the change, at its best place. The caller decides what score is enough."""
    files = [file for file in change.files if file.path and file.edits]
    holders = {file: _enclosing_lines(file) for file in files}
    words = {word for file in files for word in file.added_words | file.removed_words}
    words.update(word for lines in holders.values() for line in lines for word in re.findall(r"\w+", line))
    topics = _topics(store, words)
    best: dict[str, ReviewFinding] = {}
    for file in files:
        for finding in (*_by_names(store, file, _uses(file, holders[file], topics), topics), *_by_subject(store, file)):
            if finding.source not in best or finding.score > best[finding.source].score:
                best[finding.source] = finding
    return iter(best.values())


def _by_names(store: Store, file: ChangedFile, uses: dict[str, _Use], topics: _Topics) -> Iterator[ReviewFinding]:
    by_lesson = defaultdict(list)
    for name, use in uses.items():
        for number, about, weight in topics[name]:
            by_lesson[number].append((weight * use.weight, about, name))
    for number, names in by_lesson.items():
        names.sort(reverse=True)
        score = sum(each[0] * factor for each, factor in zip(names, _FURTHER_NAMES, strict=False))
        if score >= _MIN_SCORE and any(about >= _MIN_ABOUT for _, about, _ in names[: len(_FURTHER_NAMES)]):
            lesson, name = store.lesson(number), names[0][2]
            line = uses[name].line
            around = "\n".join([file.path, name, *file.lines[max(line - _NEARBY, 0) : line + _NEARBY]])
            share = _subject_share(store, lesson, around.lower())
            what = f"A lesson is about `{name}`"
            what += f" [{score:.2f} {share:.2f} {lesson.cites(file.path):d}]"
            score *= _file_factor(lesson, file.path) * (0.6 + 2 * share)
            yield lesson.finding("related", file.path, line, what, score)


def _by_subject(store: Store, file: ChangedFile) -> Iterator[ReviewFinding]:
    """A lesson that cites the file, where the changed lines also have the words of its title."""
    lessons = [each for each in store.lessons_by(stored.FILE, [file.path.rpartition("/")[2]]) if each.cites(file.path)]
    if not lessons or not is_source(file.path) or is_test_file(file.path):
        return
    lines = sorted({line for edit in file.edits for line in edit.after.changed_lines})[:_MAX_LINES]
    parts = [lines[start : start + 2 * _NEARBY] for start in range(0, len(lines), _NEARBY)]
    texts = {part[0]: "\n".join(file.lines[line - 1] for line in part).lower() for part in parts}
    for lesson in lessons if texts else ():
        share, line = max((_subject_share(store, lesson, text), -line) for line, text in texts.items())
        yield lesson.finding("related", file.path, -line, f"A lesson is about this part [{share:.2f}]", 2 * share)


def _subject_share(store: Store, lesson: KnownLesson, text: str) -> float:
    """How much of the lesson's title and tags some code has, in lower case. Words match by their start."""
    weights = {word: store.rarity(word) for word in lesson.subject}
    found = (weight for word, weight in weights.items() if word[: max(len(word) - 3, 5)] in text)
    return sum(found) / max(sum(weights.values()), _MIN_SUBJECT)


def named_in(store: Store, text: str) -> list[tuple[KnownLesson, str]]:
    """The lessons about a symbol that a plan or a prompt names, each with that symbol, best first."""
    scores: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for name, lessons in _topics(store, set(re.findall(r"\w+", text))).items():
        for lesson, about, weight in lessons:
            if about >= 0.8 and weight >= 0.7:
                scores[lesson].append((weight, name))
    ranked = sorted(scores, key=lambda lesson: -sum(weight for weight, _ in scores[lesson]))
    return [(store.lesson(lesson), max(scores[lesson])[1]) for lesson in ranked]


def lessons_about(store: Store, names: Iterable[str]) -> dict[int, tuple[float, str]]:
    """Each lesson that is about one of these names, with how much that tells, and the name."""
    found: dict[int, tuple[float, str]] = {}
    for name, lessons in _topics(store, names).items():
        for lesson, about, weight in lessons:
            if about >= _MIN_ABOUT:
                found[lesson] = max((weight, name), found.get(lesson, (0, "")))
    return found


def _topics(store: Store, words: Iterable[str]) -> _Topics:
    """For each word, its lessons: how much each is about it, and what that tells, given how widespread the word is."""
    found = defaultdict(list)
    for name, lesson, about in store.look_up(stored.TOPIC, (word for word in words if is_compound(word))):
        found[name].append((lesson, about))
    weights = {
        name: store.rarity(name) / math.sqrt(max(sum(about for _, about in lessons) / 2, 1))
        for name, lessons in found.items()
    }
    return {name: [(lesson, about, about * weights[name]) for lesson, about in found[name]] for name in found}


def _uses(
    file: ChangedFile, holders: dict[str, int], topics: _Topics
) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for edit in file.edits:
        net = Counter(edit.after.tokens)
        net.subtract(edit.before.tokens)
        for code in (edit.after, edit.before):
            for name in topics.keys() & code.positions.keys():
                if lines := [code.lines[at] for at in code.positions[name] if code.changed[at]]:
                    use = _Use(_USED if net[name] else _KEPT, lines[0])
                    if not _is_import(file, use.line) and (name not in uses or use.weight > uses[name].weight):
                        uses[name] = use
    for text, line in holders.items():
        if not topics.keys().isdisjoint(re.findall(r"\w+", text)):
            uses |= {name: _Use(_INSIDE, line) for name in main_symbols(file.path, text) if name in topics}
    return dict(sorted(uses.items()))


def _is_import(file: ChangedFile, line: int) -> bool:
    return file.lines[line - 1].startswith(("import ", "from ", "use ", "export {"))


def _enclosing_lines(file: ChangedFile) -> dict[str, int]:
    """The lines that open the blocks around each edit, by their indent, each with the first changed line inside."""
    found: dict[str, int] = {}
    for edit in file.edits if file.old_path and is_source(file.path) else ():
        for first in sorted(edit.before.changed_lines + edit.after.changed_lines)[:1]:
            depth = 1_000
            for text in reversed(file.lines[max(first - _MAX_LOOK_BACK, 0) : first]):
                stripped = text.lstrip()
                if (stripped[:1].isalpha() or stripped[:1] == "_") and (indent := len(text) - len(stripped)) < depth:
                    found.setdefault(text, first)
                    if not (depth := indent):
                        break
    return found


def _file_factor(lesson: KnownLesson, path: str) -> float:
    if is_test_file(path) or not is_source(path):
        return 1 if lesson.cites(path) and is_test_file(path) else _IN_TEST_OR_PROSE
    return _CITES_THE_FILE if lesson.cites(path) else 1
