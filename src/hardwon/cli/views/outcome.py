"""What a capture did, and the question that it may have to ask."""

import functools
from collections import Counter

from hardwon.capture import DUPLICATE_OPTIONS, PERSONAL, Match, OnDuplicate, Outcome
from hardwon.cli import output
from hardwon.cli.asking import answer_within, choice_of
from hardwon.cli.output import bold, dim, say, styled
from hardwon.workspace import plural

_ANSWER_SECONDS = 30
_CHOICES: tuple[OnDuplicate, ...] = ("skip", "append", "overwrite", "create")
_PLURALS = {"e-mail address": "e-mail addresses"}


def show_outcome(outcome: Outcome, *, auto: bool, dry_run: bool) -> None:
    """An automatic capture keeps to one line or none, unless it is worth expanding."""
    path = output.path(outcome.path or "")
    if outcome.action in ("created", "updated"):
        output.say_diff(outcome.diff)
        verb = f"Would {outcome.action[:-1]}" if dry_run else outcome.action.capitalize()
        plain = outcome.kind == "lesson" and outcome.action == "created"
        said = [*([] if plain else [outcome.reason]), *(_notes(outcome) if auto else [])]
        say(styled(verb, fg="green"), " ", path, dim(f"  {' '.join(said)}") if said else "")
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


def hand_back(outcome: Outcome, form: str) -> None:
    """A prefilled draft that is not whole goes to stdout by itself, so that it can be saved and filled in."""
    say(form.removesuffix("\n"))
    say("\n", styled("Not written. ", fg="yellow"), outcome.reason, err=True)
    flags = " ".join(f"--{key.replace('_', '-')} ..." for key in outcome.missing)
    say(f"Run it again with {flags}, or save the draft, fill it in and give it to `hardwon capture`.", err=True)


def ask_about(match: Match) -> OnDuplicate:
    say("This looks like a lesson that exists: ", output.path(match.path), err=True)
    _show_match(match, err=True)
    question = f"[a]ppend a further case, [o]verwrite, [s]kip or [c]reate? (skip in {_ANSWER_SECONDS} s) "
    return choice_of(question, _CHOICES, functools.partial(answer_within, seconds=_ANSWER_SECONDS))


def _show_match(match: Match, *, err: bool = False) -> None:
    aspects = ", ".join(f"{name} {value:.2f}" for name, value in match.aspects.items())
    say("  ", bold(match.title), err=err)
    say("  ", dim(f"overlap {match.score:.2f}" + (f" ({aspects})" if aspects else "")), err=err)


def note_redactions(outcome: Outcome) -> None:
    if outcome.redacted:
        counts = (plural(count, kind, _PLURALS.get(kind, "")) for kind, count in Counter(outcome.redacted).items())
        output.note(f"redacted {', '.join(counts)}")


def _notes(outcome: Outcome) -> list[str]:
    return outcome.notes + ([f"Committed as {outcome.commit[:7]}."] if outcome.commit else [])


def _show_related(related: dict[str, list[str]]) -> None:
    if any(related.values()):
        say("  It scored high enough to be worth expanding, from:")
    for kind, names in related.items():
        for number, row in enumerate([" ".join(names)] if kind == "commits" and names else names):
            say("    ", dim(f"{'' if number else kind:9}"), row)
