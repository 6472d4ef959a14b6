"""Following the work on a problem, and nudging once when it is solved."""

import re
import time
from collections.abc import Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING

from hardwon import analysis
from hardwon.agents.hook.memory import Journal, Memory
from hardwon.agents.hook.message import Notice
from hardwon.analysis import CommandRun, Episode, FileEdit, Step, parse_command, redacted_line
from hardwon.workspace import Workspace, shorten

if TYPE_CHECKING:
    from hardwon.agents.hook.nudge import Phrases
    from hardwon.agents.hook.triggers import Trigger
    from hardwon.workspace import Commit

_RECENT_SECONDS = 12 * 3600
_FIX = (
    r"(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|up)?|revert|repair|resolve[sd]?|work ?around|attempt|try|arregl\w+|corrig\w+)\b"
    r"|修复|修正|解决"
)
_TRIVIAL = r"(?i)\b(?:typos?|spelling|lint\w*|format\w*|whitespace|comments?|docs?|readme|review)\b"
# A checker's complaint, a compile error or a slip of the shell says what to do, so mending it teaches nothing.
_CHECKER = (
    r"(?i)lint|\b(?:fmt|gofmt|format|prettier|biome|black|ruff|flake8|clippy|rubocop|vet|pre-commit|shellcheck"
    r"|type-?check|check[-:]types|tsc|mypy|pyright)\b"
)
_SELF_EXPLAINING = (
    r"\berror (?:TS|CS)\d|\berror\[E\d|^\S+\.go:\d+:\d+: |\.(?:c|cc|cpp|h|java|swift|pyi?):\d+(?::\d+)?: error"
    r"|\b(?:Syntax|Indentation|Name)Error\b|\bcd:|command not found"
)


class Progress:
    """`call` is the host's id of the tool call that the event is about."""

    def __init__(self, workspace: Workspace, memory: Memory, call: str) -> None:
        self._workspace, self._memory, self._call = workspace, memory, call
        self._journal = Journal(memory)

    def ran(self, run: CommandRun, *, failed: bool) -> list[Notice]:
        for step in self._journal.tracker.steps_of(run):
            solved = self._journal.add(step._replace(call=self._call))
            if solved and solved.was_hard and (telling := _telling_part(solved)):
                command = f"`{shorten(' '.join(step.words), 80)}`"
                reason = self._phrases.passed.format(command=command, count=len(solved.failures))
                return self._nudge(reason, telling.steps)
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

    def _committed(self) -> list[Notice]:
        commits, closed = _repeated_fix(self._workspace), self._journal.latest("closed")
        if not commits or (closed and closed.time >= commits[0].author_time):
            return []
        files = [redacted_line(file, 200) for commit in commits for file in _code_files(commit)[:12]]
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


def _telling_part(episode: Episode) -> Episode | None:
    """The episode without its routine failures, if that is still hard and took more than adjusting the tests."""
    words = episode.failures[0].words
    if words[0] == "git" or re.search(_CHECKER, " ".join(word for word in words[:3] if "." not in word)):
        return None
    steps = [step for step in episode.steps if not any(re.search(_SELF_EXPLAINING, line) for line in step.error)]
    part = Episode(list(dropwhile(lambda step: step.kind != "failed", steps)))
    files = [file for step in part.steps for file in step.files]
    only_tests = files and all(analysis.kind_of(file) == "test" for file in files)
    return part if part.was_hard and not only_tests else None


def _repeated_fix(workspace: Workspace) -> list["Commit"]:
    """The newest commit and its author's recent ones before it, if they are fixes to the same code. Oldest first."""
    from hardwon.workspace import read_log

    git = workspace.git
    log = read_log(git, "-12", "--first-parent", timeout=3) if git.available and git.resolve("HEAD") else []
    commits = [commit for commit in log if time.time() - commit.author_time < _RECENT_SECONDS]
    if not commits or not _is_fix(commits[0]):
        return []
    chain, files = commits[:1], set(_code_files(commits[0]))
    for commit in commits[1:]:
        if commit.author == chain[0].author and _is_fix(commit) and files.intersection(commit.files):
            chain.append(commit)
            files.update(_code_files(commit))
    return chain[::-1] if len(chain) > 1 else []


def _is_fix(commit: "Commit") -> bool:
    return bool(re.search(_FIX, commit.subject) and not re.search(_TRIVIAL, commit.subject))


def _code_files(commit: "Commit") -> list[str]:
    return [file for file in commit.files if not file.lower().endswith(".md")]
