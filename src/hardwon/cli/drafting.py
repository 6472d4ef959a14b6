"""Gathering a draft from a file, history, flags, an editor and questions at the terminal."""

import contextlib
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from hardwon import mining
from hardwon.capture import MAX_QUESTIONS, FieldError, Outcome, save_draft, teach
from hardwon.cli import output
from hardwon.cli.draft_input import QUESTIONS, form_of, is_pipe, parse_form, read_text, without_hints
from hardwon.cli.output import bold, dim, say
from hardwon.cli.user_input import answer, choice_of, is_typed_within
from hardwon.documents import SECTION_KEYS, as_draft, dialect_of, field_of
from hardwon.repo import Repo
from hardwon.workspace import HardwonError

Validator = Callable[[dict[str, Any]], list[FieldError]]
_OPTIONAL = ("problem", "tried", "cause", "prevention")
_MAX_SYMPTOMS = 5
_PASTE_SECONDS = 0.05


class Drafting:
    """`draft` grows with each source. What was typed is saved to a file, unless the capture succeeds."""

    def __init__(self, repo: Repo) -> None:
        self._repo, self._workspace = repo, repo.workspace
        self.draft: dict[str, Any] = {}
        self._typed: Mapping[str, Any] | str = ""
        self._is_piped = False

    def add(self, values: Mapping[str, Any]) -> None:
        given = set(map(field_of, values))
        self.draft = {key: value for key, value in self.draft.items() if field_of(key) not in given} | dict(values)

    def read(self, source: str) -> None:
        """A file, or `-` for stdin."""
        self._is_piped = is_pipe(source)
        text = read_text(source)
        if source == "-":
            self._typed = text if sys.stdin and sys.stdin.isatty() else ""
        self.add(parse_form(text, source))

    def keep_if_piped(self) -> None:
        """A piped draft is in no file. Call this before a step that may fail, so that it is saved like a typed one."""
        if self._is_piped:
            self._typed = self.draft

    def complete(self) -> None:
        """Have the model fill the gaps, for a person to read. If it fails, the person is asked for them."""
        model = mining.require_model(self._workspace, "--complete")
        try:
            self.draft = mining.complete_from_repository(model, as_draft(self.draft)).model_dump(exclude_defaults=True)
        except mining.ModelError as error:
            output.note(f"the draft is as you gave it, because {error}")

    def form(self) -> str:
        return form_of(self.draft, dialect_of(self._workspace))

    def review(self, *, whole: bool) -> bool:
        """Show the draft, ask for its gaps, and say whether to go on."""
        say("\n", form_of(self.draft, dialect_of(self._workspace), gaps=False), err=True)
        while True:
            self.ask(thorough=not self.draft.get("cause") and not self._typed, whole=whole)
            choice = choice_of("\n[s]ave it, [e]dit it or [q]uit? ", ("save", "edit", "quit"))
            if choice != "edit":
                return choice == "save"
            self.edit()

    def ask(self, *, thorough: bool, whole: bool) -> None:
        """A draft that joins a lesson need not be `whole`: it needs only something to add."""
        self.draft = {field_of(key): value for key, value in self.draft.items()}
        before = dict(self.draft)
        try:
            _interview(self.draft, self._repo.validate if whole else _validate_addition, thorough=thorough)
        finally:
            self._typed = self._typed if self.draft == before else self.draft

    def edit(self) -> None:
        form = self.form()
        text = _edit(form)
        if not text.strip() or (text == form and not self.draft):
            raise HardwonError("the draft was left empty, so nothing is captured")
        self._typed = without_hints(text) if text != form else self._typed
        self.draft = parse_form(text, "draft.md")

    def teach(self, concept: str) -> None:
        if not output.on_terminal():
            fix = "Without one, capture a draft with `route: decision` or `route: skill`."
            raise HardwonError("--teach asks questions, and needs a terminal", fix=fix)
        say(dim(f"At most {MAX_QUESTIONS} questions. The result is a draft for the team to approve."), err=True)
        self.add(teach(self._workspace, concept, _ask_to_teach).model_dump(exclude_defaults=True))
        self._typed = self.draft

    def forget_if_done(self, outcome: Outcome, *, dry_run: bool) -> None:
        """What was typed need not be kept once it is written, and must not be if it is personal."""
        is_written = outcome.action in ("created", "updated", "unchanged") and not dry_run
        is_unwanted = outcome.action == "skipped" and self._is_piped and not output.on_terminal()
        if is_written or is_unwanted or as_draft(self.draft).route == "personal":
            self._typed = ""

    @contextlib.contextmanager
    def saving_what_was_typed(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            say(err=True)  # end the prompt's line
            raise
        except EOFError:
            raise HardwonError("the input ended before the draft was complete") from None
        finally:
            if any(self._typed.values() if isinstance(self._typed, Mapping) else self._typed):
                saved = save_draft(self._workspace, self._typed)
                again = f"hardwon capture {shlex.quote(str(saved))}"
                message = (
                    f"your draft is kept. Take it up with: {again}"
                    if isinstance(saved, Path)
                    else f"your draft:\n{saved}"
                )
                output.note(message)


def _validate_addition(draft: dict[str, Any]) -> list[FieldError]:
    return [] if any(draft.values()) else [FieldError("problem", "")]


def _interview(draft: dict[str, Any], validate: Validator, *, thorough: bool) -> None:
    """Ask for the required keys and, if `thorough`, the optional ones. Each answer goes into `draft` at once."""
    optional = [key for key in _OPTIONAL if thorough and not draft.get(key)]
    if not optional and not any(error.key in QUESTIONS for error in validate(draft)):
        return
    say(
        dim("A longer answer ends with an empty line; put code between ```. Ctrl-C stops, and keeps what you typed."),
        err=True,
    )
    found = validate(draft)  # this reads the repository, so it is asked again only after an answer
    for key in QUESTIONS:
        if key in optional and not _error_in(key, found):
            _ask(draft, FieldError(key, ""), optional=True)
            found = validate(draft)
        while error := _error_in(key, found):
            if draft.get(key):
                say(error.message.partition(" It is one of")[0], err=True)
            _ask(draft, error)
            found = validate(draft)


def _error_in(key: str, errors: Sequence[FieldError]) -> FieldError | None:
    return next((error for error in errors if error.key == key), None)


def _ask(draft: dict[str, Any], error: FieldError, *, optional: bool = False) -> None:
    key = error.key
    say("\n", bold(QUESTIONS[key]), dim(" (optional)") if optional else "", err=True)
    if error.choices:
        draft[key] = _choose(error.choices)
    elif key in (*SECTION_KEYS, "symptoms"):
        draft[key] = ""
        while (line := answer("> ")) or _continues(draft[key]):
            draft[key] += f"{line}\n"
        if key == "symptoms":
            lines = [line for line in draft[key].splitlines() if line]
            is_output = len(lines) > _MAX_SYMPTOMS or any(line[0].isspace() for line in lines)
            draft[key] = [draft[key]] if is_output else lines
    else:
        draft[key] = answer("> ")


def _continues(text: str) -> bool:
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
    matches = [each for number, each in enumerate(choices, 1) if typed == str(number) or each.startswith(typed.lower())]
    return matches[0] if len(matches) == 1 else typed


def _edit(form: str) -> str:
    """`form` as the user's editor leaves it."""
    if not (output.on_terminal() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise HardwonError("--edit needs a terminal", fix="--print-draft gives the same form to fill in.")
    try:
        return click.edit(form, extension=".md", require_save=False) or ""
    except click.ClickException as error:
        raise HardwonError(f"the editor failed: {error.message}", fix="Set EDITOR to one that works.") from None


def _ask_to_teach(question: str) -> str:
    say("\n", bold(question), err=True)
    return str(click.prompt("", default="", show_default=False, prompt_suffix="> ", err=True))
