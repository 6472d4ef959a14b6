"""The answers to a text: its best records, each with a confidence and a reason."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.search.confidence import CONFIDENT, MODELS, Features, confidence_of, features_of, model_name
from hardwon.search.evidence import MatchEvidence, evidence_of, reason_for
from hardwon.search.index.facets import term_facet
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.view import IndexView
from hardwon.search.query import Query
from hardwon.search.rank.by_text import Ranked, lead_of, rank_by_text
from hardwon.search.rank.status_weight import status_weight

if TYPE_CHECKING:
    from hardwon.search.rank.semantic import SemanticIndex

_EXTRA_RANKED = 12  # records looked at beyond the limit, since the status weight may move some down
_EXTRA_MEASURED = 2  # those still measured after that, in case one turns out to be superseded or repeated
_MAX_DEFINITIONS = 3
_DEFINITION_BOOST = 1.5  # enough to stay first once the status weight is applied


class Match(NamedTuple):
    card: Card
    ranked: Ranked
    evidence: MatchEvidence
    features: Features
    model: str  # the one in `MODELS` that judges it

    @property
    def confidence(self) -> float:
        return confidence_of(self.features, MODELS[self.model])


def matches_for(
    view: IndexView, query: Query, semantic: "SemanticIndex | None", limit: int, *, near: str = "", asked: bool = False
) -> Iterator[Match]:
    """The best records, each measured against the query. The confidence models are fitted on these."""
    similarities = semantic.similarities(query.prose, query.heading) if semantic else None
    ranking = rank_by_text(view, query, similarities, limit)
    model = model_name(query.form, semantic=semantic is not None)
    best = ranking[: limit + _EXTRA_RANKED]
    best.sort(key=lambda each: -each.score * status_weight(view.stored(each.address).card, near))
    for ranked in best[: limit + _EXTRA_MEASURED]:
        record = view.stored(ranked.address)
        evidence = evidence_of(view, query, record)
        features = features_of(
            query,
            evidence,
            lead=lead_of(ranked, ranking, view.size),
            gap_to_best=1 - ranked.score / (ranking[0].score or 1),
            cosine=ranked.cosine or 0,
            records=view.size,
            asked=asked,
            is_entry=bool(record.card.anchor),
        )
        yield Match(record.card, ranked, evidence, features, model)


def answer_of(query: Query, match: Match, *, asked: bool = False) -> Answer:
    """Unless somebody `asked`, only a confident answer gets a reason, since no other is shown."""
    confidence = match.confidence
    why = reason_for(query, match.evidence) if asked or confidence >= CONFIDENT else ""
    return Answer(match.card, match.ranked.score, confidence, why)


def with_definitions(view: IndexView, query: Query, answers: Sequence[Answer]) -> list[Answer]:
    """A query that is a concept's name gets its definition first, however many lessons use the word."""
    facets = view.in_use([term_facet(query.text)]) if not query.is_output and len(query.lines) == 1 else []
    score = _DEFINITION_BOOST * max((each.score for each in answers), default=1)
    found = view.best(view.having(*facets), _MAX_DEFINITIONS) if facets else {}
    return [*(Answer(view.stored(each).card, score, 1, "defines the term") for each in found), *answers]
