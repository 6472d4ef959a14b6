"""Following one conversation's commands: learning workarounds, testing the known ones, and finding those that apply."""

import contextlib
import time
import zlib
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from hardwon.analysis.conversation import CommandRun
from hardwon.analysis.failures import cause_of, quote_failure
from hardwon.analysis.shell import script_writes_files
from hardwon.workarounds.calls import Call, Place, calls_in, is_operand, portable
from hardwon.workarounds.store import RECURRING, Observation, Outcome, Store, Workaround, distinct
from hardwon.workarounds.workaround import Failure, Rule, checksum
from hardwon.workspace.text import shorten

_MAX_OPEN = 4
_MAX_LATER_CALLS = 6
_MAX_WATCHED = 8
_MAX_ERROR = 120
_REFUSED = ("no program", "bad call")


class Learner:
    """`state` is what `Learner.state` was after the conversation's last event."""

    def __init__(
        self,
        store: Store,
        conversation: str,
        state: dict[str, Any] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store, self._clock = store, clock
        self._conversation = f"{zlib.crc32(conversation.encode(errors='replace')):08x}"
        self._open: list[Failure] = []  # with no edit since
        self._watched: list[Rule] = []  # the agent was told of them, and has not tried their remedy yet
        with contextlib.suppress(TypeError, ValueError):  # a damaged file costs one chance to learn
            self._open = [Failure.from_record(each) for each in (state or {}).get("open", ())]
            self._watched = [Rule.from_record(each) for each in (state or {}).get("watched", ())]
        self._first_state = self.state

    @property
    def state(self) -> dict[str, Any]:
        return {name: [*value] for name, value in (("open", self._open), ("watched", self._watched)) if value}

    @property
    def has_changed(self) -> bool:
        return self.state != self._first_state

    @property
    def has_open_failure(self) -> bool:
        return bool(self._open)

    def started(self) -> list[Workaround]:
        """The workarounds that hold, the costliest first."""
        self.tidy()
        return distinct(self._store.current())

    def tidy(self) -> None:
        self._store.tidy()

    def claim_suggestion(self, workaround: Workaround) -> bool:
        """True once, when it has recurred often enough to be worth sharing."""
        is_due = workaround.conversations >= RECURRING and "suggested" not in workaround.seen
        if is_due:
            self._observe(workaround.rule, "suggested")
        return is_due

    def watch(self, workarounds: Sequence[Workaround]) -> None:
        """An agent that was told goes straight to the remedy, which then has no failure before it to be judged by."""
        rules = [*self._watched, *(each.rule for each in workarounds)]
        self._watched = list({rule.id: rule for rule in rules}.values())[-_MAX_WATCHED:]

    def edited(self) -> None:
        """An edit ends the chance to learn. It also speaks against a step that is barely proved, or has just failed."""
        for failure in self._open:
            for known in self._known(failure):
                if known.rule.kind == "step" and (known.worked == 1 or known.rule.is_remedy(self._open[-1].call)):
                    self._observe(known.rule, "doubted")
        self._open = []

    def ran(self, run: CommandRun, place: Place) -> Workaround | None:
        """Return the workaround for this command's failure, if one is known."""
        result, line = run.result, run.line
        if result == "failed" or self._open:  # only then can it be stored
            from hardwon.analysis.secrets import redact

            line = redact(line[:20_000])[0]
        if self._open and script_writes_files(line):
            self._open = []
        calls = calls_in(line, place)
        failure = _failure_of(calls, portable(run.output, place)) if result == "failed" else None
        is_pass = run.surely_passed
        for call in calls[: calls.index(failure.call)] if failure else calls:
            if is_pass and call.shows_result:
                self._passed(call)
            self._went_on(call, is_step=result != "failed" or bool(failure))
        return self._failed(failure) if failure else None

    def _passed(self, call: Call) -> None:
        was_open = any(failure.call.text == call.text for failure in self._open)
        if self._open:
            self._learn(call)
        for rule in [each for each in self._watched if each.is_remedy(call) and not each.only_drops_options]:
            self._watched.remove(rule)
            self._observe(rule, "used")
        for known in self._store.about(call):
            # Where this conversation has met the failure, an edit may have made the difference.
            is_telling = was_open or not known.was_met_in(self._conversation)
            is_look_around = call.purpose == "look" and not known.rule.failing.options  # as `python --version` is
            if known.rule.kind == "change" and known.holds(self._clock()) and is_telling and not is_look_around:
                self._observe(known.rule, "passed" if checksum(call.text) in known.commands else "similar passed")

    def _learn(self, passed: Call) -> None:
        from hardwon.workarounds.remedies import rule_for

        for failure in self._open[::-1]:
            if rule := rule_for(failure, passed):
                self._observe(rule, "worked", failure)
                self._store.bound(rule)
            if rule or failure.call.text == passed.text:
                self._open.remove(failure)

    def _failed(self, failure: Failure) -> Workaround | None:
        tried = self._judge_remedies(failure)
        known = [each for each in self._store.about(failure.call) if failure.signature in each.signatures]
        for each in known:
            if not (each.was_met_in(self._conversation) and each.holds(self._clock())):
                self._observe(each.rule, "met", failure)
        self._went_on(failure.call, is_step=False)
        self._open = [*(each for each in self._open if each.call.text != failure.call.text), failure][-_MAX_OPEN:]
        best = [each for each in known if each.holds(self._clock()) and each.id not in tried][:1]
        self.watch(best)
        return best[0] if best else None

    def _judge_remedies(self, failure: Failure) -> set[str]:
        """Note the remedies that this failure speaks against, and return their ids."""
        verdicts: dict[str, tuple[Rule, Outcome]] = {}
        for earlier in self._open:
            is_same = failure.signature == earlier.signature
            for rule in (known.rule for known in self._known(earlier)):
                if rule.is_remedy(failure.call) and (is_same or _cannot_run(rule, failure)):
                    verdicts[rule.id] = rule, "broke"
                elif rule.kind == "step" and is_same and any(map(rule.is_remedy, earlier.steps)):
                    verdicts[rule.id] = rule, "doubted"
        verdicts |= {rule.id: (rule, "broke") for rule in self._watched if _cannot_run(rule, failure)}
        for rule, outcome in verdicts.values():
            self._observe(rule, outcome)
        return set(verdicts)

    def _went_on(self, call: Call, *, is_step: bool) -> None:
        """Note a call that came after the open failures."""
        if call.purpose == "look" or not self._open:
            return
        from hardwon.workarounds.safety import evades_safeguard

        if call.purpose == "edit" or evades_safeguard(call):  # the rest of the remedy would not be true without it
            self._open = []
        self._open = [each.followed_by(call, is_step) for each in self._open if each.later_calls < _MAX_LATER_CALLS]

    def _known(self, failure: Failure) -> list[Workaround]:
        known = self._store.about(failure.call)
        return [each for each in known if failure.signature in each.signatures and each.holds(self._clock())]

    def _observe(self, rule: Rule, outcome: Outcome, failure: Failure | None = None) -> None:
        observation = Observation(rule, outcome, self._conversation, self._clock())
        if failure:
            error = shorten(failure.error.partition("\n")[0], _MAX_ERROR) if outcome == "worked" else ""
            command = checksum(failure.call.text)
            observation = observation._replace(signature=failure.signature, command=command, error=error)
        self._store.add(observation)


def _failure_of(calls: Sequence[Call], output: str) -> Failure | None:
    """The call that the error is about. None where no workaround could apply: bad luck, or a mistyped path."""
    error = "\n".join(quote_failure(output))
    cause = cause_of(error, output)
    if not error or cause == "luck" or "cd:" in error:
        return None
    line = [checksum(call.text) for call in calls]
    candidates = [Failure(call, error, cause, line) for call in reversed(calls)]
    signed = [each for each in candidates if error.startswith(f"{each.call.words[0]}: ")]  # as in `grep: bad option`
    suspects = [
        each
        for each in signed or candidates
        if each.call.purpose not in ("look", "edit") or (cause in _REFUSED and any(map(each.names, each.call.words)))
    ]
    if cause == "not found" and any(map(_names_own_path, candidates)):
        return None
    return max(suspects, key=lambda each: sum(map(each.names, each.call.words)), default=None)


def _names_own_path(failure: Failure) -> bool:
    pairs = pairwise(failure.call.words)
    return any(failure.names(word) for before, word in pairs if is_operand(word) or before == "-C")


def _cannot_run(rule: Rule, failure: Failure) -> bool:
    new_words = [word for word in (*rule.remedy.head, *rule.remedy.options) if word not in rule.failing.text.split()]
    return failure.cause in _REFUSED and rule.is_remedy(failure.call) and any(map(failure.names, new_words))
