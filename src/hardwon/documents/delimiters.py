"""Where a file's frontmatter is, even when its `---` lines are wrong or missing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.documents import fields, toml_text
from hardwon.documents.quoting import KEY, SyntaxFault

_OPENER = re.compile(r"\s*(?:-{3,}(?!.*-$)\S*.*|-{2,}|[—–]+-*)\s*")
_CLOSER = re.compile(r"(?:-{3,}.*|--|[—–]+-*|\.\.\.)\s*")
_HEADING = re.compile(r"#{1,6} ")
_MAPPING = re.compile(r"""\w+:|\{\s*(?:$|["']?\w+["']?:)""")  # with no space after its colon, or in braces
_MAX_LINES_ABOVE = 12
_LATE = "frontmatter must start on the first line"


class FrontmatterBlock(NamedTuple):
    """Line numbers from 0: the fields are `start:end`, and with their delimiters they are `first:after`."""

    first: int
    start: int
    end: int
    after: int
    faults: tuple[SyntaxFault, ...]
    is_toml: bool = False


def find_block(lines: Sequence[str]) -> FrontmatterBlock | None:
    """The frontmatter among `lines` (given without their ends), if the file seems to have any."""
    if toml := _toml_block(lines):
        return toml
    opener = _opener(lines)
    if opener is None:
        return _block_without_opener(lines)
    faults = []
    if opener:
        faults.append(SyntaxFault("delimiter-late", opener, _LATE))
    end, closed = _end(lines, opener + 1)
    for number in (opener, end) if closed else (opener,):
        if lines[number].rstrip() != "---":
            faults.append(SyntaxFault("delimiter-wrong", number, f"the delimiter is {lines[number][:20]!r}, not ---"))
    if not closed:
        faults.append(SyntaxFault("delimiter-unclosed", opener, "frontmatter is never closed with ---"))
    return FrontmatterBlock(opener, opener + 1, end, end + closed, tuple(faults))


def _toml_block(lines: Sequence[str]) -> FrontmatterBlock | None:
    """`+++` counts on the first line, or after blank lines and a title."""
    lead = (number for number, line in enumerate(lines[:_MAX_LINES_ABOVE]) if line.strip() and not _HEADING.match(line))
    opener = next(lead, None)
    if opener is None or lines[opener].strip() != "+++":
        return None
    faults = [SyntaxFault("delimiter-late", opener, _LATE)] if opener else []
    below = range(opener + 1, len(lines))
    if end := next((number for number in below if lines[number].rstrip() == "+++"), 0):
        return FrontmatterBlock(opener, opener + 1, end, end + 1, tuple(faults), is_toml=True)
    end = next((number for number in below if not toml_text.STATEMENT.match(lines[number])), len(lines))
    faults.append(SyntaxFault("delimiter-unclosed", opener, "frontmatter is never closed with +++"))
    return FrontmatterBlock(opener, opener + 1, end, end, tuple(faults), is_toml=True)


def _opener(lines: Sequence[str]) -> int | None:
    """A delimiter counts on the first line, or after blank lines and a title when fields follow it."""
    lead = 0
    for number, line in enumerate(lines[:_MAX_LINES_ABOVE]):
        if _OPENER.fullmatch(line):
            below = [text for text in lines[number + 1 : number + 30] if text.strip()]
            if lead:
                return number if _starts_with_fields(below) else None
            first = next((text for text in below if not text.startswith("#")), "")
            looks_like_yaml = KEY.match(first.lstrip()) or _MAPPING.match(first) or first.rstrip() == "---"
            return number if looks_like_yaml or _starts_with_fields(below[1:]) else None
        lead += bool(line.strip())
        if lead > 2 or _is_field(line):
            return None
    return None


def _is_field(line: str) -> bool:
    key = KEY.match(line)
    return bool(key and key[1].islower() and fields.field_of(key[1]) in fields.FRONTMATTER_FIELDS)


def _starts_with_fields(lines: Sequence[str]) -> bool:
    return bool(lines and KEY.match(lines[0]) and any(_is_field(line) for line in lines[:6]))


def _block_without_opener(lines: Sequence[str]) -> FrontmatterBlock | None:
    if not _starts_with_fields(lines):
        return None
    end, closed = _end(lines, 0)
    if not closed and sum(_is_field(line) for line in lines[:end]) < 2:
        return None
    fault = SyntaxFault("delimiter-missing", 0, "frontmatter has no opening ---")
    return FrontmatterBlock(0, 0, end, end + closed, (fault,))


def _end(lines: Sequence[str], start: int) -> tuple[int, bool]:
    """The line after the YAML, and whether a delimiter stands there."""
    end = start
    for number in range(start, len(lines)):
        line = lines[number]
        if _CLOSER.fullmatch(line):
            return number, True
        if not line.strip():
            continue
        after_gap = number > start and not lines[number - 1].strip()
        if (after_gap or not _is_yaml(line) or _HEADING.match(line)) and not _is_still_frontmatter(lines, number):
            break
        end = number + 1
    return end, False


def _is_yaml(line: str) -> bool:
    return line[0] in " \t#]}" or line.startswith("- ") or bool(KEY.match(line))


def _is_still_frontmatter(lines: Sequence[str], number: int) -> bool:
    """Whether a doubtful line is still frontmatter, and not the start of a body whose delimiter is missing."""
    line = lines[number]
    if line[0] in " \t" or _is_field(line):
        return True
    for later in range(number, min(number + 200, len(lines))):
        text = lines[later]
        if _CLOSER.fullmatch(text) or _is_field(text):
            return True
        if not text.strip() and not _yaml_follows(lines, later):
            return False
        if text.startswith("```"):
            return False
    return False


def _yaml_follows(lines: Sequence[str], blank: int) -> bool:
    text = next((line for line in lines[blank : blank + 10] if line.strip()), "")
    if _CLOSER.fullmatch(text):  # after a heading or prose, it is a horizontal rule
        return _is_yaml(lines[blank - 1] or " ") and not _HEADING.match(lines[blank - 1])
    key = KEY.match(text)
    return text[:1] in (" ", "\t") or bool(key and re.fullmatch(r"[a-z][\w-]*", key[1]))
