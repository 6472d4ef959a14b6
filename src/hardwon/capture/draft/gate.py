"""Whether a draft is worth keeping at all."""

from hardwon.capture.outcome import Options, Outcome, Tier
from hardwon.documents.draft import Draft
from hardwon.workspace.text import one_line

PERSONAL = "A personal preference, for you to keep and stored nowhere"
_MIN_SCORE = 15
_FULL_TIER_SCORE = 50


def turn_away(draft: Draft, options: Options) -> Outcome | None:
    """The outcome for a draft that the gate stops, or None if it passes."""
    if draft.verified is False:
        return Outcome(action="refused", reason="The fix is not verified. Capture it once it is shown to work.")
    if draft.route == "one-off":
        return Outcome(action="refused", reason="A one-off will not return, so it is not worth a lesson.")
    if draft.route == "personal":
        preference = ": ".join(filter(None, (draft.title, one_line(draft.solution or draft.problem))))
        return Outcome(action="skipped", reason=f"{PERSONAL}: {preference}")
    missing = [key for key in ("score", "verified") if options.auto and not getattr(draft, key)]
    if missing:
        how = "score has severity, frequency, uniqueness and scope, each 1 to 5; verified says how the fix was tested"
        return Outcome(action="refused", reason=f"An automatic capture needs {' and '.join(missing)} ({how}).")
    if draft.score and draft.score.compound < _MIN_SCORE and not options.force:
        low = f"Its score is {draft.score.compound}, under {_MIN_SCORE}"
        return Outcome(action="skipped", reason=f"{low}. --force keeps it all the same.")
    return None


def tier_of(draft: Draft) -> Tier | None:
    if draft.route == "guard":  # the guard is the result, and its write-up stays short
        return "light"
    if draft.score is None:
        return None
    return "full" if draft.score.compound >= _FULL_TIER_SCORE else "light"
