"""What an agent is told: a forewarning at its start, and an answer to a failure."""

from collections.abc import Sequence
from typing import NamedTuple

from hardwon.workarounds.store import RECURRING, Workaround
from hardwon.workspace.text import one_line, plural, shorten

TAG = "workaround"  # of a lesson that forewarns
FOREWARNING = "hardwon: in earlier conversations in this repository:"

_FOREWARNED_FROM = 2  # conversations
_MAX_FOREWARNINGS = 3
_MAX_CHARACTERS = 400
_MAX_TITLE = 160


class Forewarning(NamedTuple):
    text: str
    workaround: Workaround | None = None  # None for one that comes from a lesson


def forewarnings(current: Sequence[Workaround], lesson_titles: Sequence[str]) -> list[Forewarning]:
    """The three costliest that fit. The team's lessons count as having recurred, and repeat no own workaround."""
    by_remedy: dict[str, Workaround] = {}
    for each in current:
        if each.conversations >= _FOREWARNED_FROM:
            by_remedy.setdefault(each.rule.remedy.text, each)
    own = by_remedy.values()
    shared = [title for title in lesson_titles if not any(each.rule.is_told_by(title) for each in own)]
    candidates = [
        *(Forewarning(each.advice, each) for each in own if each.conversations >= RECURRING),
        *(Forewarning(shorten(one_line(title), _MAX_TITLE)) for title in shared),
        *(Forewarning(each.advice, each) for each in own if each.conversations < RECURRING),
    ]
    chosen: list[Forewarning] = []
    for candidate in candidates:
        size = len(FOREWARNING) + sum(len(f"\n- {each.text}") for each in (*chosen, candidate))
        if len(chosen) < _MAX_FOREWARNINGS and size <= _MAX_CHARACTERS:
            chosen.append(candidate)
    return chosen


def answer(workaround: Workaround) -> str:
    remedy = f"`{workaround.rule.remedy.text}`"
    what_worked = f"It passed after {remedy}." if workaround.rule.kind == "step" else f"{remedy} worked instead."
    return f"`{workaround.rule.failing.text}` has failed this way before. {what_worked}"


def suggestion(workaround: Workaround) -> str:
    return (
        f"It has cost {plural(workaround.conversations, 'conversation')}. To tell the team:"
        f" `hardwon capture --from-workaround {workaround.id}`, or for AGENTS.md"
        f" `hardwon workarounds --propose {workaround.id}`."
    )
