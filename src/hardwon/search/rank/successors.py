"""A superseded lesson gives way to the one that replaces it, whichever of the two says so."""

from collections.abc import Iterable, Iterator

from hardwon.search.index.facets import facet, name_facet, supersedes_facet
from hardwon.search.index.records import Answer, Card
from hardwon.search.index.view import IndexView, both

_MAX_NAMESAKES = 10


def with_successors(view: IndexView, answers: Iterable[Answer]) -> Iterator[Answer]:
    """The successor gets the score and the confidence, since the old lesson is often the one that quotes the error."""
    for answer in answers:
        latest = _latest(view, answer.card)
        if latest is answer.card:
            yield answer
        else:
            old, explanation = answer.card._replace(status="superseded"), answer.explanation
            taken = explanation and (f"as measured for {old.location}, which it replaces:", *explanation)
            given = explanation and (f"its score and its confidence go to {latest.location}, which replaces it",)
            yield answer._replace(card=latest, why=f"replaces {old.location} ({answer.why})", explanation=taken)
            yield answer._replace(card=old, confidence=0, explanation=given)


def _latest(view: IndexView, card: Card) -> Card:
    """The end of its chain of successors. Lessons that supersede each other in a circle all stand."""
    seen, latest = {card.key}, card
    while successor := _successor(view, latest):
        if successor.key in seen:
            return card
        seen.add(successor.key)
        latest = successor
    return latest


def _successor(view: IndexView, card: Card) -> Card | None:
    """Only a lesson of the same library, or of the repository itself, can replace another."""
    if card.kind != "lesson":
        return None
    facets = [name_facet(card.superseded_by)] if card.superseded_by else []
    facets = view.in_use([*facets, supersedes_facet(card.key.removeprefix(f"{card.origin}:"))])
    if not facets:
        return None
    found = view.best(both(view.having(*facets), view.having(facet("origin", card.origin))), _MAX_NAMESAKES)
    others = [other for other in (view.stored(each).card for each in found) if other.key != card.key]

    def preference(other: Card) -> tuple[bool, bool, bool, str]:
        is_named = bool(card.superseded_by) and other.key.endswith(card.superseded_by)
        return is_named, other.base == card.base, not other.status, other.key

    return max(others, key=preference, default=None)
