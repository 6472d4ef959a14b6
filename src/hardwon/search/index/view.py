"""The index as it stands at one moment, and the few kinds of query that are run on it."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

import tantivy
from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.rarity import idf_with_prior
from hardwon.search.index.records import Card

Address = tuple[int, int]
_CACHED_RECORDS = 500  # refresh reads every record, and must not keep them all


class StoredRecord:
    """What the index kept of one record."""

    def __init__(self, document: tantivy.Document) -> None:
        self._document = document
        self._terms: dict[str, Counter[str]] = {}

    @cached_property
    def card(self) -> Card:
        return Card(*json.loads(self._document["card"][0]))

    @property
    def passages(self) -> list[str]:
        return list(json.loads(self._document["passages"][0]))

    @property
    def symptoms(self) -> list[str]:
        """Each as its words, with spaces between them."""
        return list(json.loads(self._document["symptoms"][0]))

    def text(self, field: str) -> str:
        """The field's terms in order, with a space on either side of each."""
        return f" {self._document[field][0]} "

    def terms(self, field: str) -> Counter[str]:
        if field not in self._terms:
            self._terms[field] = Counter(self.text(field).split())
        return self._terms[field]


class IndexView:
    def __init__(self, index: tantivy.Index) -> None:
        self.schema = index.schema
        self._searcher = index.searcher()
        self.size = self._searcher.num_docs
        self._frequencies: dict[str, int] = {}
        self.stored = lru_cache(_CACHED_RECORDS)(self._read)

    def frequency(self, term: str) -> int:
        """How many records hold the term. Replaced ones count until their segment is merged."""
        if term not in self._frequencies:
            self._frequencies[term] = min(self._searcher.doc_freq("body", term), self.size)
        return self._frequencies[term]

    def idf(self, term: str, *, excluding_one: bool) -> float:
        """`excluding_one` leaves the record being judged out of the count, if that record has the term."""
        return idf_with_prior(term, max(self.frequency(term) - excluding_one, 0), self.size - excluding_one)

    def having(self, *facets: str) -> IndexQuery:
        """Matches the records that have any of these facets, and adds nothing to their scores."""
        terms = [(Occur.Should, IndexQuery.term_query(self.schema, "facets", each, "basic")) for each in facets]
        return IndexQuery.const_score_query(IndexQuery.boolean_query(terms), 0)

    def in_use(self, facets: Iterable[str]) -> list[str]:
        """Those of the facets that some record has."""
        return [each for each in facets if self._searcher.doc_freq("facets", each)]

    def facet_counts(self, prefix: str) -> dict[str, int]:
        """The facets with this prefix, each with the number of records that have it."""
        return dict(self._searcher.terms_with_prefix("facets", prefix, IndexQuery.all_query()))

    def count(self, query: IndexQuery) -> int:
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def best(self, query: IndexQuery, limit: int) -> dict[Address, float]:
        found = self._searcher.search(query, max(1, min(limit, self.size)), count=False)
        return {(address.segment_ord, address.doc): score for score, address in found.hits}

    def digests(self, addresses: Iterable[Address]) -> list[str]:
        numbers = self._searcher.fast_field_values("number", [tantivy.DocAddress(*each) for each in addresses])
        return [f"{number:015x}" for number in numbers]

    def _read(self, address: Address) -> StoredRecord:
        return StoredRecord(self._searcher.doc(tantivy.DocAddress(*address)))


def scored_by(matching: IndexQuery, scoring: IndexQuery) -> IndexQuery:
    """All that `matching` matches, scored by `scoring`."""
    return IndexQuery.boolean_query([(Occur.Must, matching), (Occur.Should, scoring)])


def both(first: IndexQuery, second: IndexQuery) -> IndexQuery:
    return IndexQuery.boolean_query([(Occur.Must, first), (Occur.Must, second)])
