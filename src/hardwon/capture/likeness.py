"""How alike a draft and a lesson are, part by part, and what that says of their being one problem."""

import math
from typing import NamedTuple


class Likeness(NamedTuple):
    aspects: dict[str, float]
    words: float
    meaning: float | None


def same_problem(likeness: Likeness) -> float:
    odds = 12 * likeness.words - 6 + 8 * ((likeness.meaning or 0.6) - 0.6)
    return 1 / (1 + math.exp(-odds))
