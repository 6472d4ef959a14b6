"""What a capture did, and the question that it may have to ask."""

import functools
from collections import Counter

from hardwon.capture.outcome import Match, OnDuplicate, Outcome
from hardwon.cli import output
from hardwon.cli.asking import answer_within, choice_of
from hardwon.cli.output import bold, dim, say, styled
from hardwon.workspace.words import plural

_ANSWER_SECONDS = 30
_CHOICES: tuple[OnDuplicate, ...] = ("skip", "append", "overwrite", "create")
_PLURALS = {"e-mail address": "e-mail addresses"}


def show_outcome(outcome: Outcome, *, auto: bool, dry_run: bool) -> None:
    """An automatic capture keeps to one line, or none."""
    path = output.path(outcome.path or "")
    if outcome.action in ("created", "updated"):
        output.say_diff(outcome.diff)
        verb = f"Would {outcome.action[:-1]}" if dry_run else outcome.action.capitalize()
        plain = outcome.kind == "lesson" and outcome.action == "created"
        say(styled(verb, fg="green"), " ", path, "" if plain else dim(f"  {outcome.reason}"))
    elif outcome.action == "duplicate":
        say(styled("Not written", fg="yellow"), ": it repeats ", path)
        _show_match(outcome.matches[0])
        say(outcome.reason.rpartition('". ')[2])
    elif outcome.action == "refused":
        say(styled("Refused. ", fg="red"), outcome.reason)
    elif not (auto and outcome.action == "skipped" and not outcome.path and "personal" not in outcome.reason):
        say(outcome.action.capitalize(), *((" ", path) if outcome.path else ()), ". ", outcome.reason)
    _show_extras(outcome)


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


def _show_extras(outcome: Outcome) -> None:
    for note in outcome.notes:
        say("  ", note)
    if outcome.commit:
        say("  Committed as ", outcome.commit[:7], ".")
    if any(outcome.related.values()):
        say("  It scored high enough to be worth expanding, from:")
        for kind, names in outcome.related.items():
            if names:
                say("    ", dim(f"{kind}: "), ", ".join(names))
