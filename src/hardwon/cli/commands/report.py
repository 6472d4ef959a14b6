import click

from hardwon.cli import options, output
from hardwon.cli.views import report as view


@click.command("report")
@click.option("--out", metavar="FILE", type=click.Path(), help="Where to write it (hardwon-report.html).")
@click.option("--open", "then_open", is_flag=True, help="Open it in your browser.")
@click.option("--dry-run", is_flag=True, help="Say what it would hold, and write nothing.")
@options.as_json
def command(out: str | None, then_open: bool, dry_run: bool, as_json: bool) -> None:
    """Make one web page of the lessons, to browse or to publish.

    \b
    Examples:
      hardwon report --open
      hardwon report --out site/index.html
    """
    from hardwon.report import DEFAULT_NAME, write_report

    report = write_report(options.open_workspace(), out or DEFAULT_NAME, dry_run=dry_run)
    if as_json:
        output.say_json(report)
    else:
        view.show(report, dry_run)
    if then_open and not dry_run:
        view.open_in_browser(report)
