"""What every part of the hook is given for one event."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hardwon import libraries, search, upkeep
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import MAX_LESSONS, Notice, SearchedKind, lesson_notice
from hardwon.agents.hook.outcomes import Outcomes
from hardwon.hosts import HookEvent
from hardwon.workspace import Workspace, hook_switches

if TYPE_CHECKING:
    from hardwon.search import Answer, Card, Feedback, Search


class HookContext:
    def __init__(self, workspace: Workspace, event: HookEvent) -> None:
        self.workspace, self.event = workspace, event
        self.memory = Memory(workspace, event.conversation, event.subagent)
        self.outcomes = Outcomes(workspace, self.memory)

    @cached_property
    def search(self) -> "Search":
        """It never waits for the index."""
        return search.Search(self.workspace, wait=False)

    @cached_property
    def feedback(self) -> list["Feedback"]:
        return search.read_feedback(self.workspace)

    @cached_property
    def is_from_outside(self) -> bool:
        """Whether the agent's working folder is outside the repository, as when it starts above several."""
        return any(not self.workspace.holds(os.path.abspath(folder)) for folder in self.event.folders[:1])

    def is_on(self, switch: str) -> bool:
        """Whether the settings allow this kind of message."""
        return self._switches.get(switch, True)

    def lesson_notices(self, answers: Sequence["Answer"], kind: SearchedKind, evidence: str) -> list[Notice]:
        """The best lessons. Once those have been shown, the next best do not take their place."""
        best = list({answer.card.key: answer for answer in answers if self._still_exists(answer.card)}.values())
        return [lesson_notice(each, kind, evidence, self._warnings(each.card)) for each in best[:MAX_LESSONS]]

    @cached_property
    def _switches(self) -> dict[str, bool]:
        return hook_switches(self.workspace.settings)

    def _still_exists(self, card: "Card") -> bool:
        """After a large change, such as a switch of branch, the index lags until the background has caught up."""
        workspace = self.workspace
        return card.origin in libraries.named_libraries(workspace) if card.origin else workspace.exists(card.path)

    def _warnings(self, card: "Card") -> list[str]:
        """The drift that was last found in a lesson, and the latest report that it is wrong."""
        warnings = [] if card.origin else upkeep.known_drift(self.workspace, [card.key]).get(card.key, [])
        reports = [each for each in self.feedback if each.lesson == card.key and each.verdict == "wrong"]
        if reports and not card.origin:
            from hardwon.documents import Lessons  # slow, and seldom needed

            lesson = Lessons(self.workspace).get(card.key)
            reports = search.reported_wrong(reports, lesson) if lesson else []
        return warnings + [f"reported as wrong: {each.reason}".removesuffix(": ") for each in reports[-1:]]
