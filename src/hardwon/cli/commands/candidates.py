import click

from hardwon.cli import options, output
from hardwon.cli.views import candidates as view
from hardwon.mining.history.candidates import find_candidates
from hardwon.mining.history.report import render_report
from hardwon.mining.out_file import write_out


@click.command("candidates")
@click.option("--since", default="", metavar="AGE", help="Only commits this recent: 7d, 2w, 6m, 1y or a date.")
@click.option("--limit", type=click.IntRange(0), default=20, metavar="N", help="How many to give (20); 0 for all.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write a Markdown report.")
@options.dry_run
@options.as_json
def command(since: str, limit: int, out: str | None, dry_run: bool, as_json: bool) -> None:
    """Rank the fixes in git history that deserve a lesson and have none."""
    workspace = options.open_workspace()
    found = find_candidates(workspace, since)
    view.show(found[:limit], len(found), since)
