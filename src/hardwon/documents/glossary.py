"""The glossary, in whichever style it was written: terms as H3, as H2 or as bold lead-ins."""

import itertools
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from hardwon.documents import markdown
from hardwon.documents.document import Document
from hardwon.documents.glossary_names import key_of, names_in
from hardwon.documents.locations import GLOSSARY, glossary_path
from hardwon.documents.markdown import Heading
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.text import did_you_mean, one_line
from hardwon.workspace.workspace import Workspace

Note = Literal["relationship", "ambiguity"]
NOTE_HEADINGS: dict[Note, str] = {"relationship": "Relationships", "ambiguity": "Flagged ambiguities"}

_LEAD_IN = re.compile(
    r"(?P<open>(?:[-*+] +)?\*\*)(?P<term>[^*\n]{1,120}?)"
    r"(?P<close>[:：.]\*\*\s*|\*\*(?: *[:：—–]\s*| +--? +| *\n(?=\S)))"
)
AVOID = re.compile(r"(?im)(?:[*_]{1,2}|^ *)Avoid(?:[*_]{0,2} ?[:：][*_]{0,2}) *(?P<names>.*?)[*_.。]{0,3} *$")
# Headings and lead-ins that give an entry or the file a structure, and define nothing.
_LABEL = re.compile(
    r"(?i)avoid|notes?|examples?|example dialogue|rules|lifecycle|invariants|definition|aliases|see also|related"
    r"|references|about(?: .*)?|introduction|overview|(?:table of )?contents|how to .*"
)
# A link definition or a comment, which is no part of what an entry says. A code span is matched only to skip it.
_ASIDE = re.compile(r"(?m)`[^`\n]*`|(?P<aside>^ {0,3}\[[^\]\n]+\]:[ \t].*(?:\n +\S.*)*|(?s:<!--.{0,10000}?-->))")


class Span(NamedTuple):
    """Characters of the file's text."""

    start: int
    end: int


@dataclass(frozen=True)
class Concept:
    """One entry. `line` counts from 1; `form` is its heading or lead-in, with a NUL where the term goes."""

    term: str
    definition: str
    avoid: tuple[str, ...]
    rules: str
    cluster: str
    line: int
    form: str
    span: Span
    definition_span: Span
    avoid_span: Span | None
    rules_span: Span

    @property
    def names(self) -> list[str]:
        """What it is called today."""
        return names_in(self.term)

    def to_dict(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("term", "definition", "avoid", "rules", "cluster", "line")}
        return facts | {"avoid": list(self.avoid)}


class Glossary:
    """`source` is None where there is no such file yet."""

    def __init__(self, source: Source | None, path: str = GLOSSARY) -> None:
        self.source, self.path = source, path
        document = Document(path, source or Source())
        self.text, self.outline = document.text, document.outline
        self._offsets = [0, *itertools.accumulate(len(line) + 1 for line in self.text.split("\n"))]
        self.note_headings = {
            kind: [heading for heading in self.outline.headings if _note_kind(heading) == kind]
            for kind in NOTE_HEADINGS
        }
        self.clusters: list[Heading] = []
        self.concepts = self._read()

    @classmethod
    def of_text(cls, text: str) -> "Glossary":
        return cls(Source(text.encode(errors="replace")))

    def offset(self, line: int) -> int:
        """Where a line (from 0) starts."""
        return min(self._offsets[line], len(self.text))

    def trimmed(self, start: int, end: int) -> Span:
        """A span without its surrounding blank lines and a closing horizontal rule."""
        text = self.text[start:end].rstrip()
        kept, gap, last = text.rpartition("\n\n")
        text = kept.rstrip() if gap and last.strip() in ("---", "***", "___") else text
        return Span(start + len(text) - len(text.lstrip()), start + len(text))

    def asides(self, start: int, end: int) -> list[Span]:
        """The link definitions and comments among these characters, outside code."""
        found = (Span(*match.span()) for match in _ASIDE.finditer(self.text, start, end) if match["aside"])
        return [span for span in found if not self.is_code(span.start)]

    def is_code(self, position: int) -> bool:
        return bisect_right(self._offsets, position) - 1 in self.outline.code_lines

    def without_asides(self, span: Span) -> str:
        pieces, position = [], span.start
        for start, end in self.asides(*span):
            pieces.append(self.text[position:start].rstrip())
            position = end
        return "".join([*pieces, self.text[position : span.end]])

    def notes(self, kind: Note) -> list[str]:
        """The relationships or the flagged ambiguities: each bullet or paragraph on one line."""
        text = "\n\n".join(self.outline.under(heading) for heading in self.note_headings[kind])
        return [line for item in re.split(r"(?m)\n\n|^[-*+] +", text) if (line := one_line(item)).strip("-")]

    def find(self, name: str) -> Concept | None:
        """The concept with this name in any case or plural, else the one that retired it."""
        exact = (concept for concept in self.concepts if concept.term == name)
        return next(exact, None) or self._by_key.get(key_of(name))

    def require(self, name: str) -> Concept:
        if concept := self.find(name):
            return concept
        if self.source is None:
            raise HardwonError("there is no glossary yet", fix="`hardwon concept add TERM DEFINITION` starts one.")
        hint = did_you_mean(name, [concept.term.lower() for concept in self.concepts])
        raise HardwonError(f"no concept is called {name!r}", fix=hint or "`hardwon concept list` shows them all.")

    def to_dict(self) -> dict[str, Any]:
        return {
            "path": self.path if self.source else None,
            "concepts": self.concepts,
            "relationships": self.notes("relationship"),
            "ambiguities": self.notes("ambiguity"),
        }

    @cached_property
    def _by_key(self) -> dict[str, Concept]:
        retired = {key_of(name): each for each in reversed(self.concepts) for name in each.avoid}
        return retired | {key_of(name): each for each in reversed(self.concepts) for name in each.names}

    def _read(self) -> list[Concept]:
        notes = {n for found in self.note_headings.values() for each in found for n in range(each.line, each.end)}
        headings = [each for each in self.outline.headings if each.line not in notes]
        leads = self._lead_ins(notes)
        terms = self._term_headings(headings, sorted(leads))
        inside = {number for heading in terms for number in range(heading.line, heading.end)}
        self.clusters = [each for each in headings if each.level > 1 and each.line not in inside]
        concepts = []
        for heading in terms:
            gap = "\n" if self.outline.lines[heading.start : heading.start + 1] == [""] else ""
            form = f"{'#' * heading.level} \0\n{gap}"
            concepts.append(self._concept(heading.text, form, heading.line, self.offset(heading.start), heading.end))
        stops = sorted([*leads, *(each.line for each in self.outline.headings), len(self.outline.lines)])
        for line, lead in leads.items():
            if line not in inside:
                form, end = f"{lead['open']}\0{lead['close']}", stops[bisect_left(stops, line + 1)]
                concepts.append(self._concept(lead["term"], form, line, lead.end(), end))
        return sorted(concepts, key=lambda concept: concept.line)

    def _lead_ins(self, skipped: set[int]) -> dict[int, re.Match[str]]:
        found: dict[int, re.Match[str]] = {}
        for number, line in self.outline.prose():
            above = self.outline.lines[number - 1] if number else ""
            starts_block = not above.strip() or above[0] == "#" or not line.startswith("**") or number - 1 in found
            lead = _LEAD_IN.match(self.text, self.offset(number)) if line and starts_block else None
            is_caption = lead and self.text.startswith(("```", "~~~", "- ", "| "), lead.end())
            if lead and not is_caption and number not in skipped and not _LABEL.fullmatch(lead["term"]):
                found[number] = lead
        uses = Counter(lead["term"] for lead in found.values())
        return {number: lead for number, lead in found.items() if uses[lead["term"]] < 3}

    def _term_headings(self, headings: list[Heading], leads: list[int]) -> list[Heading]:
        """The H2s and H3s that define something, as opposed to those that group entries."""
        named = [each for each in headings if each.level in (2, 3)]
        named = [each for each in named if not _LABEL.fullmatch(each.text) or self._is_entry_like(each, named)]
        leaves = [each for each, after in zip(named, [*named[1:], None], strict=False) if _is_leaf(each, after)]
        first_lines, lead_lines = {each: self._first_line(each) for each in leaves}, set(leads)
        in_prose = {each for each, line in first_lines.items() if line is not None and line not in lead_lines}
        with_lead_ins = {each for each in leaves if bisect_left(leads, each.end) - bisect_left(leads, each.start) > 1}
        if len(leads) > len(in_prose) and len(in_prose - with_lead_ins) <= len(leaves) / 2:
            in_prose -= with_lead_ins
        return [each for each in leaves if each in in_prose or (first_lines[each] is None and each.level == 3)]

    def _is_entry_like(self, label: Heading, headings: list[Heading]) -> bool:
        """A project may well define Note or Lifecycle: once, as an H3, and with other H3s that are no labels."""
        peers = [each.text for each in headings if each.level == 3]
        is_alone = peers.count(label.text) == 1 and (len(headings) == 2 or not all(map(_LABEL.fullmatch, peers)))
        return label.level == 3 and is_alone

    def _first_line(self, heading: Heading) -> int | None:
        return next((n for n in range(heading.start, heading.end) if self.outline.lines[n].strip()), None)

    def _concept(self, term: str, form: str, line: int, body_start: int, end_line: int) -> Concept:
        body = self.trimmed(body_start, max(self.offset(end_line), body_start))
        avoid = AVOID.search(self.text, *body)
        gap = re.compile(r"\n[ \t]*\n").search(self.text, *body)
        definition = self.trimmed(body.start, min(mark.start() if mark else body.end for mark in (avoid, gap)))
        follows = avoid and not self.text[definition.end : avoid.start()].strip()
        rules = self.trimmed(avoid.end() if avoid and follows else definition.end, body.end)
        start = self.offset(line)
        return Concept(
            term=one_line(markdown.plain(term)),
            definition=one_line(self.without_asides(definition)).removeprefix("\\"),
            avoid=tuple(_avoided_names(avoid["names"])) if avoid else (),
            rules=AVOID.sub("", self.without_asides(rules)).strip().removeprefix("\\"),
            cluster=next((each.text for each in reversed(self.clusters) if each.line < line < each.end), ""),
            line=line + 1,
            form=form,
            span=Span(start, self.trimmed(start, body.end).end),
            definition_span=definition,
            avoid_span=Span(*avoid.span("names")) if avoid else None,
            rules_span=rules,
        )


def read_glossary(workspace: Workspace) -> Glossary:
    """Empty where the repository has none."""
    path = glossary_path(workspace)
    return Glossary(workspace.read(path) if workspace.locate(path).exists() else None, path)


def _note_kind(heading: Heading) -> Note | None:
    text = heading.text.strip("*: ").lower()
    return next((kind for kind, title in NOTE_HEADINGS.items() if text == title.lower() and heading.level > 1), None)


def _is_leaf(heading: Heading, after: Heading | None) -> bool:
    return after is None or after.line >= heading.end


def _avoided_names(names: str) -> list[str]:
    """The names of an Avoid line, without the remarks that people add to it."""
    bare = re.split(r" [—–] ", re.sub(r"[(（][^()（）]*[)）]", "", names))[0]
    return [name for part in re.split(r"[,;、，]", bare) if (name := part.strip(" \"'`“”「」*_"))]
