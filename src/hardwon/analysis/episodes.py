"""Following a command from its first failure, through the changes that were tried, until it passes.

The hook, `hardwon run` and transcript drafts all turn what happened into `Step`s and give them to a `Tracker`. A step
is small and redacted, so the first two can store it and rebuild the tracker in their next process.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from hardwon.analysis.conversation import Action, CommandRun, FileEdit
from hardwon.analysis.failures import quote_failure
from hardwon.analysis.shell import covers, parse_command
from hardwon.workspace.text import one_line, printable, shorten

_MAX_OPEN_STEPS = 500
_MANY_FAILURES = 3
_MAX_REDACTED = 20_000  # characters
_PRIVATE_FILES = (".env", "secret", "credential", ".pem", ".key", ".npmrc", ".netrc", "id_rsa", ".tfvars")


class Step(NamedTuple):
    """`changed` is an edit, or a command that changes files. `closed` ends all that is open, solved or not."""

    kind: Literal["failed", "passed", "changed", "closed", "language"]  # the last is the hook's own, and is ignored
    text: str = ""  # the command line, or the first line that an edit wrote
    words: Sequence[str] = ()  # what identifies the command: see `parse_command`
    error: Sequence[str] = ()
    files: Sequence[str] = ()
    call: str = ""  # the host's id of the tool call
    time: float = 0
    action: Action | None = None  # whole and unredacted, so it is never stored

    def to_record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields if name != "action"}

    @classmethod
    def from_record(cls, record: object) -> "Step | None":
        return cls(**record) if isinstance(record, dict) and record.keys() == {*cls._fields} - {"action"} else None

    def has_error_of(self, other: "Step") -> bool:
        """Digits are left out, because times, ports and line numbers differ from run to run."""
        no_digits = str.maketrans("", "", "0123456789")
        return "".join(self.error[:1]).translate(no_digits) == "".join(other.error[:1]).translate(no_digits)


class Attempt(NamedTuple):
    changes: list[Step]  # none, if the command was only run again
    failure: Step


class Episode:
    """A failure, the attempts that did not end it, the changes since the last of them, and the pass if there is one."""

    def __init__(self, steps: Sequence[Step], success: Step | None = None) -> None:
        """`steps` begin with the first failure."""
        self.steps, self.success = steps, success
        self.failures = [step for step in steps if step.kind == "failed"]
        self.attempts: list[Attempt] = []
        self.last_changes: list[Step] = []
        for step in steps[1:]:
            if step.kind == "changed":
                self.last_changes.append(step)
            elif step.kind == "failed":
                self.attempts.append(Attempt(self.last_changes, step))
                self.last_changes = []

    @property
    def was_hard(self) -> bool:
        """Several failures and a change, or one real dead end: a change after which the same error came back."""
        tried = any(attempt.changes for attempt in self.attempts)
        if len(self.failures) >= _MANY_FAILURES:
            return tried or bool(self.last_changes)
        return tried and bool(self.last_changes) and self.failures[-1].has_error_of(self.failures[0])


class Tracker:
    """`ends(passed, failed)` says, from two commands' words, whether the pass of one ends the failure of the other."""

    def __init__(
        self, steps: Iterable[Step] = (), ends: Callable[[Sequence[str], Sequence[str]], bool] = covers
    ) -> None:
        self._ends = ends
        self.open_steps: list[Step] = []  # the failures that have not passed, and the changes since the first of them
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> Episode | None:
        """Return the episode that this step solves, if any."""
        solved, steps = None, self.open_steps
        if step.kind == "closed":
            steps = []
        elif step.kind == "passed":
            solved = self.episode_of(step.words, step)
            steps = [each for each in steps if each.kind == "changed" or not self._ends(step.words, each.words)]
        elif step.kind in ("failed", "changed"):
            steps = [*steps, step]
            if len(steps) > _MAX_OPEN_STEPS:
                del steps[_MAX_OPEN_STEPS // 2]  # how it began and how it ended matter most
        self.open_steps = _from_first_failure(steps)
        return solved

    def episode_of(self, words: Sequence[str], success: Step | None = None) -> Episode | None:
        """The open episode that a pass of this command would end."""
        steps = [step for step in self.open_steps if step.kind == "changed" or self._ends(words, step.words)]
        return Episode(steps, success) if (steps := _from_first_failure(steps)) else None

    def steps_of(self, run: CommandRun) -> list[Step]:
        """The steps to add for a command: none if it looks around, is unfinished, or passes with nothing open."""
        result = run.result
        failed = result == "failed"
        if result == "unfinished" or not (failed or self.open_steps):
            return []
        command, words = parse_command(run.line), redacted_words(run.line)
        is_retry = not failed and self.episode_of(words) is not None
        steps = []
        # `npm install` that fails, or passes on a retry, is the problem and not an attempt to solve it.
        if command.changes_files and (command.is_compound or not (failed or is_retry)):
            steps.append(Step("changed", redacted_line(run.line.partition("\n")[0], 100), action=CommandRun(run.line)))
        if failed and words:
            steps.append(failure_step(run, words))
        elif is_retry:
            steps.append(Step("passed", words=words, action=CommandRun(run.line)))
        return steps

    def step_of(self, edit: FileEdit) -> Step:
        """The step to add for an edit. It quotes the edit only while a failure is open, and never a file of secrets."""
        text = _first_new_line(edit) if self.open_steps and not holds_secrets(edit.path) else ""
        return Step("changed", text, files=[shorten(printable(one_line(edit.path)), 200)], action=edit)


def failure_step(run: CommandRun, words: Sequence[str]) -> Step:
    return Step("failed", redacted_line(run.line, 200), words, quote_failure(run.output), action=run)


def holds_secrets(path: str) -> bool:
    """Whether a file is of a kind whose lines must never be quoted."""
    return any(name in path.lower() for name in _PRIVATE_FILES)


def redacted_line(text: str, length: int) -> str:
    return shorten(printable(one_line(_redacted(text))), length)


def _redacted(text: str) -> str:
    from hardwon.analysis.secrets import redact  # slow to import, and most events have no need of it

    return redact(text[:_MAX_REDACTED])[0]


def redacted_words(line: str) -> list[str]:
    """The line is redacted before it is split: apart from its flag, a password cannot be recognised."""
    return [shorten(printable(one_line(word)), 200) for word in parse_command(_redacted(line)).words[:12]]


def _first_new_line(edit: FileEdit) -> str:
    before = {line.strip() for line in _redacted(edit.before).split("\n")}
    lines = (line.strip() for line in _redacted(edit.after).split("\n"))
    new = (line for line in lines if line and line not in before and not line.startswith(("#", "//", "/*", "* ")))
    return shorten(printable(one_line(next(new, ""))), 80)


def _from_first_failure(steps: list[Step]) -> list[Step]:
    return next((steps[number:] for number, step in enumerate(steps) if step.kind == "failed"), [])
