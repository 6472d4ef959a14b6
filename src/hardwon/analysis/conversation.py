"""What happens in a conversation with an agent, whether it comes from a hook's event, a transcript or `hardwon run`."""

from typing import NamedTuple


class WorkingFolder(NamedTuple):
    path: str


class Message(NamedTuple):
    text: str
    by_user: bool


class CommandRun(NamedTuple):
    """A command that has ended."""

    line: str
    output: str = ""
    status: int | None = None  # None where the host does not give it


class FileEdit(NamedTuple):
    """`diff` has the lines of a unified diff, without its headers."""

    path: str
    diff: str = ""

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
