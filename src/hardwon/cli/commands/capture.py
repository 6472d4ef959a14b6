"""`hardwon capture`."""

import dataclasses
import sys
from typing import TYPE_CHECKING, Any, get_args

import click

from hardwon.capture import OnDuplicate, Options, Outcome
from hardwon.cli import options, output
from hardwon.cli.draft_flags import draft_flags, given_by
from hardwon.cli.views.outcome import ask_about, hand_back, note_redactions, show_outcome
from hardwon.workspace import to_json

if TYPE_CHECKING:
    from hardwon.cli.drafting import Drafting

_OPTIONS = ("on_duplicate", "into", "auto", "force", "wait", "commit", "dry_run")


@dataclasses.dataclass(frozen=True)
class _Sources:
    """Where the draft comes from, apart from the flags that are its keys."""

    source: str | None
    from_git: tuple[str, ...]
    from_transcript: str | None
    from_debug: str | None
    teach: str | None
    edit: bool
    complete: bool

    @property
    def prefilled(self) -> bool:
        return bool(self.from_git) or self.from_transcript is not None or self.from_debug is not None


@click.command("capture")
@click.argument("source", metavar="[DRAFT]", required=False)
@click.option("--from-git", metavar="REV[..REV]", multiple=True, help="Prefill the draft from a fix's commits.")
@click.option("--from-transcript", metavar="FILE", help="Prefill it from Claude Code's or Codex's JSONL.")
@click.option(
    "--from-debug",
    metavar="[NOTE]",
    is_flag=False,
    flag_value="",
    help="Prefill it from a Harness debug note, by default the latest.",
)
@click.option("--complete", is_flag=True, help="Have your model fill the draft's gaps.")
@click.option("--edit", is_flag=True, help="Write or finish the draft in $EDITOR.")
@click.option("--print-draft", is_flag=True, help="Print the draft as a form to fill in, and capture nothing.")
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
def command(print_draft: bool, as_json: bool, **flags: Any) -> None:
    """Write a solved problem down as a lesson.

    DRAFT is a JSON, YAML or Markdown file, or - for stdin. Flags add to it or stand in for it. On a terminal,
    you are asked for whatever is missing.

    \b
    Examples:
      hardwon capture
      hardwon capture --from-git HEAD
      hardwon capture draft.yaml --on-duplicate append --commit
    """
    from hardwon.cli.drafting import Drafting
    from hardwon.mining import assisted_capture
    from hardwon.search import Search

    sources = _Sources(**{field.name: flags.pop(field.name) for field in dataclasses.fields(_Sources)})
    attended = output.on_terminal() and not flags["auto"]
    how = Options(ask=ask_about if attended else None, **{name: flags.pop(name) for name in _OPTIONS})
    given = given_by(flags)
    if not (sources.source or sources.prefilled or sources.edit or sources.teach or given or attended or print_draft):
        raise click.UsageError("Give a DRAFT, - for stdin, --from-git, or flags. The interview needs a terminal.")
    workspace = options.open_workspace()
    search = Search(workspace)
    drafting = Drafting(workspace, search)
    with drafting.losing_nothing():
        _gather(drafting, sources, given, completing=attended or print_draft)
        if print_draft:
            output.say_json({"draft": drafting.draft}) if as_json else output.say(drafting.form().removesuffix("\n"))
            return
        if sources.complete and not how.dry_run:
            drafting.keep_if_piped()
        if attended:
            _attend(drafting, sources, whole=not how.into)
        unread = sources.prefilled and not attended and not sources.edit
        complete = sources.complete and not attended
        outcome = assisted_capture(workspace, drafting.draft, how, search, complete=complete, from_history=unread)
        _report(outcome, how, drafting if sources.prefilled else None, as_json=as_json)
        drafting.settle(outcome, dry_run=how.dry_run)
    sys.exit(outcome.action in ("duplicate", "refused"))


def _gather(drafting: "Drafting", sources: _Sources, given: dict[str, Any], *, completing: bool) -> None:
    """Each source overrides the one before."""
    if sources.prefilled:
        drafting.prefill(sources.from_git, sources.from_transcript, sources.from_debug)
    if sources.source:
        drafting.read(sources.source)
    if sources.teach is not None:
        drafting.teach(sources.teach)
    drafting.add(given)
    if sources.complete and completing:
        drafting.complete()
    if sources.edit:
        drafting.edit()


def _attend(drafting: "Drafting", sources: _Sources, *, whole: bool) -> None:
    if (sources.prefilled or sources.complete) and not sources.edit:
        if not drafting.review(whole=whole):
            raise click.Abort
    elif whole or not drafting.draft:
        is_fresh = not (sources.edit or drafting.draft.get("solution") or drafting.draft.get("route"))
        drafting.ask(thorough=is_fresh, whole=whole)
        if is_fresh and not drafting.review(whole=whole):
            raise click.Abort


def _report(outcome: Outcome, how: Options, prefilled: "Drafting | None", *, as_json: bool) -> None:
    note_redactions(outcome)
    if as_json:
        output.say_json(to_json(outcome) | ({"draft": prefilled.draft} if prefilled else {}))
    elif prefilled and outcome.missing:
        hand_back(outcome, prefilled.form())
    else:
        show_outcome(outcome, auto=how.auto, dry_run=how.dry_run)
