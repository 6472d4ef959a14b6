"""`hardwon check`."""

import click

from hardwon.cli import options
from hardwon.cli.views import findings as findings_view
from hardwon.documents import fails
from hardwon.workspace import DIALECT_NAMES


@click.command("check")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
@click.option("--fix", is_flag=True, help="Make the mechanical repairs: quotes, case, lists and dates.")
@click.option("--drift", is_flag=True, help="Also find references to code that has moved or gone.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--dialect", type=click.Choice(DIALECT_NAMES), help="Hold every lesson to this dialect's rules.")
@click.option("--only", multiple=True, metavar="CODE", help="List just these findings: a code, or its first word.")
@click.option("--ignore", multiple=True, metavar="CODE", help="Leave these findings out.")
@click.option("--all", "in_full", is_flag=True, help="List every finding, however many there are.")
@findings_view.format_option
@options.as_json
@options.dry_run
def command(
    paths: tuple[str, ...],
    fix: bool,
    drift: bool,
    strict: bool,
    dialect: str | None,
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    in_full: bool,
    form: str,
    as_json: bool,
    dry_run: bool,
) -> None:
    """Find what is broken in the lessons, and repair what is mechanical.

    Errors lose or garble data, and exit 1. Warnings are departures from the dialect, broken links, secrets and
    drift.

    \b
    Examples:
      hardwon check
      hardwon check --fix --dry-run
      hardwon check --drift --only drift --strict
    """
    from hardwon.cli.views import check as view
    from hardwon.upkeep import run_check

    form = findings_view.chosen_format(form, as_json)
    if dry_run and not fix:
        raise click.UsageError("--dry-run shows what --fix would do. Give both.")
    report = run_check(
        options.open_workspace(),
        paths,
        dialect=dialect or "",
        drift=drift,
        fix=fix,
        dry_run=dry_run,
        only=only,
        ignore=ignore,
    )
    view.show(report, form, grouped=not (in_full or only), dry_run=dry_run, narrowed=bool(paths))
    if fails(report.findings, strict=strict):
        raise click.exceptions.Exit(1)
