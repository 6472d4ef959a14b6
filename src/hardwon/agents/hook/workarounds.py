"""Workarounds in the hook: every command is learned from, a known failure is answered, and a start is forewarned."""

import contextlib
import os
from collections.abc import Sequence

from hardwon import workarounds
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.message import Notice
from hardwon.analysis import CommandRun, FileEdit
from hardwon.documents import has_places
from hardwon.workspace import HardwonError

_MAX_UNINDEXED = 1_000  # files that are read while the index is being built


def at_start(context: HookContext) -> list[Notice]:
    followed = _followed(context)
    followed.remove_idle()
    with followed.learner() as learner:
        told = workarounds.forewarnings(learner.started(), _shared_titles(context))
        learner.watch([each.workaround for each in told if each.workaround])
    return [
        Notice("workaround", f"forewarning {each.text}", f"- {each.text}", workarounds.FOREWARNING) for each in told
    ]


def after_command(context: HookContext, run: CommandRun, *, failed: bool) -> list[Notice]:
    followed = _followed(context)
    if (not failed and followed.is_blank) or "hardwon run " in run.line:  # `run` learns and answers by itself
        return []
    root = str(context.workspace.root)
    place = workarounds.Place(root, os.path.realpath(next(iter(context.event.folders), root)))
    with followed.learner() as learner:
        workaround = learner.ran(run, place)
        if not workaround or context.memory.was_shown(key := f"workaround {workaround.id}"):
            return []
        lines = [f"hardwon: {workarounds.answer(workaround)}"]
        if not context.event.subagent and learner.claim_suggestion(workaround):
            lines.append(workarounds.suggestion(workaround))
    return [Notice("workaround", key, "\n".join(lines))]


def after_edit(context: HookContext, edits: Sequence[FileEdit]) -> None:
    if edits and (followed := _followed(context)).last_event:
        with followed.learner() as learner:
            learner.edited()


def _shared_titles(context: HookContext) -> list[str]:
    """A fresh clone has no index yet, and a cloud agent's clone is always fresh."""
    if context.search.count():
        return [card.title for card in context.search.tagged(workarounds.TAG) if not card.status]
    if not has_places(context.workspace):
        return []
    from hardwon.documents import Lessons

    lessons, titles = Lessons(context.workspace, look_around=False), []
    for path in lessons.paths()[:_MAX_UNINDEXED]:
        with contextlib.suppress(HardwonError):
            lesson = lessons.load(path) if workarounds.TAG in context.workspace.read(path).text else None
            if lesson and workarounds.TAG in lesson.tags and not lesson.retired:
                titles.append(lesson.title)
    return titles


def _followed(context: HookContext) -> workarounds.Followed:
    return workarounds.Followed(context.workspace, context.event.conversation, context.event.subagent)
