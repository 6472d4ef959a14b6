"""The index as it stands at one moment, and the few kinds of question that are put to it."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import tantivy
from tantivy import Occur
from tantivy import Query as Question

from hardwon.search import schema
from hardwon.search.entries import Card

Address = tuple[int, int]


class Stored:
    """What the index kept of one entry."""

    def __init__(self, document: tantivy.Document) -> None:
        self._document = document
        self._terms: dict[str, Counter[str]] = {}

    @cached_property
    def card(self) -> Card:
        return schema.card_of(self._document)

    @property
    def passages(self) -> list[str]:
        return schema.passages_of(self._document)

    @property
    def signs(self) -> list[str]:
        """Each as its words, with spaces between them."""
        return schema.signs_of(self._document)

    def text(self, field: str) -> str:
        """The field's terms in order, with a space on either side of each."""
        return f" {self._document[field][0]} "

    def terms(self, field: str) -> Counter[str]:
        if field not in self._terms:
            self._terms[field] = Counter(self.text(field).split())
        return self._terms[field]


class Answer(NamedTuple):
    """An entry on its way to becoming a hit."""

    card: Card
    score: float
    confidence: float
    why: str


class View:
    def __init__(self, index: tantivy.Index) -> None:
        self.schema = index.schema
        self._searcher = index.searcher()
        self.size = self._searcher.num_docs
        self._frequencies: dict[str, int] = {}
        self._stored: dict[Address, Stored] = {}

    def frequency(self, term: str) -> int:
        """How many entries hold the term. Replaced ones count until their segment is merged."""
        if term not in self._frequencies:
            self._frequencies[term] = min(self._searcher.doc_freq("body", term), self.size)
        return self._frequencies[term]

    def marked(self, *marks: str) -> Question:
        """Matches the entries that have any of these marks, and adds nothing to their scores."""
        terms = [(Occur.Should, Question.term_query(self.schema, "marks", each, "basic")) for each in marks]
        return Question.const_score_query(Question.boolean_query(terms), 0)

    def in_use(self, marks: Iterable[str]) -> list[str]:
        return [each for each in marks if self._searcher.doc_freq("marks", each)]

    def marks_from(self, prefix: str) -> dict[str, int]:
        """The marks that start so, each with the number of entries that have it."""
        return dict(self._searcher.terms_with_prefix("marks", prefix, Question.all_query()))

    def count(self, question: Question) -> int:
        return int(self._searcher.search(question, 1).count)  # type: ignore[attr-defined]

    def best(self, question: Question, limit: int) -> dict[Address, float]:
        found = self._searcher.search(question, max(1, min(limit, self.size)), count=False)
        return {(address.segment_ord, address.doc): score for score, address in found.hits}

    def digests(self, addresses: Iterable[Address]) -> list[str]:
        numbers = self._searcher.fast_field_values("number", [tantivy.DocAddress(*each) for each in addresses])
        return [f"{number:015x}" for number in numbers]

    def stored(self, address: Address) -> Stored:
        if address not in self._stored:
            self._stored[address] = Stored(self._searcher.doc(tantivy.DocAddress(*address)))
        return self._stored[address]


def among(chosen: Question, scoring: Question) -> Question:
    """All that `chosen` matches, scored by `scoring`."""
    return Question.boolean_query([(Occur.Must, chosen), (Occur.Should, scoring)])


def both(first: Question, second: Question) -> Question:
    return Question.boolean_query([(Occur.Must, first), (Occur.Must, second)])
