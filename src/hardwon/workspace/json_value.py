"""The one way in which a result becomes JSON, for `--json`, the MCP server and the report."""

import dataclasses
import datetime
import os
from collections.abc import Callable, Mapping
from typing import Any

# For `dataclasses.field(metadata=...)`.
NOT_IN_JSON = {"json": "never"}
OMIT_IF_EMPTY = {"json": "unless empty"}


def to_json(value: Any) -> Any:
    """`value` as dicts, lists and scalars.

    A dataclass or named tuple gives its fields. A result whose keys are not its fields names them in `to_dict`.
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "to_dict"):
        return to_json(value.to_dict())
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        return to_json(json_fields(value))
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return [to_json(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)]


def json_fields(value: Any) -> dict[str, Any]:
    """The fields that JSON shows of a dataclass or named tuple. A `to_dict` can start from these."""
    if not dataclasses.is_dataclass(value):
        return dict(value._asdict())
    return {
        field.name: getattr(value, field.name)
        for field in dataclasses.fields(value)
        if field.metadata != NOT_IN_JSON and (field.metadata != OMIT_IF_EMPTY or getattr(value, field.name))
    }


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to every text in it, keys included."""
    if isinstance(value, dict):
        return {change(key): map_texts(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
