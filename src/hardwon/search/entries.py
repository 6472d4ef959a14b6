"""What the index holds about one findable thing."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Card(NamedTuple):
    """All that is needed to show a hit without opening its file."""

    path: str
    title: str
    fix: str  # the answer, in a few lines
    kind: str = "lesson"  # or concept, doc, decision
    status: str = ""  # stale, deprecated or superseded
    origin: str = ""  # the library that it comes from
    guards: Sequence[Any] = ()


class Entry(NamedTuple):
    card: Card
    head: str  # the title and what its author said it is about: symptoms, tags, synonyms
    body: str  # all of it, the head included
    passages: Sequence[str] = ()  # up to three short texts to embed
    problem: str = ""
    remedy: str = ""  # the cause and the solution
    quoted: str = ""  # the error messages that it quotes
    signs: Sequence[str] = ()  # its symptoms, and what its problem quotes: each may return word for word
    paths: Sequence[str] = ()  # the files, folders and globs that it cites
    symbols: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    names: Sequence[tuple[str, str]] = ()  # its module, tags and the like, each as a field and its spelling
