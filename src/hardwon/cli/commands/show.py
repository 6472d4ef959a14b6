"""`hardwon show`."""

import click

from hardwon.cli import options, output
from hardwon.cli.views.lessons import show_lesson
from hardwon.search.lookup import open_lesson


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
    opened = open_lesson(options.open_workspace(), lesson)
    if as_json:
        output.say_json(opened.to_dict())
    else:
        show_lesson(opened.lesson)
