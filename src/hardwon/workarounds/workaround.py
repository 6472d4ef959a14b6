"""A failure, a remedy, and the workaround that joins them."""

import zlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from hardwon.analysis.failures import Cause
from hardwon.workarounds.calls import Call

# change: the failing command is given in another form. step: another command runs, and then the same one passes.
Kind = Literal["change", "step"]


class Failure(NamedTuple):
    call: Call
    error: str  # a few redacted lines of the output
    cause: Cause
    line: Sequence[str] = ()  # checksums of the calls of its line, which did not prevent it
    steps: Sequence[Call] = ()  # what has run since, and may have mended it
    later_calls: int = 0  # all that has run since, apart from looking around

    @property
    def signature(self) -> str:
        """The same for errors that differ only in their numbers and paths."""
        words = self.error.partition("\n")[0].split()
        return checksum(" ".join(word for word in words if "/" not in word and "\\" not in word))

    def names(self, word: str) -> bool:
        """Whether the error has this word of the command."""
        word = word.strip("\"'").partition("=")[0]
        parts = self.error.translate(_PUNCTUATION_AS_SPACES).split()
        return any(part.rstrip(":.") in (word, word.lstrip("-")) or part.endswith(f"/{word}") for part in parts)

    def followed_by(self, call: Call, is_step: bool) -> "Failure":
        steps = [*self.steps, call] if is_step and checksum(call.text) not in self.line else self.steps
        return self._replace(steps=steps, later_calls=self.later_calls + 1)

    @classmethod
    def from_record(cls, record: Sequence[Any]) -> "Failure":
        call, error, cause, line, steps, later_calls = record
        return cls(Call(*call), error, cause, line, [Call(*step) for step in steps], later_calls)


_PUNCTUATION_AS_SPACES = str.maketrans("\"'`‘’(),=", " " * 9)
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Form(NamedTuple):
    """The calls that are alike in all that matters to a workaround."""

    text: str  # an example, for people and agents to read
    head: Sequence[str]  # the first words of `Call.head`
    options: Sequence[str] = ()  # the names of flags and variables, and other words, that must be there
    folder: str = ""

    def matches(self, call: Call) -> bool:
        return (
            call.head[: len(self.head)] == tuple(self.head)
            and call.options.union(call.words, call.variables).issuperset(self.options)
            and self.folder in ("", call.folder)
        )


class Rule(NamedTuple):
    """What a workaround says. The same rule has the same id on every machine."""

    kind: Kind
    failing: Form
    remedy: Form
    is_tentative: bool = False  # it may be chance, so it counts only once it has worked in two conversations

    @property
    def id(self) -> str:
        forms = (" ".join([*form.head, *form.options, form.folder]) for form in (self.failing, self.remedy))
        return f"{zlib.crc32('|'.join([self.kind, *forms]).encode(errors='replace')):08x}"

    @property
    def advice(self) -> str:
        """It has commands alone. A command's output is untrusted, so no word of it is passed on."""
        if self.kind == "step":
            return f"`{self.failing.text}` failed until `{self.remedy.text}` was run"
        return f"`{self.failing.text}` failed, and `{self.remedy.text}` worked"

    @property
    def instruction(self) -> str:
        """The advice in the present tense, for a lesson or an instruction file."""
        if self.kind == "step":
            return f"When `{self.failing.text}` fails, run `{self.remedy.text}`"
        return f"`{self.failing.text}` fails here: use `{self.remedy.text}`"

    @property
    def only_drops_options(self) -> bool:
        """Then every ordinary use of the command looks like the remedy, and says nothing of the workaround."""
        return [*self.failing.head] == [*self.remedy.head] and not (self.remedy.options or self.remedy.folder)

    def is_told_by(self, title: str) -> bool:
        words = set(title.translate(_PUNCTUATION_AS_SPACES).split())
        return all(words.issuperset([*form.head, *form.options]) for form in (self.failing, self.remedy))

    def is_failing_form(self, call: Call) -> bool:
        """The remedy often matches both forms, as where it only adds a flag. The narrower form then wins."""
        failing, remedy = ((len(form.head), len(form.options)) for form in (self.failing, self.remedy))
        is_remedy = self.remedy.matches(call) and remedy >= failing
        return self.failing.matches(call) and not is_remedy

    def is_remedy(self, call: Call) -> bool:
        return self.remedy.matches(call) and not self.is_failing_form(call)

    @classmethod
    def from_record(cls, record: Sequence[Any]) -> "Rule":
        kind, failing, remedy, is_tentative = record
        return cls(kind, Form(*failing), Form(*remedy), is_tentative)


def checksum(text: str) -> str:
    """Digits are left out, because times, ports and the numbers of pull requests differ from run to run."""
    return f"{zlib.crc32(text.translate(_NO_DIGITS).encode(errors='replace')):08x}"
