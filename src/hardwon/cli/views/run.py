"""What `hardwon run` adds below a command's output."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hardwon.agents.run.aftermath import Offer
from hardwon.agents.run.child import Ending
from hardwon.cli import output
from hardwon.workspace import plural

if TYPE_CHECKING:
    from hardwon.search import Hit

_LISTED_FILES = 5


def show_lessons(hits: Sequence["Hit"], ending: Ending) -> None:
    if not hits:
        return
    from hardwon.cli.views.hits import show_hits

    _heading("a similar failure was solved before.\n", ending)
    show_hits([_inert(hit) for hit in hits] if _in_actions() else hits, err=True)
    if _in_actions():
        _annotate(hits, ending)


def show_offer(offer: Offer, ending: Ending) -> None:
    _heading(f"this passes now, after {plural(offer.failures, 'failure')}.", ending)
    if offer.error:
        output.say(output.dim("  error:   "), _defused(offer.error), err=True)
    if offer.files:
        more = f" and {len(offer.files) - _LISTED_FILES} more" * (len(offer.files) > _LISTED_FILES)
        listed = _defused(", ".join(offer.files[:_LISTED_FILES]))
        output.say(output.dim("  changed: "), output.path(listed), more, err=True)
    output.say("If the fix is worth keeping, a draft has what is known so far:", err=True)
    output.say("  ", output.bold(f"hardwon capture {shlex.quote(str(offer.draft))}"), err=True)


def _annotate(hits: Sequence["Hit"], ending: Ending) -> None:
    from hardwon.cli.views import findings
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


def _inert(hit: "Hit") -> "Hit":
    title, path, why, fix, origin = map(_defused, (hit.title, hit.path, hit.why, hit.fix, hit.origin))
    warnings = tuple(map(_defused, hit.warnings))
    return replace(hit, title=title, path=path, why=why, fix=fix, origin=origin, warnings=warnings)


def _defused(text: str) -> str:
    """A runner obeys `::` at the start of a line, whatever the indent, and `##[` anywhere in it."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text).replace("##[", "## [")
