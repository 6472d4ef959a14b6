"""The keys of a draft as flags."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from hardwon.documents import Draft, Score

F = TypeVar("F", bound=Callable[..., Any])
_TEXTS = (
    "title", "problem_type", "module", "component", "severity", "root_cause", "resolution_type", "category", "track",
    "problem", "tried", "cause", "solution", "prevention", "examples", "verified", "route", "target",
)  # fmt: skip
_LISTS = {
    "symptoms": ("--symptom", "--symptoms"),
    "applies_when": ("--applies-when",),
    "tags": ("--tag", "--tags"),
    "files": ("--file", "--files"),
    "commits": ("--commits",),
    "related": ("--related",),
}
_SHORTER = {
    "problem_type": "Such as runtime_error, test_failure or best_practice.",
    "root_cause": "For a bug: such as logic_error, config_error or async_timing.",
    "resolution_type": "For a bug: such as code_fix, config_change or test_fix.",
    "route": "lesson, guard, skill, decision, personal or one-off.",
}


def draft_flags(command: F) -> F:
    flags = [click.option(f"--{key.replace('_', '-')}", metavar="TEXT", help=_help(key)) for key in _TEXTS]
    flags += [
        click.option(*names, key, metavar="TEXT", multiple=True, help=f"{_help(key)} Repeatable.")
        for key, names in _LISTS.items()
    ]
    flags.append(click.option("--score", metavar="S,F,U,S", callback=_score, help=f"{_factors()}, each 1 to 5."))
    for flag in reversed(flags):
        command = flag(command)
    return command


def given_by(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a draft that the flags gave."""
    given = {key: value for key, value in flags.items() if value}
    return given | {key: ",".join(given[key]) for key in ("tags", "commits") if key in given}


def _help(key: str) -> str:
    return _SHORTER.get(key) or Draft.model_fields[key].description or ""


def _factors() -> str:
    return ", ".join(Score.model_fields).capitalize()


def _score(_context: click.Context, _option: click.Parameter, value: str | None) -> dict[str, str] | None:
    if value is None:
        return None
    numbers = value.replace(",", " ").split()
    if len(numbers) != len(Score.model_fields):
        raise click.BadParameter(f"It takes four numbers, as in 4,3,3,2: {_factors().lower()}.")
    return dict(zip(Score.model_fields, numbers, strict=True))
