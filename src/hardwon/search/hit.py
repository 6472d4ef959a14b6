"""One answer of a recall."""

from dataclasses import dataclass

from hardwon.documents.names import key_of, location_of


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
    line: int = 0  # where an entry starts in its file, from 1; 0 for all else
    anchor: str = ""  # an entry's name within its file
    explanation: tuple[str, ...] = ()  # where asked for: how it came by its score and its confidence

    @property
    def key(self) -> str:
        """What tells it from every other lesson: its path, or `path#anchor` for an entry."""
        return key_of(self.path, self.anchor)

    @property
    def location(self) -> str:
        """Where a reader finds it: its path, or `path:line` for an entry."""
        return location_of(self.path, self.line)
