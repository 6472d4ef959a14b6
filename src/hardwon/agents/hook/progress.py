"""Following the work on a problem, and nudging once when it is solved."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.agents.hook.hosts import Event
from hardwon.agents.hook.journal import Journal, Step, was_hard
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import Item, short_line
from hardwon.workspace import Workspace, shorten

if TYPE_CHECKING:
    from hardwon.agents.hook.languages import Phrases
    from hardwon.agents.hook.triggers import Trigger
    from hardwon.analysis import Command

_PRIVATE_NAMES = (".env", "secret", "credential", ".pem", ".key", ".npmrc", ".netrc", "id_rsa", ".tfvars")


class Progress:
    def __init__(self, workspace: Workspace, memory: Memory, event: Event) -> None:
        self._workspace, self._memory, self._event = workspace, memory, event
        self._journal = Journal(memory)

    def failed(self, command: "Command") -> None:
        from hardwon.analysis import quote_failure

        if command.changes_files and not _is_one_step(self._event.command):
            self._changed_by_command()
        if command.words:
            line, words = _clean(self._event.command, 160), _known_by(self._event.command)
            self._journal.add(Step("failed", line, words, quote_failure(self._event.text), call=self._event.call))

    def passed(self, command: "Command") -> list[Item]:
        if self._journal.has_failure:
            words = _known_by(self._event.command)
            if command.changes_files and not (self._journal.ended_by(words) and _is_one_step(self._event.command)):
                self._changed_by_command()
            if steps := self._journal.ended_by(words):
                self._journal.add(Step("passed", words=words))
                if was_hard(steps):
                    count = sum(step.kind == "failed" for step in steps)
                    reason = self._phrases.passed.format(command=f"`{shorten(' '.join(words), 80)}`", count=count)
                    return self._nudge(self._problem(), reason, steps)
        return self._committed() if command.commits else []

    def edited(self, files: Sequence[str]) -> None:
        is_private = any(name in file.lower() for file in files for name in _PRIVATE_NAMES)
        text = _first_new_line(self._event) if self._journal.has_failure and not is_private else ""
        names = [short_line(file, 200) for file in files]
        self._journal.add(Step("changed", text, files=names, call=self._event.call))

    def captured(self) -> None:
        """A lesson is being written, so its problem needs no nudge."""
        self._memory.once(self._problem())
        self._journal.add(Step("closed"))

    def spoke(self, language: str) -> None:
        if language and language != self._journal.language:
            self._journal.add(Step("language", language))

    def triggered(self, trigger: "Trigger") -> list[Item]:
        """A request is answered again after compaction, when the model has lost the first answer."""
        steps = self._latest_work()
        reason = self._phrases.asked if trigger.is_request else self._phrases.said
        return self._nudge(self._problem(), reason, steps, again=trigger.is_request)

    def _committed(self) -> list[Item]:
        from hardwon.agents.hook.commits import repeated_fix

        commits = repeated_fix(self._workspace)
        if not commits or self._journal.last_closed >= commits[0].time:
            return []
        files = [_clean(file, 200) for commit in commits for file in commit.files[:12]]
        self._journal.add(Step("changed", files=files))
        listed = [f"{commit.id} {_clean(commit.subject, 80)}" for commit in commits]
        if not self._memory.once(f"commit {commits[0].id}"):
            return []
        reason = self._phrases.committed.format(count=len(commits))
        return self._nudge(self._problem(), reason, self._latest_work(), listed)

    def _changed_by_command(self) -> None:
        self._journal.add(Step("changed", _clean(self._event.command.partition("\n")[0], 100), call=self._event.call))

    def _latest_work(self) -> list[Step]:
        return next((stretch for stretch in reversed(self._journal.stretches()) if stretch), [])

    def _problem(self) -> str:
        """A name for the problem at hand, which stays the same until there is new work after a hand-over."""
        work = self._latest_work()
        return f"problem {work[0].time if work else 0}"

    @property
    def _phrases(self) -> "Phrases":
        from hardwon.agents.hook.languages import PHRASES

        return PHRASES[self._journal.language]

    def _nudge(
        self, problem: str, reason: str, steps: Sequence[Step], commits: Sequence[str] = (), *, again: bool = False
    ) -> list[Item]:
        from hardwon.agents.hook.nudge import nudge

        if not self._memory.once(problem) and not again:
            return []
        self._journal.add(Step("closed"))
        return [Item(problem, nudge(reason, self._phrases, steps, commits))]


def _clean(text: str, length: int) -> str:
    from hardwon.analysis import redact

    return short_line(redact(text[:20_000])[0], length)


def _known_by(line: str) -> list[str]:
    """The command's words, taken from the redacted line: apart from its flag, a secret cannot be recognised."""
    from hardwon.analysis import parse_command, redact

    return [short_line(word, 200) for word in parse_command(redact(line[:20_000])[0]).words[:12]]


def _is_one_step(line: str) -> bool:
    """`npm install` that fails, or passes on a retry, is the problem and not an attempt to mend it."""
    return not any(operator in line.strip() for operator in ("&&", ";", "\n"))


def _first_new_line(event: Event) -> str:
    from hardwon.analysis import redact

    before = {line.strip() for line in redact(event.replaced[:20_000])[0].split("\n")}
    lines = (line.strip() for line in redact(event.text[:20_000])[0].split("\n"))
    new = (line for line in lines if line not in before and not line.startswith(("#", "//", "/*", "* ")))
    return short_line(next(filter(None, new), ""), 80)
