"""The ways to give a draft: as flags, as a file, or as a form with a hint wherever something is missing."""

import os
import re
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from hardwon.capture import LABELS
from hardwon.cli import user_input
from hardwon.documents import (
    DRAFT_FIELDS,
    SECTION_KEYS,
    Dialect,
    Score,
    as_draft,
    contained,
    dump_yaml,
    parse_draft,
)
from hardwon.workspace import DRAFT_BYTES, Source, read_file

F = TypeVar("F", bound=Callable[..., Any])
_FLAGS = [field for field in DRAFT_FIELDS.values() if field.flag_names]
# What kind of lesson it is decides the later questions. The story comes next, and its classification last.
_ASKED_FIRST = ("title", "problem_type", "category")
_ASKED = sorted((field for field in DRAFT_FIELDS.values() if field.question), key=lambda field: field.closed)
QUESTIONS = {name: DRAFT_FIELDS[name].question for name in (*_ASKED_FIRST, *(field.name for field in _ASKED))}
_HINTS = {key: f"<!-- {QUESTIONS.get(key) or DRAFT_FIELDS[key].description} -->" for key in SECTION_KEYS}
_MAX_BYTES = 4 * DRAFT_BYTES + 8  # the longest draft in UTF-32, its byte order mark, and one character too many


def draft_flags(command: F) -> F:
    command = click.option("--score", metavar="S,F,U,S", callback=_score, help=f"{_factors()}, each 1 to 5.")(command)
    for field in reversed(_FLAGS):
        text = f"{field.flag_help} Repeatable." if field.is_list else field.flag_help
        command = click.option(*field.flag_names, field.name, metavar="TEXT", multiple=field.is_list, help=text)(
            command
        )
    return command


def draft_from_flags(flags: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in flags.items() if value}
    return given | {key: ",".join(given[key]) for key in given if DRAFT_FIELDS[key].shape == "names"}


def _factors() -> str:
    return ", ".join(Score.model_fields).capitalize()


def _score(_context: click.Context, _option: click.Parameter, value: str | None) -> dict[str, str] | None:
    if value is None:
        return None
    numbers = value.replace(",", " ").split()
    if len(numbers) != len(Score.model_fields):
        raise click.BadParameter(f"It takes four numbers, as in 4,3,3,2: {_factors().lower()}.")
    return dict(zip(Score.model_fields, numbers, strict=True))


def form_of(given: Mapping[str, Any], dialect: Dialect, *, gaps: bool = True) -> str:
    """Without `gaps`, only what the draft says, to be read rather than filled in."""
    draft = as_draft(given).model_dump(exclude_defaults=True)
    roles = [role for role in LABELS if role in SECTION_KEYS and (gaps or role in draft)]
    sections = [(LABELS[role], draft.pop(role, "") or _HINTS[role]) for role in roles]
    sections += draft.pop("sections", {}).items()
    draft |= draft.pop("fields", {})
    front = ""
    for key in dict.fromkeys(["title", "problem_type", *dialect.order, *draft]):
        if key in draft:
            front += dump_yaml({key: draft[key]})
        elif gaps and key in (*QUESTIONS, "tags") and key != "category":
            choices = dialect.closed.get(key) or (tuple(dialect.category_of) if key == "problem_type" else ())
            front += "".join(f"# {line}\n" for line in textwrap.wrap(", ".join(choices), 96)) + f"{key}:\n"
    return f"---\n{front}---\n" + "".join(f"\n## {heading}\n\n{contained(text, 2)}\n" for heading, text in sections)


def without_hints(text: str) -> str:
    return re.sub(f"(?m)^(?:{'|'.join(map(re.escape, _HINTS.values()))})", "", text)


def is_pipe(source: str) -> bool:
    return source == "-" or Path(source).is_fifo()


def read_text(source: str) -> str:
    """From a file, a named pipe, or stdin for `-`."""
    if source == "-":
        return user_input.read_start(_MAX_BYTES)
    if is_pipe(source):
        with open(source, "rb") as pipe:
            return Source(pipe.read(_MAX_BYTES)).text
    return read_file(Path(os.path.expanduser(source)), _MAX_BYTES).text


def parse_form(text: str, source: str) -> dict[str, Any]:
    """A draft in any format, less the form's hints. `source` names it in errors."""
    return parse_draft(without_hints(text), "stdin" if source == "-" else source)
