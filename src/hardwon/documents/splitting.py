"""Cutting a file of many entries into its entries.

Headings are followed down to one whose subheadings are labels, or which has none. What stands under it is one entry,
unless it is a list, a table or a run of paragraphs whose members each stand alone.
"""

import itertools
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hardwon.documents import dates
from hardwon.documents.corrections import is_later_note
from hardwon.documents.labels import LabelRole, labels_in, role_of_heading, role_of_label
from hardwon.documents.markdown import Heading, Outline, plain

_ITEM = re.compile(r" ?(?:[-*+]|(\d+)[.)]) +(?:\[[ xX]\] +)?")
_LEAD = re.compile(
    r"(?s)(?:[^\w\s*`<\[] *|\[[^\]\n]*\] )*"  # an emoji or a tag
    r"(?:\*\*(?P<bold>\S.*?)\*\*|<details>\s*<summary>(?P<summary>.*?)</summary>)"
)
_RULE = re.compile(r"\s*(?:[-*_] *){3,}|\s*</\w+>\s*|\s*")
_LINK_ONLY = re.compile(  # a line of an index: a link to a page, and perhaps a few words about it
    r"(?:\*\*)?(?:\[[^\]]*\]\((?!\w+://)[^)]*\)|\[\[[^\]]*\]\]|`[^`]*\.md`)(?:\*\*)?\s*(?:$|[-—–:(])"
    r"|This \w+ (?:has|was) (?:been )?moved to \S+$"
)
_NOT_AN_ENTRY = re.compile(
    r"(?i)\W*(?:(?:table of )?contents|toc|(?:quick |topic )?(?:index|links|navigation)|(?:\w+ )?templates?"
    r"|(?:\w+ )+templates|template \d+:.*|(?:create|open|file|report) an? (?:issue|bug)"
    r"|(?:entry |lesson |log )?format|example entry|how to (?:use|add|write|read)(?: this| an? | new |$).*"
    r"|(?:getting|get|need|still need)(?: more| further)? help|still (?:stuck|having \w+)|support|contributing"
    r"|reporting (?:new )?(?:issues|bugs)|see also|references|related(?: \w+)?|(?:additional |useful )?resources"
    r"|status definitions|skill extraction fields|what works|purpose|legend"
    r"|change ?log|目录|目次|목차)(?: *\(.*\))?\W*"
)
_PLACEHOLDER = re.compile(r"(?i)YYYY-?MM|[\[<{](?:short |brief )?(?:title|date|description|summary)[\]>}]")
_INDEX_TITLE = re.compile(r"(?i)(?:^|[-—–:(] ?|lessons |learnings |memory )index\W*$")
_GENERIC = re.compile(
    r"(?i)\W*(?:(?:common|known|general|other|key|misc\w*|core|recent|active|open|project|session) )*"
    r"(?:lessons(?: learned)?|learnings|gotchas|pitfalls|issues|problems|limitations|rules|patterns|notes|tips|entries"
    r"|principles|mistakes|errors|general|misc\w*|troubleshooting|faqs?)\W*"
)
_NAMES_A_PROBLEM = re.compile(r"(?i)\b(?:not|no|never|can't|cannot|won't|doesn't|fail\w*|error|\w+Error)\b|[`?:]")
_MAX_TOPIC_WORDS = 4
_MIN_CHARACTERS = 20
_MIN_INTRODUCTION = 120
_MAX_BLURB = 400
# How long the middle one of a list's items must be for each to be an entry, by what stands above the list.
_UNDER_A_TOPIC, _UNDER_A_TITLE, _AS_STEPS = 70, 150, 250


class Span(NamedTuple):
    """An entry on the lines `start:end` (from 0), which stands under the headings `above`."""

    start: int
    end: int
    title: str
    above: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # for a table's row, the table's headings


class _Block(NamedTuple):
    """A paragraph or a list's item, with whatever is indented or fenced below it."""

    start: int
    end: int
    text: str  # without its bullet
    is_item: bool
    is_numbered: bool
    label: LabelRole | None  # of the label that it starts with
    lead: str  # the bold words that it starts with, unless they are a label


def split(outline: Outline) -> list[Span]:
    """The file's entries, in order. There are none in an index or a template."""
    top = _outermost(outline.headings)
    has_title = bool(top) and top[0].level == 1 and (len(top) == 1 or bool(_GENERIC.search(top[0].text)))
    if has_title and _INDEX_TITLE.search(top[0].text):
        return []
    root = Heading(0, top[0].text if has_title else "", 0, top[0].start if has_title else 0, len(outline.lines))
    spans = _Splitter(outline).section(root, outline.headings[has_title:], ())
    return [span for span in spans if _says_something(outline, span)]


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


class _Splitter:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._lines = outline, outline.lines

    def section(self, heading: Heading, inside: Sequence[Heading], above: tuple[str, ...]) -> Iterator[Span]:
        """The entries under a heading, whose subheadings of every depth are `inside`. The root has level 0."""
        children = _outermost(inside)
        roles = [role_of_heading(child.text) for child in children]
        is_group = _is_group(heading)
        has_only_updates = bool(children) and not is_group and all(is_later_note(child.text) for child in children)
        if has_only_updates or _are_parts_of_one(roles, is_group=is_group):
            yield Span(heading.line, heading.end, heading.text, above)
            return
        own = heading._replace(end=children[0].line) if children else heading
        yield from self._text(own, above, has_children=bool(children))
        above = (*above, heading.text) if heading.level else above
        roles = [None if _is_group(child) else role for child, role in zip(children, roles, strict=True)]
        for first, last in _runs(roles):
            child, end = children[first], children[last].end
            if _NOT_AN_ENTRY.fullmatch(child.text) or roles[first] in ("files", "related", "metadata"):
                continue
            if last > first and _are_parts_of_one(roles[first : last + 1], is_group=False):
                yield Span(child.line, end, "" if roles[first] else child.text, above)
                continue
            for part in children[first : last + 1]:
                if not _NOT_AN_ENTRY.fullmatch(part.text):
                    yield from self.section(part, [each for each in inside if part.line < each.line < part.end], above)

    def _text(self, heading: Heading, above: tuple[str, ...], *, has_children: bool) -> Iterator[Span]:
        """The entries in the text between a heading and the next."""
        blocks = self._blocks(heading.start, heading.end)
        within = (*above, heading.text) if heading.level else above
        members = list(self._rows(heading.start, heading.end, within)) or list(_members(heading, blocks, within))
        if heading.level:
            end = members[0].start if members else heading.end
            size = _size(block for block in blocks if block.start < end and not block.text.startswith("|"))
            if size >= _MIN_INTRODUCTION or not (members or has_children):
                yield Span(heading.line, end, heading.text, above)
        elif has_children:  # above the first heading, plain bullets say what the file covers or how to add to it
            members = [span for span in members if span.title or span.columns]
        elif not members and not _is_only_a_blurb(heading, blocks):
            yield Span(0, heading.end, heading.text)
        yield from members

    def _blocks(self, start: int, end: int) -> list[_Block]:
        starts: list[int] = []
        for number, line in self._outline.prose(start, end):
            if _RULE.fullmatch(line):
                continue
            follows_gap = not starts or bool(_RULE.fullmatch(self._lines[number - 1]))
            is_labelled = line[0] != " " and any(label.start == 0 for label in labels_in(line))
            if _ITEM.match(line) or is_labelled or (follows_gap and (line[0] not in " \t" or not starts)):
                starts.append(number)
        return [self._block(first, after) for first, after in zip(starts, [*starts[1:], end], strict=False)]

    def _block(self, start: int, end: int) -> _Block:
        text = "\n".join(self._lines[start:end]).rstrip()
        item = _ITEM.match(text)
        text = text[item.end() :] if item else text
        label = next((each.role for each in labels_in(text.partition("\n")[0]) if each.start == 0), None)
        lead = None if label else _LEAD.match(text[:1000])
        words = (lead["bold"] or lead["summary"]) if lead else ""
        return _Block(start, end, text, bool(item), bool(item and item[1]), label, words)

    def _rows(self, start: int, end: int, above: tuple[str, ...]) -> Iterator[Span]:
        """The rows of the tables that have a column for the remedy."""
        columns: tuple[str, ...] = ()
        for number, line in self._outline.prose(start, end):
            if not line.startswith("|"):
                columns = ()
            elif re.fullmatch(r"[-|: ]+", line):
                names = tuple(map(plain, cells_of(self._lines[number - 1])))
                columns = names if _is_table_of_remedies(names) else ()
            elif columns:
                yield Span(number, number + 1, "", above, columns)


def _is_table_of_remedies(columns: Sequence[str]) -> bool:
    roles = set(map(role_of_label, columns))
    return bool(roles & {"solution", "prevention", "learning"} and roles & {"problem", "symptoms", "cause"})


def _is_group(heading: Heading) -> bool:
    """Whether a heading names no subject: it is the file's own, a word such as "Gotchas", or just a day."""
    day = re.sub(r"(?i)session|[\[\]()]", "", heading.text)
    return not heading.level or bool(_GENERIC.fullmatch(heading.text)) or dates.is_only_a_date(day)


def _outermost(headings: Sequence[Heading]) -> list[Heading]:
    found: list[Heading] = []
    for heading in headings:
        if not found or heading.line >= found[-1].end:
            found.append(heading)
    return found


def _are_parts_of_one(roles: Sequence[LabelRole | None], *, is_group: bool) -> bool:
    """Whether subheadings with these roles are the parts of one entry, and not entries themselves."""
    labels = [role for role in roles if role]
    if not {"solution", "cause", "learning", "prevention"} & set(labels) or _alternates(labels):
        return False
    if is_group:
        return 2 * len(labels) > len(roles) and len(set(labels)) > 1
    return 3 * len(labels) >= len(roles) and (len(set(labels)) > 1 or "solution" in labels or len(roles) == 1)


def _alternates(roles: Sequence[LabelRole | None]) -> bool:
    """Whether labels go problem, remedy, problem, remedy: several entries that have no titles."""
    return all(roles) and len(_runs(roles)) > 1


def _runs(roles: Sequence[LabelRole | None]) -> list[tuple[int, int]]:
    """The first and last of each run: a title with the labels after it, or labels up to the next problem's."""
    runs: list[tuple[int, int]] = []
    for index, role in enumerate(roles):
        so_far = roles[runs[-1][0] : index] if runs else []
        starts_again = role in ("problem", "symptoms") and so_far[:1] == [role] and "solution" in so_far
        starts_again = starts_again and "solution" in roles[index:]
        if runs and role and not starts_again:
            runs[-1] = runs[-1][0], index
        else:
            runs.append((index, index))
    return runs


def _members(heading: Heading, blocks: Sequence[_Block], above: tuple[str, ...]) -> Iterator[Span]:
    """The blocks that are entries of their own, each with the blocks that follow it."""
    starts = _member_starts(heading, blocks)
    for block, after in zip(starts, [*(each.start for each in starts[1:]), heading.end], strict=False):
        if not (_LINK_ONLY.match(block.text) or _NOT_AN_ENTRY.fullmatch(block.lead)):
            yield Span(block.start, after, block.lead, above)


def _member_starts(heading: Heading, blocks: Sequence[_Block]) -> list[_Block]:
    if any(block.label not in (None, "metadata") for block in blocks):
        if starts := _labelled_starts(blocks):
            return starts
        if not _is_group(heading) or blocks[0].label:
            return []
    titles = [block for block in blocks if block.lead and not block.is_item and not _is_caption(block)]
    if len(titles) > 1:
        mean_length = _size(blocks) / len(titles)
        return titles if _is_group(heading) or mean_length > _UNDER_A_TITLE else []
    items = _without_details([block for block in blocks if block.is_item and not block.label])
    if _is_group(heading):
        return items or [block for block in blocks if len(block.text) > _UNDER_A_TOPIC and len(blocks) > 2]
    return items if items and _stand_alone(items, heading, blocks[: blocks.index(items[0])]) else []


def _without_details(items: list[_Block]) -> list[_Block]:
    """An item that is only bold words is the title of the plain items after it, though they are not indented."""
    kept: list[_Block] = []
    for item in items:
        if item.lead or not kept or kept[-1].text.rstrip(": ") != f"**{kept[-1].lead}**":
            kept.append(item)
    return kept


def _labelled_starts(blocks: Sequence[_Block]) -> list[_Block]:
    """Where labelled text is several entries: each has a title above its labels, or starts with the same label."""
    if sum(block.label in ("solution", "learning") for block in blocks) < 2:
        return []
    titles = [block for block, after in itertools.pairwise(blocks) if block.lead and after.label]
    titles = [block for block in titles if not _is_caption(block)]
    labelled = [block for block in blocks if block.label]
    starts = titles if len(titles) > 1 else [labelled[first] for first, _ in _runs([each.label for each in labelled])]
    return starts if len(starts) > 1 else []


def _is_caption(block: _Block) -> bool:
    """Whether its bold words are a label that hardwon does not know, such as `**Tests affected:**`."""
    return bool(re.match(r"\*\*[^*]*(?::\*\*|\*\*:)", block.text)) and len(block.lead.split()) <= _MAX_TOPIC_WORDS


def _stand_alone(items: Sequence[_Block], heading: Heading, before: Sequence[_Block]) -> bool:
    """Whether a list's items are lessons, and not the steps or the details of one."""
    is_topic = len(heading.text.split()) <= _MAX_TOPIC_WORDS and not _NAMES_A_PROBLEM.search(heading.text)
    is_introduced = bool(before) and (not is_topic or before[-1].text.rstrip("*").endswith((":", "```")))
    needed = _AS_STEPS if is_introduced or items[0].is_numbered else _UNDER_A_TOPIC if is_topic else _UNDER_A_TITLE
    return (len(items) > 1 or bool(items[0].lead)) and statistics.median(len(each.text) for each in items) >= needed


def _is_only_a_blurb(root: Heading, blocks: Sequence[_Block]) -> bool:
    """Whether a file without entries just says what it is for, as a log does before its first entry."""
    return bool(_GENERIC.search(root.text)) and not any(block.label for block in blocks) and _size(blocks) < _MAX_BLURB


def _size(blocks: Iterable[_Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _says_something(outline: Outline, span: Span) -> bool:
    lines = [line for line in outline.lines[span.start : span.end] if not line.startswith("#")]
    text = " ".join(line for line in lines if not _LINK_ONLY.match(_ITEM.sub("", line.strip(), count=1)))
    is_blank = re.match(r"(?i)[\W_]*(?:none|no \w+|nothing)\b.{0,30}\b(?:yet|so far)[\W_]*$", text)
    return len(text.strip().encode()) >= _MIN_CHARACTERS and not is_blank and not _PLACEHOLDER.search(span.title)
