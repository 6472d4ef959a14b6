"""Watching what comes of a message: whether the failed command then passes, and whether a finding is mended."""

from collections.abc import Sequence

from hardwon import analysis, search
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import Notice
from hardwon.search import Occasion
from hardwon.workspace import Workspace

_FAILURES, _FINDINGS = "open failures", "open findings"  # slots of the conversation's memory


class Outcomes:
    def __init__(self, workspace: Workspace, memory: Memory) -> None:
        self._workspace, self._memory = workspace, memory

    def given(self, notice: Notice, occasion: Occasion, command: Sequence[str], characters: int) -> None:
        """`command` has the words of the failed command that the notice answers."""
        memory = self._memory
        search.record_outcome(
            self._workspace, "given", occasion, notice.lesson, characters=characters, conversation=memory.name
        )
        if notice.kind == "failure" and command:
            memory.hold(_FAILURES, [*(memory.take(_FAILURES) or ()), [notice.lesson, command]])
        elif notice.kind == "finding":
            memory.hold(_FINDINGS, [*(memory.take(_FINDINGS) or ()), [notice.key, notice.lesson, occasion.file]])

    def passed(self, line: str) -> None:
        """Taking the slot first means that a hook which is registered twice counts a pass once."""
        if waiting := self._memory.take(_FAILURES):
            words = analysis.redacted_words(line)
            ended = [each for each in waiting if analysis.covers(words, each[1])]
            for lesson in dict.fromkeys(lesson for lesson, _ in ended):
                search.record_outcome(self._workspace, "passed", Occasion("failure"), lesson)
            self._keep(_FAILURES, [each for each in waiting if each not in ended])

    def reviewed(self, notices: Sequence[Notice]) -> None:
        """`notices` are all that is found in the uncommitted change. An earlier finding that is not has been mended."""
        found, waiting = {notice.key for notice in notices}, self._memory.take(_FINDINGS) or []
        for key, lesson, file in waiting:
            if key not in found:
                search.record_outcome(self._workspace, "mended", Occasion("finding", file), lesson)
        self._keep(_FINDINGS, [each for each in waiting if each[0] in found])

    def committed(self) -> None:
        """A review no longer sees what has been committed, which must not look as if it was mended."""
        self._memory.take(_FINDINGS)

    def _keep(self, slot: str, items: Sequence[object]) -> None:
        if items:
            self._memory.hold(slot, items)
