"""`hardwon capture`."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any, get_args

import click

from hardwon.capture import DUPLICATE_OPTIONS, PERSONAL, Match, OnDuplicate, Outcome
from hardwon.cli import options, output
from hardwon.cli.draft_input import draft_flags, draft_from_flags
from hardwon.cli.drafting import Drafting
from hardwon.cli.output import bold, dim, say, styled
from hardwon.cli.user_input import answer_within, choice_of
from hardwon.workspace import plural, to_json

_SETTINGS = ("on_duplicate", "into", "library", "auto", "force", "wait", "commit", "dry_run")
_ANSWER_SECONDS = 30
_CHOICES: tuple[OnDuplicate, ...] = ("skip", "append", "overwrite", "create")
_PLURALS = {"e-mail address": "e-mail addresses"}


@dataclasses.dataclass(frozen=True)
class _Sources:
    """Where the draft comes from, apart from the flags that are its keys."""

    source: str | None
    from_git: tuple[str, ...]
    from_transcript: str | None
    from_debug: str | None
    from_entry: str | None
    from_workaround: str | None
    teach: str | None
    edit: bool
    complete: bool

    @property
    def prefilled(self) -> bool:
        others = (self.from_transcript, self.from_debug, self.from_entry, self.from_workaround)
        return bool(self.from_git) or any(each is not None for each in others)


@click.command("capture")
@click.argument("source", metavar="[DRAFT]", required=False)
@click.option("--from-git", metavar="REV[..REV]", multiple=True, help="Prefill the draft from a fix's commits.")
@click.option("--from-transcript", metavar="FILE", help="Prefill it from an agent's transcript.")
@click.option(
    "--from-debug",
    metavar="[NOTE]",
    is_flag=False,
    flag_value="",
    help="Prefill it from a Harness debug note, by default the latest.",
)
@click.option("--from-entry", metavar="PATH:LINE", help="Prefill it from an entry, which the lesson then supersedes.")
@click.option("--from-workaround", metavar="ID", help="Prefill it from one that `hardwon workarounds` lists.")
@click.option("--complete", is_flag=True, help="Have your model fill the draft's gaps.")
@click.option("--edit", is_flag=True, help="Write or finish the draft in $EDITOR.")
@click.option("--print-draft", is_flag=True, help="Print the draft as a form to fill in, and capture nothing.")
@click.option("--teach", metavar="CONCEPT", help="Answer a few questions, and get a proposal or a decision record.")
@click.option("--on-duplicate", type=click.Choice(get_args(OnDuplicate)), help="What to do if it repeats a lesson.")
@click.option("--into", metavar="LESSON", default="", help="Add it to this lesson.")
@click.option("--library", metavar="NAME", default="", help="Write it to this global library of yours, and not here.")
@click.option("--auto", is_flag=True, help="Nobody asked for this capture: it needs a score and verified.")
@click.option("--force", is_flag=True, help="Keep it in spite of a low score.")
@click.option("--wait", type=click.FloatRange(min=0), default=0, metavar="SECONDS", help="Queue behind another writer.")
@options.commit
@options.dry_run
@options.as_json
@draft_flags
def command(print_draft: bool, as_json: bool, **flags: Any) -> int:
    """Write a solved problem down as a lesson.

    DRAFT is a JSON, YAML or Markdown file, or - for stdin. Flags add to it or stand in for it. On a terminal,
    you are asked for whatever is missing.

    \b
    Examples:
      hardwon capture
      hardwon capture --from-git HEAD
      hardwon capture draft.yaml --on-duplicate append --commit
    """
    sources = _Sources(**{field.name: flags.pop(field.name) for field in dataclasses.fields(_Sources)})
    attended = output.on_terminal() and not flags["auto"]
    settings = {name: flags.pop(name) for name in _SETTINGS}
    given = draft_from_flags(flags)
    if not (sources.source or sources.prefilled or sources.edit or sources.teach or given or attended or print_draft):
        raise click.UsageError("Give a DRAFT, - for stdin, --from-git, or flags. The interview needs a terminal.")
    repo = options.open_repo()
    drafting = Drafting(repo)
    with drafting.saving_what_was_typed():
        drafting.add(repo.prefill_entry(sources.from_entry) if sources.from_entry is not None else {})
        drafting.add(repo.prefill_workaround(sources.from_workaround) if sources.from_workaround is not None else {})
        drafting.add(repo.prefill(sources.from_git, transcript=sources.from_transcript, debug_note=sources.from_debug))
        _gather(drafting, sources, given, completing=attended or print_draft)
        if print_draft:
            output.say_json({"draft": drafting.draft}) if as_json else output.say(drafting.form().removesuffix("\n"))
            return 0
        if sources.complete and not settings["dry_run"]:
            drafting.keep_if_piped()
        if attended:
            _ask_for_gaps(drafting, sources, whole=not settings["into"])
        outcome = repo.capture(
            drafting.draft,
            **settings,
            ask=_ask_about if attended else None,
            use_model=True,
            complete=sources.complete and not attended,
            unreviewed=sources.prefilled and not attended and not sources.edit,
        )
        _report(outcome, settings, drafting if sources.prefilled else None, as_json=as_json)
        drafting.forget_if_done(outcome, dry_run=settings["dry_run"])
    return int(outcome.action in ("duplicate", "refused"))


def _gather(drafting: Drafting, sources: _Sources, given: dict[str, Any], *, completing: bool) -> None:
    """Each source overrides the one before."""
    if sources.source:
        drafting.read(sources.source)
    if sources.teach is not None:
        drafting.teach(sources.teach)
    drafting.add(given)
    if sources.complete and completing:
        drafting.complete()
    if sources.edit:
        drafting.edit()


def _ask_for_gaps(drafting: Drafting, sources: _Sources, *, whole: bool) -> None:
    if (sources.prefilled or sources.complete) and not sources.edit:
        if not drafting.review(whole=whole):
            raise click.Abort
    elif whole or not drafting.draft:
        is_fresh = not (sources.edit or drafting.draft.get("solution") or drafting.draft.get("route"))
        drafting.ask(thorough=is_fresh, whole=whole)
        if is_fresh and not drafting.review(whole=whole):
            raise click.Abort


def _report(outcome: Outcome, settings: Mapping[str, Any], prefilled: Drafting | None, *, as_json: bool) -> None:
    _note_redactions(outcome)
    if as_json:
        output.say_json(to_json(outcome) | ({"draft": prefilled.draft} if prefilled else {}))
    elif prefilled and outcome.missing:
        _show_incomplete(outcome, prefilled.form())
    else:
        _show_outcome(outcome, auto=settings["auto"], dry_run=settings["dry_run"])


def _show_outcome(outcome: Outcome, *, auto: bool, dry_run: bool) -> None:
    """An automatic capture keeps to one line or none, unless it is worth expanding."""
    path = output.path(outcome.path or "")
    if outcome.action in ("created", "updated"):
        output.say_diff(outcome.diff)
        verb = f"Would {outcome.action[:-1]}" if dry_run else outcome.action.capitalize()
        plain = outcome.kind == "lesson" and outcome.action == "created"
        remarks = [*([] if plain else [outcome.reason]), *(_notes(outcome) if auto else [])]
        say(styled(verb, fg="green"), " ", path, dim(f"  {' '.join(remarks)}") if remarks else "")
    elif outcome.action == "duplicate":
        say(styled("Not written", fg="yellow"), ": it repeats ", path)
        _show_match(next(match for match in outcome.matches if match.path == outcome.path))
        say(DUPLICATE_OPTIONS)
    elif outcome.action == "refused":
        say(styled("Refused. ", fg="red"), outcome.reason)
    elif outcome.path:
        say(outcome.action.capitalize(), " ", path, dim(f"  {outcome.reason}"))
    elif not auto or outcome.reason.startswith(PERSONAL):
        say("Skipped. ", outcome.reason)
    for note in [] if auto else _notes(outcome):
        say("  ", note)
    _show_related(outcome.related)


def _show_incomplete(outcome: Outcome, form: str) -> None:
    """An incomplete prefilled draft goes to stdout by itself, so that it can be saved and filled in."""
    say(form.removesuffix("\n"))
    say("\n", styled("Not written. ", fg="yellow"), outcome.reason, err=True)
    flags = " ".join(f"--{key.replace('_', '-')} ..." for key in outcome.missing)
    say(f"Run it again with {flags}, or save the draft, fill it in and give it to `hardwon capture`.", err=True)


def _ask_about(match: Match) -> OnDuplicate:
    say("This looks like a lesson that exists: ", output.path(match.path), err=True)
    _show_match(match, err=True)
    question = f"[a]ppend a further case, [o]verwrite, [s]kip or [c]reate? (skip in {_ANSWER_SECONDS} s) "
    return choice_of(question, _CHOICES, functools.partial(answer_within, seconds=_ANSWER_SECONDS))


def _show_match(match: Match, *, err: bool = False) -> None:
    aspects = ", ".join(f"{name} {value:.2f}" for name, value in match.aspects.items())
    say("  ", bold(match.title), err=err)
    say("  ", dim(f"overlap {match.score:.2f}" + (f" ({aspects})" if aspects else "")), err=err)


def _note_redactions(outcome: Outcome) -> None:
    if outcome.redacted:
        counts = (plural(count, kind, _PLURALS.get(kind, "")) for kind, count in Counter(outcome.redacted).items())
        output.note(f"redacted {', '.join(counts)}")


def _notes(outcome: Outcome) -> list[str]:
    notes = [note for note in outcome.notes if note not in options.reporter().shown]  # such as a declined commit
    return notes + ([f"Committed as {outcome.commit[:7]}."] if outcome.commit else [])


def _show_related(related: dict[str, list[str]]) -> None:
    if any(related.values()):
        say("  It scored high enough to be worth expanding, from:")
    for kind, names in related.items():
        for number, row in enumerate([" ".join(names)] if kind == "commits" and names else names):
            say("    ", dim(f"{'' if number else kind:9}"), row)
