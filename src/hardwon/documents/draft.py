"""A lesson that is not yet written."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model, field_validator

from hardwon.documents import yaml_text
from hardwon.documents.fields import DRAFT_FIELDS, field_of
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean, one_line

_UNVERIFIED = r"(?i)(?:not yet|(?:not (?:yet )?|un)(?:verified|tested|confirmed)(?: yet)?)\.?"


def _clean(text: str) -> str:
    """Text that a file can hold: one kind of line end, no NUL, no lone surrogates."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def _line(value: Any) -> str:
    return one_line(_clean(yaml_text.as_text(value)))


def _markdown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "\n".join("- " + _clean(item).replace("\n", "\n  ") for item in yaml_text.as_list(list(value)))
    text = value if isinstance(value, str) else yaml_text.as_text(value)
    return _clean(text).rstrip().lstrip("\n")


def _items(value: Any) -> list[str]:
    items = yaml_text.as_list(list(value) if isinstance(value, tuple) else value)
    return list(dict.fromkeys(_clean(item).strip() for item in items))


def _names(value: Any) -> list[str]:
    return [one_line(name) for name in _items(value.split(",") if isinstance(value, str) else value)]


Line = Annotated[str, BeforeValidator(_line)]
Markdown = Annotated[str, BeforeValidator(_markdown)]
Items = Annotated[list[str], BeforeValidator(_items)]
Names = Annotated[list[str], BeforeValidator(_names)]
Route = Literal["lesson", "guard", "skill", "decision", "personal", "one-off"]


class Score(BaseModel):
    """How much a lesson is worth keeping. Each factor runs from 1 to 5."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    severity: int = Field(ge=1, le=5, description="How much it hurt.")
    frequency: int = Field(ge=1, le=5, description="How likely it is to return.")
    uniqueness: int = Field(ge=1, le=5, description="How hard it would be to find elsewhere.")
    scope: int = Field(ge=1, le=5, description="1 is one file, 2 to 3 several, 4 to 5 systemic.")

    @property
    def compound(self) -> int:
        return self.severity * self.frequency * self.uniqueness * self.scope


# The type and the default of a key: by its shape, or by its name where the shape is `other`.
_TYPES: dict[str, tuple[Any, Any]] = {
    "line": (Line, ""),
    "date": (Line, ""),
    "markdown": (Markdown, ""),
    "items": (Items, []),
    "names": (Names, []),
    "verified": (bool | str | None, None),
    "score": (Score | None, None),
    "route": (Route, "lesson"),
    "guards": (list[dict[str, Any]], []),
    "fields": (dict[str, Any], {}),
    "sections": (dict[Line, Markdown], {}),
}


def _model_of_the_table() -> type[BaseModel]:
    keys: dict[str, Any] = {}
    for name, field in DRAFT_FIELDS.items():
        kind, default = _TYPES[name if field.shape == "other" else field.shape]
        keys[name] = (kind, Field(default, description=field.description))
    return create_model("DraftKeys", **keys)


if TYPE_CHECKING:

    class _DraftKeys(BaseModel):
        """What a type checker is told. A new field needs a line here only if code reads it by name."""

        title: str = ""
        problem_type: str = ""
        module: str = ""
        component: str = ""
        severity: str = ""
        root_cause: str = ""
        resolution_type: str = ""
        category: str = ""
        track: str = ""
        problem: str = ""
        tried: str = ""
        cause: str = ""
        solution: str = ""
        prevention: str = ""
        examples: str = ""
        target: str = ""
        date: str = ""
        tags: list[str] = []
        symptoms: list[str] = []
        applies_when: list[str] = []
        files: list[str] = []
        commits: list[str] = []
        related: list[str] = []
        supersedes: list[str] = []
        verified: bool | str | None = None
        score: Score | None = None
        route: Route = "lesson"
        guards: list[dict[str, Any]] = []
        fields: dict[str, Any] = {}
        sections: dict[str, str] = {}

else:
    _DraftKeys = _model_of_the_table()


class Draft(_DraftKeys):
    """A solved problem. Which keys are required depends on the repository's dialect."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("verified", mode="before")
    @classmethod
    def _yes_or_no(cls, value: Any) -> Any:
        if isinstance(value, bool) or value is None:
            return value
        text = _markdown(value).strip()
        if re.fullmatch(_UNVERIFIED, text):
            return False
        words = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": None}
        return words.get(text.lower(), text)

    @field_validator("route", mode="before")
    @classmethod
    def _route_spelling(cls, value: Any) -> str:
        return _line(value).lower().replace("_", "-").replace(" ", "-") or "lesson"


def as_draft(given: "Draft | Mapping[str, Any]") -> Draft:
    """A `Draft` from a mapping. Everything that is wrong with it is named in one error."""
    if isinstance(given, Draft):
        given = given.model_dump(exclude_defaults=True)
    if not isinstance(given, Mapping):
        raise HardwonError(f"a draft is a mapping of keys to values, not {type(given).__name__}")
    _require_size_limits(given)
    values: dict[str, Any] = {}
    for key, value in given.items():
        name = field_of(str(key))
        if name in values:
            raise HardwonError(f"the draft gives {name} twice, the second time as {key}")
        if value is not None:
            values[name] = value
    extra = {name: values.pop(name) for name in ("related_components", "status") if name in values}
    if extra and isinstance(values.setdefault("fields", {}), dict):
        values["fields"] = values["fields"] | extra
    try:
        return _with_list_limits(Draft.model_validate(values))
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(each)}" for each in error.errors())
        raise HardwonError(f"the draft cannot be used:{problems}") from None


def _explain(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        hint = did_you_mean(key, Draft.model_fields) or "Put extra frontmatter under `fields`."
        return f"{key} is not a key of a draft. {hint}"
    if key == "score":
        return f"score needs {', '.join(Score.model_fields)}, each from 1 to 5"
    return f"{key}: {error['msg'][:1].lower()}{error['msg'][1:]}"


def _with_list_limits(draft: Draft) -> Draft:
    for key, value in draft:
        if isinstance(value, list | dict) and len(value) > limits.DRAFT_ITEMS:
            cause = f"the draft has {len(value):,} items in {key}, over the limit of {limits.DRAFT_ITEMS}"
            raise HardwonError(cause, fix="Keep the most useful ones.")
    return draft


def _require_size_limits(draft: Mapping[str, Any]) -> None:
    size = 0
    pending: list[tuple[Any, int]] = [(draft, 0)]
    while pending:
        value, depth = pending.pop()
        size += len(value) if isinstance(value, str) else 1
        if depth > limits.YAML_DEPTH:
            raise HardwonError(f"the draft is nested over {limits.YAML_DEPTH} levels deep")
        if size > limits.DRAFT_BYTES:
            raise HardwonError(f"the draft is over the limit of {limits.DRAFT_BYTES // limits.MB} MB")
        if isinstance(value, Mapping | list | tuple):
            pending += ((inner, depth + 1) for inner in (value.values() if isinstance(value, Mapping) else value))
