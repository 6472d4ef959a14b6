"""`hardwon capture`."""

import sys
from typing import Any, get_args

import click

from hardwon.capture.flow import capture
from hardwon.capture.outcome import OnDuplicate, Options
from hardwon.cli import options, output
from hardwon.cli.draft_flags import draft_flags, given_by
from hardwon.cli.drafting import Drafting
from hardwon.cli.views.outcome import ask_about, note_redactions, show_outcome
from hardwon.search.engine import Search


@click.command("capture")
@click.argument("source", metavar="[DRAFT]", required=False)
@click.option("--edit", is_flag=True, help="Write or finish the draft in $EDITOR.")
@click.option("--teach", metavar="CONCEPT", help="Answer a few questions, and get a proposal or a decision record.")
@click.option("--on-duplicate", type=click.Choice(get_args(OnDuplicate)), help="What to do if it repeats a lesson.")
@click.option("--into", metavar="LESSON", default="", help="Add it to this lesson.")
@click.option("--auto", is_flag=True, help="Nobody asked for this capture: it needs a score and verified.")
@click.option("--force", is_flag=True, help="Keep it in spite of a low score.")
@click.option("--wait", type=click.FloatRange(min=0), default=0, metavar="SECONDS", help="Queue behind another writer.")
@options.commit
@options.dry_run
@options.as_json
@draft_flags
def command(source: str | None, edit: bool, teach: str | None, as_json: bool, **flags: Any) -> None:
    """Write a solved problem down as a lesson.

    DRAFT is a JSON, YAML or Markdown file, or - for stdin. Flags add to it or stand in for it. On a terminal,
    you are asked for whatever is missing.

    \b
    Examples:
      hardwon capture
      hardwon capture draft.yaml --on-duplicate append --commit
    """
    settings = {
        name: flags.pop(name) for name in ("on_duplicate", "into", "auto", "force", "wait", "commit", "dry_run")
    }
    workspace = options.open_workspace()
    search = Search(workspace)
    drafting = Drafting(workspace, search)
    attended = output.on_terminal() and not settings["auto"]
    given = given_by(flags)
    if not (source or given or attended or edit or teach):
        raise click.UsageError("Give a DRAFT, - for stdin, or flags. The interview needs a terminal.")
    with drafting.losing_nothing():
        if source:
            drafting.read(source)
        if teach:
            drafting.teach(teach)
        drafting.add(given)
        if edit:
            drafting.edit()
        if attended and not settings["into"]:
            drafting.ask()
        outcome = capture(workspace, drafting.draft, Options(ask=ask_about if attended else None, **settings), search)
        note_redactions(outcome)
        if as_json:
            output.say_json(outcome)
        else:
            show_outcome(outcome, auto=settings["auto"], dry_run=settings["dry_run"])
        if outcome.action in ("created", "updated", "unchanged") and not settings["dry_run"]:
            drafting.done()
    sys.exit(outcome.action in ("duplicate", "refused"))
