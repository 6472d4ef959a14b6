"""TOML frontmatter, between `+++` lines as Hugo and Zola write it. Values are read as text, just as YAML's are."""

import datetime
import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from hardwon.documents.yaml_text import TooBigError
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError

# What may start a key's value or a table. Inside a string or an array of several lines, it starts nothing.
STATEMENT = re.compile(r"""\s*(?:(?P<table>\[\[?)\s*)?(?P<key>[\w-]+|"[^"]*"|'[^']*')\s*(?(table)[.\]]|[.=])""")


def load(text: str) -> dict[str, Any]:
    try:
        values: dict[str, Any] = _as_text(tomllib.loads(text, parse_float=str), 0)
    except RecursionError:
        raise TooBigError(f"TOML is nested over {limits.YAML_DEPTH} levels deep") from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        message = f"not valid TOML: {cause[:1].lower()}{cause[1:]}"
        raise HardwonError(message, line=int(line[1]) if line else text.count("\n") + 1) from None
    return values


def _as_text(value: Any, depth: int) -> Any:
    if depth > limits.YAML_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _as_text(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_text(item, depth + 1) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def key_lines(lines: Sequence[str], *, valid: bool) -> list[tuple[int, str]]:
    """The line on which each top-level key or table starts. In TOML that is not `valid`, that is a guess."""
    starts: list[tuple[int, str]] = []
    previous, in_table = 0, False
    for number, line in enumerate(lines):
        statement = STATEMENT.match(line)
        if not statement or (valid and not _is_complete(lines[previous:number])):
            continue
        previous, key = number, statement["key"].strip("\"'")
        if (statement["table"] or not in_table) and not (starts and starts[-1][1] == key):
            starts.append((number, key))
        in_table = in_table or bool(statement["table"])
    return starts


def _is_complete(lines: Sequence[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        return False
    return True


def edited(text: str, key: str, value: Any, *, extend: bool = False) -> str:
    """`text` with a key set to `value`, removed if that is None, or with its array extended. Comments stay."""
    import tomlkit  # slow to import, and reading does without it

    document = tomlkit.parse(text)
    if value is None:
        document.pop(key, None)
    elif extend:
        array: Any = document[key]
        for item in value:
            array.append(_writable(item))
    else:
        document[key] = _writable(value)
    return document.as_string()


def _writable(value: Any) -> Any:
    """TOML has no null, so such a key is left out."""
    if isinstance(value, Mapping):
        return {key: _writable(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_writable(item) for item in value if item is not None]
    return value if isinstance(value, int | float | datetime.date) else str(value)
