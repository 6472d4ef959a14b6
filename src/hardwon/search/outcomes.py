"""What hardwon said unasked, and what came of it. The log is the user's own, and a repository's work trees share it."""

import contextlib
import zlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from hardwon.search.recall_log import timestamp
from hardwon.workspace.logs import append_record, read_records
from hardwon.workspace.workspace import Workspace

_NAME = "outcomes.jsonl"
_ROTATE_AT = 2_000_000
_MAX_WORDS = 48
_MAX_PROMPT = 4_000  # characters
_ALIKE = 0.5  # the share of their words that two texts must exceed to be the same evidence

# given: a message was shown. passed: a command that had brought a lesson passed. mended: a finding's cause went.
Happening = Literal["given", "passed", "mended"]


class Occasion(NamedTuple):
    """The evidence on which a lesson was offered. Words are kept as short checksums, so no text is stored."""

    kind: str  # failure, prompt, edit or finding
    file: str = ""
    words: Sequence[int] = ()

    @classmethod
    def of(cls, kind: str, evidence: str) -> "Occasion":
        """`evidence` is a failed command's output, a prompt, or the path of an edited file."""
        if kind not in ("failure", "prompt"):
            return cls(kind, evidence)
        from hardwon.analysis.failures import errors_in_output
        from hardwon.analysis.tokens import content_terms

        errors = errors_in_output(evidence)[:3] if kind == "failure" else []
        terms = content_terms("\n".join(errors) or evidence[-_MAX_PROMPT:])
        sums = {zlib.crc32(term.encode(errors="replace")) & 0xFFFF for term in terms if not term.isdigit()}
        return cls(kind, words=sorted(sums)[:_MAX_WORDS])

    def covers(self, other: "Occasion") -> bool:
        """Whether `other` is such evidence as this. A finding in a file covers a mere mention of that file too."""
        if other.kind != self.kind and (self.kind, other.kind) != ("finding", "edit"):
            return False
        if not self.words:
            return self.file == other.file and not other.words
        return 2 * len(set(self.words) & set(other.words)) / (len(self.words) + len(other.words)) > _ALIKE


class Outcome(NamedTuple):
    ts: str
    what: Happening
    kind: str  # of the message
    lesson: str = ""
    characters: int = 0  # that were put into a conversation
    conversation: str = ""
    file: str = ""
    words: Sequence[int] = ()

    @property
    def occasion(self) -> Occasion:
        return Occasion(self.kind, self.file, self.words)


def record_outcome(
    workspace: Workspace,
    what: Happening,
    occasion: Occasion,
    lesson: str,
    *,
    characters: int = 0,
    conversation: str = "",
) -> None:
    outcome = Outcome(timestamp(), what, occasion.kind, lesson, characters, conversation, occasion.file, occasion.words)
    record: dict[str, Any] = {name: value for name, value in outcome._asdict().items() if value}
    append_record(workspace.shared_state_dir / _NAME, record, workspace.reporter, rotate_at=_ROTATE_AT)


def read_outcomes(workspace: Workspace) -> list[Outcome]:
    """Oldest first."""
    outcomes = []
    for record in read_records(workspace.shared_state_dir / _NAME, workspace.reporter):
        with contextlib.suppress(TypeError):  # from another version, or edited by hand
            outcomes.append(Outcome(**record))
    return outcomes
