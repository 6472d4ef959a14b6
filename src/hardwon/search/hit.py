"""One answer of a recall."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Hit:
    """`score` orders the hits of one call. `confidence`, from 0 to 1, says whether this one applies at all."""

    path: str
    title: str
    score: float
    confident: bool
    confidence: float
    why: str  # what it shares with the query
    fix: str  # the answer, in a few lines
    kind: str = "lesson"  # or concept, doc, decision
    status: str = ""  # stale, deprecated or superseded
    origin: str = ""  # the library that it comes from
    warnings: tuple[str, ...] = ()
