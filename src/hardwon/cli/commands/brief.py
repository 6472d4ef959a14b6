"""`hardwon brief`."""

import click

from hardwon.cli import options, output
from hardwon.cli.no_lessons import show_no_lessons
from hardwon.workspace import plural

_COLOURS = {"critical": "red", "high": "red", "medium": "yellow"}


@click.command("brief")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path())
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="The most lessons.")
@options.as_json
def command(paths: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Say what to know before touching files or folders.

    Each lesson that guards them, cites them or is about a symbol in them gives one line, the gravest first.

    \b
    Examples:
      hardwon brief shop/payments.py
      hardwon brief src/auth tests/auth --limit 30
    """
    repo = options.open_repo("brief")
    brief = repo.brief(paths, limit)
    if as_json:
        output.say_json(brief)
        return
    width = max((len(each.severity) for each in brief.rules), default=0)
    for each in brief.rules:
        severity = output.styled(f"{each.severity:{width}}" + "  " * bool(width), fg=_COLOURS.get(each.severity))
        place = output.path(f"{each.lesson}:{each.line}" if each.line else each.lesson)
        output.say(severity, each.rule, output.status(each.status), "  ", place)
    if brief.more:
        output.say(
            output.dim(f"… and {plural(brief.more, 'more lesson')}: --limit {limit + brief.more} lists them all.")
        )
    elif not brief.rules and repo.count():
        output.say("No lesson is about that.")
    elif not brief.rules:
        show_no_lessons(repo.workspace)
