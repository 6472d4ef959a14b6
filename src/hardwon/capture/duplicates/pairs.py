"""The pairs among a repository's lessons that are about the same problem.

Word vectors give each lesson a shortlist of the few that share its rarest words, so the work grows with the number of
lessons and not with its square. Where one stands out, the lesson is scored as if it were being captured now.
"""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardwon.analysis.rarity import idf
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import tokenize
from hardwon.capture.duplicates.matches import Comparison
from hardwon.capture.duplicates.similarity import chunks
from hardwon.capture.outcome import Level
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import slug_of_path
from hardwon.documents.summary import problem_of, remedy_of
from hardwon.search import IndexView, Search
from hardwon.workspace.workspace import Workspace

_KEY_TERMS, _LESSONS_PER_TERM, _NEIGHBOURS = 32, 24, 6
_TITLE_WEIGHT = 3
# These are TF-IDF cosines. A lesson's third nearest neighbour shows what is usual on its subject, and a pair that does
# not stand out from that is part of a series of distinct lessons.
_MIN_COSINE, _MIN_RATIO_TO_USUAL, _MAX_USUAL = 0.15, 1.5, 0.3
_CLOSE, _MIN_LEAD_OVER_USUAL = 0.5, 0.12
_VERY_CLOSE = 0.65
_CLOSE_WITH_SAME_SYMPTOM = 0.3
_PHRASE_WORDS = 4
_IDENTICAL_SHARE = 0.85  # of the shorter lesson's phrases, which the other must have word for word
_MIN_PHRASES = 80  # below this, boilerplate alone can make two texts alike
_IDENTIFIER = re.compile(r"\b[a-z]+(?:_[a-z]|[A-Z][a-z])\w*")
_PAGE = re.compile(r"(?<![\w-])([\w-]+)(?:/README)?\.md\b")


class DuplicatePair(NamedTuple):
    first: str
    second: str
    score: float  # capture's, from 0 to 1
    shared: float  # the share of the shorter lesson's phrases that the other has, word for word
    identical: bool  # so nearly the same text that they can be merged unattended
    level: Level  # high where their wording is very close too, else moderate


class _Profile(NamedTuple):
    """What is kept of a lesson, so that thousands fit in memory."""

    path: str
    term_ids: NDArray[np.int32]
    counts: NDArray[np.float32]
    phrases: NDArray[np.int64]  # hashed
    symptoms: frozenset[int]  # hashed
    title_words: frozenset[str]
    title_identifiers: frozenset[str]
    cited_slugs: frozenset[str]


class _Neighbours(NamedTuple):
    one: _Profile
    other: _Profile
    cosine: float
    usual: tuple[float, float]  # the cosine of each with its own third nearest neighbour


class PairFinder:
    """`add` every lesson, and then ask for the `pairs`."""

    def __init__(self, workspace: Workspace, search: Search | None = None) -> None:
        # Refresh and the audit run in CI, where they must not fetch a model. Without one, words alone decide.
        self._workspace, self._search = workspace, search or Search(workspace, download=False)
        self._term_ids: dict[str, int] = {}
        self._profiles: dict[str, _Profile] = {}
        self._scores: dict[tuple[str, bool], dict[str, float]] = {}

    def add(self, lesson: Lesson) -> None:
        texts = [lesson.lead, *(each.text for each in lesson.sections if each.role not in ("related", "files"))]
        words, identifiers = tokenize("\n".join(texts))
        title = tokenize(lesson.title).words
        counts = Counter(term for term in (*words, *identifiers, *title * _TITLE_WEIGHT) if term not in STOPWORDS)
        by_id = sorted((self._term_ids.setdefault(term, len(self._term_ids)), count) for term, count in counts.items())
        phrases = zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False)
        symptoms = (tuple(tokenize(each).words) for each in lesson.symptoms)
        if by_id:
            self._profiles[lesson.path] = _Profile(
                lesson.path,
                term_ids=np.array([term for term, _ in by_id], np.int32),
                counts=np.array([count for _, count in by_id], np.float32),
                phrases=np.unique(np.fromiter(map(hash, phrases), dtype=np.int64)),
                symptoms=frozenset(hash(each) for each in symptoms if len(each) >= _PHRASE_WORDS),
                title_words=frozenset(title),
                title_identifiers=frozenset(_IDENTIFIER.findall(lesson.title)),
                cited_slugs=frozenset(_PAGE.findall(lesson.text)),
            )

    def pairs(self, without: Collection[str] = ()) -> list[DuplicatePair]:
        """Identical ones first, and then by score."""
        profiles = [each for each in self._profiles.values() if each.path not in without]
        found, shortlist = [], []
        for near in _neighbours(profiles) if len(profiles) > 1 else ():
            if _are_identical(near.one, near.other):
                found.append(_pair(near, 1, identical=True))
            elif drafts := _drafts_to_score(near):
                shortlist.append((near, drafts))

        def confirmed(view: IndexView) -> list[DuplicatePair]:
            scored = ((near, max(self._score(view, *each) for each in drafts)) for near, drafts in shortlist)
            return [_pair(near, score, identical=False) for near, score in scored if score]

        found += self._search.with_index(confirmed, []) if shortlist else []
        return sorted(found, key=lambda pair: (not pair.identical, -pair.score))

    def _score(self, view: IndexView, path: str, other: str, summary: bool) -> float:
        """The score with which capture would call the lesson at `path` a duplicate of `other`, or 0 if it would not."""
        if (path, summary) not in self._scores:
            matches = []
            if lesson := Lessons(self._workspace).load(path):
                draft = _as_draft(lesson, summary=summary)
                matches = Comparison(self._workspace, view, self._search.semantic(view), draft, path).matches()
            self._scores[path, summary] = {each.path: each.score for each in matches if each.level == "high"}
        return self._scores[path, summary].get(other, 0)


def _drafts_to_score(near: _Neighbours) -> list[tuple[str, str, bool]]:
    """Which lesson to score against which, and whether by its summary. Empty for a pair that is not worth scoring."""
    one, other, cosine = near.one, near.other, near.cosine
    same_symptom = bool(one.symptoms & other.symptoms)
    symbols = one.title_identifiers, other.title_identifiers
    if all(symbols) and symbols[0].isdisjoint(symbols[1]) and not same_symptom:
        return []  # the same advice for two functions is two lessons
    linked = slug_of_path(one.path) in other.cited_slugs or slug_of_path(other.path) in one.cited_slugs
    leads = cosine >= max(_CLOSE, max(near.usual) + _MIN_LEAD_OVER_USUAL)
    directions = (one.path, other.path), (other.path, one.path)
    if cosine >= _VERY_CLOSE or (leads and not linked) or (same_symptom and cosine >= _CLOSE_WITH_SAME_SYMPTOM):
        # The model was fitted on short drafts, and finds no long one to be a duplicate, so summaries are scored too.
        # Those of any two neighbours look alike, which is why the whole texts must be close first.
        return [(*direction, summary) for direction in directions for summary in (False, True)]
    sides = zip(directions, near.usual, strict=True)
    return [(*direction, False) for direction, usual in sides if usual <= min(cosine / _MIN_RATIO_TO_USUAL, _MAX_USUAL)]


def _as_draft(lesson: Lesson, *, summary: bool) -> Draft:
    """The parts that are compared, unvalidated: an old lesson need not be a valid draft."""
    texts = {
        "problem": problem_of(lesson),
        "cause": lesson.part("cause"),
        "solution": lesson.part("solution") or remedy_of(lesson),
        "prevention": lesson.part("prevention"),
    }
    lists = {"symptoms": list(lesson.symptoms), "applies_when": list(lesson.applies_when)}
    if summary:
        texts = {name: "".join(chunks(text)[:1]) for name, text in texts.items()}
        lists = {name: items[:2] for name, items in lists.items()}
    names = {"title": lesson.title, "module": lesson.module, "problem_type": lesson.problem_type}
    return Draft().model_copy(update={**names, **texts, **lists, "tags": list(lesson.tags)})


def _neighbours(profiles: list[_Profile]) -> Iterator[_Neighbours]:
    """Each lesson with its nearest few, a pair only once."""
    frequencies = np.bincount(np.concatenate([each.term_ids for each in profiles]))
    # Arrays, and not `tfidf_vectors`, because a dict for each of thousands of lessons takes several times the memory.
    idfs = np.array([idf(frequency, len(profiles)) for frequency in frequencies.tolist()], np.float32)
    vectors = [(1 + np.log(each.counts)) * idfs[each.term_ids] for each in profiles]
    vectors = [each / np.linalg.norm(each) for each in vectors]
    cosines: dict[tuple[int, int], float] = {}
    nearest = [[0.0] * 3 for _ in profiles]
    for one, other in sorted(set(_sharing_key_terms(profiles, vectors, frequencies))):
        _, ours, theirs = np.intersect1d(profiles[one].term_ids, profiles[other].term_ids, True, True)
        cosines[one, other] = cosine = float(vectors[one][ours] @ vectors[other][theirs])
        for number in (one, other):
            nearest[number] = heapq.nlargest(3, [*nearest[number], cosine])
    for (one, other), cosine in cosines.items():
        if cosine >= _MIN_COSINE:
            yield _Neighbours(profiles[one], profiles[other], cosine, (nearest[one][-1], nearest[other][-1]))


def _sharing_key_terms(
    profiles: list[_Profile], vectors: list[NDArray[np.float32]], frequencies: NDArray[np.intp]
) -> Iterator[tuple[int, int]]:
    """Each lesson with the few that share most of its key terms, through an inverted index of bounded postings."""
    weights = np.concatenate(vectors)
    by_term = np.lexsort((-weights, np.concatenate([each.term_ids for each in profiles])))
    owners = np.repeat(np.arange(len(profiles), dtype=np.int32), [len(each) for each in vectors])[by_term]
    weights, starts = weights[by_term], np.cumsum(frequencies) - frequencies
    offsets = np.arange(_LESSONS_PER_TERM)
    for number, (profile, vector) in enumerate(zip(profiles, vectors, strict=True)):
        keys = np.argsort(-vector * (frequencies[profile.term_ids] > 1), kind="stable")[:_KEY_TERMS]
        terms = profile.term_ids[keys]
        rows, columns = np.nonzero(offsets < frequencies[terms, None])
        postings = starts[terms[rows]] + columns
        others, which = np.unique(owners[postings], return_inverse=True)
        scores = np.bincount(which, weights[postings] * vector[keys[rows]])
        for other in others[np.argsort(-scores, kind="stable")[: _NEIGHBOURS + 1]].tolist():
            if other != number:
                yield min(number, other), max(number, other)


def _are_identical(one: _Profile, other: _Profile) -> bool:
    shorter, longer = sorted((len(one.phrases), len(other.phrases)))
    common = len(np.intersect1d(one.phrases, other.phrases, True))
    similar_titles = len(one.title_words & other.title_words) * 2 > len(one.title_words | other.title_words)
    needed = 1 if one.title_words == other.title_words else _MIN_PHRASES // 4 if similar_titles else _MIN_PHRASES
    return shorter >= needed and common >= _IDENTICAL_SHARE * shorter and common * 2 >= longer


def _pair(near: _Neighbours, score: float, *, identical: bool) -> DuplicatePair:
    one, other = near.one, near.other
    shared = len(np.intersect1d(one.phrases, other.phrases, True)) / (min(len(one.phrases), len(other.phrases)) or 1)
    level: Level = "high" if identical or near.cosine >= _VERY_CLOSE else "moderate"
    return DuplicatePair(one.path, other.path, round(score, 2), round(shared, 2), identical, level)
