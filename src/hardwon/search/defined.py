"""A query that is a concept's name asks for its definition, however many lessons use the word."""

from collections.abc import Sequence

from hardwon.search.marks import term_mark
from hardwon.search.query import Query
from hardwon.search.view import Answer, View

_MOST = 3
_AHEAD = 1.5  # enough to stay first once its standing is weighed


def with_definitions(view: View, query: Query, answers: Sequence[Answer]) -> list[Answer]:
    named = view.in_use([term_mark(query.text)]) if not query.is_output and len(query.lines) == 1 else []
    score = _AHEAD * max((each.score for each in answers), default=1)
    found = view.best(view.marked(*named), _MOST) if named else {}
    return [*(Answer(view.stored(each).card, score, 1, "defines the term") for each in found), *answers]
