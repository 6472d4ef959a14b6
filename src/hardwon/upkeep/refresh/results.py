"""What a refresh finds, and what it then does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from hardwon.documents.locations import GLOSSARY
from hardwon.upkeep.concepts.assessment import ConceptAssessment
from hardwon.upkeep.drift.findings import Drift, DriftFinding
from hardwon.workspace.json_value import NOT_IN_JSON, json_fields

Outcome = Literal["keep", "update", "consolidate", "replace", "delete"]
Confidence = Literal["high", "medium", "low"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass
class LessonEvidence:
    """One fact about a lesson. `kind` is a kind of drift, or `guard`, `overlap`, `superseded`, `inbound` or `feedback`.

    `key` identifies it in the kept file; a fact with no key is only background.
    """

    kind: str
    message: str
    key: str = field(default="", metadata=NOT_IN_JSON)
    reference: str = ""
    line: int = 0
    moved_to: str | None = None
    was: str = ""
    commit: str = ""
    subject: str = ""
    date: str = ""
    old_code: str = ""
    current_code: str = ""
    doubt: str = ""  # why `moved_to` is not written unasked
    path_today: str = field(default="", metadata=NOT_IN_JSON)  # of the file that `was`

    @classmethod
    def of(cls, finding: DriftFinding) -> "LessonEvidence":
        fields = json_fields(finding.drift)
        del fields["doc"], fields["is_deprecated"]
        note = f"; {finding.extent}" if finding.extent else f", but {finding.doubt}" if finding.doubt else ""
        message = finding.drift.message + note
        return cls(message=message, key=finding.key, doubt=finding.doubt, path_today=finding.path_today, **fields)


@dataclass
class Assessment:
    """One lesson's outcome. Only with `high` confidence is a lesson merged or deleted unasked."""

    path: str
    title: str
    area: str
    status: str
    outcome: Outcome = "keep"
    confidence: Confidence = "high"
    reason: str = ""
    evidence: list[LessonEvidence] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    into: str = ""  # the canonical lesson, or the successor where one is already written
    split: list[str] = field(default_factory=list)  # the headings of its independent problems
    is_outdated: bool = field(default=False, metadata=NOT_IN_JSON)  # so clearly that it is marked stale unasked
    checksum: int = field(default=0, repr=False, metadata=NOT_IN_JSON)  # of the text that was assessed

    def conclude(self, outcome: Outcome, confidence: Confidence, reason: str, *questions: str) -> None:
        self.outcome, self.confidence, self.reason, self.questions = outcome, confidence, reason, [*questions]

    def to_dict(self) -> dict[str, Any]:
        return json_fields(self) | {"into": self.into or None}

    @property
    def unfixable(self) -> list[LessonEvidence]:
        """The evidence that a person has to act on."""
        lost = (each for each in self.evidence if each.key and (each.doubt or not each.moved_to))
        return [each for each in lost if each.kind not in ("commit", "overlap")]

    @property
    def fixable(self) -> list[LessonEvidence]:
        """The references that can be repointed without making the lesson false."""
        return [each for each in self.evidence if each.key and each.moved_to and not each.doubt]

    @property
    def lost_commits(self) -> list[LessonEvidence]:
        return [each for each in self.evidence if each.kind == "commit" and (each.doubt or not each.moved_to)]

    def evidence_text(self) -> str:
        """The evidence as one text, for whoever drafts a successor."""
        parts = [self.reason]
        for each in self.evidence:
            parts.append(f"{each.message}: {each.subject}" if each.subject else each.message)
            parts += [
                f"{label}:\n{code}" for label, code in (("Then", each.old_code), ("Now", each.current_code)) if code
            ]
        return "\n\n".join(parts)


@dataclass
class RefreshReport:
    """`matched_by` says what the scope matched. Where there is nothing to assess, `message` says why."""

    scope: str = ""
    matched_by: str = "all"
    message: str = ""
    lessons: list[Assessment] = field(default_factory=list)
    concepts: list[ConceptAssessment] = field(default_factory=list)
    entries: list[Drift] = field(default_factory=list)  # drift in files of entries, which is for their owners to mend


@dataclass(frozen=True)
class RefreshAction:
    """Something done or left to do. `outcome` may also be `stale`, `split` or `propose`; `term` names a concept."""

    path: str
    outcome: str
    detail: str
    into: str | None = None
    term: str | None = None


@dataclass
class RefreshResult:
    """What applying a refresh did, and what it leaves to the user."""

    applied: list[RefreshAction] = field(default_factory=list)
    recommended: list[RefreshAction] = field(default_factory=list)
    diff: str = ""
    commits: list[str] = field(default_factory=list)


def concept_key(assessment: ConceptAssessment) -> str:
    """A concept's name in the kept file."""
    return f"{GLOSSARY}#{assessment.term}"


def short_list(names: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and 3 more`."""
    return " and ".join(names) if len(names) < 3 else f"{names[0]}, {names[1]} and {len(names) - 2} more"
