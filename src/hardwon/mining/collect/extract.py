"""Extracting the learning items from one handoff or memory file."""

import functools
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from hardwon.documents.document import Document
from hardwon.documents.entries import entries_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import with_plain_markers
from hardwon.documents.splitting import cells_of
from hardwon.documents.usual_places import is_log
from hardwon.mining.collect import cues
from hardwon.mining.collect.sources import Kind

_DEFECT, _WORKFLOW, _TOOL = "defect-pattern", "workflow-improvement", "tool-behavior"
_DECISION, _FRAMEWORK = "architecture-decision", "framework-observation"
_BOLD_LED = re.compile(r"(\*\*|__)(?P<lead>\S.*?)\1")
_PART_OF_A_LESSON = re.compile(
    r"(?i)(?:problem|bug|symptom|(?:root )?cause|impact|consequence|fix|solution|lesson|rule|why|rationale|decision)\b"
)
_LESSONS = re.compile(r"(?i)lesson|learning|gotcha|pitfall|root cause")
_CHECKBOX = re.compile(r"^\[[ xX]\] +")

Shape = Literal["heading", "bullet", "row", "paragraph", "code"]

_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]*")
_SHAPES: dict[tuple[str, int], Shape] = {
    ("heading_open", 0): "heading",
    ("list_item_open", 1): "bullet",
    ("tr_open", 2): "row",
    ("paragraph_open", 0): "paragraph",
    ("blockquote_open", 0): "paragraph",
    ("fence", 0): "code",
    ("code_block", 0): "code",
}


class Block(NamedTuple):
    """On the lines `start:end`, from 0. A bullet's `text` has its sub-bullets but not its own marker."""

    shape: Shape
    text: str
    start: int
    end: int
    level: int = 0


class ExtractedItem(NamedTuple):
    section: str
    category: str
    content: str
    line: int


class _Subsection(NamedTuple):
    """The blocks under an H3, or those in a section before its first H3."""

    heading: Block | None
    blocks: list[Block]

    def whole(self, lines: Sequence[str]) -> Iterator[Block]:
        """The heading and all its blocks as one item."""
        if self.heading and not all(cues.is_placeholder(block.text) for block in self.blocks):
            body = "\n".join(lines[self.heading.end : self.blocks[-1].end]).strip("\n").rstrip()
            yield self.heading._replace(text=f"**{self.heading.text.replace('**', '')}**\n{body}")

    def of_shape(self, *shapes: str) -> list[Block]:
        return [block for block in self.blocks if block.shape in shapes]


_Picker = Callable[[_Subsection, Sequence[str]], Iterator[Block]]


def _bullets(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    """Some authors write a heading with details, or a paragraph, where the others write a bullet."""
    prose = part.of_shape("paragraph")
    only_groups = all(block.shape == "bullet" and _BOLD_LED.match(block.text) for block in part.blocks)
    if part.heading and (not only_groups or _is_one_lesson(part)):
        yield from part.whole(lines)
    else:
        yield from part.of_shape("bullet", "row") or (each for each in prose if not each.text.rstrip("*").endswith(":"))


def _decisions(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    return part.whole(lines) if part.heading else _bullets(part, lines)


def _patterns(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    return (block for block in part.of_shape("bullet") if cues.has_insight(block.text))


def _gaps(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    for block in part.of_shape("bullet", "row"):
        if cues.reports_gap(cells_of(block.text) if block.shape == "row" else [block.text]):
            yield block


def _bold_led(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    if part.heading and _is_one_lesson(part):
        return part.whole(lines)
    return (block for block in part.of_shape("bullet") if _BOLD_LED.match(block.text))


def _lessons(part: _Subsection, lines: Sequence[str]) -> Iterator[Block]:
    return part.whole(lines) if part.heading else _bold_led(part, lines)


def _is_one_lesson(part: _Subsection) -> bool:
    """Whether its bullets are parts of one lesson, such as **Problem** and **Fix**, and so belong together."""
    leads = [lead["lead"] for block in part.of_shape("bullet") if (lead := _BOLD_LED.match(block.text))]
    return sum(bool(_PART_OF_A_LESSON.fullmatch(lead.strip(": "))) for lead in leads) >= 2


_HANDOFF_SECTIONS: dict[str, tuple[_Picker, tuple[str, ...]]] = {
    "learnings": (_bullets, (_DEFECT, _TOOL, _WORKFLOW)),
    "technical decisions": (_decisions, (_DECISION,)),
    "blockers issues": (_bullets, (_DEFECT, _FRAMEWORK)),
    "what was accomplished": (_patterns, (_WORKFLOW,)),
    "verification status": (_gaps, (_DEFECT,)),
}
_MEMORY_SECTIONS: dict[str, tuple[_Picker, tuple[str, ...]]] = {
    "defects lessons learned": (_bold_led, (_DEFECT,)),
    "architecture decisions": (_bold_led, (_DECISION,)),
    "framework observations": (_bold_led, (_FRAMEWORK,)),
    "critical findings": (_bold_led, (_DEFECT, _TOOL)),
    "hook behavior": (_bold_led, (_FRAMEWORK, _TOOL)),
    "key patterns": (_bold_led, (_WORKFLOW,)),
}
_KNOWN_SECTIONS = _HANDOFF_SECTIONS | _MEMORY_SECTIONS
_SECTION_ALIASES = {"blockers": "blockers issues", "key learnings": "learnings", "hook behaviour": "hook behavior"}


def extract(document: Document, *, kind: Kind, was_named: bool) -> list[ExtractedItem]:
    """The items, in order. A file with no known heading gives its entries or, if the user named it, itself."""
    if document.front.text("run_slug") and document.front.text("total_items"):  # an earlier collection
        return []
    body = with_plain_markers(document.front.body)
    lines = body.split("\n")
    sections = list(_sections(body))
    found = [each for title, parts in sections for each in _items(title, parts, lines, kind == "memory_files")]
    if not is_log(document.path) and (found or any(_key(title) in _KNOWN_SECTIONS for title, _ in sections)):
        return found
    entries = entries_of(document) if kind == "custom_paths" or was_named else []
    if any(entry.anchor for entry in entries) or not was_named:
        return [_item_of(entry) for entry in entries]
    if all(cues.is_placeholder(block.text) for _, parts in sections for part in parts for block in part.blocks):
        return []
    title = document.title_heading.text if document.title_heading else ""
    return [ExtractedItem(title or "Whole file", _WORKFLOW, body.strip(), 1)]


def _item_of(entry: Lesson) -> ExtractedItem:
    """In the form of the other items: bold words for its heading, and no bullet."""
    first, *rest = (entry.text if entry.anchor else f"# {entry.title}\n{entry.document.untitled().strip()}").split("\n")
    first = (
        f"**{entry.title.replace('**', '')}**"
        if first.startswith("#")
        else re.sub(f"^{_MARKER.pattern}(?<= )", "", first)
    )
    content = f"{first}\n{textwrap.dedent(chr(10).join(rest))}".strip()
    category = cues.category_of(content, (_DEFECT, _TOOL, _WORKFLOW))
    return ExtractedItem(entry.category.replace("-", " ").capitalize(), category, content, entry.line)


def _items(title: str, parts: list[_Subsection], lines: Sequence[str], is_memory: bool) -> Iterator[ExtractedItem]:
    known = _KNOWN_SECTIONS.get(_key(title))
    if not known and not is_memory:
        return
    for part in parts:
        inner = part.heading.text if part.heading else ""
        pick, categories = known or (
            _lessons if _LESSONS.search(title) else _bold_led,
            (cues.category_under(inner, title),),
        )
        for block in pick(part, lines):
            text = " | ".join(filter(None, cells_of(block.text))) if block.shape == "row" else block.text
            if not cues.is_placeholder(text := _CHECKBOX.sub("", text)):
                yield ExtractedItem(title, cues.category_of(text, categories), text, block.start + 1)


def _sections(body: str) -> Iterator[tuple[str, list[_Subsection]]]:
    title, parts = "", [_Subsection(None, [])]
    for block in blocks_of(body):
        if block.shape == "heading" and block.level <= 2:
            yield title, parts
            title, parts = block.text, [_Subsection(None, [])]
        elif block.shape == "heading" and block.level == 3:
            parts.append(_Subsection(block, []))
        else:
            parts[-1].blocks.append(block)
    yield title, parts


def _key(heading: str) -> str:
    """A heading without its case, punctuation, numbering and remarks in brackets."""
    words = re.findall(r"[a-z]+", re.sub(r"\([^()]*\)", "", heading.lower()))
    key = " ".join(word for word in words if word != "and")
    return _SECTION_ALIASES.get(key, key)


def blocks_of(text: str) -> Iterator[Block]:
    lines = text.split("\n")
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        shape = _SHAPES.get((token.type, token.level))
        if shape is None or token.map is None or (shape == "row" and tokens[index - 1].type == "thead_open"):
            continue
        start, end = token.map
        if shape == "heading":
            yield Block(shape, tokens[index + 1].content.strip(), start, end, int(token.tag[1]))
        elif shape == "bullet":
            yield Block(shape, _without_marker(lines[start:end]), start, end)
        else:
            yield Block(shape, "\n".join(lines[start:end]).strip(), start, end)


def _without_marker(lines: list[str]) -> str:
    first = _MARKER.sub("", lines[0], count=1)
    return f"{first}\n{textwrap.dedent(chr(10).join(lines[1:]))}".strip()


@functools.cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "text_join"])
