"""Short summaries of a lesson, even one that lacks the usual sections."""

from hardwon.documents.excerpt import opening_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.remedy import fix_of

__all__ = ["fix_of", "opening_of", "problem_of", "remedy_of"]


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


def _field(lesson: Lesson, *names: str) -> str:
    return next(filter(None, map(lesson.document.front.text, names)), "")
