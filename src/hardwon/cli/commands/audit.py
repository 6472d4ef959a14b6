import click

from hardwon.cli import options
from hardwon.cli.views import audit as view
from hardwon.upkeep import run_audit


@click.command("audit")
@click.option("--fail-under", type=click.IntRange(0, 100), default=0, metavar="N", help="Exit 1 if health is under N.")
@options.dry_run
@options.as_json
def command(fail_under: int, dry_run: bool, as_json: bool) -> None:
    """Score how well the catalog still matches the docs.

    It finds orphans, duplicates, stale entries and uncovered docs, and writes only its own report and history.

    \b
    Example:
      hardwon audit --fail-under 70
    """
    audited = run_audit(options.open_workspace(), dry_run=dry_run)
    view.show(audited, fail_under, dry_run, as_json)
    raise click.exceptions.Exit(int(audited.audit.health_score < fail_under))
