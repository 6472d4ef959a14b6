"""A text's best entries, each with how sure it is and why."""

from typing import TYPE_CHECKING

from hardwon.search.confidence import CONFIDENT, confidence_of
from hardwon.search.evidence import weigh
from hardwon.search.query import Query
from hardwon.search.ranking import rank
from hardwon.search.standing import weight_of
from hardwon.search.view import Answer, View
from hardwon.search.why import why_matched

if TYPE_CHECKING:
    from hardwon.search.meaning import Meaning

_SPARE = 12  # entries looked at beyond the limit, since their standing may move some down
_LATE = 2  # those still weighed after that, for one that turns out to be superseded or repeated


def answers_to(view: View, query: Query, meaning: "Meaning | None", limit: int, *, asked: bool = False) -> list[Answer]:
    """Unless somebody `asked`, only a confident answer is explained."""
    ranking = rank(view, query, meaning.closeness(query.text, query.heading) if meaning else None, limit)
    best = sorted(ranking[: limit + _SPARE], key=lambda each: -each.score * weight_of(view.stored(each.address).card))
    answers = []
    for ranked in best[: limit + _LATE]:
        entry = view.stored(ranked.address)
        evidence = weigh(view, query, entry)
        confidence = confidence_of(query, ranked, ranking[0], evidence, asked=asked)
        why = why_matched(query, evidence) if asked or confidence >= CONFIDENT else ""
        answers.append(Answer(entry.card, ranked.score, confidence, why))
    return answers
