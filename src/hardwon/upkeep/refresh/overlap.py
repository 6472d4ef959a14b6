"""Which lessons say the same thing.

Every lesson is compared only with the few that share its rarest words, so the work grows with their number and
not with its square.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardwon.analysis.stopwords import FILLER
from hardwon.analysis.tokens import tokenize
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.refresh.inbound import slug_of

_HEAVY = 0.5  # the cosine from which two lessons overlap heavily
CLOSE = 0.65  # below this, it may be only the subject that they share
_SERIES, _LEAD = 3, 0.12  # a pair must lead the third closest lesson by this much, or it is part of a series
_WITH_A_SYMPTOM = 0.3  # will do where they also give the same symptom, word for word
_IDENTICAL = 0.85  # the share of the shorter one's phrases that the other must have, word for word
_LONG = 80  # phrases; below this, boilerplate alone can make two texts alike
_KEY_WORDS, _PER_WORD, _COMPARED = 24, 24, 4
_TITLE_WEIGHT = 3
_PHRASE = 4
_IDENTIFIER = re.compile(r"\b[a-z]+(?:_[a-z]|[A-Z][a-z])\w*")
_PAGE = re.compile(r"(?<![\w-])([\w-]+)(?:/README)?\.md\b")


class Overlap(NamedTuple):
    first: str
    second: str
    score: float
    shared: float  # of the shorter one's phrases
    identical: bool


class _Words(NamedTuple):
    path: str
    ids: NDArray[np.int32]
    counts: NDArray[np.float32]
    phrases: NDArray[np.int64]
    title: frozenset[str]
    symptoms: frozenset[int]
    subjects: frozenset[str]  # the identifiers in its title
    cited: frozenset[str]  # the slugs of the pages that it names


class Overlaps:
    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._lessons: list[_Words] = []

    def see(self, lesson: Lesson) -> None:
        said = [lesson.lead, *(each.text for each in lesson.sections if each.role not in ("related", "files"))]
        words, wholes = tokenize("\n".join(said))
        title = tokenize(lesson.title).words
        counts = Counter(word for word in (*words, *wholes, *title * _TITLE_WEIGHT) if word not in FILLER)
        by_id = sorted((self._ids.setdefault(word, len(self._ids)), count) for word, count in counts.items())
        runs = zip(*(words[start:] for start in range(_PHRASE)), strict=False)
        phrases = np.unique(np.fromiter(map(hash, runs), dtype=np.int64))
        if by_id and len(phrases):
            ids, times = zip(*by_id, strict=True)
            told = (tuple(tokenize(each).words) for each in lesson.symptoms)
            symptoms = frozenset(hash(each) for each in told if len(each) >= _PHRASE)
            vector = np.array(ids, np.int32), np.array(times, np.float32)
            names = frozenset(_IDENTIFIER.findall(lesson.title)), frozenset(_PAGE.findall(lesson.text))
            self._lessons.append(_Words(lesson.path, *vector, phrases, frozenset(title), symptoms, *names))

    def pairs(self, without: Collection[str] = ()) -> list[Overlap]:
        """Those that overlap heavily, closest first."""
        lessons = [each for each in self._lessons if each.path not in without]
        if len(lessons) < 2:
            return []
        holders = np.bincount(np.concatenate([each.ids for each in lessons]))
        rarity = np.log1p(len(lessons) / np.maximum(holders, 1)).astype(np.float32)
        weights = [(1 + np.log(each.counts)) * rarity[each.ids] for each in lessons]
        weights = [each / math.sqrt(float(each @ each)) for each in weights]
        scores: dict[tuple[int, int], float] = {}
        around: defaultdict[int, list[float]] = defaultdict(lambda: [0.0] * _SERIES)
        for one, other in sorted(set(_neighbours(lessons, weights, holders))):
            _, mine, theirs = np.intersect1d(lessons[one].ids, lessons[other].ids, True, True)
            scores[one, other] = float(weights[one][mine] @ weights[other][theirs])
            for number in (one, other):
                around[number] = heapq.nlargest(_SERIES, [*around[number], scores[one, other]])
        found = []
        for (one, other), score in scores.items():
            if score >= _WITH_A_SYMPTOM:
                pair = _measured(lessons[one], lessons[other], score)
                usual = max(around[one][-1], around[other][-1])
                found += [pair] if pair.identical or _repeat(lessons[one], lessons[other], score, usual) else []
        return sorted(found, key=lambda each: (not each.identical, -each.score))


def _neighbours(
    lessons: list[_Words], weights: list[NDArray[np.float32]], holders: NDArray[np.intp]
) -> Iterator[tuple[int, int]]:
    keys: list[list[tuple[int, float]]] = []
    postings: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    for number, (lesson, weight) in enumerate(zip(lessons, weights, strict=True)):
        usable = weight * (holders[lesson.ids] > 1)
        best = np.argsort(-usable, kind="stable")[:_KEY_WORDS]
        keys.append(list(zip(lesson.ids[best].tolist(), usable[best].tolist(), strict=True)))
        for word, value in keys[-1]:
            postings[word].append((value, number))
    strongest = {word: heapq.nlargest(_PER_WORD, each) for word, each in postings.items()}
    for number, own in enumerate(keys):
        scores: defaultdict[int, float] = defaultdict(float)
        for word, value in own:
            for theirs, other in strongest[word]:
                scores[other] += value * theirs
        scores.pop(number, None)
        for other in heapq.nlargest(_COMPARED, scores, key=scores.__getitem__):
            yield min(number, other), max(number, other)


def _repeat(one: _Words, other: _Words, score: float, usual: float) -> bool:
    """Whether two lessons seem to be about one problem. `usual` is how close they are to others on their subject."""
    if one.symptoms & other.symptoms:
        return True
    if one.subjects and other.subjects and not one.subjects & other.subjects:
        return False
    written_apart = slug_of(one.path) in other.cited or slug_of(other.path) in one.cited
    return score >= CLOSE or (score >= max(_HEAVY, usual + _LEAD) and not written_apart)


def _measured(one: _Words, other: _Words, score: float) -> Overlap:
    shorter, longer = sorted((len(one.phrases), len(other.phrases)))
    common = len(np.intersect1d(one.phrases, other.phrases, True))
    titled_alike = len(one.title & other.title) * 2 > len(one.title | other.title)
    alike = one.title == other.title or (shorter >= _LONG) or (titled_alike and shorter >= _LONG // 4)
    identical = common >= _IDENTICAL * shorter and common * 2 >= longer and alike
    return Overlap(one.path, other.path, round(min(score, 1), 2), round(common / shorter, 2), identical)
