"""A draft filled in at the terminal, by questions or in an editor."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from hardwon.capture import Fault
from hardwon.cli import output
from hardwon.cli.asking import answer, is_typed_within
from hardwon.cli.draft_form import QUESTIONS
from hardwon.cli.output import bold, dim, say
from hardwon.documents import TEXT_KEYS
from hardwon.workspace import HardwonError

Faults = Callable[[dict[str, Any]], list[Fault]]
_OPTIONAL = ("problem", "tried", "cause", "prevention")
_MOST_SYMPTOMS = 5
_PASTE_SECONDS = 0.05


def interview(draft: dict[str, Any], faults: Faults, *, thorough: bool) -> None:
    """Ask for what `draft` must have and, if `thorough`, for what it may. Each answer goes into it at once."""
    optional = [key for key in _OPTIONAL if thorough and not draft.get(key)]
    if not optional and not any(fault.key in QUESTIONS for fault in faults(draft)):
        return
    say(
        dim("A longer answer ends with an empty line; put code between ```. Ctrl-C stops, and keeps what you typed."),
        err=True,
    )
    found = faults(draft)  # this reads the repository, so it is asked again only after an answer
    for key in QUESTIONS:
        if key in optional and not _fault_in(key, found):
            _ask(draft, Fault(key, ""), optional=True)
            found = faults(draft)
        while fault := _fault_in(key, found):
            if draft.get(key):
                say(fault.message.partition(" It is one of")[0], err=True)
            _ask(draft, fault)
            found = faults(draft)


def _fault_in(key: str, faults: Sequence[Fault]) -> Fault | None:
    return next((fault for fault in faults if fault.key == key), None)


def _ask(draft: dict[str, Any], fault: Fault, *, optional: bool = False) -> None:
    key = fault.key
    say("\n", bold(QUESTIONS[key]), dim(" (optional)") if optional else "", err=True)
    if fault.choices:
        draft[key] = _choose(fault.choices)
    elif key in (*TEXT_KEYS, "symptoms"):
        draft[key] = ""
        while (line := answer("> ")) or _goes_on(draft[key]):
            draft[key] += f"{line}\n"
        if key == "symptoms":
            lines = [line for line in draft[key].splitlines() if line]
            is_output = len(lines) > _MOST_SYMPTOMS or any(line[0].isspace() for line in lines)
            draft[key] = [draft[key]] if is_output else lines
    else:
        draft[key] = answer("> ")


def _goes_on(text: str) -> bool:
    """An empty line does not end the answer after a colon, in a code block, or in text that is being pasted."""
    in_code = sum(line.lstrip().startswith("```") for line in text.split("\n")) % 2 == 1
    return text.endswith(":\n") or in_code or is_typed_within(_PASTE_SECONDS)


def _choose(choices: Sequence[str]) -> str:
    """By number, by name, or by a start of the name that no other has."""
    cells = [f"{number:>3} {choice}".ljust(max(map(len, choices)) + 5) for number, choice in enumerate(choices, 1)]
    across = max(output.width() // len(cells[0]), 1)
    for start in range(0, len(cells), across):
        say(dim("".join(cells[start : start + across]).rstrip()), err=True)
    typed = answer("> ").strip()
    meant = [each for number, each in enumerate(choices, 1) if typed == str(number) or each.startswith(typed.lower())]
    return meant[0] if len(meant) == 1 else typed


def edit(form: str) -> str:
    """`form` as the user's editor leaves it."""
    if not (output.on_terminal() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise HardwonError("--edit needs a terminal", fix="--print-draft gives the same form to fill in.")
    try:
        return click.edit(form, extension=".md", require_save=False) or ""
    except click.ClickException as error:
        raise HardwonError(f"the editor failed: {error.message}", fix="Set EDITOR to one that works.") from None
