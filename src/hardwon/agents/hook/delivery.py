"""Which of an event's notices the agent is given now, which are held for later, and which it is spared."""

from typing import Any, NamedTuple

from hardwon import analysis, search
from hardwon.agents.hook import message
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.message import Notice
from hardwon.hosts import Reply
from hardwon.search import Occasion

# Slots of the conversation's memory. A lesson for one prompt or failure is of no use after the next prompt.
_UNTIL_PROMPT, _UNTIL_GIVEN = "until prompt", "until given"


class _Offer(NamedTuple):
    """A notice without the text of its evidence, so that it can be stored."""

    notice: Notice
    occasion: Occasion
    command: list[str]  # the words of the failed command that it answers


def deliver(context: HookContext, notices: list[Notice]) -> Reply:
    """A notice that does not fit is not claimed, so it can come another time."""
    offers = [_offer(context, notice) for notice in notices if context.is_on(notice.kind)]
    root = str(context.workspace.root) if context.is_from_outside else ""
    chosen: list[Notice] = []
    for offer in _due(context, offers):
        notice = offer.notice
        if notice.lesson and search.is_noise(context.feedback, notice.lesson, offer.occasion):
            continue
        if notice.reminder and context.memory.was_shown(notice.key):
            notice = notice._replace(text=notice.reminder)
        if message.fits([*chosen, notice], root) and _claim(context, notice):
            characters = len(message.render([*chosen, notice], root)) - len(message.render(chosen, root))
            context.outcomes.given(notice, offer.occasion, offer.command, characters)
            chosen.append(notice)
    if lessons := list(dict.fromkeys(notice.lesson for notice in chosen if notice.lesson)):
        search.record_recall(context.workspace, lessons, "hook")
    headline = message.headline(chosen) if lessons and context.is_on("headline") else ""
    return Reply(message.render(chosen, root), headline)


def _offer(context: HookContext, notice: Notice) -> _Offer:
    command = analysis.redacted_words(context.event.run.line) if notice.kind == "failure" else []
    return _Offer(notice._replace(evidence=""), Occasion.of(notice.kind, notice.evidence), command)


def _due(context: HookContext, offers: list[_Offer]) -> list[_Offer]:
    """What cannot reach the model now is held for the next event. A subagent's nudge goes to the main agent."""
    event, memory = context.event, context.memory
    if event.kind == "prompt" and not event.subagent:
        memory.take(_UNTIL_PROMPT)
    due = []
    for offer in offers:
        kind = offer.notice.kind
        if event.kind == "stop" and kind != "finding":  # an answer costs another turn, which only a finding is worth
            continue
        if event.reaches_model and not (event.subagent and kind == "nudge"):
            due.append(offer)
        elif kind == "nudge" or not event.subagent:
            slot = _UNTIL_PROMPT if kind in ("prompt", "failure") else _UNTIL_GIVEN
            memory.hold(slot, [*(memory.take(slot) or ()), offer])
    if event.reaches_model and not event.subagent and event.kind not in ("start", "stop"):
        due += [_restored(*held) for slot in (_UNTIL_GIVEN, _UNTIL_PROMPT) for held in memory.take(slot) or ()]
    return sorted(due, key=lambda offer: offer.notice.kind != "nudge")


def _restored(notice: list[Any], occasion: list[Any], command: list[str]) -> _Offer:
    return _Offer(Notice(*notice), Occasion(*occasion), command)


def _claim(context: HookContext, notice: Notice) -> bool:
    is_new = context.memory.claim_message(notice.key, notice.strength)
    if is_new and notice.kind == "finding" and notice.lesson:  # it has pointed to its lesson
        context.memory.claim_message(notice.lesson)
    return is_new
