"""The upkeep of lessons: one outcome for each, with its evidence, and the edits that carry it out."""

from hardwon.upkeep.refresh.applying import apply_review
from hardwon.upkeep.refresh.deciding import decide
from hardwon.upkeep.refresh.reviewing import assess_lessons

__all__ = ["apply_review", "assess_lessons", "decide"]
