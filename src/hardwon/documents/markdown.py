"""The block structure of Markdown: where its headings and code are."""

import functools
import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Heading(NamedTuple):
    """A heading on the lines `line:start` (from 0), whose content runs from `start` up to `end`."""

    level: int
    text: str
    line: int
    start: int
    end: int


class Fence(NamedTuple):
    """A code block on the lines `start:end` (from 0), its markers included."""

    language: str
    code: str
    start: int
    end: int


class Outline:
    """Headings outside code, quotes and lists, and every code block."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.headings: list[Heading] = []
        self.fences: list[Fence] = []
        tokens = _parser().parse("\n".join(map(_gist, self.lines)))
        for token in tokens:
            if token.map and token.type == "heading_open" and not token.level:
                self._add_heading(int(token.tag[1]), *token.map)
            elif token.map and token.type in ("fence", "code_block"):
                start, end = token.map
                inside = self.lines[start + bool(token.markup) :][: token.content.count("\n")]
                language = token.info.strip().partition(" ")[0].lower()
                self.fences.append(Fence(language, "\n".join(inside), start, end))

    def _add_heading(self, level: int, line: int, start: int) -> None:
        if start - line == 1:
            text = re.sub(r"(?<=\s)#+$", "", self.lines[line].strip().lstrip("#")).strip()
        else:
            text = " ".join(part.strip() for part in self.lines[line : start - 1])
        for index in reversed(range(len(self.headings))):
            earlier = self.headings[index]
            if earlier.level < level:
                break
            self.headings[index] = earlier._replace(end=min(earlier.end, line))
        self.headings.append(Heading(level, text, line, start, len(self.lines)))

    def under(self, heading: Heading) -> str:
        """What stands under a heading, its subsections included."""
        return "\n".join(self.lines[heading.start : heading.end]).strip("\n").rstrip()

    @functools.cached_property
    def code_lines(self) -> frozenset[int]:
        return frozenset(number for fence in self.fences for number in range(fence.start, fence.end))

    def prose(self, start: int = 0, end: int | None = None) -> list[tuple[int, str]]:
        """The lines outside code blocks, each with its number from 0."""
        lines = enumerate(self.lines[start:end], start)
        return [(number, line) for number, line in lines if number not in self.code_lines]


_PLAIN_START = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(?:[^\W\d_]|\*\*\w|`\w|\|)")


def _gist(line: str) -> str:
    """As much of a line as decides its structure. The parser's time goes by the character."""
    start = _PLAIN_START.match(line)
    return start[0] if start and "-->" not in line and "</" not in line else line


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "reference", "text_join"])


def plain(text: str) -> str:
    """Inline Markdown without its links' targets and its emphasis. Code spans stay as they are."""
    parts = re.split(r"(`[^`\n]*`)", text)
    for index in range(0, len(parts), 2):
        unlinked = re.sub(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)", r"\1", parts[index])
        parts[index] = unlinked.replace("**", "")
    return "".join(parts)


def contained(text: str, level: int) -> str:
    """`text` made fit to stand under a heading of `level`: its own headings deeper, and nothing left open."""
    outline = Outline(text)
    lines = outline.lines
    shift = level + 1 - min((heading.level for heading in outline.headings), default=6)
    for heading in reversed(outline.headings if shift > 0 else []):
        lines[heading.line : heading.start] = [f"{'#' * min(heading.level + shift, 6)} {heading.text}".rstrip()]
    text = "\n".join(lines)
    probe = f"{text}\n\n# end"
    tokens = _parser().parse(probe)
    if tokens[-1].type == "fence":
        return f"{text}\n{tokens[-1].markup}"
    if tokens[-1].type == "html_block":
        return f"{text}\n{_html_closer(tokens[-1].content.lstrip())}"
    return text


def _html_closer(block: str) -> str:
    for opener, closer in (("<!--", "-->"), ("<?", "?>"), ("<![", "]]>"), ("<!", ">")):
        if block.startswith(opener):
            return closer
    return "</" + re.split(r"[\s>]", block[1:], maxsplit=1)[0] + ">"


def code_span(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks}{text}{ticks}" if len(ticks) == 1 else f"{ticks} {text} {ticks}"


def code_block(text: str, language: str = "text") -> str:
    ticks = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"
