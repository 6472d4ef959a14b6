"""`hardwon run`."""

import os
import re
import shlex
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from hardwon.agents.run import after_command, child
from hardwon.agents.run.after_command import Offer
from hardwon.agents.run.child import Ending
from hardwon.cli import options, output
from hardwon.workspace import plural

if TYPE_CHECKING:
    from hardwon.search import Hit
_LISTED_FILES = 5


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True, type=click.UNPROCESSED)
def command(words: tuple[str, ...]) -> None:
    """Run a command, and show the matching lesson or workaround if it fails.

    Its output, exit status and signals are its own. What hardwon adds goes to stderr. When a command that had
    failed passes, a draft with its error and the changed files is ready for `hardwon capture`.

    \b
    Examples:
      hardwon run -- pytest -x
      hardwon run -- sh -c 'make && make test'
    """
    started = time.time()
    try:
        ending = child.run(words)
    except child.StartError as error:
        output.error(str(error))
        child.end_like(error.status)
    try:
        if not ending.stopped:
            _add_to(ending, words, started)
    except Exception as error:  # whatever goes wrong here, the status is the command's
        output.note(str(error))
    finally:
        child.end_like(ending.status)


def _add_to(ending: child.Ending, words: tuple[str, ...], started: float) -> None:
    workspace = options.open_workspace()
    if lines := after_command.learn(workspace, words, ending, started):
        _heading(_escaped("\n".join(lines)), ending)
    if ending.status:
        _show_lessons(after_command.after_failure(workspace, words, ending.output), ending)
    elif offer := after_command.after_success(workspace, words):
        _show_offer(offer, ending)


def _show_lessons(hits: Sequence["Hit"], ending: Ending) -> None:
    if not hits:
        return
    from hardwon.cli.hits import show_hits  # a command that passes should not pay for these imports

    _heading("a similar failure was solved before.\n", ending)
    show_hits([_escaped_hit(hit) for hit in hits] if _in_actions() else hits, err=True)
    if _in_actions():
        _annotate(hits, ending)


def _show_offer(offer: Offer, ending: Ending) -> None:
    _heading(f"this passes now, after {plural(offer.failures, 'failure')}.", ending)
    if offer.error:
        output.say(output.dim("  error:   "), _escaped(offer.error), err=True)
    if offer.files:
        more = f" and {len(offer.files) - _LISTED_FILES} more" * (len(offer.files) > _LISTED_FILES)
        listed = _escaped(", ".join(offer.files[:_LISTED_FILES]))
        output.say(output.dim("  changed: "), output.path(listed), more, err=True)
    output.say("If the fix is worth keeping, a draft has what is known so far:", err=True)
    output.say("  ", output.bold(f"hardwon capture {shlex.quote(str(offer.draft))}"), err=True)


def _annotate(hits: Sequence["Hit"], ending: Ending) -> None:
    from hardwon.cli import findings
    from hardwon.documents import Finding

    if not ending.ends_a_line:  # a workflow command must start its line
        output.say()
    lessons = [Finding(hit.path, 1, "hardwon", "warning", hit.title, hit.fix, lesson=hit.path) for hit in hits]
    findings.show(lessons, "github")


def _heading(text: str, ending: Ending) -> None:
    output.say("" if ending.ends_a_line else "\n", err=True)
    output.say(output.styled("hardwon: ", fg="cyan", bold=True), text, err=True)


def _in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _escaped_hit(hit: "Hit") -> "Hit":
    title, path, why, fix, origin = map(_escaped, (hit.title, hit.path, hit.why, hit.fix, hit.origin))
    warnings = tuple(map(_escaped, hit.warnings))
    return replace(hit, title=title, path=path, why=why, fix=fix, origin=origin, warnings=warnings)


def _escaped(text: str) -> str:
    """Text that GitHub Actions will not run as a command. It obeys `::` at the start of a line, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text).replace("##[", "## [")
