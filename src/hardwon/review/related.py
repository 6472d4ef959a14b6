"""The lessons that are about the changed lines, or about the definition that holds them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hardwon.analysis.code import is_compound, is_name
from hardwon.analysis.definitions import is_import, is_source, main_symbols
from hardwon.analysis.file_kinds import kind_of
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile, Edit
from hardwon.review.finding import ReviewFinding
from hardwon.review.store import KnownLesson, Store

# A score is near 1 for a change inside a function that a lesson is about. These are set by reading findings.
SURE, VERY_SURE = 0.9, 1.25
# How a name figures in a change: its definition holds the change, it comes or goes, or it is merely at hand.
_INSIDE, _USED, _AT_HAND = 1.2, 0.7, 0.35
_CITES_THE_FILE = 1.35
_IN_TEST_OR_PROSE = 0.5
_FURTHER_NAMES = (1, 0.5, 0.25)  # the weights of a lesson's best names in one file
_MIN_ABOUT = 0.6  # for at least one name; a single mention is 0.2
_MIN_NAMED = 0.55  # what a name in a prompt or a plan must tell of a lesson
_MAX_LOOK_BACK = 600  # lines, for the definitions around an edit
_SHORT_DEFINITION = 60  # lines
_FEW_NAMES = 40  # in the code that a lesson quotes
_MIN_SHARED, _BESIDE_THE_POINT = 1.5, 0.4  # the rare names that an edit shares with a lesson, and the factor for fewer
_MIN_SCORE = 0.25
_ROUTINE = 6  # one more use of a name that the file had this often is nothing new
_BLOCK, _MOSTLY_DELETED = 25, 5  # tokens that go, and how many times those that come they must be
_SMALL_CHANGE = 100  # distinct tokens
_NEARBY = 10  # lines on each side of a name
_MAX_LINES = 400  # of one file's changed lines
_MIN_SUBJECT = 5  # a title of fewer rare words than this is too easily matched
_SENTENCE = r'(?i)": *"(?:[^" ]+ ){3}(?:\S+ )*?(?:a|an|the|to|of|for|and|is|with) '

_Topics = dict[str, list[tuple[int, float, float]]]


class _Use(NamedTuple):
    weight: float
    line: int


def related(store: Store, change: Change) -> Iterator[ReviewFinding]:
    """Each lesson that shares a topic with the change, at its best place. The caller decides what score is enough."""
    files = [file for file in change.files if file.path and file.edits]
    holders = {file: _enclosing_lines(file) for file in files}
    words = {word for file in files for word in file.added_words | file.removed_words}
    words.update(
        word
        for each in holders.values()
        for lines in each.values()
        for line in lines
        for word in re.findall(r"\w+", line)
    )
    topics = _topics(store, filter(is_name, words))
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
            score *= (
                _place_factor(lesson, file, line) * (0.8 + 1.5 * share) * _focus_factor(store, lesson, file, name, line)
            )
            yield lesson.finding("related", file.path, line, f"A lesson is about `{name}`", score, code=[name])


def _focus_factor(store: Store, lesson: KnownLesson, file: ChangedFile, name: str, line: int) -> float:
    """A long lesson dwells on many names. Unless its title has this one, the edit itself must be to its point."""
    if name in lesson.title or len(lesson.names) <= _FEW_NAMES:
        return 1
    edits = (each for each in file.edits if line in each.before.changed_lines + each.after.changed_lines)
    old, new = map(Counter, (code.tokens for code in next(edits, file.edits[0])))
    changed = {token for token in (old - new) + (new - old) if is_name(token)}
    is_rewritten = name in changed and not new[name]
    shared = sum(
        store.rarity(each) for each in changed.intersection(lesson.names) if is_compound(each) and each != name
    )
    on_subject = _subject_share(store, lesson, " ".join(changed - {name}).lower()) > 0
    return 1 if is_rewritten or on_subject or shared >= _MIN_SHARED else _BESIDE_THE_POINT


def _by_subject(store: Store, file: ChangedFile) -> Iterator[ReviewFinding]:
    """A lesson that cites the file, where the changed lines also have the words of its title."""
    lessons = [each for each in store.lessons_by(stored.FILE, [file.path.rpartition("/")[2]]) if each.cites(file.path)]
    if kind_of(file.path) == "dependencies":  # every package has its own `package.json`
        lessons = [each for each in lessons if file.path in each.files]
    if not lessons or not is_source(file.path):
        return
    changed = sorted({line for edit in _real_edits(file) for line in edit.after.changed_lines})[:_MAX_LINES]
    lines = [line for line in changed if not file.is_test(line) and not is_import(file.lines, line - 1)]
    parts = [lines[start : start + 2 * _NEARBY] for start in range(0, len(lines), _NEARBY)]
    texts = {part[0]: "\n".join(file.lines[line - 1] for line in part).lower() for part in parts}
    for lesson in lessons if texts else ():
        share, line = max((_subject_share(store, lesson, text), -line) for line, text in texts.items())
        score = 2.1 * share * _size_factor(file)
        yield lesson.finding("related", file.path, -line, "A lesson is about this part of the file", score)


def _subject_share(store: Store, lesson: KnownLesson, text: str) -> float:
    """How much of the lesson's title and tags some code has, in lower case. Words match by their start."""
    weights = {word: store.rarity(word) for word in lesson.subject}
    found = (weight for word, weight in weights.items() if word[: max(len(word) - 3, 5)] in text)
    return sum(found) / max(sum(weights.values()), _MIN_SUBJECT)


def named_in(store: Store, text: str) -> list[tuple[KnownLesson, str]]:
    """The lessons about a symbol that a plan or a prompt names, each with that symbol, best first."""
    scores: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for name, lessons in _topics(store, filter(is_compound, set(re.findall(r"\w+", text)))).items():
        for lesson, about, weight in lessons:
            if about >= _MIN_ABOUT and weight >= _MIN_NAMED:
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
    for name, lesson, about in store.look_up(stored.TOPIC, list(words)):
        found[name].append((lesson, about))
    weights = {
        name: store.rarity(name) / math.sqrt(max(sum(about for _, about in lessons) / 2, 1))
        for name, lessons in found.items()
    }
    return {name: [(lesson, about, about * weights[name]) for lesson, about in found[name]] for name in found}


def _uses(file: ChangedFile, holders: dict[int, list[str]], topics: _Topics) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for edit in _real_edits(file):
        net = Counter(edit.after.tokens)
        net.subtract(edit.before.tokens)
        for code in (edit.after, edit.before):
            for name in filter(is_compound, topics.keys() & code.positions.keys()):
                lines = (code.lines[at] for at in code.positions[name] if code.changed[at])
                if line := next((each for each in lines if not is_import(file.lines, each - 1)), 0):
                    is_routine = file.old_text.count(name) > _ROUTINE
                    use = _Use((_USED if net[name] and not is_routine else _AT_HAND) * _size_factor(file), line)
                    if name not in uses or use.weight > uses[name].weight:
                        uses[name] = use
    for line, openings in holders.items():
        if not topics.keys().isdisjoint(re.findall(r"\w+", "\n".join(openings))):
            # A method is what a change inside it is about, far more than its class is.
            for depth, name in enumerate(main_symbols(file.path, "\n".join(openings))):
                is_large_type = name[0].isupper() and file.old_text.count(name) > 2 * _ROUTINE
                use = _Use(_AT_HAND if depth or is_large_type else _INSIDE * _length_factor(file, name, line), line)
                if name in topics and (name not in uses or use.weight > uses[name].weight):
                    uses[name] = use
    return dict(sorted(uses.items()))


def _length_factor(file: ChangedFile, name: str, line: int) -> float:
    """A long definition does many things, and a lesson is about one of them."""
    openings = _openings(file, line)
    start = next((number for number in openings if name in file.lines[number]), line - 1)
    indent = _indent(file.lines[start])
    below = enumerate(file.lines[line : line + _MAX_LOOK_BACK], line)
    end = next(
        (n for n, text in below if text.lstrip()[:1].isidentifier() and _indent(text) <= indent), len(file.lines)
    )
    return float(max(min(_SHORT_DEFINITION / max(end - start, 1), 1) ** 0.5, 0.6))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _real_edits(file: ChangedFile) -> list[Edit]:
    """Without those that only reorder code or change its brackets, as a formatter does, and those that delete a block.

    How to write some code is of no use to one who removes it. Where the removal is the mistake, it is `undone`.
    """
    differences = ((Counter(old.tokens), Counter(new.tokens)) for old, new in file.edits)
    return [
        edit
        for edit, (old, new) in zip(file.edits, differences, strict=True)
        if set((old - new) + (new - old)) - set("(){}") and not _is_deletion(edit)
    ]


def _is_deletion(edit: Edit) -> bool:
    removed, added = len(edit.before.changed_tokens), len(edit.after.changed_tokens)
    return removed >= _BLOCK and added * _MOSTLY_DELETED < removed


def _enclosing_lines(file: ChangedFile) -> dict[int, list[str]]:
    """For each edit's first line, the lines that open the blocks around it, innermost first."""
    edits = _real_edits(file) if file.old_path and is_source(file.path) else ()
    firsts = (min(edit.before.changed_lines + edit.after.changed_lines, default=1) for edit in edits)
    return {first: [file.lines[number] for number in _openings(file, first)] for first in firsts}


def _openings(file: ChangedFile, line: int) -> Iterator[int]:
    """The indexes of the lines that open the blocks around this one. Their indent tells."""
    depth = math.inf
    for number in range(min(line, len(file.lines)) - 1, max(line - _MAX_LOOK_BACK, 0) - 1, -1):
        text = file.lines[number]
        if text.lstrip()[:1].isidentifier() and _indent(text) < depth:
            yield number
            if not (depth := _indent(text)):
                return


def _size_factor(file: ChangedFile) -> float:
    """The more a change writes, the more names and words it has by chance."""
    return float(min(_SMALL_CHANGE / (len(file.added_words) + len(file.removed_words) + 1), 1) ** 0.25)


def _place_factor(lesson: KnownLesson, file: ChangedFile, line: int) -> float:
    if file.is_test(line) or not is_source(file.path):
        return 1 if lesson.cites(file.path) and file.is_test(1) else _IN_TEST_OR_PROSE
    if lesson.cites(file.path):
        return _CITES_THE_FILE
    return _IN_TEST_OR_PROSE if _is_sentence_in_data(file, line) else 1


def _is_sentence_in_data(file: ChangedFile, line: int) -> bool:
    """A JSON string of several words, such as a release note."""
    return file.path.endswith(".json") and bool(re.search(_SENTENCE, "".join(file.lines[line - 1 : line])))
