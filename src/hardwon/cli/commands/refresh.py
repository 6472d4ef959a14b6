"""`hardwon refresh`."""

import click

from hardwon.cli import options, output

_OUTCOMES = ("keep", "update", "consolidate", "replace", "delete")


@click.command("refresh")
@click.argument("scope", default="")
@click.option("--apply", "applying", is_flag=True, help="Do what is clear, and ask about the rest.")
@click.option("--headless", is_flag=True, help="With --apply: ask nothing, and mark doubtful lessons stale.")
@click.option(
    "--outcome",
    type=click.Choice(_OUTCOMES, case_sensitive=False),
    help="Carry out this decision for the one lesson or concept that SCOPE names.",
)
@click.option("--into", default="", metavar="LESSON", help="With consolidate: the lesson or concept that stays.")
@click.option("--successor", metavar="DRAFT", help="With replace: a JSON, YAML or Markdown file, or - for stdin.")
@click.option("--draft", "by_model", is_flag=True, help="With replace: have your model draft the successor.")
@click.option("--all", "in_full", is_flag=True, help="Give every recommendation, however many there are.")
@options.commit
@options.dry_run
@options.as_json
def command(
    scope: str,
    applying: bool,
    headless: bool,
    outcome: str | None,
    into: str,
    successor: str | None,
    by_model: bool,
    in_full: bool,
    commit: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Review lessons against today's code, and bring them up to date.

    Each gets one outcome: keep, update, consolidate, replace or delete. With no flag, nothing is written.
    SCOPE is matched to a folder, then a module, component or tag, then a file name, then content.

    \b
    Examples:
      hardwon refresh
      hardwon refresh payments --apply
      hardwon refresh --apply --headless --commit
      hardwon refresh old-lesson --outcome replace --successor draft.yaml
    """
    from hardwon.cli import refreshing
    from hardwon.cli.views import refresh as view
    from hardwon.cli.views.refreshed import show_result
    from hardwon.upkeep import apply_review, assess_lessons, decide
    from hardwon.workspace import WriteMode

    if outcome and not scope:
        raise click.UsageError("--outcome decides one lesson. Name it.")
    if not outcome and (into or successor or by_model):
        raise click.UsageError("--into, --successor and --draft go with --outcome.")
    if successor and by_model:
        raise click.UsageError("Give --successor or --draft, not both.")
    if commit and not (applying or outcome):
        raise click.UsageError("--commit goes with --apply or --outcome.")
    workspace, writing = options.open_workspace(), WriteMode(dry_run, commit)
    if outcome:
        heir = refreshing.drafter(workspace) if by_model else refreshing.read_draft(successor) if successor else None
        result = decide(workspace, scope, outcome, into, heir, writing)
        show_result(result, dry_run, as_json)
        raise click.exceptions.Exit(int(bool(result.recommended)))
    report = assess_lessons(workspace, scope)
    if not (applying or dry_run):
        view.show(report, as_json, in_full=in_full)
        return
    attended = applying and not headless and output.on_terminal()
    if applying and not (headless or attended or dry_run):
        output.note("there is no terminal to ask at, so this is --headless")
    person = refreshing.AtTerminal(workspace) if attended else None
    show_result(apply_review(workspace, report, writing, person), dry_run, as_json, report)
