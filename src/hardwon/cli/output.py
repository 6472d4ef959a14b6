"""What commands print. Results go to stdout and notes to stderr; text from files cannot drive the terminal."""

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hardwon.analysis import with_invisible_marked
from hardwon.workspace import Reporter, printable, to_json

if TYPE_CHECKING:
    from hardwon.workspace import Change

T = TypeVar("T")
_PROGRESS_AFTER_SECONDS = 0.5


class Styled(str):
    """Text that is ready for the terminal."""


def _shown(text: str) -> str:
    """Control characters are spelled out and invisible ones marked, so that a person sees all that an agent would."""
    return printable(text) if text.isascii() else with_invisible_marked(printable(text))


def styled(text: str, **style: Any) -> Styled:
    """`text` in one of `click.style`'s styles."""
    return Styled(_shown(text) if os.environ.get("NO_COLOR") else click.style(_shown(text), **style))


def bold(text: str) -> Styled:
    return styled(text, bold=True)


def dim(text: str) -> Styled:
    return styled(text, dim=True)


def path(text: str) -> Styled:
    return styled(text.replace("\n", "\\n"), fg="cyan")


def status(name: str) -> str:
    """What follows the title of a lesson that is stale, deprecated or superseded."""
    return styled(f" [{name}]", fg="yellow") if name else ""


def use_utf8() -> None:
    """Pipes and files carry UTF-8 whatever the locale, as hardwon's own files do. A terminal keeps its encoding."""
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors=errors)


def say(*parts: str, err: bool = False) -> None:
    """Print the parts as one line. Pass styled parts separately: inside an f-string their style is escaped."""
    click.echo("".join(part if isinstance(part, Styled) else _shown(part) for part in parts), err=err)


def note(message: str) -> None:
    say(dim(f"hardwon: {message}"), err=True)


def error(message: str) -> None:
    say(styled("error: ", fg="red", bold=True), message, err=True)


def say_json(value: object) -> None:
    """JSON in ASCII, so that it is the same in every terminal's encoding."""
    click.echo(json.dumps(to_json(value), indent=2))


def written_file(change: "Change | None", dry_run: bool) -> dict[str, str]:
    """The JSON keys for the file that --out names."""
    return {"path": change.path} | ({"diff": change.diff()} if dry_run else {}) if change else {}


def say_commit(*commits: str) -> None:
    if any(commits):
        say(dim(f"Committed as {', '.join(commit[:7] for commit in commits)}"))


def say_diff(diff: str) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in diff.split("\n")[:-1]:
        say(bold(line) if line.startswith(("+++ ", "--- ")) else styled(line, fg=colours.get(line[:1])))


def width() -> int:
    """The columns to wrap text at."""
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 120))


def on_terminal() -> bool:
    """Whether a person can be asked."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


class TerminalReporter(Reporter):
    """Notes on stderr, and on a terminal a progress bar once work has taken a noticeable time."""

    def __init__(self) -> None:
        super().__init__(self._show)
        self.shown: list[str] = []

    def _show(self, message: str) -> None:
        self.shown.append(message)
        note(message)

    def progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        started = time.monotonic()
        for done, item in enumerate(items):
            if time.monotonic() - started > _PROGRESS_AFTER_SECONDS and sys.stderr.isatty():
                yield from _with_bar(items, done, label)
                return
            yield item


def _with_bar(items: Sequence[T], done: int, label: str) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(items[done:], label, total=len(items), completed=done, console=console, transient=True)
