"""Exact facts about an entry, kept in the index as `name=value` terms."""

import posixpath
from collections.abc import Iterator

from hardwon.analysis.stopwords import FILLER
from hardwon.analysis.tokens import tokenize
from hardwon.search.entries import Entry

GUARDED = "guarded"
NAME = "name"


def mark(name: str, value: str) -> str:
    return f"{name}={value[-400:]}".encode(errors="backslashreplace").decode()


def term_mark(name: str) -> str:
    """The same for `Credit note`, `credit notes` and `what is a credit note?`."""
    words = tokenize(name).words
    return mark("term", " ".join([word for word in words if word not in FILLER] or words))


def marks_of(entry: Entry) -> set[str]:
    card = entry.card
    marks = {mark("kind", card.kind), mark("origin", card.origin)}
    marks.update(mark("supersedes", slug) for slug in entry.supersedes)
    marks.update(mark("symbol", name) for symbol in entry.symbols for name in (symbol, last_name(symbol)))
    for cited in entry.paths:
        marks.update(_path_marks(cited, posixpath.dirname(card.path)))
    if card.kind == "concept":
        marks.update(map(term_mark, entry.head.split("\n")))
    if not card.origin:
        marks.update(mark(NAME, f"{field}={name[:200]}") for field, name in entry.names)
        marks.update([GUARDED] if card.guards else [])
    return marks


def last_name(symbol: str) -> str:
    """`save` of `Order.save`, `Order::save` or `Order#save`."""
    return symbol.replace("::", ".").replace("#", ".").rpartition(".")[2]


def tails(path: str) -> list[str]:
    """`a/b/c.py`, `b/c.py` and `c.py`: the ways in which a lesson may cite one file."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _path_marks(cited: str, folder: str) -> Iterator[str]:
    if "*" in cited:
        yield mark("glob", posixpath.dirname(cited.partition("*")[0]))
        return
    path = posixpath.normpath(posixpath.join(folder, cited) if cited.startswith("../") else cited)
    yield mark("path", path)
    yield mark("beside", posixpath.dirname(path))
    yield from (mark("within", tail) for tail in tails(path)[1:-1])
