"""Whether an entry applies to a query at all, as a probability: a small logistic model.

The weights are fitted on model-labelled cases, as docs/figures.md describes, and lean towards silence.
"""

import math
from typing import NamedTuple

from hardwon.search.evidence import Evidence
from hardwon.search.query import Query
from hardwon.search.ranking import Ranked

CONFIDENT = 0.5


class Signs(NamedTuple):
    in_problem: float
    dwelt_on: float
    in_pairs: float
    behind: float  # the best hit
    long: float  # a long query shares much with anything
    short: float  # a short prompt is mostly a routine request
    cosine: float
    constant: float


# By whether the query is a program's output, and whether there are embeddings.
_WEIGHTS = {
    (True, False): Signs(1.7, 2.25, 0.9, -3.4, -1.3, 0, 0, -12.8),
    (True, True): Signs(1.7, 2.1, 0.6, -4.2, -1.3, 0, 5.0, -13.6),
    (False, False): Signs(1.2, 2.15, 0, -2.3, -4.8, -3.0, 0, -7.6),
    (False, True): Signs(1.2, 1.0, 0, -6.6, -3.8, -3.0, 8.6, -7.7),
}
_LONG, _SHORT = 60, 20  # in what a query's terms tell
_TYPO = -2.5  # an error that offers its own correction needs no lesson
_LITTLE, _OTHER_ERROR = 0.2, -2.5  # it shares the place of the failure, but not its message
_KEYWORDS = 6


def confidence_of(query: Query, ranked: Ranked, best: Ranked, evidence: Evidence, *, asked: bool) -> float:
    """Somebody who `asked` with a few keywords wants what has them all, however common they are."""
    behind = 1 - ranked.score / (best.score or 1)
    signs = Signs(
        in_problem=math.log1p(evidence.in_problem),
        dwelt_on=math.log1p(evidence.dwelt_on),
        in_pairs=math.log1p(evidence.in_pairs),
        behind=behind,
        long=max(math.log((evidence.total + 1) / _LONG), 0),
        short=0 if asked else max(math.log(_SHORT / (evidence.total + 1)), 0),
        cosine=ranked.cosine or 0,
        constant=1,
    )
    weights = _WEIGHTS[query.is_output, ranked.cosine is not None]
    odds = sum(sign * weight for sign, weight in zip(signs, weights, strict=True))
    if query.is_output and "did you mean" in query.text.lower():
        odds += _TYPO
    if evidence.in_message < _LITTLE:
        odds += _OTHER_ERROR
    if evidence.quotes_it or (asked and _has_it_all(query, evidence)):  # too few words to convince otherwise
        odds = max(odds, 1.5 - 4 * behind)
    return 1 / (1 + math.exp(-odds))


def _has_it_all(query: Query, evidence: Evidence) -> bool:
    """Every term of a few keywords, or of what is mostly one phrase."""
    if not evidence.shared or len(evidence.shared) != len(query.terms):
        return False
    return sum(len(words) for _, words in query.lines) <= _KEYWORDS or evidence.in_phrase > 0.7 * evidence.total
