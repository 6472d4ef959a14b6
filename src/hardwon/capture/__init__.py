"""Turning a draft into exactly one lesson.

`flow` takes a draft through three steps: `draft/` makes it valid, `duplicates/` compares it with the lessons that
exist, and `write/` stores it. Refresh finds its duplicate pairs here too, so that the two always agree.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.capture.draft.gate import PERSONAL, turn_away
    from hardwon.capture.draft.validate import FieldError
    from hardwon.capture.duplicates.matches import find_duplicates
    from hardwon.capture.duplicates.pairs import DuplicatePair, duplicate_pairs
    from hardwon.capture.flow import capture_draft, capture_to_library, draft_errors
    from hardwon.capture.from_entry import draft_from_entry
    from hardwon.capture.interview import MAX_QUESTIONS, teach
    from hardwon.capture.outcome import DUPLICATE_OPTIONS, Action, Match, OnDuplicate, Options, Outcome, Tier
    from hardwon.capture.saved_drafts import save_draft
    from hardwon.capture.write.body import Body
    from hardwon.capture.write.new_lesson import compose
    from hardwon.capture.write.parts import LABELS, bullet, continued, joined
else:
    __getattr__ = lazy_exports(__name__, __file__)
