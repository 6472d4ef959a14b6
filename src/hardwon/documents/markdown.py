"""Markdown: where its headings and code are, and the helpers that strip, escape and nest it."""

import functools
import re
from typing import TYPE_CHECKING, NamedTuple

from hardwon.workspace.text import one_line, printable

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


# In the first column, a heading or a fence ends whatever list, quote or paragraph stands before it.
_HEADING_OR_FENCE = re.compile(r"\n(?:(#{1,6})(?![^ \t\n])|(`{3,}(?=[^`\n]*$)|~{3,})(.*))", re.MULTILINE)
# What could start a heading, code or HTML anywhere else.
_NEEDS_PARSER = re.compile(
    r"\n(?:[ \t>*+\d.)-]*(?:```|~~~|[<#\t])"  # a marker after an indent, a bullet or a quote
    r"| *>(?:.*   |.*\n    )| *[-*+\d][\d.)*+ -]*(?:     |>)"  # indented code in a quote or an item
    r"|[ *_+\d.)-]*\n    +\S"  # or after a line that is no paragraph
    r"| *(?:=+|-+) *$(?<!\n\n---))",  # a heading's underline
    re.MULTILINE,
)


class Outline:
    """Headings outside code, quotes and lists, and every code block.

    Most of a lesson is plain headings, fences and prose. Those are found by pattern, and the CommonMark parser gets
    only the stretches that hold anything else. `python -m benchmarks plumbing` shows what that saves.
    """

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.headings: list[Heading] = []
        self.fences: list[Fence] = []
        text = f"\n{text}"  # so that a line starts at its line break, which patterns find fastest
        line = position = 0
        while position < len(text):
            mark = _HEADING_OR_FENCE.search(text, position)
            stop = mark.start() if mark else len(text)
            end = line + text.count("\n", position, stop)
            needs_parser = text.startswith("\n    ", position) or _NEEDS_PARSER.search(text, position, stop)
            if needs_parser and not self._parse(line, end, whole_only=bool(mark)):
                self._parse(line, len(self.lines))
                return
            if mark is None:
                return
            line, position = self._add_match(text, mark, end)

    def _add_match(self, text: str, mark: re.Match[str], line: int) -> tuple[int, int]:
        """Note the heading or fence on `line`. Returns the line after it, and where in `text` that starts."""
        if mark[1]:
            self._add_heading(len(mark[1]), line, line + 1)
            return line + 1, mark.start() + len(self.lines[line]) + 1
        closer = _closing_fence(mark[2][0], len(mark[2])).search(text, mark.end())
        code = text[mark.end() : closer.start()] if closer else text[mark.end() :].removesuffix("\n")
        end = line + code.count("\n") + 1 + bool(closer)
        self.fences.append(Fence(_language(mark[3]), code[1:], line, end))
        return end, closer.end() if closer else len(text)

    def _parse(self, first: int, last: int, *, whole_only: bool = False) -> bool:
        """Parse the lines `first:last`. With `whole_only`, give up if a block that they open runs on past them."""
        prefixes = [*map(_structural_prefix, self.lines[first:last]), *(["# end"] if whole_only else [])]
        tokens = _parser().parse("\n".join(prefixes))
        if whole_only and tokens[-1].type != "heading_close":
            return False
        for token in tokens:
            start, end = (first + number for number in token.map or (0, 0))
            if token.type == "heading_open" and not token.level and start < last:
                self._add_heading(int(token.tag[1]), start, end)
            elif token.type in ("fence", "code_block"):
                inside = self.lines[start + bool(token.markup) : end][: token.content.count("\n")]
                self.fences.append(Fence(_language(token.info), "\n".join(inside), start, end))
        return True

    def _add_heading(self, level: int, line: int, start: int) -> None:
        if start - line == 1:
            text = re.sub(r"(?<=\s)#+$", "", self.lines[line].strip().lstrip("#")).strip()
        else:
            text = " ".join(part.strip() for part in self.lines[line : start - 1])
        for index in reversed(range(len(self.headings))):
            earlier = self.headings[index]
            if earlier.level < level:
                break
            if earlier.end > line:
                self.headings[index] = Heading(*earlier[:4], line)
            if earlier.level == level:
                break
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


@functools.lru_cache(maxsize=32)
def _closing_fence(char: str, length: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,3}}{char}{{{length},}}[ \t]*$", re.MULTILINE)


def _language(info: str) -> str:
    return info.strip().partition(" ")[0].lower()


_PLAIN_START = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(?:[^\W\d_]|\*\*\w|`\w|\|)")


def _structural_prefix(line: str) -> str:
    """As much of a line as decides its structure. The parser's time grows with the line's length."""
    start = _PLAIN_START.match(line)
    return start[0] if start and "-->" not in line and "</" not in line else line


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "reference", "text_join"])


# A code span, which is passed over, or a link, whose label may hold code spans.
_LINK = r"`[^`\n]*`|!?\[(?P<label>(?:`[^`\n]*`|[^\[\]`\n])*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)"
# A code span, which is passed over, or a pair of marks. Not `**kwargs`, `2**10` or `src/**/*.py`.
_BOLD = (
    r"`[^`\n]*`|(?<![A-Za-z\d/])\*\*(?!\s|/\*)"
    r"(?P<inside>(?>`[^`\n]*`|[^*\n]|\*(?!\*(?!\*))|\n(?!\n)){1,1000}+)(?<![\s(])\*\*(?!/\*[^*])"
)
_FENCED = r"(?ms)^[ \t]*+(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?![^\n]*`).*?(?:^[ \t]*+(?P=fence)(?P=mark)*+|\Z)"


def plain(text: str) -> str:
    """Inline Markdown without its links' targets and its emphasis. Code spans stay as they are."""
    if "](" in text:
        text = re.sub(_LINK, lambda match: match[0] if match["label"] is None else match["label"], text)
    return re.sub(_BOLD, lambda match: match["inside"] or match[0], text) if "**" in text else text


@functools.lru_cache(maxsize=16)  # a capture plans twice, and asks about each part several times
def contained(text: str, level: int) -> str:
    """`text` adapted to stand under a heading of `level`: its own headings deeper, and nothing left open."""
    outline = Outline(text)
    lines = outline.lines
    shift = level + 1 - min((heading.level for heading in outline.headings), default=6)
    for heading in reversed(outline.headings if shift > 0 else []):
        lines[heading.line : heading.start] = [f"{'#' * min(heading.level + shift, 6)} {heading.text}".rstrip()]
    text = "\n".join(lines)
    if not re.search("```|~~~|<", text):
        return text
    tokens = _parser().parse(f"{text}\n\n# end")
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


def with_plain_markers(text: str) -> str:
    """A no-break space after `#` or a bullet, as pasting leaves one, becomes the space that Markdown needs there."""
    return re.sub(r"(?m)^( *(?:#+|[-*+]|\d+\.))\xa0", r"\1 ", text) if "\xa0" in text else text


def without_fences(text: str) -> str:
    """`text` with a blank line in place of each fenced code block. It may be an excerpt that ends inside one."""
    return re.sub(_FENCED, "", text) if "```" in text or "~~~" in text else text


def escape(text: str) -> str:
    """One line that Markdown shows as it was typed, also as a link's label or in a table's cell."""
    return re.sub(r"[\\`*\[\]<>&~|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(one_line(text)))


def code_span(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks}{text}{ticks}" if len(ticks) == 1 else f"{ticks} {text} {ticks}"


def code_block(text: str, language: str = "text") -> str:
    ticks = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"
