"""`hardwon list`."""

from __future__ import annotations

import itertools
import posixpath
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.cli.no_lessons import show_no_lessons
from hardwon.cli.output import dim, say
from hardwon.workspace import plural, shorten

if TYPE_CHECKING:
    from hardwon.documents import Lesson


@click.command("list")
@click.option("--module", default="", metavar="NAME", help="Only this module's.")
@click.option("--tag", default="", metavar="TAG", help="Only those with this tag.")
@click.option("--category", default="", metavar="NAME", help="Only this category's.")
@click.option(
    "--status", default="", metavar="NAME", help="Only those that are active, stale, deprecated, superseded..."
)
@options.as_json
def command(as_json: bool, **filters: str) -> None:
    """List the lessons.

    \b
    Example:
      hardwon list --module payments
    """
    repo = options.open_repo()
    lessons = repo.lessons(**filters)
    if as_json:
        output.say_json({"lessons": lessons})
    elif lessons:
        _show_list(lessons)
    elif any(filters.values()):
        say("No lesson passes these filters.")
    else:
        show_no_lessons(repo.workspace)


def _show_list(lessons: Sequence[Lesson]) -> None:
    """On a terminal, by folder. In a pipe, one line each with the whole path."""
    if not sys.stdout.isatty():
        for lesson in lessons:
            say(output.path(lesson.location), "\t", lesson.title, output.status(lesson.retired))
    else:
        for folder, group in itertools.groupby(sorted(lessons, key=_folder), _folder):
            say(output.path(folder))
            for lesson in group:
                say(
                    "  ",
                    dim(f"{lesson.date or ''!s:12}"),
                    shorten(lesson.title, output.width() - 14),
                    output.status(lesson.retired),
                )
                say(" " * 14, dim(f"line {lesson.line}" if lesson.anchor else lesson.slug))
        say(dim(plural(len(lessons), "lesson")))


def _folder(lesson: Lesson) -> str:
    """Or the file, for its entries."""
    if lesson.is_entry:
        return lesson.path if lesson.anchor else f"{posixpath.dirname(lesson.path) or '.'}/"
    return posixpath.join(lesson.folder, *lesson.subfolders, "")
