"""The pairs among a repository's lessons that are about the same problem.

Word vectors give each lesson a shortlist of the few that share its rarest words, so the work grows with the number of
lessons and not with its square. A lesson with a close neighbour is then scored as if it were being captured.
"""

import heapq
import re
from collections import Counter, defaultdict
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
from hardwon.search import Search, View
from hardwon.workspace.workspace import Workspace

_KEY_TERMS, _LESSONS_PER_TERM, _NEIGHBOURS = 24, 24, 4
_TITLE_WEIGHT = 3
# TF-IDF cosines: from which a pair is scored at all, is also scored by its summaries, and is more than a suspicion.
_SHORTLISTED, _CLOSE, _VERY_CLOSE = 0.2, 0.5, 0.65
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


class PairFinder:
    """`add` every lesson, and then ask for the `pairs`."""

    def __init__(self, workspace: Workspace, search: Search | None = None) -> None:
        self._workspace, self._search = workspace, search or Search(workspace)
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
        found, doubtful = [], []
        for one, other, cosine in _shortlist(profiles) if len(profiles) > 1 else ():
            if _are_identical(one, other):
                found.append(_pair(one, other, 1, "high", identical=True))
            else:
                doubtful.append((one, other, cosine))
        if doubtful:
            found += self._search.ask(lambda view: list(self._confirmed(view, doubtful)), [])
        return sorted(found, key=lambda pair: (not pair.identical, -pair.score))

    def _confirmed(self, view: View, shortlist: list[tuple[_Profile, _Profile, float]]) -> Iterator[DuplicatePair]:
        for one, other, cosine in shortlist:
            score = self._score(view, one.path, other.path, summary=False)
            # The model was fitted on short drafts, and never finds a long one to be a duplicate. Summaries of
            # neighbouring lessons often look alike, though, so they count only where the whole texts are close.
            if not score and _are_close(one, other, cosine):
                score = self._score(view, one.path, other.path, summary=True)
            if score:
                yield _pair(one, other, score, "high" if cosine >= _VERY_CLOSE else "moderate", identical=False)

    def _score(self, view: View, one: str, other: str, *, summary: bool) -> float:
        """What capture would give either lesson as a duplicate of the other, or 0 if it would let both pass."""
        for path in (one, other):
            if (path, summary) not in self._scores:
                lesson, matches = Lessons(self._workspace).load(path), []
                if lesson:
                    draft = _as_draft(lesson, summary=summary)
                    matches = Comparison(self._workspace, view, self._search.meaning(view), draft, path).matches()
                self._scores[path, summary] = {each.path: each.score for each in matches if each.level == "high"}
        return max(self._scores[one, summary].get(other, 0), self._scores[other, summary].get(one, 0))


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


def _shortlist(profiles: list[_Profile]) -> Iterator[tuple[_Profile, _Profile, float]]:
    """The pairs that may be duplicates, each with its TF-IDF cosine."""
    frequencies = np.bincount(np.concatenate([each.term_ids for each in profiles]))
    # Arrays, and not `tfidf_vectors`, because a dict for each of thousands of lessons takes several times the memory.
    idfs = np.array([idf(frequency, len(profiles)) for frequency in frequencies.tolist()], np.float32)
    vectors = [(1 + np.log(each.counts)) * idfs[each.term_ids] for each in profiles]
    vectors = [each / np.linalg.norm(each) for each in vectors]
    for one, other in sorted(set(_neighbours(profiles, vectors, frequencies))):
        _, ours, theirs = np.intersect1d(profiles[one].term_ids, profiles[other].term_ids, True, True)
        if (cosine := float(vectors[one][ours] @ vectors[other][theirs])) >= _SHORTLISTED:
            yield profiles[one], profiles[other], cosine


def _neighbours(
    profiles: list[_Profile], vectors: list[NDArray[np.float32]], frequencies: NDArray[np.intp]
) -> Iterator[tuple[int, int]]:
    """Each lesson with its nearest few, through an inverted index of every lesson's heaviest terms."""
    key_terms: list[list[tuple[int, float]]] = []
    postings: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    for number, (profile, vector) in enumerate(zip(profiles, vectors, strict=True)):
        shareable = vector * (frequencies[profile.term_ids] > 1)
        best = np.argsort(-shareable, kind="stable")[:_KEY_TERMS]
        key_terms.append(list(zip(profile.term_ids[best].tolist(), shareable[best].tolist(), strict=True)))
        for term, weight in key_terms[-1]:
            postings[term].append((weight, number))
    heaviest = {term: heapq.nlargest(_LESSONS_PER_TERM, each) for term, each in postings.items()}
    for number, own in enumerate(key_terms):
        scores: defaultdict[int, float] = defaultdict(float)
        for term, weight in own:
            for their_weight, other in heaviest[term]:
                scores[other] += weight * their_weight
        scores.pop(number, None)
        for other in heapq.nlargest(_NEIGHBOURS, scores, key=scores.__getitem__):
            yield min(number, other), max(number, other)


def _are_close(one: _Profile, other: _Profile, cosine: float) -> bool:
    """Titles that name different symbols, or a link between the two, show lessons that were kept apart on purpose."""
    if one.symptoms & other.symptoms:
        return cosine >= _CLOSE_WITH_SAME_SYMPTOM
    if one.title_identifiers and other.title_identifiers and not one.title_identifiers & other.title_identifiers:
        return False
    linked = slug_of_path(one.path) in other.cited_slugs or slug_of_path(other.path) in one.cited_slugs
    return cosine >= (_VERY_CLOSE if linked else _CLOSE)


def _are_identical(one: _Profile, other: _Profile) -> bool:
    shorter, longer = sorted((len(one.phrases), len(other.phrases)))
    common = len(np.intersect1d(one.phrases, other.phrases, True))
    similar_titles = len(one.title_words & other.title_words) * 2 > len(one.title_words | other.title_words)
    needed = 1 if one.title_words == other.title_words else _MIN_PHRASES // 4 if similar_titles else _MIN_PHRASES
    return shorter >= needed and common >= _IDENTICAL_SHARE * shorter and common * 2 >= longer


def _pair(one: _Profile, other: _Profile, score: float, level: Level, *, identical: bool) -> DuplicatePair:
    common = len(np.intersect1d(one.phrases, other.phrases, True))
    shared = common / (min(len(one.phrases), len(other.phrases)) or 1)
    return DuplicatePair(one.path, other.path, round(score, 2), round(shared, 2), identical, level)
