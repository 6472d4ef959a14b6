"""What a tool is: a function of a `Repo` and its arguments, and an honest account of what it may do."""

import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from hardwon.workspace import HardwonError, to_json

_NULL = {"type": "null"}

Effect = Literal["reads", "adds", "rewrites"]
Limit = Annotated[int, Field(ge=1, le=200, description="The most to return.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]
DryRun = Annotated[bool, Field(description="Return the diff, and write nothing.")]
Commit = Annotated[bool, Field(description="Commit what was written, and nothing else.")]
Record = dict[str, Any]
Texts = Annotated[Sequence[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Result(BaseModel):
    """The keys of the command's `--json`. `notes` are what it would say on stderr."""

    model_config = ConfigDict(extra="allow")

    notes: list[str] = []


class Page(Result):
    """One part of a long result. `next_offset` is null on the last part, and `total` counts a list's items."""

    next_offset: int | None
    total: int = 0


class Tool(NamedTuple):
    """Its name and description are the function's. `idempotent` matters only where it writes."""

    function: Callable[..., Record]
    title: str
    effect: Effect = "reads"
    idempotent: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def arguments(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)[1:]

    @property
    def output_schema(self) -> type[Result]:
        return Page if "offset" in self.arguments else Result


def record(result: object) -> Record:
    """A library result as the keys of a tool's result."""
    return dict(to_json(result))


def require_one(**arguments: str) -> None:
    if sum(bool(value.strip()) for value in arguments.values()) != 1:
        raise HardwonError(f"give exactly one of {', '.join(arguments)}")


def require_none(reason: str, **arguments: object) -> None:
    """An argument that would have no effect is a misunderstanding, and the agent should hear of it."""
    if given := [name for name, value in arguments.items() if value]:
        raise HardwonError(f"{' and '.join(given)} cannot be used {reason}")


def plain_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """An input schema without references and nullable unions, which some hosts refuse, or titles and empty defaults."""
    return _plain(schema, schema.get("$defs", {}))


def _plain(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    node = {key: value for key, value in node.items() if key not in ("$defs", "title")}
    if not node.get("default", True):
        del node["default"]
    if "anyOf" in node:
        choices = [_plain(each, definitions) for each in node.pop("anyOf") if each != _NULL]
        node = (choices[0] if len(choices) == 1 else {"anyOf": choices}) | node
    elif "$ref" in node:
        return _plain(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    else:
        if "properties" in node:
            node["properties"] = {name: _plain(each, definitions) for name, each in node["properties"].items()}
        if "items" in node:
            node["items"] = _plain(node["items"], definitions)
    return node
