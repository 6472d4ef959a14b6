"""Following the work on a problem, and nudging once when it is solved."""

import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from hardwon.agents.hook.memory import DUPLICATE_SECONDS, Memory
from hardwon.agents.hook.message import Notice
from hardwon.analysis import CommandRun, Episode, FileEdit, Step, Tracker, parse_command, redacted_line
from hardwon.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.agents.hook.nudge import Phrases
    from hardwon.agents.hook.triggers import Trigger


class Progress:
    """`call` is the host's id of the tool call that the event is about."""

    def __init__(self, workspace: Workspace, memory: Memory, call: str) -> None:
        self._workspace, self._memory, self._call = workspace, memory, call
        self._journal = _Journal(memory)

    def ran(self, run: CommandRun, *, failed: bool) -> list[Notice]:
        for step in self._journal.tracker.steps_of(run):
            solved = self._journal.add(step._replace(call=self._call))
            if solved and solved.was_hard and (notices := self._solved(solved)):
                return notices
        return self._committed() if not failed and parse_command(run.line).commits else []

    def edited(self, edits: Sequence[FileEdit]) -> None:
        """One tool call is one step. It is quoted only if it changed a single file."""
        steps = [self._journal.tracker.step_of(edit) for edit in edits]
        files = [file for step in steps for file in step.files]
        self._journal.add(Step("changed", steps[0].text if len(steps) == 1 else "", files=files, call=self._call))

    def captured(self) -> None:
        """A lesson is being written, so its problem needs no nudge."""
        self._memory.claim_once(self._problem_key())
        self._journal.add(Step("closed"))

    def set_language(self, language: str) -> None:
        if language and language != self._language:
            self._journal.add(Step("language", language))

    def triggered(self, trigger: "Trigger") -> list[Notice]:
        """A request is answered again after compaction, when the model has lost the first answer."""
        reason = self._phrases.requested if trigger.is_request else self._phrases.solved
        return self._nudge(reason, self._journal.latest_work(), again=trigger.is_request)

    def _solved(self, episode: Episode) -> list[Notice]:
        from hardwon.agents.hook.hard_fixes import hard_part

        part = hard_part(episode)
        return self._nudge(self._phrases.passed.format(count=len(episode.failures)), part.steps) if part else []

    def _committed(self) -> list[Notice]:
        from hardwon.agents.hook.hard_fixes import code_files, repeated_fix

        commits, closed = repeated_fix(self._workspace), self._journal.latest("closed")
        if not commits or (closed and closed.time >= commits[0].author_time):
            return []
        files = [redacted_line(file, 200) for commit in commits for file in code_files(commit)[:12]]
        self._journal.add(Step("changed", files=files))
        if not self._memory.claim_once(f"commit {commits[0].id[:7]}"):
            return []
        listed = [f"{commit.id[:7]} {redacted_line(commit.subject, 80)}" for commit in commits]
        return self._nudge(self._phrases.committed.format(count=len(commits)), self._journal.latest_work(), listed)

    def _problem_key(self) -> str:
        """It stays the same until there is new work after a nudge or a capture."""
        work = self._journal.latest_work()
        return f"problem {work[0].time if work else 0}"

    @property
    def _language(self) -> str:
        return step.text if (step := self._journal.latest("language")) else "en"

    @property
    def _phrases(self) -> "Phrases":
        from hardwon.agents.hook.nudge import PHRASES

        return PHRASES[self._language]

    def _nudge(
        self, reason: str, steps: Sequence[Step], commits: Sequence[str] = (), *, again: bool = False
    ) -> list[Notice]:
        from hardwon.agents.hook.nudge import nudge

        key = self._problem_key()
        if not self._memory.claim_once(key) and not again:
            return []
        self._journal.add(Step("closed"))
        return [Notice("nudge", key, nudge(reason, self._phrases, steps, commits))]


class _Journal:
    """The conversation's steps, and the tracker that they add up to."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._steps = _without_duplicates(filter(None, map(Step.from_record, memory.records())))
        self.tracker = Tracker(self._steps)

    def add(self, step: Step) -> Episode | None:
        """Return the episode that this step solves, if any."""
        step = step._replace(time=time.time())
        self._steps.append(step)
        self._memory.append(step.to_record())
        return self.tracker.add(step)

    def latest(self, kind: str) -> Step | None:
        return next((step for step in reversed(self._steps) if step.kind == kind), None)

    def latest_work(self) -> list[Step]:
        """The steps since the last nudge or capture. If there are none yet, those that led to it."""
        work: list[Step] = []
        for step in reversed(self._steps):
            if step.kind == "closed" and work:
                break
            if step.kind not in ("closed", "language"):
                work.append(step)
        return work[::-1]


def _without_duplicates(steps: Iterable[Step]) -> list[Step]:
    """A hook that is registered twice records each failure twice, which must count once."""
    kept: list[Step] = []
    failed_at: dict[str, float] = {}  # since the last change
    for step in steps:
        if step.kind == "failed":
            key = repr((step.call, step.text, step.error))
            if step.time - failed_at.get(key, 0) < DUPLICATE_SECONDS:
                continue
            failed_at[key] = step.time
        elif step.kind == "changed" and not (step.call and kept and step._replace(time=kept[-1].time) == kept[-1]):
            failed_at.clear()
        kept.append(step)
    return kept
