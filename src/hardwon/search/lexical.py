"""Ranking by words: BM25 over weighted fields, and neighbouring words as phrases."""

import math
from collections.abc import Mapping
from itertools import accumulate

from tantivy import Occur
from tantivy import Query as Question

from hardwon.search.query import Query
from hardwon.search.view import View

Fields = Mapping[str, float]
# A failure or a complaint resembles a lesson's problem; a plan or a document resembles what the lesson is about.
_COMPLAINT: Fields = {"body": 1, "problem": 0.8, "head": 0.15, "quoted": 0.2, "remedy": 0.2}
_DOCUMENT: Fields = {"body": 1, "problem": 0.2, "head": 0.5, "quoted": 0.4}
_PHRASE = 0.15
_MOST_TERMS = 150
_MOST_PAIRS = 60
_MOST_PHRASE_CHECKS = 30_000  # in a large index, a phrase of common words costs much and tells little


def question_for(view: View, query: Query, fields: Fields | None = None) -> Question:
    fields = fields or (_DOCUMENT if query.is_document else _COMPLAINT)

    def rarity(term: str) -> float:
        return math.log((view.size + 1) / (view.frequency(term) + 0.5))

    terms = [term for term in query.terms if view.frequency(term)]
    terms.sort(key=lambda term: -query.terms[term] * rarity(term))
    pairs = [pair for pair in query.pairs if all(map(view.frequency, pair))]
    pairs.sort(key=lambda pair: -query.pairs[pair] * sum(map(rarity, pair)))
    costs = accumulate(min(map(view.frequency, pair)) for pair in pairs[:_MOST_PAIRS])
    pairs = [pair for pair, cost in zip(pairs, costs, strict=False) if cost <= _MOST_PHRASE_CHECKS]
    parts = [
        (Question.term_query(view.schema, field, term, "freq"), query.terms[term] * weight)
        for term in terms[:_MOST_TERMS]
        for field, weight in fields.items()
    ]
    parts += [(Question.phrase_query(view.schema, "body", list(pair)), query.pairs[pair] * _PHRASE) for pair in pairs]
    return Question.boolean_query([(Occur.Should, Question.boost_query(*part)) for part in parts])
