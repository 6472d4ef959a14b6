"""The pairs among a repository's lessons that are about the same problem.

Each lesson is scored as capture would score it if it were written now. So two branches that captured one problem give a
pair after their merge whenever capture would have said duplicate.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hardwon.analysis.tokens import tokenize
from hardwon.capture.duplicates.matches import Comparer, Subject
from hardwon.capture.duplicates.neighbours import Indexed, Neighbour
from hardwon.capture.duplicates.similarity import HIGH
from hardwon.capture.outcome import Level
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.summary import problem_of, remedy_of
from hardwon.search import IndexView, Search
from hardwon.search.index.view import Address
from hardwon.workspace.workspace import Workspace

_VERY_CLOSE = 0.65  # a TF-IDF cosine
_PHRASE_WORDS = 4
_IDENTICAL_SHARE = 0.85  # of the shorter lesson's phrases, which the other must have word for word
_MIN_PHRASES = 80  # below this, boilerplate alone can make two texts alike
_PAGE = re.compile(r"(?<![\w-])([\w-]+)(?:/README)?\.(?:mdx?|markdown)\b")


class DuplicatePair(NamedTuple):
    first: str  # a lesson's key
    second: str
    score: float  # capture's, from 0 to 1
    shared: float  # the share of the shorter lesson's phrases that the other has, word for word
    identical: bool  # so nearly the same text that they can be merged unattended
    level: Level  # high where their wording is very close too, else moderate
    has_entry: bool  # an entry's file is its owner's, so such a pair is only ever reported


def duplicate_pairs(
    workspace: Workspace, keys: Collection[str] | None = None, without: Collection[str] = ()
) -> list[DuplicatePair]:
    """All pairs, or those that one of `keys` is in. Identical ones come first, and then the higher scores."""

    def pairs(view: IndexView) -> list[DuplicatePair]:
        best: dict[tuple[str, str], DuplicatePair] = {}
        comparer = Comparer(workspace, view, among_lessons=True)
        for address in workspace.reporter.progress(_to_compare(comparer, view, keys), "Comparing lessons"):
            for pair in _pairs_of(comparer, address):
                best[pair[:2]] = max(pair, best.get(pair[:2], pair), key=lambda each: each.score)
        return list(best.values())

    found: list[DuplicatePair] = Search(workspace).with_index(pairs, [])
    found = [pair for pair in found if pair.first not in without and pair.second not in without]
    wanted = [pair for pair in found if keys is None or pair.first in keys or pair.second in keys]
    return sorted(wanted, key=lambda pair: (not pair.identical, -pair.score, pair.first, pair.second))


def _to_compare(comparer: Comparer, view: IndexView, keys: Collection[str] | None) -> list[Address]:
    """The chosen lessons, and those near them, since either of two may be the one that repeats the other."""
    near = comparer.neighbourhood
    if keys is None:
        return near.own_lessons()
    chosen = [address for address in near.own_lessons() if view.stored(address).card.key in keys]
    around = (each for address in chosen for each in near.shortlist(near.indexed(address).wording))
    return list(dict.fromkeys([*chosen, *around]))


def subject_of(comparer: Comparer, indexed: Indexed) -> Subject:
    return Subject(indexed.card.title, indexed.wording, lambda: _as_draft(comparer.lesson(indexed.card)))


def _pairs_of(comparer: Comparer, address: Address) -> Iterator[DuplicatePair]:
    indexed = comparer.neighbourhood.indexed(address)
    neighbours = comparer.neighbourhood.nearest(indexed.wording, itself=address)
    scored = comparer.scored(subject_of(comparer, indexed), neighbours, only_high=True)
    scores = {each.neighbour.lesson.card.key: each.score for each in scored if each.score > HIGH}
    for neighbour in neighbours:
        score = scores.get(neighbour.lesson.card.key, 0)
        if score or neighbour.word_cosine >= _VERY_CLOSE:
            one, other = comparer.lesson(indexed.card), comparer.lesson(neighbour.lesson.card)
            if one and other and (pair := _pair(one, other, neighbour, score)):
                yield pair


def _pair(one: Lesson, other: Lesson, neighbour: Neighbour, score: float) -> DuplicatePair | None:
    """None if one links to the other, as `--on-duplicate create` makes it: someone has chosen to keep both."""
    if _links(one, other) or _links(other, one):
        return None
    ours, theirs = _phrases(one), _phrases(other)
    identical = _are_identical(one, other, ours, theirs)
    if not (identical or score):
        return None
    shared = len(ours & theirs) / (min(len(ours), len(theirs)) or 1)
    first, second = sorted((one.key, other.key))
    level: Level = "high" if identical or neighbour.word_cosine >= _VERY_CLOSE else "moderate"
    score = 1 if identical else round(score, 2)
    return DuplicatePair(first, second, score, round(shared, 2), identical, level, one.is_entry or other.is_entry)


def _links(lesson: Lesson, other: Lesson) -> bool:
    return lesson.slug != other.slug and other.slug in _PAGE.findall(lesson.text)


def _phrases(lesson: Lesson) -> set[tuple[str, ...]]:
    texts = [lesson.lead, *(each.text for each in lesson.sections if each.role not in ("related", "files"))]
    words = tokenize("\n".join(texts)).words
    return set(zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False))


def _are_identical(one: Lesson, other: Lesson, ours: set[tuple[str, ...]], theirs: set[tuple[str, ...]]) -> bool:
    """The less alike their titles are, the more text it takes."""
    title, other_title = (set(tokenize(each.title).words) for each in (one, other))
    similar_titles = len(title & other_title) * 2 > len(title | other_title)
    needed = 1 if title == other_title else _MIN_PHRASES // 4 if similar_titles else _MIN_PHRASES
    shorter, longer = sorted((len(ours), len(theirs)))
    common = len(ours & theirs)
    return shorter >= needed and common >= _IDENTICAL_SHARE * shorter and common * 2 >= longer


def _as_draft(lesson: Lesson | None) -> Draft:
    """The parts that are compared, unvalidated: an old lesson need not be a valid draft."""
    if lesson is None:
        return Draft()
    texts = {
        "problem": problem_of(lesson),
        "cause": lesson.part("cause"),
        "solution": lesson.part("solution") or remedy_of(lesson),
        "prevention": lesson.part("prevention"),
    }
    lists = {"symptoms": list(lesson.symptoms), "applies_when": list(lesson.applies_when), "tags": list(lesson.tags)}
    names = {"title": lesson.title, "module": lesson.module, "problem_type": lesson.problem_type}
    return Draft().model_copy(update={**names, **texts, **lists})
