import os

import click

from hardwon.cli import options
from hardwon.cli.views import findings as findings_view


@click.command("guard")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REV]",
    help="Report only what is new since REV (HEAD by default), or in a range A..B.",
)
@click.option("--prove", metavar="LESSON", help="Show that its guards fire before its fix and are silent after it.")
@click.option("--suggest", metavar="LESSON", help="Draw guards from its fix, and file them as a proposal.")
@click.option("--against", default="", metavar="REV", help="With --prove or --suggest: the fix's commit, or A..B.")
@findings_view.format_option
@options.dry_run
@options.as_json
def command(
    paths: tuple[str, ...],
    diff: str | None,
    prove: str | None,
    suggest: str | None,
    against: str,
    form: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Report code that breaks a lesson's guard.

    The comment `hardwon: ignore`, on the line or above it, suppresses one place.

    \b
    Examples:
      hardwon guard
      hardwon guard --diff main --format github
      hardwon guard --prove worker-hangs-on-a-dead-peer
      hardwon guard --suggest worker-hangs-on-a-dead-peer --against HEAD~2
    """
    from hardwon.cli.views import guard as view

    form = findings_view.chosen_format(form, as_json)
    if sum((prove is not None, suggest is not None, bool(paths) or diff is not None)) > 1:
        raise click.UsageError("--prove and --suggest each take one lesson, and no PATH or --diff.")
    if against and prove is None and suggest is None:
        raise click.UsageError("--against needs --prove or --suggest. To run guards on a change, use --diff.")
    workspace = options.open_workspace()
    if suggest is not None:
        from hardwon.guards import suggest_for_lesson

        if form not in ("text", "json"):
            raise click.UsageError(f"--suggest has no findings to print as {form}.")
        view.show_suggestions(*suggest_for_lesson(workspace, suggest, against, dry_run=dry_run), form, dry_run)
    elif prove is not None:
        from hardwon.guards import prove_lesson

        proofs = prove_lesson(workspace, prove, against)
        view.show_proofs(proofs, form)
        raise click.exceptions.Exit(int(any(proof.verdict != "proved" for proof in proofs)))
    else:
        from hardwon.guards import run_guards

        if diff and os.path.exists(diff) and not workspace.git.resolve(diff):  # `--diff src` took a path as its REV
            paths, diff = (diff, *paths), "HEAD"
        done = run_guards(workspace, paths, diff)
        view.show_run(done, form)
        raise click.exceptions.Exit(int(bool(done.findings)))
