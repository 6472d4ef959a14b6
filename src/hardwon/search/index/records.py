"""A record is the index's unit: one lesson, concept, catalogued doc or decision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hardwon.documents.names import key_of, location_of


class Card(NamedTuple):
    """All that is needed to show a hit without opening its file."""

    path: str
    title: str
    fix: str  # the answer, in a few lines
    kind: str = "lesson"  # or concept, doc, decision
    status: str = ""  # stale, deprecated or superseded
    origin: str = ""  # the library that it comes from
    guards: Sequence[Any] = ()
    line: int = 0  # where an entry starts in its file, from 1; 0 for all else
    anchor: str = ""  # an entry's name within its file
    base: str = ""  # the package that it belongs to; empty for the root
    superseded_by: str = ""  # its successor, as the lesson names it

    @property
    def key(self) -> str:
        """As `Lesson.key`."""
        return key_of(self.path, self.anchor)

    @property
    def location(self) -> str:
        """As `Lesson.location`."""
        return location_of(self.path, self.line)


class Record(NamedTuple):
    card: Card
    head: str  # the title and what its author said it is about: symptoms, tags, synonyms
    body: str  # all of it, the head included
    passages: Sequence[str] = ()  # up to three short texts to embed
    problem: str = ""
    remedy: str = ""  # the cause and the solution
    quoted: str = ""  # the error messages that it quotes
    symptoms: Sequence[str] = ()  # those listed, and quotations in its problem: a log may repeat one word for word
    paths: Sequence[str] = ()  # the files, folders and globs that it cites
    symbols: Sequence[str] = ()
    supersedes: Sequence[str] = ()  # paths or slugs
    field_values: Sequence[tuple[str, str]] = ()  # its module, tags and the like, as (field, value)


class Answer(NamedTuple):
    """A record that was found. `hit_of` turns it into the public `Hit`."""

    card: Card
    score: float
    confidence: float
    why: str
    explanation: tuple[str, ...] = ()
