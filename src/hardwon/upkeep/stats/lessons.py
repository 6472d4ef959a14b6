"""How many lessons there are, which problems came back, and which lessons get used."""

import datetime
import re
from collections import Counter
from typing import Any

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.search import read_recalls
from hardwon.workspace.workspace import Workspace

AGES = {"30d": 30, "90d": 90, "180d": 180, "365d": 365}  # each age band's upper bound in days, inclusive
_FURTHER_CASE = re.compile(r"(?:#{2,6}|[-*]) +Further case, \d{4}-\d\d-\d\d")
_MAX_RECALLED = 10


def lesson_stats(workspace: Workspace) -> dict[str, Any]:
    today = datetime.date.today()
    categories, statuses = Counter[str](), Counter[str]()
    ages = dict.fromkeys([*AGES, "older", "undated"], 0)
    titles: dict[str, str] = {}
    occurrences = Counter[str]()
    for lesson in Lessons(workspace):
        titles[lesson.key] = lesson.title
        categories[lesson.category or "uncategorised"] += 1
        statuses[lesson.retired or lesson.status] += 1
        ages[_age_of(lesson, today)] += 1
        occurrences[lesson.key] = _occurrences(lesson)
    log = read_recalls(workspace)
    recalled = Counter(path for recall in log for path in set(recall.paths) if path in titles)
    return {
        "total": len(titles),
        "by_category": dict(_ranked(categories)),
        "by_age": ages,
        "by_status": dict(_ranked(statuses)),
        "repeats": [{"path": p, "title": titles[p], "occurrences": n} for p, n in _ranked(occurrences) if n > 1],
        "recalls": len(log),
        "recalls_since": log[0].ts if log else None,
        "most_recalled": [{"path": p, "title": titles[p], "recalls": n} for p, n in _ranked(recalled)[:_MAX_RECALLED]],
        "never_recalled": [path for path in titles if path not in recalled],
    }


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _age_of(lesson: Lesson, today: datetime.date) -> str:
    written = lesson.date
    if written is None:
        return "undated"
    return next((name for name, days in AGES.items() if (today - written).days <= days), "older")


def _occurrences(lesson: Lesson) -> int:
    """The first time, and each further case that a capture added."""
    if "Further case" not in lesson.text:
        return 1
    return 1 + sum(bool(_FURTHER_CASE.match(line)) for _, line in lesson.document.outline.prose())
