"""Lessons as people read them: a list, or one in full."""

import itertools
import os
import posixpath
import sys
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say, styled
from hardwon.documents import Lesson
from hardwon.workspace import plural, printable, shorten


def show_list(lessons: Sequence[Lesson], *, filtered: bool) -> None:
    """On a terminal, by folder. In a pipe, one line each with the whole path."""
    if not lessons:
        say("No lesson passes these filters." if filtered else "There are no lessons here yet. Try `hardwon capture`.")
    elif not sys.stdout.isatty():
        for lesson in lessons:
            say(output.path(lesson.path), "\t", lesson.title, _status(lesson))
    else:
        for folder, group in itertools.groupby(sorted(lessons, key=_folder), _folder):
            say(output.path(f"{folder}/"))
            for lesson in group:
                say("  ", dim(f"{lesson.date or ''!s:12}"), shorten(lesson.title, output.width() - 14), _status(lesson))
                say(" " * 14, dim(lesson.slug))
        say(dim(plural(len(lessons), "lesson")))


def show_lesson(lesson: Lesson) -> None:
    """Rendered on a terminal, and as it is in a pipe."""
    if not sys.stdout.isatty():
        say(lesson.text.removesuffix("\n"))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    facts = (lesson.date, lesson.category, lesson.module, lesson.severity, ", ".join(lesson.tags))
    say(bold(lesson.title), _status(lesson))
    say(output.path(lesson.path))
    say(dim(" · ".join(map(str, filter(None, facts)))), "\n")
    console = Console(width=output.width(), color_system=None if os.environ.get("NO_COLOR") else "auto")
    console.print(Markdown(printable(lesson.document.untitled()), code_theme="ansi_dark", hyperlinks=False))


def _folder(lesson: Lesson) -> str:
    return posixpath.join(lesson.folder, *lesson.place)


def _status(lesson: Lesson) -> str:
    return styled(f" [{lesson.retired}]", fg="yellow") if lesson.retired else ""
