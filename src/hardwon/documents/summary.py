"""Short summaries of a lesson, even one that lacks the usual sections."""

import re

from hardwon.documents import markdown
from hardwon.documents.lesson import Lesson
from hardwon.workspace.text import one_line, shorten

_MAX_CHARACTERS = 420
_MAX_LINES = 7
_MIN_CHARACTERS = 140
_BLOCK = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,})[^\n]*\n(.*?)^[ \t]*\1|((?:^[ \t]*(?!```|~~~)\S[^\n]*\n?)+)")


def problem_of(lesson: Lesson) -> str:
    first = lesson.sections[0].text if lesson.sections else ""
    text = lesson.part("problem") or lesson.part("symptoms") or _field(lesson, "problem_summary", "summary")
    return text or f"{lesson.lead}\n\n{first}".strip()


def remedy_of(lesson: Lesson) -> str:
    """The cause and the solution."""
    if solution := lesson.part("solution"):
        return f"{lesson.part('cause')}\n\n{solution}".strip()
    rest = (section.text for section in lesson.sections if section.role in (None, "cause", "prevention"))
    return "\n\n".join(rest).strip() or lesson.lead


def fix_of(lesson: Lesson) -> str:
    """What to do, in a few lines of plain text."""
    text = _field(lesson, "solution_summary", "fix_summary") or lesson.part("solution") or lesson.part("prevention")
    text = re.split(r"\n(?:#+ Verification\n|- Further case, \d)", text, maxsplit=1)[0]
    return opening_of(text or _field(lesson, "summary", "description") or remedy_of(lesson) or problem_of(lesson))


def opening_of(text: str) -> str:
    """The start of some Markdown: paragraphs on one line each, and code indented."""
    lines: list[str] = []
    for block in _BLOCK.finditer(text[:6000]):
        is_introduced = not lines or lines[-1].endswith((":", "："))
        if not is_introduced and sum(map(len, lines)) >= _MIN_CHARACTERS:
            break
        lines += _prose_lines(block[3]) if block[3] else _code_lines(block[2])
    return _within_limits(lines)


def _field(lesson: Lesson, *names: str) -> str:
    return next(filter(None, map(lesson.document.front.text, names)), "")


def _prose_lines(paragraph: str) -> list[str]:
    items = re.split(r"\n(?=\s*(?:[-*+|]|\d+[.)]|#+) )|(?<=:)\n", re.sub(r"(?m)^#+ +(.*?):?$", r"\1:", paragraph))
    return [line for item in items if (line := one_line(markdown.plain(item))).strip("-|: ")]


def _code_lines(code: str) -> list[str]:
    lines = [line.rstrip() for line in code.expandtabs(4).split("\n") if line.strip()]
    indent = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    return [f"  {shorten(line[indent:], 120)}" for line in lines]


def _within_limits(lines: list[str]) -> str:
    kept: list[str] = []
    room = _MAX_CHARACTERS
    for line in lines:
        if len(kept) == _MAX_LINES or room < min(len(line), 60):
            kept[-1] = kept[-1].removesuffix("…") + ("…" if kept[-1].endswith("…") else " …")
            break
        kept.append(shorten(line, room))
        room -= len(kept[-1])
    return "\n".join(kept)
