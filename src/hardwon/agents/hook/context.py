"""What every part of the hook is given for one event."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import MAX_LESSONS, Notice, NoticeKind, lesson_notice
from hardwon.hosts import HookEvent
from hardwon.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search import Answer, Search


class HookContext:
    def __init__(self, workspace: Workspace, event: HookEvent) -> None:
        self.workspace, self.event = workspace, event
        self.memory = Memory(workspace, event.conversation, event.subagent)

    @cached_property
    def search(self) -> "Search":
        """It never waits for the index."""
        from hardwon.search import Search

        return Search(self.workspace, wait=False)

    def lesson_notices(self, answers: Sequence["Answer"], kind: NoticeKind, evidence: str) -> list[Notice]:
        """The best lessons. Once those have been shown, the next best do not take their place."""
        notices = [lesson_notice(answer, kind, evidence) for answer in answers if self._still_exists(answer)]
        return list({notice.key: notice for notice in notices}.values())[:MAX_LESSONS]

    def _still_exists(self, answer: "Answer") -> bool:
        """After a large change, such as a switch of branch, the index lags until the background has caught up."""
        workspace, card = self.workspace, answer.card
        return card.origin in workspace.settings.libraries if card.origin else workspace.exists(card.path)
