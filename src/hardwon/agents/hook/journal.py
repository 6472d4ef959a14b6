"""The failures and attempts of a conversation, kept outside it so that they survive compaction."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from hardwon.agents.hook.memory import TWIN_SECONDS, Memory

_SEVERAL = 3


class Step(NamedTuple):
    """`changed` is an edit, or a command that makes one. `closed` means that all before it was handed over."""

    kind: Literal["failed", "passed", "changed", "closed", "language"]
    text: str = ""  # a command line, what an edit wrote, or a language
    words: Sequence[str] = ()  # what the command is known by
    error: Sequence[str] = ()
    files: Sequence[str] = ()
    call: str = ""
    time: float = 0


class Journal:
    """Whatever is added must already be redacted."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.steps: list[Step] = []
        since_change: dict[str, float] = {}
        for record in memory.records():
            if not isinstance(record, dict) or record.keys() != set(Step._fields):
                continue
            step = Step(**record)
            if step.kind == "failed":
                same = repr((step.call, step.text, step.error))
                if step.time - since_change.get(same, 0) < TWIN_SECONDS:
                    continue
                since_change[same] = step.time
            elif step.kind == "changed" and not self._is_repeated(step):
                since_change.clear()
            self.steps.append(step)

    def _is_repeated(self, step: Step) -> bool:
        return any(step[:-1] == other[:-1] and step.call for other in self.steps[-1:])

    def add(self, step: Step) -> None:
        self.steps.append(step._replace(time=time.time()))
        self._memory.append(self.steps[-1]._asdict())

    @property
    def language(self) -> str:
        return next((step.text for step in reversed(self.steps) if step.kind == "language"), "en")

    @property
    def last_closed(self) -> float:
        return next((step.time for step in reversed(self.steps) if step.kind == "closed"), 0)

    def stretches(self) -> list[list[Step]]:
        """The work between one hand-over and the next. The last stretch is the open one, and may be empty."""
        stretches: list[list[Step]] = [[]]
        for step in self.steps:
            if step.kind == "closed":
                stretches += [[]] if stretches[-1] else []
            elif step.kind != "language":
                stretches[-1].append(step)
        return stretches

    @property
    def has_failure(self) -> bool:
        return any(step.kind == "failed" for step in self.stretches()[-1])

    def ended_by(self, words: Sequence[str]) -> list[Step]:
        """If this command passes now: its failures since it last passed, and the changes since the first of them."""
        from hardwon.analysis import covers

        found: list[Step] = []
        for step in self.stretches()[-1]:
            if step.kind == "passed":
                found = [each for each in found if not covers(step.words, each.words)]
            elif step.kind == "changed" or covers(words, step.words):
                found.append(step)
        first = next((n for n, step in enumerate(found) if step.kind == "failed"), len(found))
        return found[first:]


def was_hard(steps: Sequence[Step]) -> bool:
    """Several failures and a change, or one real dead end: a change after which the same error came back."""
    failures = [n for n, step in enumerate(steps) if step.kind == "failed"]
    changes = [n for n, step in enumerate(steps) if step.kind == "changed"]
    if len(failures) < 2 or not changes:
        return False
    first, last = failures[0], failures[-1]
    return len(failures) >= _SEVERAL or (changes[0] < last < changes[-1] and is_same_error(steps[first], steps[last]))


def is_same_error(one: Step, other: Step) -> bool:
    """Numbers are left out: times, ports and lines differ from run to run."""
    no_digits = str.maketrans("", "", "0123456789")
    return "".join(one.error[:1]).translate(no_digits) == "".join(other.error[:1]).translate(no_digits)
