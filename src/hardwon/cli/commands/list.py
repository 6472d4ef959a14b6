"""`hardwon list`."""

import click

from hardwon.cli import options, output
from hardwon.cli.views.lessons import show_list
from hardwon.documents import Lessons
from hardwon.workspace import to_json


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
    lessons = Lessons(options.open_workspace()).matching(**filters)
    if as_json:
        output.say_json({"lessons": to_json(lessons)})
    else:
        show_list(lessons, filtered=any(filters.values()))
