"""Past fix commits as people read them."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say, styled

if TYPE_CHECKING:
    from hardwon.mining import PastFix


def show_past_fixes(fixes: Sequence[PastFix]) -> None:
    for fix in fixes:
        say()
        say(bold(fix.title), styled(" [past commit, not a lesson]", fg="magenta"))
        say("  ", dim(f"{fix.commit[:8]}  {fix.date}  "), *first_file(fix.files))
        say("  ", dim(fix.why))
        for row in textwrap.wrap(fix.message, output.width() - 4, break_long_words=False, break_on_hyphens=False):
            say(dim("  │ "), row)
        say("  ", dim(f"$ {fix.command}"))


def first_file(files: Sequence[str]) -> list[str]:
    """The parts of a line that names the first file and counts the others."""
    more = [dim(f" and {len(files) - 1} more")] if len(files) > 1 else []
    return [*map(output.path, files[:1]), *more]
