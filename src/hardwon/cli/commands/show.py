"""`hardwon show`."""

import click

from hardwon.cli import options, output
from hardwon.cli.views.lessons import show_lesson
from hardwon.documents import Document, Lesson
from hardwon.search import Opened, open_lesson
from hardwon.workspace import HardwonError, Workspace


@click.command("show")
@click.argument("lesson")
@options.as_json
def command(lesson: str, as_json: bool) -> None:
    """Print one lesson.

    LESSON is its path, its slug, or a part of the slug that no other has. A library's is NAME:SLUG.

    \b
    Example:
      hardwon show charged-twice
    """
    opened = _open(options.open_workspace(), lesson)
    if as_json:
        output.say_json(opened)
    else:
        show_lesson(opened.lesson)


def _open(workspace: Workspace, name: str) -> Opened:
    """A hit may also be a decision, a catalogued page or the glossary, and those go by their paths."""
    try:
        return open_lesson(workspace, name)
    except HardwonError:
        if not (name.lower().endswith(".md") and workspace.exists(path := workspace.relative(name))):
            raise
    return Opened("", Lesson(Document(path, workspace.read(path))))
