"""Where notes and progress go. Results are returned; everything else passes through here."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hardwon.workspace.text import printable

T = TypeVar("T")


def _to_stderr(message: str) -> None:
    print(f"hardwon: {printable(message)}", file=sys.stderr)


class Reporter:
    """Gives each note once, and shows no progress."""

    def __init__(self, on_note: Callable[[str], None] | None = None) -> None:
        self._on_note = on_note or _to_stderr
        self._seen: set[str] = set()
        self.refused = False

    def note(self, message: str) -> None:
        if message not in self._seen:
            self._seen.add(message)
            self._on_note(message)

    def refuse(self, message: str) -> None:
        """Note a part of the request that was not carried out, although the rest was. A command then exits 1."""
        self.refused = True
        self.note(message)

    def progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        """Iterate over work that may take long."""
        return iter(items)
