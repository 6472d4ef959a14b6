"""The answers to a text: its best records, each with a confidence and a reason."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.search.confidence import CONFIDENT, MODELS, Features, confidence_of, features_of, model_name
from hardwon.search.evidence import MatchEvidence, evidence_of, explain
from hardwon.search.index.facets import term_facet
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.view import IndexView
from hardwon.search.query import Query
from hardwon.search.rank.by_text import rank_by_text
from hardwon.search.rank.status_weight import status_weight

if TYPE_CHECKING:
    from hardwon.search.rank.semantic import SemanticIndex

_EXTRA_RANKED = 12  # records looked at beyond the limit, since the status weight may move some down
_EXTRA_MEASURED = 2  # those still measured after that, in case one turns out to be superseded or repeated
_MAX_DEFINITIONS = 3
_DEFINITION_BOOST = 1.5  # enough to stay first once the status weight is applied


class Match(NamedTuple):
    card: Card
    score: float
    evidence: MatchEvidence
    features: Features


def matches_for(
    view: IndexView, query: Query, semantic: "SemanticIndex | None", limit: int, *, asked: bool = False
) -> Iterator[Match]:
    """The best records, measured but not yet judged. The confidence models are fitted on these."""
    ranking = rank_by_text(view, query, semantic.similarities(query.text, query.heading) if semantic else None, limit)
    best = ranking[: limit + _EXTRA_RANKED]
    best.sort(key=lambda each: -each.score * status_weight(view.stored(each.address).card))
    for ranked in best[: limit + _EXTRA_MEASURED]:
        record = view.stored(ranked.address)
        evidence = evidence_of(view, query, record)
        gap_to_best = 1 - ranked.score / (ranking[0].score or 1)
        features = features_of(query, evidence, gap_to_best, ranked.cosine or 0, asked=asked)
        yield Match(record.card, ranked.score, evidence, features)


def answers_to(
    view: IndexView, query: Query, semantic: "SemanticIndex | None", limit: int, *, asked: bool = False
) -> list[Answer]:
    """Unless somebody `asked`, only a confident answer gets a reason, since no other is shown."""
    model = MODELS[model_name(is_output=query.is_output, semantic=semantic is not None)]
    answers = []
    for match in matches_for(view, query, semantic, limit, asked=asked):
        confidence = confidence_of(match.features, model)
        why = explain(query, match.evidence) if asked or confidence >= CONFIDENT else ""
        answers.append(Answer(match.card, match.score, confidence, why))
    return answers


def with_definitions(view: IndexView, query: Query, answers: Sequence[Answer]) -> list[Answer]:
    """A query that is a concept's name gets its definition first, however many lessons use the word."""
    facets = view.in_use([term_facet(query.text)]) if not query.is_output and len(query.lines) == 1 else []
    score = _DEFINITION_BOOST * max((each.score for each in answers), default=1)
    found = view.best(view.having(*facets), _MAX_DEFINITIONS) if facets else {}
    return [*(Answer(view.stored(each).card, score, 1, "defines the term") for each in found), *answers]
