"""Entries: the lessons in files that other tools and people keep, such as a log or a troubleshooting page."""

import datetime
import re
import textwrap
from collections import Counter
from functools import cached_property

from hardwon.analysis.hidden import visible_text
from hardwon.documents import dates, markdown, usual_places
from hardwon.documents.document import Document
from hardwon.documents.headings import Role
from hardwon.documents.labels import Label, LabelRole, labels_in, role_of_heading, role_of_label
from hardwon.documents.lesson import Lesson, Section, whole_file
from hardwon.documents.slug import slug_of, slug_of_path
from hardwon.documents.splitting import Span, cells_of, split
from hardwon.documents.status import Status, status_of
from hardwon.workspace.text import conflict_line, one_line, shorten

_DAY = r"\d{4}-\d\d-\d\d"
# What logs put around a title: a date, a number, an id such as `[ERR-20260301-001]`, or a tag such as `[gotcha]`.
_AROUND_TITLE = re.compile(
    rf"^(?:\W{{0,2}}{_DAY}[\])]?|\d+[.)]|(?i:Lesson|Issue|Problem) ?#?\d*:|[A-Z]{{1,4}}-\d+:"
    r"|\[[\w:-]+\](?!\()|[ :—–|-])+"
    rf"|(?:[ :—–-]|\(?{_DAY}\)?)+$"
)
_INLINE_TAG = r"</?(?:a|b|strong|code|i|em|h\d)>|<a [^<>]*>"
_ONLY_AN_ALARM = r"(?i)\W*(?:critical|important|warning|caution|note|tip|gotcha|always|never)\W*"
_CONFLICT_MARKER = r"(?m)^(?:[<>|]{7}(?: .*)?|={7})$"
_MAX_TITLE = 140

_Place = tuple[int, int]  # a line and a column, from 0


class Entry(Lesson):
    """Its document has only its own lines, at the numbers that they have in the file."""

    def __init__(self, file: Document, span: Span, lines: list[str], base: str) -> None:
        own = _row_as_text(lines[span.start], span.columns) if span.columns else "\n".join(lines[span.start : span.end])
        super().__init__(Document(file.path, "\n" * span.start + own.rstrip("\n-*_ ") + _marks_at_end(own)), "", base)
        self.line = span.start + 1
        self._span = span

    @cached_property
    def title(self) -> str:
        given = _AROUND_TITLE.sub("", one_line(re.sub(_INLINE_TAG, "", markdown.plain(self._span.title[:1000]))))
        is_a_tag = " " not in given and re.search(r"\[[A-Z]+-\d", self._span.title)  # `[ERR-20260301-001] build`
        if given and not is_a_tag and not re.fullmatch(_ONLY_AN_ALARM, given):
            return shorten(given, 2 * _MAX_TITLE)
        told = self.part("problem") or self.part("symptoms") or self.lead or next((s.text for s in self.sections), "")
        told = markdown.without_fences(told).strip() or re.sub(r"(?m)^\s*```.*", "", told)
        opening = re.split(r"\n *[-*+] ", told[:1000], maxsplit=1)[0]
        words = _AROUND_TITLE.sub("", one_line(markdown.plain(opening)))
        return shorten(re.split(r"(?<=[.!?。]) (?![a-z])", words, maxsplit=1)[0], _MAX_TITLE) or given or self.location

    @property
    def text(self) -> str:
        return self.document.text.lstrip("\n")

    @property
    def slug(self) -> str:
        return self.anchor

    @property
    def subfolders(self) -> list[str]:
        return []

    @property
    def category(self) -> str:
        """The topic that it stands under, else its file's name."""
        topics = (_AROUND_TITLE.sub("", markdown.plain(heading)) for heading in reversed(self._span.above))
        return slug_of(next(filter(None, topics), slug_of_path(self.path)))

    @property
    def date(self) -> datetime.date | None:
        opening = "\n".join(self.text.split("\n")[:3])
        found = re.search(_DAY, "\n".join([opening, self._metadata, *reversed(self._span.above), self.path]))
        return dates.parse_date(found[0]) if found else None

    @cached_property
    def _status(self) -> Status:
        return status_of(self.document, self._span.title or self.lead[:200])

    @cached_property
    def sections(self) -> list[Section]:
        """Labels do not nest, so each is a section."""
        return self._all_sections

    @cached_property
    def _all_sections(self) -> list[Section]:
        roles = {label.role for _, label in self._labels}
        learning: Role = "cause" if roles & {"solution", "prevention"} else "solution"
        return [
            Section(_as_role(label.role, learning), label.name, 2, number, end[0] + bool(end[1]), text)
            for number, label, end, _ in self._extents
            if (text := self._between((number, label.end), end))
        ]

    @cached_property
    def _extents(self) -> list[tuple[int, Label, _Place, _Place]]:
        """Each label's line, the label, where its text ends, and where the next label starts.

        A label's text runs up to the next, but bookkeeping such as `**Status:** open` has only its paragraph.
        """
        lines, found = self.document.outline.lines, []
        nexts = [(number, label.start) for number, label in self._labels[1:]] + [self._end]
        for (number, label), after in zip(self._labels, nexts, strict=False):
            is_bookkeeping = label.role in ("metadata", "related", "files") and lines[number][label.end :].strip()
            gaps = ((each, 0) for each in range(number, after[0]) if is_bookkeeping and not lines[each].strip())
            found.append((number, label, next(gaps, after), after))
        return found

    @property
    def lead(self) -> str:
        """The text that stands under no label, without a heading or a bullet."""
        first, outline = self._span.start, self.document.outline
        start = next((each.start for each in outline.headings if each.line == first), first)
        end = (self._labels[0][0], self._labels[0][1].start) if self._labels else self._end
        text = self._between((start, 0), end)
        text = text if start > first else re.sub(rf"^(?:[-*+]|\d+[.)]) +(?:\[[\w: -]+\] |{_DAY}\W? +)*", "", text)
        later = (self._between(stop, after) for _, _, stop, after in self._extents if stop != after)
        return "\n\n".join(filter(None, [text, *later]))

    @property
    def _metadata(self) -> str:
        return "\n".join(
            self.document.outline.lines[number] for number, each in self._labels if each.role == "metadata"
        )

    @property
    def _end(self) -> _Place:
        return len(self.document.outline.lines), 0

    @cached_property
    def _labels(self) -> list[tuple[int, Label]]:
        outline, found = self.document.outline, []
        headings = {heading.line: heading.text for heading in outline.headings}
        for number, line in outline.prose(self._span.start):
            if number not in headings:
                found += [(number, label) for label in labels_in(line)]
            elif (number > self._span.start or not self._span.title) and (role := role_of_heading(headings[number])):
                name = re.split("[:：]", headings[number])[0]
                found.append((number, Label(role, name, 0, line.find(name) + len(name) + 1)))
        return found

    def _between(self, start: _Place, end: _Place) -> str:
        lines = [*self.document.outline.lines[start[0] : end[0] + 1], ""][: end[0] + 1 - start[0]]
        if not lines:
            return ""
        lines[-1] = lines[-1][: end[1]]
        lines[0] = lines[0][start[1] :]
        # The lines of a list's item are indented below its first.
        return "\n".join([lines[0], textwrap.dedent("\n".join(lines[1:]))]).strip()


def entries_of(file: Document, base: str = "") -> list[Lesson]:
    """A file's entries. A file that is about one thing, such as a postmortem, is one entry."""
    # Two branches that each added an entry leave a conflict in which both sides hold.
    body = re.sub(_CONFLICT_MARKER, "", file.front.body) if conflict_line(file.text) else file.front.body
    outline = markdown.Outline(markdown.with_plain_markers(visible_text(body)))
    spans = [] if _is_about_one_thing(file) else split(outline)
    is_whole = [(span.start, span.end) for span in spans] == [(0, len(outline.lines))]
    if _is_about_one_thing(file) or (is_whole and not usual_places.is_log(file.path)):
        return [whole_file(file, base)]
    entries: list[Lesson] = [Entry(file, span, outline.lines, base) for span in spans]
    seen: Counter[str] = Counter()
    for entry in entries:
        name = slug_of(entry.title, "entry")
        seen[name] += 1
        entry.anchor = name if seen[name] == 1 else f"{name}--{seen[name]}"
    return entries


def _is_about_one_thing(file: Document) -> bool:
    if usual_places.is_log(file.path) or file.path.endswith("MEMORY.md"):
        return False
    is_dated = re.match(rf"(?:{_DAY}|\d{{8}})[-_]\D", slug_of_path(file.path))
    has_fields = any(map(file.front.text, ("name", "problem_type", "symptoms", "root_cause", "category", "tags")))
    return bool(is_dated or has_fields or usual_places.is_postmortem(file.path))


def _as_role(role: LabelRole, learning: Role) -> Role:
    return learning if role == "learning" else "related" if role == "metadata" else role


def _marks_at_end(text: str) -> str:
    """The emphasis marks that end the last words, as opposed to a horizontal rule below them."""
    return text[len(text.rstrip("\n-*_ ")) :].partition("\n")[0].rstrip()


def _row_as_text(row: str, columns: tuple[str, ...]) -> str:
    """A table's row as one line of labelled text. The columns that are no labels come first, and name the problem."""
    cells = list(zip(columns, cells_of(row), strict=False))
    named = [
        cell for name, cell in cells if role_of_label(name) in (None, "problem", "symptoms") and not cell.isdigit()
    ]
    rest = [f"**{name}:** {cell}" for name, cell in cells if cell not in named and not cell.isdigit()]
    return " ".join([f"**Problem:** {': '.join(filter(None, named))}", *rest])
