"""What review has to say about one line of a change."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from hardwon.documents.names import key_of, location_of

Kind = Literal["guard", "undone", "repeated", "drift", "related"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # most important first


class ReviewFinding(NamedTuple):
    kind: Kind
    lesson: str  # its path; empty if the change reverses a fix that has no lesson
    path: str
    line: int  # in the changed file, from 1
    title: str  # the lesson's, or the subject of a fix that has none, or a guard's message
    why: str  # what ties the change to it; empty for a guard
    remedy: str = ""
    commit: str = ""  # the fix, where one was found
    lesson_line: int = 0  # where an entry starts in the lesson's file
    lesson_anchor: str = ""  # an entry's name within that file
    score: float = 0  # orders the findings of one kind

    @property
    def message(self) -> str:
        return f"{self.why}: {self.title}" if self.why else self.title

    @property
    def source(self) -> str:
        """Where to read more: the lesson, or failing that the commit."""
        return location_of(self.lesson, self.lesson_line) if self.lesson else f"commit {self.commit[:10]}"

    @property
    def lesson_key(self) -> str:
        return key_of(self.lesson, self.lesson_anchor)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"message": self.message, "score": round(self.score, 3)}


def in_order(findings: Iterable[ReviewFinding]) -> list[ReviewFinding]:
    return sorted(findings, key=lambda each: (KINDS.index(each.kind), -each.score, each.path, each.line, each.lesson))
