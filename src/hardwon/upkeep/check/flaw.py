"""What a rule has to say about a lesson, before it becomes a finding."""

from typing import NamedTuple

from hardwon.documents.findings import Finding
from hardwon.upkeep.check.codes import CODES
from hardwon.workspace.text import one_line, shorten


class Edit(NamedTuple):
    """`text` takes the place of the characters `start:end`, counted from the start of `line`."""

    line: int
    start: int
    end: int
    text: str


class Flaw(NamedTuple):
    """`line` counts from 0. `edit` is its mechanical repair, if it has one."""

    code: str
    line: int
    message: str
    fix: str = ""
    edit: Edit | None = None

    def finding(self, path: str) -> Finding:
        code = CODES[self.code]
        return Finding(
            path, self.line + 1, self.code, code.severity, self.message, self.fix or code.fix, self.edit is not None
        )


def shown(value: str) -> str:
    """A user's value, fit to stand in a message."""
    return f'"{shorten(one_line(value), 60)}"'
