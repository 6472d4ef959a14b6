"""`hardwon show`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.cli.output import bold, dim, say
from hardwon.workspace import printable

if TYPE_CHECKING:
    from hardwon.documents import Lesson


@click.command("show")
@click.argument("lesson")
@options.as_json
def command(lesson: str, as_json: bool) -> None:
    """Print one lesson.

    LESSON is its path, its slug, or a part of the slug that no other has. A library's is NAME:SLUG, and
    an entry's PATH:LINE.
    It warns of code that the lesson cites and that is gone. A decision or another doc opens by its path.

    \b
    Example:
      hardwon show charged-twice
    """
    opened = options.open_repo().show(lesson)
    if as_json:
        output.say_json(opened)
        return
    _show_lesson(opened.lesson)
    for warning in opened.warnings:
        say(output.styled(f"warning: {warning}", fg="yellow"), err=True)


def _show_lesson(lesson: Lesson) -> None:
    """Rendered on a terminal, and as it is in a pipe."""
    if not sys.stdout.isatty():
        say(lesson.text.removesuffix("\n"))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    facts = (lesson.date, lesson.category, lesson.module, lesson.severity, ", ".join(lesson.tags))
    say(bold(lesson.title), output.status(lesson.retired))
    say(output.path(lesson.location))
    say(dim(" · ".join(map(str, filter(None, facts)))), "\n")
    console = Console(width=output.width(), color_system=None if os.environ.get("NO_COLOR") else "auto")
    console.print(Markdown(printable(lesson.document.untitled()), code_theme="ansi_dark", hyperlinks=False))
