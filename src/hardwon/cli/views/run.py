"""What `hardwon run` adds below a command's output."""

import os
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.agents.run.aftermath import Offer
from hardwon.agents.run.child import Ending
from hardwon.cli import output
from hardwon.workspace.words import one_line, plural

if TYPE_CHECKING:
    from hardwon.search.hit import Hit

_LISTED_FILES = 5


def show_lessons(hits: Sequence["Hit"], ending: Ending) -> None:
    if not hits:
        return
    _heading("a similar failure was solved before", ending)
    for hit in hits:
        marks = ", ".join(filter(None, (hit.status, hit.origin and f"from {hit.origin}")))
        _line()
        _line(output.bold(one_line(hit.title)), output.dim(f" ({marks})" if marks else ""))
        _line(output.path(hit.path))
        for line in hit.fix.splitlines():
            _line("  ", line)
        for warning in hit.warnings:
            _line(output.styled(f"  caution: {one_line(warning)}", fg="yellow"))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _annotate(hits, ending)


def show_offer(offer: Offer, ending: Ending) -> None:
    _heading(f"this passes now, after {plural(offer.failures, 'failure')}", ending)
    if offer.error:
        _line(output.dim("error:   "), offer.error)
    if offer.files:
        more = f" and {len(offer.files) - _LISTED_FILES} more" * (len(offer.files) > _LISTED_FILES)
        _line(output.dim("changed: "), output.path(", ".join(offer.files[:_LISTED_FILES])), more)
    _line("If the fix is worth keeping, this draft has them filled in:")
    _line("  ", output.bold(f"hardwon capture {shlex.quote(str(offer.draft))}"))


def _annotate(hits: Sequence["Hit"], ending: Ending) -> None:
    from hardwon.cli.views import findings
    from hardwon.documents.findings import Finding

    if not ending.ends_a_line:  # a workflow command must start its line
        output.say()
    lessons = [Finding(hit.path, 1, "hardwon", "warning", hit.title, hit.fix, lesson=hit.path) for hit in hits]
    findings.show(lessons, "github")


def _heading(text: str, ending: Ending) -> None:
    output.say("" if ending.ends_a_line else "\n", err=True)
    output.say(output.styled("hardwon: ", fg="cyan", bold=True), text, err=True)


def _line(*parts: str) -> None:
    """A CI runner obeys `::` at the start of a line, whatever the indent, and `##[` anywhere in it."""
    safe = [type(part)(part.replace("##[", "## [")) for part in parts]
    output.say(output.dim("| " if parts else "|"), *safe, err=True)
