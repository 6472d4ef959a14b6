"""Turning a draft into exactly one lesson: gate, validation, redaction, overlap and the write."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.capture.duplicates.matches import duplicate_features, find_duplicates
    from hardwon.capture.duplicates.pairs import DuplicatePair, PairFinder
    from hardwon.capture.editing import Body
    from hardwon.capture.flow import capture_draft, lacking
    from hardwon.capture.gate import PERSONAL, turn_away
    from hardwon.capture.new_lesson import compose
    from hardwon.capture.outcome import DUPLICATE_OPTIONS, Action, Match, OnDuplicate, Options, Outcome, Tier
    from hardwon.capture.parts import LABELS, bullet, continued, joined
    from hardwon.capture.placing import Fault
    from hardwon.capture.saved_drafts import rescue
    from hardwon.capture.teaching import MOST_QUESTIONS, teach
else:
    __getattr__ = lazy_exports(__name__, __file__)
