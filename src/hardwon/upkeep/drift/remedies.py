"""The code that a lesson gives as its remedy, cut into pieces that can be searched for."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from hardwon.analysis.definitions import is_comment
from hardwon.documents.lesson import Lesson
from hardwon.fixes import Snippet, quoted_code
from hardwon.upkeep.drift.code_search import squeezed

_MIN_LINE_LENGTH = 14  # without spaces; a shorter line of code could be anywhere
_MIN_SETTING_LENGTH = 8
_MAX_LINE_LENGTH = 300
_MAX_PIECES = 300

_TRAILING_COMMENT = re.compile(r"\s+(?://|#|--|<-+|←) .*$")
_NOT_THE_REMEDY = re.compile(r"\s*(?:import|from \S+ import|use|using|package|#include)\b|.*(?:\.\.\.(?![\w\[({])|…)")
_SETTING = re.compile(
    r"""(?i)[\w\s."'$-]*?[\w"'](?:\s*:\s*[\w&]+)?\s*[=:]\s*(?:-?\d[\w.]*(?:\s*\*\s*\d+)*|true|false|"[^"]*"|'[^']*')[,;]?"""
)
_FLAG = re.compile(r"--[a-z][\w-]{4,}(?:=\S+)?")
_CALL_OR_CONSTANT = re.compile(r"\b(?:[A-Za-z]\w*(?:_[a-z]|[a-z][A-Z])\w*(?=\()|[A-Z][A-Z\d]+(?:_[A-Z\d]+)+\b)")
_MESSAGE = re.compile(r"""["'`]([A-Za-z][\w,:'-]*(?: \w[\w,:'-]*){3,})""")


class Piece(NamedTuple):
    kind: Literal["line", "setting", "name", "message"]
    code: str
    line: int  # in the lesson, from 1; 0 for a line of the fix's commit
    snippet: int  # the same for the pieces of one code block


def remedy_pieces(lesson: Lesson) -> list[Piece]:
    """Code that is also quoted as the mistake is left out, since it is meant to be gone."""
    quoted = quoted_code(lesson)
    mistakes = squeezed("\n".join(each.code for each in quoted.mistakes if each.marked))
    pieces: dict[str, Piece] = {}
    for piece in (*(each for snippet in quoted.remedies for each in _in_snippet(snippet)), *_in_prose(lesson)):
        if len(pieces) < _MAX_PIECES and squeezed(piece.code) not in mistakes:
            pieces.setdefault(piece.code, piece)
    return list(pieces.values())


def code_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The distinctive ones among lines of code, each with its position."""
    for number, line in enumerate(lines):
        code = _TRAILING_COMMENT.sub("", line[: _MAX_LINE_LENGTH + 1]).strip()
        least = _MIN_SETTING_LENGTH if _is_setting(code) else _MIN_LINE_LENGTH
        is_distinctive = least <= len("".join(code.split())) and len(re.findall(r"\w+", code)) > 1
        if is_distinctive and len(line) <= _MAX_LINE_LENGTH and not (is_comment(code) or _NOT_THE_REMEDY.match(code)):
            yield number, code


def _is_setting(code: str) -> bool:
    return len(code) < 100 and bool(_SETTING.fullmatch(code))


def _in_snippet(snippet: Snippet) -> Iterator[Piece]:
    for offset, code in code_lines(snippet.code.split("\n")):
        line = snippet.line + offset
        yield Piece("setting" if _is_setting(code) else "line", code, line, snippet.line)
        yield from (Piece("name", name, line, snippet.line) for name in _CALL_OR_CONSTANT.findall(code))
        yield from (Piece("message", text, line, snippet.line) for text in _MESSAGE.findall(code))


def _in_prose(lesson: Lesson) -> Iterator[Piece]:
    """The settings, flags and expressions in the solution's code spans. Plain names are symbols, and found as such."""
    for section in lesson.sections_for("solution"):
        for number, line in lesson.document.outline.prose(section.line, section.end):
            for span in re.findall(r"`([^`]{1,200})`", line):
                if _FLAG.fullmatch(span) or (_is_setting(span) and len(span) >= _MIN_SETTING_LENGTH):
                    yield Piece("setting", span, number + 1, number + 1)
                elif re.search(r"\w\([^()]|[=<>]", span):
                    yield from (Piece("line", code, number + 1, number + 1) for _, code in code_lines([span]))
