"""Facets: exact facts about a record, such as its kind or a file that it cites, indexed as `name=value` terms."""

import posixpath
from collections.abc import Iterator

from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import tokenize
from hardwon.documents.slug import slug_of_path
from hardwon.search.index.records import Record


def facet(name: str, value: str) -> str:
    return f"{name}={value[-400:]}".encode(errors="backslashreplace").decode()


OWN = facet("origin", "")  # the repository's own, as opposed to a library's
GUARDED = "guarded"
FIELD_VALUE = "field"


def term_facet(name: str) -> str:
    """The same for `Credit note`, `credit notes` and `what is a credit note?`."""
    words = tokenize(name).words
    return facet("term", " ".join([word for word in words if word not in STOPWORDS] or words))


def supersedes_facet(path: str) -> str:
    """What a record has if it supersedes the lesson with this path or slug."""
    return facet("supersedes", _name_in(path))


def name_facet(path: str) -> str:
    """What the lesson with this path or slug has."""
    return facet("name", _name_in(path))


def _name_in(reference: str) -> str:
    """A lesson's slug, or an entry's anchor."""
    path, _, anchor = reference.partition("#")
    return (anchor or slug_of_path(path)).lower()


def facets_of(record: Record) -> set[str]:
    card = record.card
    facets = {facet("kind", card.kind), facet("origin", card.origin), *map(supersedes_facet, record.supersedes)}
    facets.update(facet("symbol", name) for symbol in record.symbols for name in (symbol, _unqualified(symbol)))
    for cited in record.paths:
        facets.update(_path_facets(cited, posixpath.dirname(card.path)))
    if card.kind == "lesson":
        facets.add(name_facet(card.key.removeprefix(f"{card.origin}:")))
    if card.kind == "concept":
        facets.update(map(term_facet, record.head.split("\n")))
    if not card.origin:
        facets.update(facet(FIELD_VALUE, f"{field}={value[:200]}") for field, value in record.field_values)
        facets.update([GUARDED] if card.guards else [])
    return facets


def path_suffixes(path: str) -> list[str]:
    """`a/b/c.py`, `b/c.py` and `c.py`: the ways in which a lesson may cite one file."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _unqualified(symbol: str) -> str:
    """`save` of `Order.save`, `Order::save` or `Order#save`."""
    return symbol.replace("::", ".").replace("#", ".").rpartition(".")[2]


def _path_facets(cited: str, folder: str) -> Iterator[str]:
    if "*" in cited:
        yield facet("glob", posixpath.dirname(cited.partition("*")[0]))
        return
    path = posixpath.normpath(posixpath.join(folder, cited) if cited.startswith("../") else cited)
    yield facet("path", path)
    yield facet("folder", posixpath.dirname(path))
    yield from (facet("suffix", suffix) for suffix in path_suffixes(path)[1:-1])
