"""Having the model word an addition to a skill."""

from pydantic import BaseModel, Field

from hardwon.documents.draft import Line, Markdown
from hardwon.mining.model.interface import Model

_TASK = (
    "Write the smallest addition to the skill that would make an agent act on the learning: one instruction, in the "
    "skill's own style, with its reason and without the history. Where the notes disagree, the first is the newest."
)
_MOST_CHARACTERS = 2_000


class SkillEdit(BaseModel):
    covered: bool = Field(description="True if the skill already says this.")
    section: Line = Field(description="The skill's heading under which it belongs, or a new one.")
    text: Markdown = Field(description="The Markdown to add.")
    validation: Line = Field(description="One sentence: how to check that the skill has improved.")


def draft_skill_edit(model: Model, skill_text: str, learning: str) -> SkillEdit:
    return model.ask(_TASK, {"skill": skill_text, "learning": learning}, SkillEdit, _fault_in)


def _fault_in(edit: SkillEdit) -> str:
    if not (edit.covered or edit.text.strip()):
        return "text is empty"
    return f"text is over {_MOST_CHARACTERS} characters" if len(edit.text) > _MOST_CHARACTERS else ""
