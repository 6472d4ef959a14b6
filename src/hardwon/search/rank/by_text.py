"""The best records for a text: BM25 over weighted fields and word pairs, plus the embeddings' similarity."""

from collections.abc import Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.rarity import idf
from hardwon.search.index.facets import OWN, facet
from hardwon.search.index.view import Address, IndexView, both, scored_by
from hardwon.search.query import Query

if TYPE_CHECKING:
    from hardwon.search.rank.semantic import Similarities

# A failure or a complaint resembles a lesson's problem; a plan or a document resembles what the lesson is about.
_COMPLAINT_FIELDS = {"body": 1, "problem": 0.8, "head": 0.15, "quoted": 0.2, "remedy": 0.2}
_DOCUMENT_FIELDS = {"body": 1, "problem": 0.2, "head": 0.5, "quoted": 0.4}
_PAIR_WEIGHT = 0.15
_COSINE_WEIGHT, _DOCUMENT_COSINE_WEIGHT = 2.5, 3.5  # the best lexical score counts 1
_CANDIDATES = 40  # taken from each kind of search, beyond the limit
_MAX_TERMS = 150
_MAX_PAIRS = 60
_MAX_PAIR_CHECKS = 30_000  # in a large index, a pair of common words is slow to look up and little evidence


class Ranked(NamedTuple):
    address: Address
    score: float
    lexical: float  # its BM25 score, as a share of the best one
    cosine: float | None


def rank_by_text(view: IndexView, query: Query, similarities: "Similarities | None", limit: int) -> list[Ranked]:
    """Best first, and more than `limit` where there are more, so that the caller can reorder them."""
    count = _CANDIDATES + limit
    by_words = lexical_query(view, query, _DOCUMENT_FIELDS if query.is_document else _COMPLAINT_FIELDS)
    scores = view.best(by_words, count)
    own = view.having(OWN)
    if len(scores) == count and view.count(own) < view.size:  # libraries must not crowd out the repository's own
        scores |= view.best(both(own, by_words), count)
    if similarities:
        nearest = view.having(*(facet("digest", digest) for digest in similarities.nearest(count)))
        scores |= view.best(scored_by(nearest, by_words), 2 * count)
    top = max(scores.values(), default=0) or 1
    weight = _DOCUMENT_COSINE_WEIGHT if query.is_document else _COSINE_WEIGHT
    ranked = []
    for (address, score), digest in zip(scores.items(), view.digests(scores), strict=True):
        cosine = similarities.of(digest) if similarities else None
        ranked.append(Ranked(address, score / top + weight * max(cosine or 0, 0), score / top, cosine))
    return sorted(ranked, key=lambda each: -each.score)


def lexical_query(view: IndexView, query: Query, fields: Mapping[str, float]) -> IndexQuery:
    """A long query keeps only its rarest terms and pairs."""

    def rarity(*terms: str) -> float:
        return sum(idf(view.frequency(term), view.size) for term in terms)

    terms = [term for term in query.terms if view.frequency(term)]
    terms.sort(key=lambda term: -query.terms[term] * rarity(term))
    pairs = [pair for pair in query.pairs if all(map(view.frequency, pair))]
    pairs.sort(key=lambda pair: -query.pairs[pair] * rarity(*pair))
    costs = accumulate(min(map(view.frequency, pair)) for pair in pairs[:_MAX_PAIRS])
    pairs = [pair for pair, cost in zip(pairs, costs, strict=False) if cost <= _MAX_PAIR_CHECKS]
    parts = [
        (IndexQuery.term_query(view.schema, field, term, "freq"), query.terms[term] * weight)
        for term in terms[:_MAX_TERMS]
        for field, weight in fields.items()
    ]
    for pair in pairs:
        parts.append((IndexQuery.phrase_query(view.schema, "body", list(pair)), query.pairs[pair] * _PAIR_WEIGHT))
    return IndexQuery.boolean_query([(Occur.Should, IndexQuery.boost_query(*part)) for part in parts])
