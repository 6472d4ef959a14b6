"""Choosing the part of a transcript that is most worth a lesson."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hardwon.analysis.conversation import Action, CommandRun, Event, FileEdit, Message, WorkingFolder
from hardwon.analysis.episodes import Episode, Step, Tracker
from hardwon.analysis.failures import describes_problem
from hardwon.analysis.shell import covers, parse_command

_MAX_EDITS = 200
_MAX_ATTEMPTS = 12
_MAX_REPLIES = 8
_SHORT_REPLY = 20  # characters; "go on" and "yes" belong to the request before them
_FOLLOW_UP = re.compile(r"(?i)\b(?:still|again|instead|try|same|fix|revert|undo|what about|go ahead)\b")


@dataclass
class Task:
    """What the user asked for and what came of it. Where no command failed, `fix` is the edits that were made."""

    request: str
    failure: CommandRun | None = None
    attempts: list[tuple[list[Action], CommandRun]] = field(default_factory=list)  # each with the failure that followed
    fix: list[Action] = field(default_factory=list)  # the changes since the last failure
    success: CommandRun | None = None
    replies: list[str] = field(default_factory=list)  # the agent's latest messages
    other_edits: list[FileEdit] = field(default_factory=list)  # before the failure or after the pass, such as new tests


class TranscriptSummary:
    """Reads a transcript's events, and keeps the task that was solved after the most attempts."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.folder = ""
        self.is_empty = True
        self._tracker = Tracker(ends=_tests_the_same)
        self._position = 0  # stands in for the time
        self._turn = Task("")  # the current request, with its edits and replies
        self._replies: deque[tuple[int, str]] = deque(maxlen=_MAX_REPLIES)
        self._turn_at: dict[float, tuple[str, list[FileEdit]]] = {}  # for each open failure
        self._solved: Task | None = None
        self._just_solved: Task | None = None  # still taking the agent's summary
        self._unsolved: Task | None = None  # of those that the user moved on from
        self._edits_only: Task | None = None
        for event in events:
            self._read(event)
        self._end_turn("")

    @property
    def best_task(self) -> Task | None:
        return self._solved or self._best_unsolved() or self._edits_only

    def _read(self, event: Event) -> None:
        if isinstance(event, WorkingFolder):
            self.folder = self.folder or event.path
            return
        self.is_empty = False
        self._position += 1
        if isinstance(event, CommandRun):
            self._ran(event)
        elif isinstance(event, FileEdit):
            self._tracker.add(Step("changed", action=event))
            for task in filter(None, (self._turn, self._just_solved)):
                task.other_edits = [*task.other_edits, event][-_MAX_EDITS:]
        elif event.by_user:
            self._asked(event)
        else:
            self._replies.append((self._position, event.text))
            for task in filter(None, (self._turn, self._just_solved)):
                task.replies = [*task.replies, event.text][-_MAX_REPLIES:]

    def _asked(self, message: Message) -> None:
        self._just_solved = None
        if len(message.text) > _SHORT_REPLY or not self._turn.request:
            self._end_turn(message.text)
            if not (_FOLLOW_UP.search(message.text) or describes_problem(message.text)):  # the user has moved on
                self._unsolved = self._best_unsolved()
                self._tracker.add(Step("closed"))

    def _end_turn(self, next_request: str) -> None:
        """Of the turns with edits, the last whose request describes a problem is kept, or else the last of all."""
        turn, self._turn = self._turn, Task(next_request)
        has_problem = self._edits_only and describes_problem(self._edits_only.request)
        if turn.other_edits and (not has_problem or describes_problem(turn.request)):
            self._edits_only = Task(turn.request, fix=list(turn.other_edits), replies=turn.replies)

    def _ran(self, run: CommandRun) -> None:
        if (words := parse_command(run.line).words)[:1] == ["hardwon"] or words[:2] == ["git", "commit"]:
            return
        for step in self._tracker.steps_of(run):
            if step.kind == "failed":
                self._just_solved = None
                earlier = {each.time for each in self._tracker.open_steps}
                self._turn_at = {time: turn for time, turn in self._turn_at.items() if time in earlier}
                self._turn_at[self._position] = self._turn.request, self._turn.other_edits
            if episode := self._tracker.add(step._replace(time=self._position)):
                task = self._task_of(episode)
                if task.fix and (not self._solved or len(task.attempts) >= len(self._solved.attempts)):
                    self._solved = self._just_solved = task

    def _best_unsolved(self) -> Task | None:
        commands = dict.fromkeys(tuple(step.words) for step in self._tracker.open_steps if step.kind == "failed")
        tasks = map(self._task_of, filter(None, map(self._tracker.episode_of, reversed(commands))))
        return max([*tasks, *filter(None, [self._unsolved])], key=lambda task: len(task.attempts), default=None)

    def _task_of(self, episode: Episode) -> Task:
        request, edits = self._turn_at[episode.failures[0].time]
        attempts = [attempt for attempt in episode.attempts if attempt.changes]
        last_failure = attempts[-1].failure if attempts else episode.failures[0]
        failure, success = _run_of(episode.failures[0]), _run_of(episode.success) if episode.success else None
        fix = _actions(episode.last_changes)
        if success and not fix and success.line != failure.line:  # running it another way was the fix
            fix = [success]
        replies = [text for position, text in self._replies if position > last_failure.time]
        tried = [(_actions(attempt.changes), _run_of(attempt.failure)) for attempt in attempts[-_MAX_ATTEMPTS:]]
        return Task(request, failure, tried, fix, success, replies, edits)


def _actions(steps: Sequence[Step]) -> list[Action]:
    return [step.action for step in steps if step.action]


def _run_of(step: Step) -> CommandRun:
    assert isinstance(step.action, CommandRun)
    return step.action


def _tests_the_same(passed: Sequence[str], failed: Sequence[str]) -> bool:
    """Looser than the hook's `covers`: a draft names the command that passed, so a narrower run will do."""
    if covers(passed, failed) or covers(failed, passed):
        return True
    ours, theirs = (
        {word.partition("::")[0] for word in words[1:] if re.fullmatch(r"\S*[/.]\S*", word)}
        for words in (passed, failed)
    )
    return list(passed[:1]) == list(failed[:1]) and not ours.isdisjoint(theirs)
