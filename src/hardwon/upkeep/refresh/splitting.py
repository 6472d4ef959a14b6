"""Lessons that cover several problems which have little to do with each other."""

import re
from itertools import combinations
from statistics import mean

from hardwon.analysis.stopwords import FILLER
from hardwon.analysis.tokens import terms
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import plain

_NUMBERED = re.compile(
    r"(?i)\W*(?:problema?|issue|bug|finding|incident|gotcha|问题|問題|문제) ?#?(?:\d+|[a-e]\b|[一二三四五])(?!\d\d)"
)
_OWN_PROBLEM = re.compile(r"(?im)^(?:\*\*|#{2,6} )(?:the )?(?:problem|symptoms?|issue)\b\W*?(?:\*\*|:|$)")
_RELATED = 0.2  # the share of their words from which parts are about one thing
_SUBSTANTIAL = 10
_MOST = 30


def independent_problems(lesson: Lesson) -> list[str]:
    """The headings of the parts that could each be a lesson, if there are several."""
    outline = lesson.document.outline
    for level in (2, 3):
        parts: dict[str, set[str]] = {}
        for heading in (each for each in outline.headings if each.level == level):
            numbered = _NUMBERED.match(heading.text)
            text = outline.under(heading)
            if (numbered or _OWN_PROBLEM.search(text)) and len(parts) < _MOST:
                words = set(terms(text)) - FILLER
                if len(words) >= _SUBSTANTIAL and not (numbered and numbered[0] in _labels(parts)):
                    parts[plain(heading.text)] = words
        if len(parts) > 1 and mean(len(a & b) / len(a | b) for a, b in combinations(parts.values(), 2)) < _RELATED:
            return list(parts)
    return []


def _labels(parts: dict[str, set[str]]) -> list[str]:
    """`Bug 1` may head both its problem and its fix."""
    return [label[0] for heading in parts if (label := _NUMBERED.match(heading))]
