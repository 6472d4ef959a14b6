"""A lesson that is not yet written."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from hardwon.documents import yaml_text
from hardwon.documents.dialects import FOLDERS, RESOLUTION_TYPES, ROOT_CAUSES, SEVERITIES
from hardwon.documents.fields import field_of
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean, one_line

_UNVERIFIED = r"(?i)(?:not yet|(?:not (?:yet )?|un)(?:verified|tested|confirmed)(?: yet)?)\.?"


def _clean(text: str) -> str:
    """Text that a file can hold: one kind of line end, no NUL, no half characters."""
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


class Draft(BaseModel):
    """A solved problem. Which keys are required depends on the repository's dialect."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Line = Field("", description="The problem and its cause in one line.")
    problem_type: Line = Field("", description=f"One of {', '.join(FOLDERS)}.")
    module: Line = Field("", description="The area of the code.")
    component: Line = Field("", description="Defaults to module.")
    severity: Line = Field("", description=f"One of {', '.join(SEVERITIES)}.")
    root_cause: Line = Field("", description=f"For a bug: one of {', '.join(ROOT_CAUSES)}.")
    resolution_type: Line = Field("", description=f"For a bug: one of {', '.join(RESOLUTION_TYPES)}.")
    category: Line = Field("", description="Follows from problem_type unless given.")
    track: Line = Field("", description="bug or knowledge. Follows from problem_type unless given.")
    tags: Names = Field([], description="Lower case, with hyphens.")
    symptoms: Items = Field([], description="What was seen, with error messages quoted exactly.")
    applies_when: Items = Field([], description="The situations in which guidance holds.")
    problem: Markdown = Field("", description="What went wrong, or the context.")
    tried: Markdown = Field("", description="What did not work, and why.")
    cause: Markdown = Field("", description="Why it happened, or why it matters.")
    solution: Markdown = Field("", description="The fix, or the guidance.")
    prevention: Markdown = Field("", description="How to keep it from returning.")
    examples: Markdown = Field("", description="Code or commands that show it.")
    files: Items = Field([], description="Paths from the repository's root.")
    commits: Names = Field([], description="The commits of the fix.")
    related: Items = Field([], description="Other lessons, issues or links.")
    verified: bool | str | None = Field(None, description="How the fix was shown to work; false refuses it.")
    score: Score | None = None
    route: Route = Field("lesson", description="Where this knowledge belongs.")
    target: Line = Field("", description="With route skill: the skill's name, or an instruction file.")
    supersedes: Items = Field([], description="The lessons that this one replaces.")
    guards: list[dict[str, Any]] = Field([], description="Checks that enforce the lesson.")
    date: Line = Field("", description="YYYY-MM-DD. Defaults to today.")
    fields: dict[str, Any] = Field({}, description="Further frontmatter, written as given.")
    sections: dict[Line, Markdown] = Field({}, description="Further sections, by heading.")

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
    _require_modest(given)
    values: dict[str, Any] = {}
    for key, value in given.items():
        name = field_of(str(key))
        if name in values:
            raise HardwonError(f"the draft gives {name} twice, the second time as {key}")
        if value is not None:
            values[name] = value
    further = {name: values.pop(name) for name in ("related_components", "status") if name in values}
    if further and isinstance(values.setdefault("fields", {}), dict):
        values["fields"] = values["fields"] | further
    try:
        return _with_modest_lists(Draft.model_validate(values))
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(each)}" for each in error.errors())
        raise HardwonError(f"the draft cannot be used:{problems}") from None


def _explain(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        hint = did_you_mean(key, Draft.model_fields) or "Put further frontmatter under `fields`."
        return f"{key} is not a key of a draft. {hint}"
    if key == "score":
        return f"score needs {', '.join(Score.model_fields)}, each from 1 to 5"
    return f"{key}: {error['msg'][:1].lower()}{error['msg'][1:]}"


def _with_modest_lists(draft: Draft) -> Draft:
    for key, value in draft:
        if isinstance(value, list | dict) and len(value) > limits.DRAFT_ITEMS:
            cause = f"the draft has {len(value):,} items in {key}, over the limit of {limits.DRAFT_ITEMS}"
            raise HardwonError(cause, fix="Keep the most telling ones.")
    return draft


def _require_modest(draft: Mapping[str, Any]) -> None:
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
