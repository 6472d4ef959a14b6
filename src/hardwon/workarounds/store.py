"""The workarounds of one repository, in the user's state folder.

Each failing form has a log of what was observed, and a workaround is what its observations add up to. A log is only
appended to, so parallel agents need no lock, and a hook reads only the logs of the command at hand.
"""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Sequence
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

_FAILED = ("worked", "met")
_MAX_CREDIT = 3
_ENOUGH_PASSES = 2
_MAX_UNUSED_SECONDS = 60 * 86_400
_MAX_COUNTED = 500  # conversations
_RECENT = 20  # how many errors, commands and other conversations are kept of a workaround, and workarounds of a form
_MAX_KEPT_SECONDS = 180 * 86_400
_MAX_LOGS = 2_000
_MAX_LOG_BYTES = 16_000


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
        self.signatures: list[str] = []
        self.commands: list[str] = []
        self.seen: dict[str, list[str]] = {}  # the conversations in which each outcome was observed
        self.credit = 0  # how many doubts it takes to drop it
        self.passes = 0  # of the failing form, since the failure was last met

    @property
    def id(self) -> str:
        return self.rule.id

    @property
    def advice(self) -> str:
        return self.rule.advice

    @property
    def conversations(self) -> int:
        """How many have met the failure."""
        return len(self.seen.get("met", ()))

    @property
    def worked(self) -> int:
        """In how many conversations the remedy got past it."""
        return len(self.seen.get("worked", ()))

    def holds(self, now: float) -> bool:
        is_true = self.worked > self.rule.is_tentative and self.credit > 0 and self.passes < _ENOUGH_PASSES
        return is_true and "forgotten" not in self.seen and now - self.last_used < _MAX_UNUSED_SECONDS

    def was_met_in(self, conversation: str) -> bool:
        return conversation in self.seen.get("met", ())

    def add(self, observation: Observation) -> None:
        outcome, conversation = observation.outcome, observation.conversation
        is_new = _note(self.seen.setdefault(outcome, []), conversation, _MAX_COUNTED if outcome in _FAILED else _RECENT)
        if outcome in (*_FAILED, "used"):
            self.last_used = max(self.last_used, observation.time)
        if outcome in _FAILED:
            _note(self.seen.setdefault("met", []), conversation, _MAX_COUNTED)
            _note(self.signatures, observation.signature, _RECENT)
            _note(self.commands, observation.command, _RECENT)
            self.passes = 0
        if outcome == "worked":
            self.rule = min(observation.rule, self.rule, key=_plainness)
            self.error = self.error or observation.error
            self.credit = min(self.credit + is_new, _MAX_CREDIT) or 1
        elif outcome in ("doubted", "broke"):
            self.credit = max(self.credit - is_new, 0) if outcome == "doubted" else 0
        elif outcome in ("similar passed", "passed"):
            self.passes += is_new if outcome == "similar passed" else _ENOUGH_PASSES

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


def distinct(workarounds: Sequence[Workaround]) -> list[Workaround]:
    """Of several remedies for one program's error, only the best proved. The order is kept."""
    answered: set[tuple[str, ...]] = set()  # an error's signature, and the head of the form that gives it
    kept: dict[str, str] = {}  # ids, by what they say
    for each in sorted(workarounds, key=lambda each: -each.worked):
        head = each.rule.failing.head
        if not any((error, *head[: end + 1]) in answered for error in each.signatures for end in range(len(head))):
            kept.setdefault(each.advice, each.id)
            answered.update((error, *head) for error in each.signatures)
    return [each for each in workarounds if kept.get(each.advice) == each.id]


def _plainness(rule: Rule) -> tuple[bool, int]:
    """The example with the fewest words has the least that belongs to one day's work."""
    return rule.is_tentative, len(rule.remedy.text.split())


def _note(items: list[str], item: str, limit: int) -> bool:
    """Keep the latest distinct items. Return whether this one is new."""
    is_new = item not in items
    items[:] = [*(each for each in items if each != item), item][-limit:]
    return is_new


class Store:
    """It reads each log once, so it is for one event or one import."""

    def __init__(self, workspace: Workspace, *, dry_run: bool = False) -> None:
        self._reporter, self._dry_run = workspace.reporter, dry_run
        self.folder = workspace.shared_state_dir / "workarounds"
        self._logs: dict[str, dict[str, Workaround]] = {}  # by the log's name, then by id

    def add(self, observation: Observation) -> None:
        name = _log_name(observation.rule.failing.head)
        _add_to(self._log(name), observation)
        if not self._dry_run:
            self._append(name, observation._asdict())

    def about(self, call: Call) -> list[Workaround]:
        """Those whose failing form this call has, whether or not they still hold. The best proved come first."""
        head = call.head
        found = (each for end in range(len(head)) for each in self._log(_log_name(head[: end + 1])).values())
        return sorted((each for each in found if each.rule.is_failing_form(call)), key=lambda each: -each.worked)

    def current(self) -> list[Workaround]:
        """Those that hold, the costliest first."""
        now = time.time()
        names = {log.name for log in self.folder.glob("*.jsonl")}.union(self._logs)
        found = [each for name in names for each in self._log(name).values() if each.holds(now)]
        return sorted(found, key=lambda each: (-each.conversations, -each.worked, -each.last_used, each.id))

    def tidy(self) -> None:
        """Remove the logs that have long been idle or are too many, and shorten the long ones."""
        with contextlib.suppress(OSError):
            logs = [] if self._dry_run else [(log.stat(), log) for log in self.folder.glob("*.jsonl")]
            for number, (status, log) in enumerate(sorted(logs, key=lambda each: -each[0].st_mtime)):
                if number >= _MAX_LOGS or time.time() - status.st_mtime > _MAX_KEPT_SECONDS:
                    log.unlink(missing_ok=True)
                elif status.st_size > _MAX_LOG_BYTES:
                    self._shorten(log)

    def bound(self, rule: Rule) -> None:
        """Shorten this rule's log if it is long. A tool's hook has no time to look at them all."""
        log = self.folder / _log_name(rule.failing.head)
        with contextlib.suppress(OSError):
            if not self._dry_run and log.stat().st_size > _MAX_LOG_BYTES:
                self._shorten(log)

    def _shorten(self, log: Path) -> None:
        """Put totals in place of the observations. The log is renamed first, so no other agent's are lost."""
        taken = log.replace(log.with_suffix(f".{os.getpid()}"))
        latest = sorted(_read(taken).values(), key=lambda each: ("forgotten" in each.seen, each.last_used))
        for workaround in latest[-_RECENT:]:
            self._append(log.name, {"total": vars(workaround)})
        taken.unlink()

    def _append(self, name: str, record: dict[str, Any]) -> None:
        with contextlib.suppress(OSError):  # appending reports it
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        append_record(self.folder / name, record, self._reporter)

    def _log(self, name: str) -> dict[str, Workaround]:
        if name not in self._logs:
            self._logs[name] = _read(self.folder / name)
        return self._logs[name]


def _log_name(head: Sequence[str]) -> str:
    return f"{zlib.crc32(' '.join(head).encode(errors='replace')):08x}.jsonl"


def _read(log: Path) -> dict[str, Workaround]:
    found: dict[str, Workaround] = {}
    observations = []
    with contextlib.suppress(OSError):
        for line in log.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError):  # a torn line
                record = json.loads(line)
                rule = Rule.from_record(record.get("total", record)["rule"])
                if "total" in record:
                    vars(found.setdefault(rule.id, Workaround(rule))).update(record["total"], rule=rule)
                else:
                    observations.append(Observation(**record | {"rule": rule, "time": float(record["time"])}))
    for observation in sorted(observations, key=lambda each: each.time):  # an import adds old ones after new ones
        _add_to(found, observation)
    return found


def _add_to(found: dict[str, Workaround], observation: Observation) -> None:
    found.setdefault(observation.rule.id, Workaround(observation.rule)).add(observation)
