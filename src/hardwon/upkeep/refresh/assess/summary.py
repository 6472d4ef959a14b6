"""The summary of a lesson from which it is assessed."""

import re
import zlib
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from hardwon.analysis.tokens import content_terms
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import plain

_NUMBERED_PROBLEM = re.compile(
    r"(?i)\W*(?:problema?|issue|bug|finding|incident|gotcha|问题|問題|문제) ?#?(?:\d+|[a-e]\b|[一二三四五])(?!\d\d)"
)
_PROBLEM_LABEL = re.compile(r"(?im)^(?:\*\*|#{2,6} )(?:the )?(?:problem|symptoms?|issue)\b\W*?(?:\*\*|:|$)")
_RELATED_SHARE = 0.2  # parts that share this much of their words are about one problem
_MIN_PART_WORDS = 10
_MAX_PARTS = 30


@dataclass(frozen=True)
class LessonSummary:
    """What an assessment needs of a lesson. Holding every parsed lesson would take too much memory."""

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

    @classmethod
    def of(cls, lesson: Lesson) -> "LessonSummary":
        day = lesson.last_updated or lesson.date
        return cls(
            lesson.path,
            lesson.title,
            "/".join(lesson.subfolders[-1:]) or lesson.category or lesson.module or "other",
            lesson.modules,
            lesson.track,
            lesson.retired or ("stale" if lesson.document.front.text("stale_reason") else ""),
            day.isoformat() if day else "",
            len(lesson.text),
            checksum(lesson.text),
            lesson.supersedes,
            independent_problems(lesson),
            lesson.part("solution"),
        )


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def independent_problems(lesson: Lesson) -> list[str]:
    """The headings of the parts that could each be a lesson, if there are several."""
    outline = lesson.document.outline
    for level in (2, 3):
        parts: dict[str, set[str]] = {}
        for heading in (each for each in outline.headings if each.level == level):
            numbered = _NUMBERED_PROBLEM.match(heading.text)
            text = outline.under(heading)
            if (numbered or _PROBLEM_LABEL.search(text)) and len(parts) < _MAX_PARTS:
                words = set(content_terms(text))
                if len(words) >= _MIN_PART_WORDS and not (numbered and numbered[0] in _labels(parts)):
                    parts[plain(heading.text)] = words
        if (
            len(parts) > 1
            and mean(len(a & b) / len(a | b) for a, b in combinations(parts.values(), 2)) < _RELATED_SHARE
        ):
            return list(parts)
    return []


def _labels(parts: dict[str, set[str]]) -> list[str]:
    """`Bug 1` may head both its problem and its fix."""
    return [label[0] for heading in parts if (label := _NUMBERED_PROBLEM.match(heading))]
