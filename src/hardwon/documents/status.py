"""Whether a lesson is still to be trusted, and which one replaces it, however its author wrote that down."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.analysis.hidden import visible_text
from hardwon.documents.document import Document

_RETIRED = {
    "stale": "stale",
    "outdated": "stale",
    "deprecated": "deprecated",
    "obsolete": "deprecated",
    "archived": "deprecated",
    "retired": "deprecated",
    "retracted": "deprecated",
    "withdrawn": "deprecated",
    "superseded": "superseded",
    "superceded": "superseded",
    "replaced": "superseded",
}
_WORD = rf"(?P<word>{'|'.join(_RETIRED)})"
_MAY_SAY_SO = re.compile(rf"(?i)~~|super[sc]ede|{'|'.join(_RETIRED)}")
_STATUS_LINE = rf"(?i)(?:^\W*|\| *\W*)status[\s*_]*[:|]\W*{_WORD}\b(?P<rest>.*)"
# "Deprecated: foo()" may be an error that the lesson quotes, so a banner is bold, or goes on as only a banner does.
_BANNER = (
    rf"(?i)^\W*(?:(?:note|warning|important|caution|update)\W[^a-z]*)?"
    rf"(?:this \w+ (?:is|was|has been) (?:now )?\W*)?{_WORD}\b"
    r"(?P<rest>(?::?\*\*|(?<=eded):|\W*(?:$|\d{4}|(?:by|see|in favou?r of|as of|since|on"
    r"|this (?:lesson|doc\w*|entry|approach|advice|fix))\b)).*)"
)
_IN_TITLE = (
    rf"(?i:\[{_WORD}(?P<rest>[^\]]*)\](?!\())|(?i:\((?P<by>super[sc]eded)(?P<after>[^)]*)\))"
    r"|^\W*(?P<shout>DEPRECATED|OBSOLETE|SUPERSEDED|OUTDATED)\b|^(?P<struck>~~.+~~)"
)
_SUPERSEDES = r"(?i)\W*(?:this \w+ )?super[sc]edes\b(?!\W*(?:in )?part)(.*)"
_LINK = r"\]\((?!\w+://)<?([^)>#\s]+)|\[\[([^\]|#]+)"
_NAME = r"([\w./-]+\.(?:mdx?|markdown))\b|(?i:by|see|of)\W+(\w++(?:-\w++)++)(?![/-]|\.\w)"
_MAX_LINES = 12  # of prose at the top, in which a status counts


class Status(NamedTuple):
    name: str = "active"
    successor: str = ""  # a path, a slug or a name such as ADR-0007


def retired_as(status: str) -> str:
    """`stale`, `deprecated` or `superseded` for a status that says so in any words; else empty."""
    word = re.search(r"[a-z]+", status)
    return _RETIRED.get(word[0], "") if word else ""


def status_of(document: Document, title: str) -> Status:
    """The frontmatter decides if it retires the lesson. Otherwise the title or the top of the body may."""
    front = document.front
    given = front.text("status")
    if successor := front.text("superseded_by"):
        return Status("superseded", _linked(document.path, successor) or successor)
    if retired_as(given.lower()):
        return Status(given.lower(), _successor(document.path, given))
    if flag := next((name for name in _RETIRED if front.text(name).lower() in ("true", "yes")), ""):
        return Status(flag)
    if mark := re.search(_IN_TITLE, title) if _MAY_SAY_SO.search(title) else None:
        word = mark["word"] or mark["by"] or mark["shout"] or "obsolete"
        return Status(word.lower(), _successor(document.path, mark["rest"] or mark["after"] or ""))
    for line in _top_lines(document):
        if found := re.search(_STATUS_LINE, line) or re.match(_BANNER, line):
            word, successor = found["word"].lower(), _successor(document.path, found["rest"])
            if successor or word != "replaced" or "status" in line.lower():  # "Replaced by hand" may be the fix
                return Status(word, successor)
    return Status(given.lower() or "active")


def superseded_in_body(document: Document) -> list[str]:
    """What a line such as `**Supersedes:** [the old way](old.md)` names. `Supersedes in part` retires nothing."""
    said = (re.match(_SUPERSEDES, line) for line in _top_lines(document))
    return [name for line in said if line and (name := _successor(document.path, f"by {line[1]}"))]


def _top_lines(document: Document) -> Sequence[str]:
    """The paragraphs above the first section, and those of a section called Status, each as one line."""
    body = document.front.body.lstrip("\n")
    if not _MAY_SAY_SO.search(body[:3000]):
        return []
    outline = document.outline
    first = outline.lines.index(body.partition("\n")[0])
    sections = [each for each in outline.headings if each.line > first and each != document.title_heading]
    above = visible_text("\n".join(line for _, line in outline.prose(first, sections[0].line if sections else None)))
    lines = re.split(r"\n(?![> ]*[a-z\[`])", above)
    lines = [line.replace("\n", " ") for line in lines if line.strip() and line[0] != "#"][:_MAX_LINES]
    for heading in sections[:3]:
        if heading.text.strip("*: ").lower() == "status":
            lines.append(f"Status: {' '.join(outline.under(heading).split())}")
    return [line[:1000] for line in lines]


def _successor(path: str, text: str) -> str:
    named = re.search(_NAME, text)
    return _linked(path, text) or (
        named[1] or named[2] if named and not re.match(r"\d{4}-\d\d-\d\d$", named[2] or "") else ""
    )


def _linked(path: str, text: str) -> str:
    """A link's target as a path from the root, or a wiki link's name."""
    link = re.search(_LINK, text)
    if link and link[1]:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), link[1])).lstrip("/")
    return link[2].strip() if link else ""
