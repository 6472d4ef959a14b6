"""What a refresh finds, and what it then does."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from hardwon.upkeep.concepts.review import ConceptAssessment
from hardwon.upkeep.drift.cited import Lapse

Outcome = Literal["keep", "update", "consolidate", "replace", "delete"]
Confidence = Literal["high", "medium", "low"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass
class Evidence:
    """One fact. `kind` is a kind of drift, or `reworked`, `guard`, `overlap`, `superseded` or `inbound`.

    `key` is what a Keep remembers; a fact with none is only background.
    """

    kind: str
    message: str
    key: str = ""
    reference: str = ""
    line: int = 0
    moved_to: str | None = None
    was: str = ""
    commit: str = ""
    subject: str = ""
    date: str = ""
    old_code: str = ""
    current_code: str = ""

    @classmethod
    def of(cls, lapse: Lapse) -> "Evidence":
        facts = lapse.drift.to_dict()
        del facts["doc"]
        return cls(message=lapse.drift.message, key=lapse.key, **facts)

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "key"}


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
    evidence: list[Evidence] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    into: str = ""  # the canonical lesson, or the successor where one is already written
    split: list[str] = field(default_factory=list)  # the headings of its independent problems
    checksum: int = field(default=0, repr=False)  # of the text that was judged

    def to_dict(self) -> dict[str, Any]:
        facts = {name: value for name, value in vars(self).items() if name != "checksum"}
        return facts | {"evidence": [each.to_dict() for each in self.evidence], "into": self.into or None}

    @property
    def stuck(self) -> list[Evidence]:
        """The references that are gone, and that no edit can follow."""
        lost = (each for each in self.evidence if each.key and not each.moved_to)
        return [each for each in lost if each.kind not in ("commit", "overlap")]

    def case(self) -> str:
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
    """`matched_by` says how the scope was read. Where there is nothing to review, `message` says why."""

    scope: str = ""
    matched_by: str = "all"
    message: str = ""
    lessons: list[Assessment] = field(default_factory=list)
    concepts: list[ConceptAssessment] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        lists = {"lessons": [e.to_dict() for e in self.lessons], "concepts": [e.to_dict() for e in self.concepts]}
        return vars(self) | lists


@dataclass(frozen=True)
class Action:
    """Something done or left to do. `outcome` may also be `stale`, `split` or `propose`; `term` names a concept."""

    path: str
    outcome: str
    detail: str
    into: str | None = None
    term: str | None = None


@dataclass
class Result:
    applied: list[Action] = field(default_factory=list)
    recommended: list[Action] = field(default_factory=list)
    diff: str = ""
    commits: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
