import click

from hardwon.cli import options
from hardwon.cli.views import findings as findings_view


@click.command("guard")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
@click.option("--diff", is_flag=False, flag_value="HEAD", metavar="[REV]", help="Only what is new since REV (HEAD).")
@findings_view.format_option
@options.as_json
def command(paths: tuple[str, ...], diff: str | None, form: str, as_json: bool) -> None:
    """Report code that breaks a lesson's guard."""
    from hardwon.guards.run import run_guards

    done = run_guards(options.open_workspace(), paths, diff)
    findings_view.show(done.findings, findings_view.chosen_format(form, as_json))
    raise click.exceptions.Exit(1 if done.findings else 0)
