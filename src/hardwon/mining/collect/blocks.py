"""Markdown as a flat run of headings, bullets, table rows and other text."""

import functools
import re
import textwrap
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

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


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def _without_marker(lines: list[str]) -> str:
    first = _MARKER.sub("", lines[0], count=1)
    return f"{first}\n{textwrap.dedent(chr(10).join(lines[1:]))}".strip()


@functools.cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "text_join"])
