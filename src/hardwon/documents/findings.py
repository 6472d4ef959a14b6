"""What a check has to say about one place in one file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from hardwon.workspace.json_value import OMIT_IF_EMPTY, json_fields

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Finding:
    """`line` counts from 1. `code` is stable, so that scripts can rely on it; `fix` says what to do."""

    path: str
    line: int
    code: str
    severity: Severity
    message: str
    fix: str = ""
    fixable: bool = False  # `check --fix` repairs it
    lesson: str = field(default="", metadata=OMIT_IF_EMPTY)  # the lesson that explains a guard's finding

    def to_dict(self) -> dict[str, Any]:
        """Public, since `Finding` is."""
        return json_fields(self)


def fails(findings: Iterable[Finding], *, strict: bool = False) -> bool:
    """Whether the findings should fail a build: any error does, and with `strict` any warning."""
    return any(strict or finding.severity == "error" for finding in findings)
