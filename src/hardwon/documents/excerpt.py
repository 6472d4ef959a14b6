"""A few lines of plain text that stand for some Markdown: whole sentences, and code only where it fits."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from hardwon.analysis.hidden import safe_text, visible_text
from hardwon.documents import markdown
from hardwon.workspace.text import one_line, shorten

MAX_CHARACTERS = 420
_MAX_LINES = 7
_ENOUGH_CHARACTERS = 140
_MIN_CHARACTERS = 60
_BLOCK = re.compile(
    r"(?ms)^[ \t]*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})[^\n]*\n(?P<code>.*?)(?:^[ \t]*\1|\Z)"
    r"|^(?P<marks>#+) +(?P<heading>[^\n]*)|(?P<prose>(?:^[ \t]*(?!```|~~~|#+ )\S[^\n]*\n?)+)"
)
_QUOTE_MARK_OR_TAG = r"(?m)(?P<span>`[^`\n]*`)|^[ \t]*(?:> ?)+(?:\[!\w+\])?|</?(?:details|summary|br ?/?|b|p)>"
_HUNK_HEADER = re.compile(r"@@ -\d")
_CHANGED_LINE = re.compile(r"(?!(?:---|\+\+\+) (?:\"?[ab]/|/dev/null))[-+].")
_LATER_STEP = re.compile(r"(?!1[.)])\d+[.)] ")
_BULLET = re.compile(r"( *)(?:[-*+]|\d+[.)]) ")
_POINTS_AHEAD = r"(?i)\b(?:this|these|following|follows|below|like so|run|use|add)\b[^.`]{0,30}$"
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.) (?![a-z])|(?<=。)")


class Block(NamedTuple):
    """A paragraph has a line for each of its list's items, indented if it is nested. Only a heading has a `level`."""

    kind: Literal["heading", "prose", "code"]
    lines: list[str]
    level: int = 0

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def opening_of(text: str) -> str:
    """The start of some Markdown: paragraphs on one line each, and code indented."""
    return excerpt_of(blocks_of(text))


def blocks_of(text: str) -> list[Block]:
    """Without hidden text or credentials, which go before anything is cut."""
    found = []
    for block in _BLOCK.finditer(safe_text(visible_text(text[:20_000]))):
        if block["heading"]:
            found.append(
                Block("heading", [one_line(markdown.plain(block["heading"])).rstrip(": ")], len(block["marks"]))
            )
        else:
            found.append(Block("prose", _prose_lines(block["prose"])) if block["prose"] else _code(block["code"] or ""))
    return [block for block in found if block.lines]


def sentences_of(line: str) -> list[str]:
    """A full stop inside a code span ends nothing."""
    found: list[str] = []
    for piece in filter(None, _SENTENCE_END.split(line)):
        if found and found[-1].count("`") % 2:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def excerpt_of(blocks: Sequence[Block]) -> str:
    """Code that would be cut short is left out, unless the prose says too little without it."""
    lines = _opening_lines(blocks, cut_code=False)
    if sum(map(len, lines)) < _MIN_CHARACTERS:
        lines = _opening_lines(blocks, cut_code=True)
    return within_limits(lines)


def _opening_lines(blocks: Sequence[Block], *, cut_code: bool) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        size, is_introduced = sum(map(len, lines)), bool(lines) and lines[-1].endswith((":", "："))
        if size >= _ENOUGH_CHARACTERS and not is_introduced and not _LATER_STEP.match(block.text):
            break
        fits = len(lines) + len(block.lines) <= _MAX_LINES and size + len(block.text) <= MAX_CHARACTERS
        is_pointed_at = is_introduced and bool(re.search(_POINTS_AHEAD, lines[-1]))
        if block.kind != "code" or fits or cut_code or is_pointed_at:
            lines += [f"{block.text}:"] if block.kind == "heading" else block.lines
        elif size >= _MIN_CHARACTERS:
            return [*lines[:-1], f"{lines[-1][:-1]}. …" if is_introduced else f"{lines[-1]} …"]
        elif is_introduced:
            lines[-1] = f"{lines[-1][:-1]}."
    return lines


def within_limits(lines: Sequence[str]) -> str:
    """As many whole lines, and then whole sentences, as there is room for."""
    kept: list[str] = []
    room = MAX_CHARACTERS
    for line in lines:
        if len(kept) == _MAX_LINES or len(line) > room:
            part = "" if len(kept) == _MAX_LINES else _start_of(line, room - 2)
            if part and (part[-1] != "…" or room > MAX_CHARACTERS // 2):
                kept.append(part)
            if kept[-1].endswith(":") and sum(map(len, kept[:-1])) >= _MIN_CHARACTERS:
                kept.pop()
            return "\n".join(kept) + ("" if kept[-1].endswith("…") else " …")
        kept.append(line)
        room -= len(line)
    return "\n".join(kept)


def _start_of(line: str, room: int) -> str:
    start = ""
    for sentence in sentences_of(line):
        if len(start) + len(sentence) >= room:
            break
        start = f"{start} {sentence}".lstrip()
    return start if len(start) >= min(_MIN_CHARACTERS, room // 2) else shorten(line, max(room, 1))


def _prose_lines(paragraph: str) -> list[str]:
    text = re.sub(_QUOTE_MARK_OR_TAG, lambda match: match["span"] or "", paragraph)
    items = re.split(r"\n(?=\s*(?:(?:[-*+]|\d+[.)]) |\|))|(?<=:)\n", text)
    indents = [len(bullet[1]) if (bullet := _BULLET.match(item)) else None for item in items]
    outermost = min((indent for indent in indents if indent is not None), default=0)
    return [
        f"  {line}" if (indent or 0) > outermost + 1 else line
        for item, indent in zip(items, indents, strict=True)
        if (line := one_line(markdown.plain(item))).strip("-|:*_= ")
    ]


def _code(code: str) -> Block:
    lines = [line.rstrip() for line in code.expandtabs(4).split("\n") if line.strip()]
    if any(map(_HUNK_HEADER.match, lines)):  # in a few lines, a diff's headers and context would crowd out the change
        lines = [line for line in lines if _CHANGED_LINE.match(line)] or lines
    indent = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    return Block("code", [f"  {shorten(line[indent:], 120)}" for line in lines])
