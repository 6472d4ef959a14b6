"""The lesson that a name means, here or in a library."""

from typing import Any, NamedTuple

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.libraries import sources as libraries
from hardwon.workspace.workspace import Workspace


class Opened(NamedTuple):
    origin: str  # the library, or empty for the repository's own
    lesson: Lesson

    def to_dict(self) -> dict[str, Any]:
        """What `show --json` prints."""
        lesson = self.lesson
        sections = [{"heading": each.heading, "role": each.role, "text": each.text} for each in lesson.sections]
        return lesson.to_dict() | {"origin": self.origin, "sections": sections, "text": lesson.text}


def open_lesson(workspace: Workspace, name: str) -> Opened:
    """By path or slug, or by `LIBRARY:` and either."""
    return Opened(*(libraries.find_lesson(workspace, name) or ("", Lessons(workspace).find(name))))
