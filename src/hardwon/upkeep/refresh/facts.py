"""What a review keeps of a lesson once it has been read."""

import zlib
from dataclasses import dataclass

from hardwon.analysis.definitions import is_comment
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.refresh.splitting import independent_problems

_TELLING = 20  # characters; a shorter line of code could be anywhere
_MOST_LINES = 200


@dataclass(frozen=True)
class Facts:
    path: str
    title: str
    area: str
    modules: list[str]
    track: str
    retired: str
    date: str
    size: int
    checksum: int
    supersedes: list[str]
    split: list[str]
    solution: str
    code: dict[str, int]  # the telling lines of the solution's code, squeezed, with their line numbers

    @classmethod
    def of(cls, lesson: Lesson) -> "Facts":
        day = lesson.last_updated or lesson.date
        return cls(
            lesson.path,
            lesson.title,
            "/".join(lesson.place[-1:]) or lesson.category or lesson.module or "other",
            lesson.modules,
            lesson.track,
            lesson.retired or ("stale" if lesson.document.front.text("stale_reason") else ""),
            day.isoformat() if day else "",
            len(lesson.text),
            checksum(lesson.text),
            lesson.supersedes,
            independent_problems(lesson),
            lesson.part("solution"),
            _code_of(lesson),
        )


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def squeezed(line: str) -> str:
    """A line of code without what a formatter may change."""
    return "".join(line.split()).replace("'", '"').rstrip(",;")


def _code_of(lesson: Lesson) -> dict[str, int]:
    outline = lesson.document.outline
    found: dict[str, int] = {}
    for section in lesson.sections_for("solution"):
        for fence in (each for each in outline.fences if section.line < each.start < section.end):
            for number in range(fence.start, fence.end):
                line = outline.lines[number]
                if fence.language == "diff":
                    line = "" if line.lstrip().startswith("-") else line.lstrip().removeprefix("+")
                if len(code := squeezed(line)) >= _TELLING and not is_comment(line) and len(found) < _MOST_LINES:
                    found.setdefault(code, number + 1)
    return found
