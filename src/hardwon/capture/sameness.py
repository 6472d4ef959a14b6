"""Whether a draft and a lesson tell of one problem, as a score from 0 to 1: a small logistic model.

The weights are fitted on model-labelled cases, as docs/figures.md describes. The constant is set so that a score
passes `HIGH` where the odds are about even, leaning to high: a false one costs a question, a miss a second file.
"""

import math
from typing import NamedTuple

from hardwon.capture.outcome import Level

HIGH, MODERATE = 0.7, 0.25
_FEW_WORDS = 15


class Signs(NamedTuple):
    remedy: float  # the share of the draft's words on cause, solution and prevention that the lesson has
    lead: float  # how much more this lesson dwells on all the draft's words than its rivals do
    behind: float  # the best of them
    long_draft: float  # a long draft shares much with any neighbour
    short_draft: float  # a short one may share half its words by chance
    long_lesson: float  # a long lesson has most words somewhere
    cosine: float
    files: float  # not fitted: the cases name none
    constant: float = 1


_WITH_MEANING = Signs(4.8, 5.3, -5, -9, 0, -0.9, 9.8, 0.4, -1.8)
_BY_WORDS = Signs(7.4, 11.4, -6.8, -7.5, -1.6, -1.02, 0, 0.4, 3)


def score_of(signs: Signs, shared: float, *, with_meaning: bool) -> float:
    """`shared` is what the words in common tell. With nothing else to go on, it takes five rare ones to be high."""
    weights = _WITH_MEANING if with_meaning else _BY_WORDS
    odds = sum(sign * weight for sign, weight in zip(signs, weights, strict=True))
    return min(1 / (1 + math.exp(-odds)), 1 if with_meaning else (shared / _FEW_WORDS) ** 3 * HIGH)


def level_of(score: float) -> Level:
    return "high" if score > HIGH else "moderate" if score > MODERATE else "low"
