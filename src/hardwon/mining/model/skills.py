"""What the model is asked about skills: which of them a learning could improve, and how to word the addition."""

import enum
import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field, create_model

from hardwon.analysis.secrets import redact
from hardwon.documents.draft import Line, Markdown
from hardwon.mining.model.interface import MalformedReplyError, Model, ModelError
from hardwon.workspace.cache import JsonCache
from hardwon.workspace.text import shorten

_RELEVANCE_TASK = (
    "For each item, name every skill that the item could improve. Judge by what the item means, not by the words in "
    "it: one that merely mentions a test or a review is not about testing or reviewing. If none fits, answer general."
)
_MAX_BATCH = 25
_ITEM_CHARACTERS = 700
_TOKENS_PER_ITEM = 500  # of the model's input, with the skills' share
_MAX_MALFORMED_BATCHES = 2

_EDIT_TASK = (
    "Write the smallest addition to the skill that would make an agent act on the learning: one instruction, in the "
    "skill's own style, with its reason and without the history. Where the notes disagree, the first is the newest."
)
_MAX_EDIT_CHARACTERS = 2_000


def classify(model: Model, texts: Sequence[str], skills: Mapping[str, str]) -> dict[str, list[str]]:
    """The skills for each text that the model could judge. Answers are cached, so a failed run can be resumed."""
    cache = _AnswerCache(model, skills)
    pending = [text for text in dict.fromkeys(texts) if cache.get(text) is None]
    size = min(_MAX_BATCH, model.input_tokens // _TOKENS_PER_ITEM)
    batches = [pending[start : start + size] for start in range(0, len(pending), size)]
    malformed = 0
    for batch in model.workspace.reporter.progress(batches, f"Asking {model.name}"):
        try:
            cache.add(_ask(model, batch, skills))
        except ModelError as error:
            model.workspace.reporter.note(str(error))
            malformed += 1
            if not isinstance(error, MalformedReplyError) or malformed == _MAX_MALFORMED_BATCHES:
                break
    return {text: labels for text in texts if (labels := cache.get(text)) is not None}


def _ask(model: Model, texts: Sequence[str], skills: Mapping[str, str]) -> dict[str, list[str]]:
    name: Any = enum.Enum("Skill", {f"skill{number}": skill for number, skill in enumerate(skills)})  # type: ignore[misc]
    keyed = {f"item{number}": text for number, text in enumerate(texts, 1)}
    fields: dict[str, Any] = {key: (list[name], Field(max_length=len(skills))) for key in keyed}
    material = {
        "skills": "\n".join(f"{skill}: {description}" for skill, description in skills.items()),
        "items": "\n".join(f"{key}: {shorten(redact(text)[0], _ITEM_CHARACTERS)}" for key, text in keyed.items()),
    }

    def validate(answer: BaseModel) -> str:
        judged_nothing = len(keyed) > 2 and all(len(set(given)) == len(skills) for _, given in answer)
        return "it names every skill for every item" if judged_nothing else ""

    reply = model.ask(_RELEVANCE_TASK, material, create_model("Relevance", **fields), validate).model_dump(mode="json")
    return {text: list(dict.fromkeys(reply[key])) for key, text in keyed.items()}


class _AnswerCache:
    """Answers in the cache, for one model and one set of skills."""

    def __init__(self, model: Model, skills: Mapping[str, str]) -> None:
        key = _digest(json.dumps([model.name, _RELEVANCE_TASK, skills]))
        self._cache = JsonCache(model.workspace.cache_dir / f"relevance-{key}.json")
        self._known: dict[str, list[str]] = {
            digest: labels
            for digest, labels in self._cache.load().items()
            if isinstance(labels, list) and all(isinstance(label, str) and label in skills for label in labels)
        }

    def get(self, text: str) -> list[str] | None:
        return self._known.get(_digest(text))

    def add(self, answers: Mapping[str, list[str]]) -> None:
        self._known |= {_digest(text): labels for text, labels in answers.items()}
        self._cache.save(self._known)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class SkillEdit(BaseModel):
    covered: bool = Field(description="True if the skill already says this.")
    section: Line = Field(description="The skill's heading under which it belongs, or a new one.")
    text: Markdown = Field(description="The Markdown to add.")
    validation: Line = Field(description="One sentence: how to check that the skill has improved.")


def draft_skill_edit(model: Model, skill_text: str, learning: str) -> SkillEdit:
    return model.ask(_EDIT_TASK, {"skill": skill_text, "learning": learning}, SkillEdit, _validate_edit)


def _validate_edit(edit: SkillEdit) -> str:
    if not (edit.covered or edit.text.strip()):
        return "text is empty"
    return f"text is over {_MAX_EDIT_CHARACTERS} characters" if len(edit.text) > _MAX_EDIT_CHARACTERS else ""
