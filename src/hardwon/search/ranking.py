"""The best entries for a text, by words and meaning together."""

from typing import TYPE_CHECKING, NamedTuple

from hardwon.search import lexical
from hardwon.search.marks import mark
from hardwon.search.query import Query
from hardwon.search.view import Address, View, among, both

if TYPE_CHECKING:
    from hardwon.search.meaning import Closeness

_POOL = 40
_MEANING, _MEANING_OF_DOCUMENT = 2.5, 3.5  # against words, whose best score counts 1


class Ranked(NamedTuple):
    address: Address
    score: float
    words: float  # as a share of the best score by words
    cosine: float | None


def rank(view: View, query: Query, closeness: "Closeness | None", limit: int) -> list[Ranked]:
    pool = _POOL + limit
    question = lexical.question_for(view, query)
    scores = view.best(question, pool)
    own = view.marked(mark("origin", ""))
    if len(scores) == pool and view.count(own) < view.size:  # libraries must not crowd out the repository's own
        scores |= view.best(both(own, question), pool)
    if closeness:
        nearest = view.marked(*(mark("digest", digest) for digest in closeness.nearest(pool)))
        scores |= view.best(among(nearest, question), 2 * pool)
    top = max(scores.values(), default=0) or 1
    weight = _MEANING_OF_DOCUMENT if query.is_document else _MEANING
    ranked = []
    for (address, score), digest in zip(scores.items(), view.digests(scores), strict=True):
        cosine = closeness.of(digest) if closeness else None
        ranked.append(Ranked(address, score / top + weight * max(cosine or 0, 0), score / top, cosine))
    return sorted(ranked, key=lambda each: -each.score)
