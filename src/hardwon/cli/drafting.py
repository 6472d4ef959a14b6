"""Gathering a draft from a file, history, flags and the person at the terminal."""

import contextlib
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hardwon.capture import Fault, Outcome, lacking, rescue
from hardwon.cli import interview, output, stdin, teach
from hardwon.cli.asking import choice_of
from hardwon.cli.draft_form import form_of, without_hints
from hardwon.documents import as_draft, dialect_of, field_of, parse_draft
from hardwon.search import Search
from hardwon.workspace import DRAFT_BYTES, HardwonError, Source, Workspace, read_file

_MOST_BYTES = 4 * DRAFT_BYTES + 8  # in the widest encoding, a mark and one character too many


class Drafting:
    """`draft` grows with each source. What was typed is kept in a file unless the capture takes it."""

    def __init__(self, workspace: Workspace, search: Search) -> None:
        self._workspace, self._search = workspace, search
        self.draft: dict[str, Any] = {}
        self._typed: Mapping[str, Any] | str = ""
        self._is_piped = False

    def add(self, values: Mapping[str, Any]) -> None:
        given = set(map(field_of, values))
        self.draft = {key: value for key, value in self.draft.items() if field_of(key) not in given} | dict(values)

    def read(self, source: str) -> None:
        """A file, or `-` for stdin."""
        self._is_piped = source == "-" or Path(source).is_fifo()
        if source == "-":
            text = stdin.read_start(_MOST_BYTES)
            self._typed = text if sys.stdin and sys.stdin.isatty() else ""
        elif self._is_piped:
            with open(source, "rb") as pipe:
                text = Source(pipe.read(_MOST_BYTES)).text
        else:
            text = read_file(Path(source), _MOST_BYTES).text
        self.add(parse_draft(without_hints(text), "stdin" if source == "-" else source))

    def keep_if_piped(self) -> None:
        """Treat a draft that no file holds as typed, before a step that may fail through no fault of its own."""
        if self._is_piped:
            self._typed = self.draft

    def prefill(self, revisions: Sequence[str], transcript: str | None, note: str | None) -> None:
        """Where several sources say the same part, a debug note is trusted most and a commit least."""
        from hardwon.mining import draft_from_debug_note, draft_from_git, draft_from_transcript

        if revisions:
            self.add(draft_from_git(self._workspace, revisions))
        if transcript is not None:
            self.add(draft_from_transcript(self._workspace, transcript))
        if note is not None:
            self.add(draft_from_debug_note(self._workspace, note))

    def complete(self) -> None:
        """Have the model fill the gaps, for a person to read. If it fails, the person is asked for them."""
        from hardwon.mining import ModelError, completed, require_model

        model = require_model(self._workspace, "--complete")
        try:
            self.draft = completed(model, as_draft(self.draft)).model_dump(exclude_defaults=True)
        except ModelError as error:
            output.note(f"the draft is as you gave it, because {error}")

    def form(self) -> str:
        return form_of(self.draft, dialect_of(self._workspace))

    def review(self, *, whole: bool) -> bool:
        """Show the draft, ask for its gaps, and say whether to go on."""
        output.say("\n", form_of(self.draft, dialect_of(self._workspace), gaps=False), err=True)
        while True:
            self.ask(thorough=not self.draft.get("cause") and not self._typed, whole=whole)
            choice = choice_of("\n[s]ave it, [e]dit it or [q]uit? ", ("save", "edit", "quit"))
            if choice != "edit":
                return choice == "save"
            self.edit()

    def _faults(self, draft: dict[str, Any]) -> list[Fault]:
        return lacking(self._workspace, as_draft(draft), self._search)

    def ask(self, *, thorough: bool, whole: bool) -> None:
        """A draft that joins a lesson need not be `whole`: it needs only something to add."""
        self.draft = {field_of(key): value for key, value in self.draft.items()}
        before = dict(self.draft)
        try:
            interview.interview(self.draft, self._faults if whole else _lacking_a_case, thorough=thorough)
        finally:
            self._typed = self._typed if self.draft == before else self.draft

    def edit(self) -> None:
        form = self.form()
        text = interview.edit(form)
        if not text.strip() or (text == form and not self.draft):
            raise HardwonError("the draft was left empty, so nothing is captured")
        self._typed = without_hints(text) if text != form else self._typed
        self.draft = parse_draft(without_hints(text), "draft.md")

    def teach(self, concept: str) -> None:
        self.add(teach.interview(self._workspace, concept).model_dump(exclude_defaults=True))
        self._typed = self.draft

    def settle(self, outcome: Outcome, *, dry_run: bool) -> None:
        """What was typed need not be kept once it is written, and must not be if it is personal."""
        is_written = outcome.action in ("created", "updated", "unchanged") and not dry_run
        is_unwanted = outcome.action == "skipped" and self._is_piped and not output.on_terminal()
        if is_written or is_unwanted or as_draft(self.draft).route == "personal":
            self._typed = ""

    @contextlib.contextmanager
    def losing_nothing(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            output.say(err=True)  # off the line of the prompt
            raise
        except EOFError:
            raise HardwonError("the input ended before the draft was complete") from None
        finally:
            if any(self._typed.values() if isinstance(self._typed, Mapping) else self._typed):
                kept = rescue(self._workspace, self._typed)
                again = f"hardwon capture {shlex.quote(str(kept))}"
                said = (
                    f"your draft is kept. Take it up with: {again}"
                    if isinstance(kept, Path)
                    else f"your draft:\n{kept}"
                )
                output.note(said)


def _lacking_a_case(draft: dict[str, Any]) -> list[Fault]:
    return [] if any(draft.values()) else [Fault("problem", "")]
