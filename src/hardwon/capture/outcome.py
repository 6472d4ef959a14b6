"""What a capture is asked to do, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from hardwon.documents.names import location_of

if TYPE_CHECKING:
    from hardwon.documents.draft import Draft
    from hardwon.workspace.changes import Change
    from hardwon.workspace.transaction import Transaction

Action = Literal["created", "updated", "unchanged", "skipped", "duplicate", "refused"]
Level = Literal["high", "moderate", "low"]
OnDuplicate = Literal["append", "overwrite", "skip", "create"]
Tier = Literal["light", "full"]

DUPLICATE_OPTIONS = (
    "Run it again with --on-duplicate append (a further case of it), overwrite (revise it), "
    "skip, or create (it is a different problem)."
)


@dataclass(frozen=True, kw_only=True)
class Match:
    """A lesson that a draft may repeat. `aspects` has the similarity, from 0 to 1, of each part that both have."""

    path: str
    title: str
    score: float
    level: Level
    aspects: Mapping[str, float] = field(default_factory=dict)
    origin: str = ""  # the library that it comes from
    line: int = 0  # where it starts if it is an entry, into which nothing is ever merged

    @property
    def location(self) -> str:
        return location_of(self.path, self.line)


@dataclass(frozen=True, kw_only=True)
class Options:
    auto: bool = False
    force: bool = False
    on_duplicate: OnDuplicate | None = None
    into: str = ""
    wait: float = 0
    commit: bool = False
    dry_run: bool = False
    ask: Callable[[Match], OnDuplicate] | None = None  # asks a person what to do with a duplicate
    judge: Callable[["Draft", Match], bool] | None = None  # whether a moderate match is the same problem


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """`path` is what was written or, for a duplicate, the lesson that the draft repeats."""

    action: Action
    path: str | None = None
    reason: str = ""
    tier: Tier | None = None
    matches: list[Match] = field(default_factory=list)
    kind: Literal["lesson", "proposal", "decision"] = "lesson"  # what is at `path`
    missing: list[str] = field(default_factory=list)  # the keys that a refused draft lacks or has wrong
    redacted: list[str] = field(default_factory=list)  # the kind of each secret that was removed
    notes: list[str] = field(default_factory=list)
    related: dict[str, list[str]] = field(default_factory=dict)  # for tier `full`: lessons, commits, files
    proposal: str | None = None  # the path of a guard's proposal that came with the lesson
    commit: str | None = None
    diff: str = ""  # of a dry run


def write_change(outcome: Outcome, transaction: "Transaction", change: "Change", subject: str, op: str) -> Outcome:
    """Make a change, and add to the outcome what came of it: a dry run's diff, the commit, or why there is none."""
    commit = transaction.write([change], subject, op)
    diff = outcome.diff + change.diff() if transaction.mode.dry_run else ""
    notes = list(dict.fromkeys(filter(None, [*outcome.notes, transaction.declined])))
    return replace(outcome, commit=commit or None, diff=diff, notes=notes)
