"""What counts for or against a record whatever the query: its status, its origin and its kind."""

from collections.abc import Iterable

from hardwon.search.index.facets import facet, supersedes_facet
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.view import IndexView, both

_RETIRED_WEIGHT = 0.7
_LIBRARY_WEIGHT = 0.92
_NON_LESSON_WEIGHT = 0.8


def status_weight(card: Card) -> float:
    weight = (_RETIRED_WEIGHT if card.status else 1) * (_LIBRARY_WEIGHT if card.origin else 1)
    return weight * (1 if card.kind == "lesson" else _NON_LESSON_WEIGHT)


def final_order(view: IndexView, answers: Iterable[Answer]) -> list[Answer]:
    """Best first and each once, with the status weight applied. What a newer lesson replaces is marked superseded."""
    weighted = []
    for answer in answers:
        card = answer.card
        if not card.status and _is_superseded(view, card):
            card = card._replace(status="superseded")
        weighted.append(answer._replace(card=card, score=answer.score * status_weight(card)))
    distinct: dict[tuple[str, str], Answer] = {}  # a decision may be in the catalog too; concepts share one file
    for answer in sorted(weighted, key=lambda answer: (-answer.score, answer.card.path, answer.card.line)):
        distinct.setdefault((answer.card.key, answer.card.title if answer.card.kind == "concept" else ""), answer)
    return list(distinct.values())


def _is_superseded(view: IndexView, card: Card) -> bool:
    facets = view.in_use([supersedes_facet(card.path)]) if card.kind == "lesson" else []
    if not facets:
        return False
    successors = view.best(both(view.having(*facets), view.having(facet("origin", card.origin))), 2)
    return any(view.stored(address).card.path != card.path for address in successors)
