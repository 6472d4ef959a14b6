"""What counts for or against a record whatever its words: its status, its origin, its kind and its package."""

import math
import re
from collections.abc import Iterable

from hardwon.search.confidence import CONFIDENT
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.view import IndexView
from hardwon.search.rank.successors import with_successors

_RETIRED_WEIGHT = 0.7
_LIBRARY_WEIGHT = 0.92
_NON_LESSON_WEIGHT = 0.8
_NEAR_PACKAGE_WEIGHT = 1.15
_NESTING_WEIGHT = 0.01  # for each folder in its path, so that the inner of two packages comes first


def status_weights(card: Card, near: str) -> dict[str, float]:
    """The factors that apply, by name. `near` holds paths: where the user is, and what the query names."""
    weights = {card.status: _RETIRED_WEIGHT} if card.status else {}
    if card.origin:
        weights["from a library"] = _LIBRARY_WEIGHT
    elif card.base and re.search(rf"(?<![\w.-]){re.escape(card.base)}/", near):
        weights["nearest package"] = _NEAR_PACKAGE_WEIGHT + _NESTING_WEIGHT * card.base.count("/")
    if card.kind != "lesson":
        weights["not a lesson"] = _NON_LESSON_WEIGHT
    return weights


def status_weight(card: Card, near: str) -> float:
    return math.prod(status_weights(card, near).values())


def final_order(view: IndexView, answers: Iterable[Answer], near: str) -> list[Answer]:
    """Each once: the confident ones, then the weak ones, both by score with the status weight applied."""
    weighted = [
        answer._replace(score=answer.score * status_weight(answer.card, near))
        for answer in with_successors(view, answers)
    ]
    weighted.sort(key=lambda each: (each.confidence < CONFIDENT, -each.score, each.card.path, each.card.line))
    distinct: dict[tuple[str, str], Answer] = {}  # a decision may be in the catalog too; concepts share one file
    ceiling = math.inf
    for answer in weighted:
        name = answer.card.key, answer.card.title if answer.card.kind == "concept" else ""
        if name not in distinct:
            ceiling = min(ceiling, answer.score)  # so that whoever sorts by score keeps this order
            distinct[name] = answer._replace(score=ceiling)
    return list(distinct.values())
