"""The lesson that replaces one whose solution no longer holds."""

from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.lessons import Lessons
from hardwon.mining.model.drafting import WRITABLE, write_parts
from hardwon.mining.model.interface import Model

_TASK = (
    "The lesson is out of date: the evidence shows how the code that it relies on has changed. Write its successor. "
    "Keep what is still true of the problem and its cause, and describe the solution as the current code has it. "
    "Name only files and symbols that exist now."
)


def draft_successor(model: Model, lesson_path: str, evidence: str) -> Draft:
    """A draft that supersedes the lesson. It has been neither checked against the dialect nor written."""
    lesson = Lessons(model.workspace).find(lesson_path)
    material = {"lesson": lesson.text, "evidence": evidence}
    written = write_parts(model, _TASK, material, WRITABLE, needed=("title", "problem", "solution"))
    inherited = {"symptoms": lesson.symptoms[:5], "tags": lesson.tags[:8]}
    place = {"module": lesson.module} if lesson.module else {}
    return as_draft(inherited | written | place | {"supersedes": [lesson.path]})
