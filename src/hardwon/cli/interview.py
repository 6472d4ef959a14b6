"""A draft filled in at the terminal, by questions or in an editor."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import click

from hardwon.capture.parts import LABELS
from hardwon.capture.placing import Fault
from hardwon.cli import output
from hardwon.cli.asking import answer
from hardwon.cli.output import bold, dim, say
from hardwon.documents import yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.draft import as_draft
from hardwon.documents.draft_file import TEXT_KEYS
from hardwon.documents.markdown import contained
from hardwon.workspace.errors import HardwonError

Faults = Callable[[dict[str, Any]], list[Fault]]
_QUESTIONS = {
    "title": "The problem and its cause, in one line",
    "problem_type": "What kind of problem was it?",
    "module": "Which area of the code?",
    "symptoms": "What did you see? Paste the error, or give one symptom a line",
    "problem": "What went wrong?",
    "tried": "What did not work?",
    "cause": "Why did it happen?",
    "solution": "What fixed it?",
    "prevention": "How can it be kept from returning?",
    "severity": "How severe was it?",
    "root_cause": "What kind of cause?",
    "resolution_type": "What kind of fix?",
}
_OPTIONAL = ("problem", "tried", "cause", "prevention")
_MOST_SYMPTOMS = 5


def interview(draft: dict[str, Any], faults: Faults) -> None:
    """Ask for what `draft` lacks. Each answer goes into it at once, so that none is lost."""
    if not any(fault.key in _QUESTIONS for fault in faults(draft)):
        return
    from_scratch = not draft.get("solution")
    say(dim("A longer answer ends with an empty line. Ctrl-C stops, and keeps what you typed."), err=True)
    for key in _QUESTIONS:
        if from_scratch and key in _OPTIONAL and not draft.get(key):
            _ask(draft, Fault(key, ""), optional=key not in [fault.key for fault in faults(draft)])
        while fault := next((fault for fault in faults(draft) if fault.key == key), None):
            if draft.get(key):
                say(fault.message.partition(" It is one of")[0], err=True)
            _ask(draft, fault)


def _ask(draft: dict[str, Any], fault: Fault, *, optional: bool = False) -> None:
    key = fault.key
    say("\n", bold(_QUESTIONS[key]), dim(" (optional)") if optional else "", err=True)
    if fault.choices:
        draft[key] = _choose(fault.choices)
    elif key in (*TEXT_KEYS, "symptoms"):
        draft[key] = ""
        while line := answer("> "):
            draft[key] += f"{line}\n"
        if key == "symptoms":
            lines = draft[key].splitlines()
            draft[key] = lines if len(lines) <= _MOST_SYMPTOMS else [draft[key]]
    else:
        draft[key] = answer("> ")


def _choose(choices: Sequence[str]) -> str:
    """By number, by name, or by a start of the name that no other has."""
    cells = [f"{number:>3} {choice}".ljust(max(map(len, choices)) + 5) for number, choice in enumerate(choices, 1)]
    across = max(output.width() // len(cells[0]), 1)
    for start in range(0, len(cells), across):
        say(dim("".join(cells[start : start + across]).rstrip()), err=True)
    typed = answer("> ").strip()
    meant = [each for number, each in enumerate(choices, 1) if typed == str(number) or each.startswith(typed.lower())]
    return meant[0] if len(meant) == 1 else typed


def edit(draft: dict[str, Any], dialect: Dialect) -> str:
    """The draft as the user's editor leaves it, in the form of a lesson."""
    form = _form(draft, dialect)
    try:
        text = click.edit(form, extension=".md", require_save=False) or form
    except click.ClickException as error:
        raise HardwonError(f"the editor failed: {error.message}", fix="Set EDITOR to one that works.") from None
    if text == form and not draft:
        raise HardwonError("the draft was left empty, so nothing is captured")
    hints = "|".join(re.escape(_hint(key)) for key in TEXT_KEYS)
    return re.sub(f"(?:{hints})\n?", "", text)


def _form(given: dict[str, Any], dialect: Dialect) -> str:
    draft = as_draft(given).model_dump(exclude_defaults=True)
    sections = [(LABELS[key], draft.pop(key, "") or _hint(key)) for key in LABELS if key in TEXT_KEYS]
    sections += draft.pop("sections", {}).items()
    draft |= draft.pop("fields", {})
    front = ""
    for key in dict.fromkeys(["title", "problem_type", *dialect.order, *draft]):
        if key in draft or key in (*_QUESTIONS, "tags"):
            choices = dialect.closed.get(key) or (tuple(dialect.category_of) if key == "problem_type" else ())
            front += "".join(f"# {line}\n" for line in textwrap.wrap(", ".join(choices), 96))
            front += yaml_text.dump({key: draft[key]}) if key in draft else f"{key}:\n"
    return f"---\n{front}---\n" + "".join(f"\n## {heading}\n\n{contained(text, 2)}\n" for heading, text in sections)


def _hint(key: str) -> str:
    return f"<!-- {_QUESTIONS.get(key, 'Code or commands that show it.')} -->"
