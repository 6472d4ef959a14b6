"""The lessons nearest to a draft or to another lesson, by their words. Only the index is read."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.rarity import dot, idf_with_prior, tf_weighted
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import terms
from hardwon.documents.draft import Draft
from hardwon.search import Card, IndexView
from hardwon.search.index.facets import OWN, facet
from hardwon.search.index.view import Address

NEIGHBOURS = 6
_SHORTLIST = 12  # taken by BM25, and then put in order by closer measures
_KEY_TERMS = 50
_MAX_POSTINGS = 4000  # that one search reads, so that its cost does not grow with the number of lessons
_CACHED_LESSONS = 3000


class Wording(NamedTuple):
    """The terms of a draft or a lesson. Both are read alike, so a draft scores as the lesson that it becomes does."""

    problem: dict[str, float]  # each term with its IDF
    remedy: dict[str, float]  # of the cause, the solution and the prevention
    whole: dict[str, float]  # of those, the title and the tags
    vector: dict[str, float]  # TF-IDF, of length 1


class Indexed(NamedTuple):
    card: Card
    wording: Wording
    body: Counter[str]  # all of its text, since real lessons put a fact under any heading


class Neighbour(NamedTuple):
    lesson: Indexed
    word_cosine: float


class Neighbourhood:
    """`among_lessons` says that the texts asked about are in the index themselves."""

    def __init__(self, view: IndexView, *, among_lessons: bool) -> None:
        self._view, self._own_count = view, int(among_lessons)
        self._idf = functools.cache(self._idf_without_the_pair)
        self.indexed = functools.lru_cache(_CACHED_LESSONS)(self._read)

    def wording_of(self, draft: Draft) -> Wording:
        about = [*draft.symptoms, *draft.applies_when]
        head = [draft.title, *about, *draft.tags, draft.module]
        fields = head, [*about, draft.problem], [draft.cause, draft.solution, draft.prevention]
        return self._wording(*(terms("\n".join(texts)) for texts in fields))

    def weighted(self, words: Iterable[str]) -> dict[str, float]:
        """Each term with its IDF, without the stopwords."""
        return {term: self._idf(term) for term in words if term not in STOPWORDS}

    def own_lessons(self) -> list[Address]:
        return list(self._view.best(self._lessons(borrowed=False), self._view.size))

    def shortlist(self, wording: Wording, *, borrowed: bool = False) -> list[Address]:
        """By BM25, among the repository's own lessons or those `borrowed` from libraries."""
        parts = [(Occur.Must, self._key_terms(wording)), (Occur.Must, self._lessons(borrowed=borrowed))]
        return list(self._view.best(IndexQuery.boolean_query(parts), _SHORTLIST + self._own_count))

    def nearest(self, wording: Wording, *, borrowed: bool = False, itself: Address | None = None) -> list[Neighbour]:
        """The best of the shortlist, nearest first."""
        lessons = [self.indexed(address) for address in self.shortlist(wording, borrowed=borrowed) if address != itself]
        found = [Neighbour(each, dot(wording.vector, each.wording.vector)) for each in lessons]
        found.sort(key=lambda each: -each.word_cosine - tf_coverage(wording.whole, each.lesson))
        return found[:NEIGHBOURS]

    def _key_terms(self, wording: Wording) -> IndexQuery:
        frequency, weights = self._view.frequency, wording.vector
        shared = sorted(
            (term for term in weights if frequency(term) > self._own_count), key=lambda term: -weights[term]
        )
        keys = sorted(shared[:_KEY_TERMS], key=frequency)
        affordable = sum(postings <= _MAX_POSTINGS for postings in accumulate(map(frequency, keys)))
        queries = (IndexQuery.term_query(self._view.schema, "body", term, "freq") for term in keys[: affordable or 1])
        return IndexQuery.boolean_query([(Occur.Should, query) for query in queries])

    def _lessons(self, *, borrowed: bool) -> IndexQuery:
        lessons, own = self._view.having(facet("kind", "lesson")), self._view.having(OWN)
        return IndexQuery.boolean_query([(Occur.Must, lessons), (Occur.MustNot if borrowed else Occur.Must, own)])

    def _read(self, address: Address) -> Indexed:
        record = self._view.stored(address)
        head, problem, remedy, body = (record.text(field).split() for field in ("head", "problem", "remedy", "body"))
        return Indexed(record.card, self._wording(head, problem, remedy), Counter(body))

    def _wording(self, head: list[str], problem: list[str], remedy: list[str]) -> Wording:
        counts = Counter(head + problem + remedy)
        whole = self.weighted(counts)
        weights = {term: (1 + math.log(counts[term])) * idf for term, idf in whole.items()}
        length = math.hypot(*weights.values())
        vector = {term: weight / length for term, weight in weights.items()}
        return Wording(self.weighted(problem), self.weighted(remedy), whole, vector)

    def _idf_without_the_pair(self, term: str) -> float:
        """The two texts that are compared say nothing of how rare a term is."""
        pair = self._own_count + 1
        return idf_with_prior(term, max(self._view.frequency(term) - pair, 0), max(self._view.size - pair, 0))


def shared_idf(idfs: Mapping[str, float], lesson: Indexed) -> float:
    return sum(idf for term, idf in idfs.items() if term in lesson.body)


def coverage(idfs: Mapping[str, float], lesson: Indexed) -> float:
    """The share of these terms that the lesson has, by IDF."""
    return shared_idf(idfs, lesson) / (sum(idfs.values()) or 1)


def tf_coverage(idfs: Mapping[str, float], lesson: Indexed) -> float:
    """As `coverage`, but a term counts the more, the more often the lesson has it for its length."""
    shared = {term: idf for term, idf in idfs.items() if term in lesson.body}
    return tf_weighted(shared, lesson.body) / (sum(idfs.values()) or 1)
