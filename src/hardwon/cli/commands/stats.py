import click

from hardwon.cli import options
from hardwon.cli.views import stats as view
from hardwon.documents import uses_specture
from hardwon.upkeep import gather_stats


@click.command("stats")
@click.option(
    "--last", type=click.IntRange(min=1), metavar="N", help="Only the last N epics, against the whole baseline."
)
@options.as_json
def command(last: int | None, as_json: bool) -> None:
    """Count the lessons, and see which recur and which get recalled.

    Where Specture keeps build metrics, it also compares the planning gate with the baseline. It writes nothing.

    \b
    Example:
      hardwon stats --last 10
    """
    workspace = options.open_workspace()
    view.show(gather_stats(workspace, last), last is not None or uses_specture(workspace), as_json)
