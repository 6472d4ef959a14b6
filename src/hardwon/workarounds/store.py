"""The workarounds of one repository, in the user's state folder.

Each failing program has a log of what was observed, and a workaround is what its observations add up to. A log is only
appended to, so parallel agents need no lock, and a hook reads only the log of the command at hand.
"""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hardwon.workarounds.calls import Call
from hardwon.workarounds.workaround import Rule
from hardwon.workspace.logs import append_record
from hardwon.workspace.workspace import Workspace

Outcome = Literal[
    "worked",  # the failure came, and the remedy got past it
    "met",  # the failure came
    "used",  # an agent that was told went straight to the remedy
    "doubted",  # the remedy was not enough, or the code had to be edited
    "broke",  # the remedy cannot be run, or gives the same error
    "passed",  # a command that used to fail passed
    "similar passed",  # another command of the failing form passed
    "forgotten",
    "suggested",  # as a lesson for the team
]

RECURRING = 3  # conversations, from which a workaround is worth sharing
MAX_UNUSED_DAYS = 60
_MAX_LOGS = 2_000
_MAX_LOG_BYTES = 100_000
_MAX_CREDIT = 3
_ENOUGH_PASSES = 2


class Observation(NamedTuple):
    rule: Rule
    outcome: Outcome
    conversation: str = ""
    time: float = 0
    signature: str = ""  # of the error
    command: str = ""  # a checksum of the very command that failed
    error: str = ""  # its first line, for a person to read


class Workaround:
    """A failure, and what got past it with no edit to the code."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.error = ""
        self.last_used = 0.0
        self.signatures: set[str] = set()
        self.commands: set[str] = set()
        self.seen: dict[str, set[str]] = {}  # the conversations in which each outcome was observed
        self._credit = 0  # how many doubts it takes to drop it
        self._passes = 0  # of the failing form, since the failure was last met

    @property
    def id(self) -> str:
        return self.rule.id

    @property
    def advice(self) -> str:
        return self.rule.advice

    @property
    def conversations(self) -> int:
        """How many have met the failure."""
        return len(self.seen.get("met", set()) | self.seen.get("worked", set()))

    @property
    def worked(self) -> int:
        """In how many conversations the remedy got past it."""
        return len(self.seen.get("worked", ()))

    def holds(self, now: float) -> bool:
        is_proved = self.worked > self.rule.is_tentative and self._credit > 0 and self._passes < _ENOUGH_PASSES
        return is_proved and "forgotten" not in self.seen and now - self.last_used < MAX_UNUSED_DAYS * 86_400

    def was_met_in(self, conversation: str) -> bool:
        return any(conversation in self.seen.get(outcome, ()) for outcome in ("met", "worked"))

    def add(self, observation: Observation) -> None:
        outcome = observation.outcome
        is_new = observation.conversation not in self.seen.get(outcome, ())
        self.seen.setdefault(outcome, set()).add(observation.conversation)
        if outcome in ("worked", "met", "used"):
            self.last_used = observation.time
        if outcome in ("worked", "met"):
            self.signatures.add(observation.signature)
            self.commands.add(observation.command)
            self._passes = 0
        if outcome == "worked":
            self.rule, self.error = observation.rule, self.error or observation.error
            self._credit = min(self._credit + is_new, _MAX_CREDIT) or 1
        elif outcome in ("doubted", "broke"):
            self._credit = max(self._credit - is_new, 0) if outcome == "doubted" else 0
        elif outcome in ("similar passed", "passed"):
            self._passes += is_new if outcome == "similar passed" else _ENOUGH_PASSES

    def to_dict(self) -> dict[str, Any]:
        rule = self.rule
        return {
            "id": self.id,
            "kind": rule.kind,
            "failing": rule.failing.text,
            "remedy": rule.remedy.text,
            "error": self.error,
            "conversations": self.conversations,
            "worked": self.worked,
            "last_used": time.strftime("%Y-%m-%d", time.localtime(self.last_used)),
        }


class Store:
    def __init__(self, workspace: Workspace) -> None:
        self._reporter = workspace.reporter
        self.folder = workspace.shared_state_dir / "workarounds"

    def add(self, observation: Observation) -> None:
        with contextlib.suppress(OSError):  # appending reports it
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        append_record(self._log_of(observation.rule.failing.head), observation._asdict(), self._reporter)

    def about(self, call: Call) -> list[Workaround]:
        """Those whose failing form this call has, whether or not they still hold. The best proved come first."""
        head = call.head
        found = (each for end in range(len(head)) for each in _added_up(self._read(self._log_of(head[: end + 1]))))
        return sorted((each for each in found if each.rule.is_failing_form(call)), key=lambda each: -each.worked)

    def current(self) -> list[Workaround]:
        """Those that hold, the costliest first."""
        now = time.time()
        found = [each for log in self.folder.glob("*.jsonl") for each in _added_up(self._read(log)) if each.holds(now)]
        return sorted(found, key=lambda each: (-each.conversations, -each.worked, -each.last_used))

    def tidy(self) -> None:
        """Remove the logs that have long been idle, or are too many, and shorten the long ones."""
        with contextlib.suppress(OSError):
            logs = sorted(
                ((log.stat(), log) for log in self.folder.glob("*.jsonl")), key=lambda each: -each[0].st_mtime
            )
            for number, (status, log) in enumerate(logs):
                if number >= _MAX_LOGS or time.time() - status.st_mtime > 2 * MAX_UNUSED_DAYS * 86_400:
                    log.unlink(missing_ok=True)
                elif status.st_size > _MAX_LOG_BYTES:
                    self._shorten(log)

    def _shorten(self, log: Path) -> None:
        """The newer half stays, with what the user has decided. It is renamed first, so no other's line is lost."""
        taken = log.with_suffix(f".{os.getpid()}")
        observations = self._read(log.replace(taken))
        for number, each in enumerate(observations):
            if number >= len(observations) // 2 or each.outcome in ("forgotten", "suggested"):
                self.add(each)
        taken.unlink()

    def _log_of(self, head: Sequence[str]) -> Path:
        return self.folder / f"{zlib.crc32(' '.join(head).encode(errors='replace')):08x}.jsonl"

    def _read(self, log: Path) -> list[Observation]:
        """Oldest first. An import adds old observations after new ones."""
        try:
            return sorted(_parsed(log.read_bytes().splitlines()), key=lambda each: each.time)
        except OSError:
            return []


def _parsed(lines: Iterable[bytes]) -> Iterator[Observation]:
    for line in lines:
        try:
            record = json.loads(line)
            yield Observation(**record | {"rule": Rule.from_record(record["rule"]), "time": float(record["time"])})
        except (ValueError, TypeError, KeyError):  # a torn line
            continue


def _added_up(observations: Iterable[Observation]) -> Iterable[Workaround]:
    found: dict[str, Workaround] = {}
    for observation in observations:
        if (name := observation.rule.id) not in found:
            found[name] = Workaround(observation.rule)
        found[name].add(observation)
    return found.values()
