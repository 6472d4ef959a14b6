"""Deciding an overlap that the scores leave open."""

from pydantic import BaseModel, Field

from hardwon.documents.draft import Draft
from hardwon.mining.model.drafting import as_material
from hardwon.mining.model.interface import Model

_TASK = (
    "Do the draft and the lesson describe the same problem: the same cause, mended in the same way? "
    "A shared module, symptom or topic is not enough. If in doubt, they are not the same."
)


class Verdict(BaseModel):
    reason: str = Field(description="One sentence.")
    same: bool


def judge_overlap(model: Model, draft: Draft, lesson_path: str) -> Verdict:
    return model.ask(_TASK, {"draft": as_material(draft), "lesson": model.workspace.read(lesson_path).text}, Verdict)
