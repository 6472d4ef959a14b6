import click

from hardwon.cli import options
from hardwon.cli.views import stats as view
from hardwon.upkeep.stats import stats


@click.command("stats")
@click.option(
    "--last", type=click.IntRange(min=1), metavar="N", help="Read only the last N epics of the build metrics."
)
@options.as_json
def command(last: int | None, as_json: bool) -> None:
    """Count the lessons, and see which recur and which get recalled.

    Where Specture keeps build metrics, it also compares the planning gate with the baseline. It writes nothing.

    \b
    Example:
      hardwon stats --last 10
    """
    view.show(stats(options.open_workspace(), last), last is not None, as_json)
