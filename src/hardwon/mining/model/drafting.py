"""Having the model write parts of a draft."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema, create_model

from hardwon.documents.dialects import FOLDERS, RESOLUTION_TYPES, ROOT_CAUSES, SEVERITIES
from hardwon.documents.draft import Draft, Items, Line, Markdown, Names, as_draft
from hardwon.mining.model.interface import Model

_CLOSED = {
    "problem_type": tuple(FOLDERS),
    "severity": SEVERITIES,
    "root_cause": ROOT_CAUSES,
    "resolution_type": RESOLUTION_TYPES,
}
# Whether a fix was verified, its score, its route, what it cites and what it enforces are not a model's to say.
# The prose comes first, so that a model has thought about the problem by the time it classifies it.
_OPEN: dict[str, tuple[Any, dict[str, int]]] = {
    "problem": (Markdown, {"max_length": 8000}),
    "symptoms": (Items, {}),
    "tried": (Markdown, {"max_length": 8000}),
    "cause": (Markdown, {"max_length": 8000}),
    "solution": (Markdown, {"max_length": 8000}),
    "prevention": (Markdown, {"max_length": 8000}),
    "examples": (Markdown, {"max_length": 8000}),
    "title": (Line, {"max_length": 200}),
    "module": (Line, {"max_length": 80}),
    "tags": (Names, {}),
}
_MOST_ITEMS = 5
WRITABLE = tuple(name for name in (*_OPEN, *_CLOSED) if name != "examples")  # those come with an expansion

_COMPLETE = (
    "The draft describes a solved problem, for a colleague who will meet it again. Give the parts that it lacks. "
    "Quote error messages exactly. If neither the draft nor the evidence shows the cause, leave it empty: never guess."
)


def complete_draft(model: Model, draft: Draft, evidence: str = "") -> Draft:
    """The draft with its gaps filled. Nothing that it already says is changed."""
    gaps = [name for name in WRITABLE if not getattr(draft, name)]
    if not gaps:
        return draft
    given = draft.model_dump(exclude_defaults=True)
    return as_draft(given | write_parts(model, _COMPLETE, {"draft": as_material(draft), "evidence": evidence}, gaps))


def write_parts(
    model: Model, task: str, material: dict[str, str], names: Iterable[str], needed: Iterable[str] = ()
) -> dict[str, Any]:
    """The named keys of a draft, without those that the model left empty. It may leave none of `needed` so."""

    def fault_in(reply: BaseModel) -> str:
        return next((f"{name} is empty" for name in needed if not getattr(reply, name)), "")

    fields: dict[str, Any] = {name: _field(name) for name in names}
    reply = model.ask(task, material, create_model("Parts", **fields), fault_in)
    return {name: value[:_MOST_ITEMS] if isinstance(value, list) else value for name, value in reply if value}


def as_material(draft: Draft) -> str:
    """As text and not as JSON, whose escapes would hide a secret from the redaction."""
    given = draft.model_dump(
        exclude_defaults=True, include={*WRITABLE, "applies_when", "examples", "files", "verified"}
    )
    return "\n\n".join(f"{name}:\n{_as_text(value)}" for name, value in given.items())


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(f"- {item}" for item in value)
    return value if isinstance(value, str) else json.dumps(value)


def _field(name: str) -> tuple[Any, Any]:
    if name in _CLOSED:
        # The cause is the one thing that may be unknown; the rest are judgements that can always be made.
        choices = (*_CLOSED[name], "") if name == "root_cause" else _CLOSED[name]
        return Annotated[Literal[choices], BeforeValidator(_spelling)], ...
    kind, limits = _OPEN[name]
    # A server turns the schema into a grammar, and some cannot hold a length of thousands.
    shown: dict[str, Any] = {"type": "array", "items": {"type": "string"}, "maxItems": _MOST_ITEMS}
    if limits:
        shown = {"type": "string"} | ({"maxLength": limits["max_length"]} if kind is Line else {})
    shown["description"] = Draft.model_fields[name].description or "Code, before and after."
    return Annotated[kind, Field(max_length=limits.get("max_length")), WithJsonSchema(shown)], ...


def _spelling(value: object) -> str:
    return str(value or "").strip().lower().replace("-", "_").replace(" ", "_")
