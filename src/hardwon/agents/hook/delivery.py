"""Which of an event's notices the agent is given now, which are held for later, and which it has had already."""

from hardwon.agents.hook import message
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.message import Notice
from hardwon.hosts import Reply

_HELD_UNTIL_PROMPT, _HELD = "until-prompt", "until-given"  # slots of the conversation's memory


def deliver(context: HookContext, notices: list[Notice]) -> Reply:
    """The notices of this reply. One that does not fit is not claimed, so it can come another time."""
    chosen: list[Notice] = []
    for notice in _due(context, notices):
        is_reminder = notice.reminder and context.memory.was_shown(notice.key)
        worded = notice._replace(text=notice.reminder) if is_reminder else notice
        if message.fits([*chosen, worded]) and _claim(context, notice):
            chosen.append(worded)
    if lessons := list(dict.fromkeys(notice.lesson for notice in chosen if notice.lesson)):
        from hardwon.search import record_recall

        record_recall(context.workspace, lessons, "hook")
    return Reply(message.render(chosen))


def _due(context: HookContext, notices: list[Notice]) -> list[Notice]:
    """What cannot reach the model now is held for the next event. A subagent's nudge goes to the main agent."""
    event, memory = context.event, context.memory
    if event.kind == "stop":  # an answer costs the model another turn, which only a finding is worth
        return [notice for notice in notices if notice.kind == "finding"]
    if event.kind == "prompt":
        memory.take(_HELD_UNTIL_PROMPT)
    due = []
    for notice in notices:
        slot = _HELD if notice.kind in ("nudge", "greeting") else _HELD_UNTIL_PROMPT
        if event.reaches_model and not (event.subagent and notice.kind == "nudge"):
            due.append(notice)
        else:
            memory.hold(slot, [*(memory.take(slot) or ()), notice])
    if event.reaches_model and not event.subagent and event.kind != "start":
        due += [Notice(*fields) for slot in (_HELD, _HELD_UNTIL_PROMPT) for fields in memory.take(slot) or ()]
    return sorted(due, key=lambda notice: notice.kind != "nudge")


def _claim(context: HookContext, notice: Notice) -> bool:
    is_new = context.memory.claim_message(notice.key, notice.strength)
    if is_new and notice.kind == "finding" and notice.lesson:  # it has pointed to its lesson
        context.memory.claim_message(notice.lesson)
    return is_new
