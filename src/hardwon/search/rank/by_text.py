"""The best records for a text: BM25 over weighted fields and word pairs, plus the embeddings' similarity."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from tantivy import Occur
from tantivy import Query as IndexQuery

from hardwon.analysis.rarity import idf
from hardwon.search.index.facets import OWN, facet
from hardwon.search.index.view import Address, IndexView, both, scored_by
from hardwon.search.query import Query, parse_query

if TYPE_CHECKING:
    from hardwon.search.rank.semantic import Similarities

# A failure or a complaint resembles a lesson's problem; a plan or a document resembles what the lesson is about.
_COMPLAINT_FIELDS = {"body": 1, "problem": 1.5, "head": 0.05, "remedy": 0.3}
_DOCUMENT_FIELDS = {"body": 1, "problem": 0.4, "head": 3, "quoted": 0.8, "remedy": 0.3}
_HEADING_WEIGHT = 0.5  # of a document's heading as a query by itself; the whole document counts 1
_PAIR_WEIGHT = 0.3
_COSINE_WEIGHT = 2.5  # the best lexical score counts 1
_RIVALS = 4  # the records against which another's lead is measured
_USUAL_RIVAL_LEXICAL, _USUAL_RIVAL_COSINE = 0.5, 0.25  # stand in for rivals that a very small index lacks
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
    by_words = (
        _document_query(view, query) if query.form == "document" else lexical_query(view, query, _COMPLAINT_FIELDS)
    )
    scores = view.best(by_words, count)
    own = view.having(OWN)
    if len(scores) == count and view.count(own) < view.size:  # libraries must not crowd out the repository's own
        scores |= view.best(both(own, by_words), count)
    if similarities:
        nearest = view.having(*(facet("digest", digest) for digest in similarities.nearest(count)))
        scores |= view.best(scored_by(nearest, by_words), 2 * count)
    top = max(scores.values(), default=0) or 1
    ranked = []
    for (address, score), digest in zip(scores.items(), view.digests(scores), strict=True):
        cosine = similarities.of(digest) if similarities else None
        ranked.append(Ranked(address, score / top + _COSINE_WEIGHT * max(cosine or 0, 0), score / top, cosine))
    return sorted(ranked, key=lambda each: -each.score)


def lead_of(ranked: Ranked, ranking: Sequence[Ranked], records: int) -> float:
    """How far its score is above the mean of the best others. A text that is merely on topic fits several alike."""
    rivals = [each.score for each in ranking[: _RIVALS + 1] if each is not ranked][:_RIVALS]
    usual = _USUAL_RIVAL_LEXICAL + (0 if ranked.cosine is None else _COSINE_WEIGHT * _USUAL_RIVAL_COSINE)
    return ranked.score - (sum(rivals) + usual * max(_RIVALS + 1 - records, 0)) / _RIVALS


def _document_query(view: IndexView, query: Query) -> IndexQuery:
    """The whole text and its heading, each scaled by its own best score, so that length does not drown the heading."""
    whole = lexical_query(view, query, _DOCUMENT_FIELDS)
    heading = lexical_query(view, parse_query(query.heading, output=False), {"body": 1})
    parts = [
        IndexQuery.boost_query(part, weight / (max(view.best(part, 1).values(), default=0) or 1))
        for part, weight in ((whole, 1), (heading, _HEADING_WEIGHT))
    ]
    return IndexQuery.boolean_query([(Occur.Should, part) for part in parts])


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
