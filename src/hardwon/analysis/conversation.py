"""What happens in a conversation with an agent, whether it comes from a hook's event, a transcript or `hardwon run`."""

from typing import Literal, NamedTuple

Result = Literal["passed", "failed", "unfinished"]

_INTERRUPTED = (130, -2)  # Ctrl-C, as a shell and as a parent process report it


class WorkingFolder(NamedTuple):
    path: str


class Message(NamedTuple):
    text: str
    by_user: bool


class CommandRun(NamedTuple):
    line: str
    output: str = ""
    status: int | None = None  # None where the host does not give it
    finished: bool = True  # False if it is still running, was cancelled or went to the background

    @property
    def result(self) -> Result:
        """By its exit status, or by its output where the status is unknown or hidden, as in `pytest | tail`."""
        from hardwon.analysis.shell import parse_command  # the hook imports this module for every kind of event

        if not self.finished or self.status in _INTERRUPTED:
            return "unfinished"
        if self.status:
            return "failed"
        command = parse_command(self.line)
        # A commit prints its own message, which may well name an error.
        if (self.status is None or command.hides_status) and command.words and not command.commits:
            from hardwon.analysis.failures import shows_failure

            if shows_failure(self.output):
                return "failed"
        return "unfinished" if command.in_background else "passed"

    @property
    def surely_passed(self) -> bool:
        """Stricter than `result`: without its exit status, nothing at the end of its output sounds like a failure."""
        from hardwon.analysis.failures import ends_well
        from hardwon.analysis.shell import parse_command

        has_status = self.status == 0 and not parse_command(self.line).hides_status
        return self.result == "passed" and (has_status or ends_well(self.output))


class FileEdit(NamedTuple):
    """`diff` has the lines of a unified diff, without its headers."""

    path: str
    diff: str = ""

    @classmethod
    def between(cls, path: str, before: str, after: str) -> "FileEdit":
        from difflib import unified_diff

        return cls(path, "\n".join(list(unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[3:]))

    @property
    def before(self) -> str:
        return self._side("-")

    @property
    def after(self) -> str:
        return self._side("+")

    def _side(self, sign: str) -> str:
        return "\n".join(line[1:] for line in self.diff.split("\n") if line[:1] in (" ", sign))


Action = CommandRun | FileEdit
Event = WorkingFolder | Message | Action
