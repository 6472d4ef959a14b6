"""What counts for or against an entry whatever the query: its status, its origin and its kind."""

import posixpath
import re
from collections.abc import Iterable

from hardwon.search.entries import Card
from hardwon.search.marks import mark
from hardwon.search.view import Answer, View, both

_RETIRED = 0.7
_BORROWED = 0.92
_NOT_A_LESSON = 0.8


def in_order(view: View, answers: Iterable[Answer]) -> list[Answer]:
    """Best first, with each one's standing in its score, and those that a newer lesson replaces marked."""
    weighed = []
    for answer in answers:
        card = answer.card
        if not card.status and _is_superseded(view, card):
            card = card._replace(status="superseded")
        weighed.append(answer._replace(card=card, score=answer.score * weight_of(card)))
    distinct: dict[tuple[str, str], Answer] = {}  # a decision may be in the catalog too; concepts share one file
    for answer in sorted(weighed, key=lambda answer: (-answer.score, answer.card.path)):
        distinct.setdefault((answer.card.path, answer.card.title if answer.card.kind == "concept" else ""), answer)
    return list(distinct.values())


def weight_of(card: Card) -> float:
    weight = (_RETIRED if card.status else 1) * (_BORROWED if card.origin else 1)
    return weight * (1 if card.kind == "lesson" else _NOT_A_LESSON)


def slug_of(name: str) -> str:
    return posixpath.basename(re.sub(r"(?:/readme|/index)?\.md$", "", name.lower()))


def _is_superseded(view: View, card: Card) -> bool:
    claims = view.in_use([mark("supersedes", slug_of(card.path))]) if card.kind == "lesson" else []
    if not claims:
        return False
    successors = view.best(both(view.marked(*claims), view.marked(mark("origin", card.origin))), 2)
    return any(view.stored(address).card.path != card.path for address in successors)
