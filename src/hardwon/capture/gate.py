"""Whether a draft is worth keeping at all."""

from hardwon.capture.outcome import Options, Outcome, Tier
from hardwon.documents.draft import Draft
from hardwon.workspace.text import one_line

PERSONAL = "A personal preference, for you to keep and stored nowhere"
_WORTH_KEEPING = 15
_WORTH_EXPANDING = 50


def turn_away(draft: Draft, options: Options) -> Outcome | None:
    """The answer for a draft that goes no further."""
    if draft.verified is False:
        return Outcome(action="refused", reason="The fix is not verified. Capture it once it is shown to work.")
    if draft.route == "one-off":
        return Outcome(action="refused", reason="A one-off will not return, so it is not worth a lesson.")
    if draft.route == "personal":
        said = ": ".join(filter(None, (draft.title, one_line(draft.solution or draft.problem))))
        return Outcome(action="skipped", reason=f"{PERSONAL}: {said}")
    lacking = [key for key in ("score", "verified") if options.auto and not getattr(draft, key)]
    if lacking:
        how = "score has severity, frequency, uniqueness and scope, each 1 to 5; verified says how the fix was tested"
        return Outcome(action="refused", reason=f"An automatic capture needs {' and '.join(lacking)} ({how}).")
    if draft.score and draft.score.compound < _WORTH_KEEPING and not options.force:
        low = f"Its score is {draft.score.compound}, under {_WORTH_KEEPING}"
        return Outcome(action="skipped", reason=f"{low}. --force keeps it all the same.")
    return None


def tier_of(draft: Draft) -> Tier | None:
    if draft.route == "guard":  # the guard is the result, and its write-up stays short
        return "light"
    if draft.score is None:
        return None
    return "full" if draft.score.compound >= _WORTH_EXPANDING else "light"
