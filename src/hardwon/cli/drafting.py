"""Gathering a draft from a file, history, flags and the person at the terminal."""

import contextlib
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from hardwon.capture.flow import lacking
from hardwon.capture.placing import Fault
from hardwon.capture.rescue import rescue
from hardwon.cli import interview, output, stdin, teach
from hardwon.documents.draft import as_draft
from hardwon.documents.draft_file import parse_draft
from hardwon.documents.fields import field_of
from hardwon.documents.layout import dialect_of
from hardwon.search.engine import Search
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace, read_file


class Drafting:
    """`draft` grows with each source. What was typed is kept in a file unless the capture is `done`."""

    def __init__(self, workspace: Workspace, search: Search) -> None:
        self._workspace, self._search = workspace, search
        self.draft: dict[str, Any] = {}
        self._typed: Mapping[str, Any] | str = ""

    def add(self, values: Mapping[str, Any]) -> None:
        given = set(map(field_of, values))
        self.draft = {key: value for key, value in self.draft.items() if field_of(key) not in given} | dict(values)

    def read(self, source: str) -> None:
        """A file, or `-` for stdin."""
        if source != "-" and Path(source).is_fifo():
            with open(source, encoding="utf-8-sig", errors="replace") as pipe:
                text = pipe.read(limits.DRAFT_BYTES + 1)
        elif source != "-":
            text = read_file(Path(source), 4 * limits.DRAFT_BYTES).text
        else:
            text = stdin.read_start(4 * limits.DRAFT_BYTES)
            self._typed = text if sys.stdin.isatty() else ""
        self.add(parse_draft(text, "stdin" if source == "-" else source))

    def faults(self, draft: dict[str, Any]) -> list[Fault]:
        return lacking(self._workspace, as_draft(draft), self._search)

    def ask(self) -> None:
        self.draft = {field_of(key): value for key, value in self.draft.items()}
        before = dict(self.draft)
        try:
            interview.interview(self.draft, self.faults)
        except EOFError:
            raise HardwonError("the input ended before the draft was complete") from None
        finally:
            self._typed = self._typed if self.draft == before else self.draft

    def edit(self) -> None:
        self._typed = interview.edit(self.draft, dialect_of(self._workspace))
        self.draft = parse_draft(self._typed, "draft.md")

    def teach(self, concept: str) -> None:
        self.add(teach.interview(self._workspace, concept).model_dump(exclude_defaults=True))
        self._typed = self.draft

    def done(self) -> None:
        self._typed = ""

    @contextlib.contextmanager
    def losing_nothing(self) -> Iterator[None]:
        try:
            yield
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
