"""`hardwon recall`."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output, user_input
from hardwon.cli.hits import show_hit, show_hits
from hardwon.cli.no_lessons import show_no_lessons
from hardwon.cli.output import say
from hardwon.cli.past_fixes import show_past_fixes
from hardwon.workspace import MB, QUERY_BYTES

if TYPE_CHECKING:
    from hardwon.repo import Repo
    from hardwon.search import Hit

_MAX_EMBEDDED = 200  # lessons that are embedded before answering: a few seconds' work
_MIN_CONFIDENCE_TO_MENTION = 0.2


class _Recall(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A quoted error may start with a dash. No option's name has a space in it, so that is text."""
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[^=]*\s", arg) else arg for arg in args])


@click.command("recall", cls=_Recall)
@click.argument("text", nargs=-1)
@click.option("--file", "file", metavar="PATH", help="Lessons that cite this file, its folder or its symbols.")
@click.option(
    "--diff",
    "revision",
    metavar="[REV]",
    is_flag=False,
    flag_value="",
    help="Lessons for the uncommitted change, for all since REV, or for a range A..B.",
)
@click.option("--limit", type=click.IntRange(min=1), default=5, show_default=True, help="The most hits.")
@click.option("--all", "weak", is_flag=True, help="List weak matches too.")
@click.option("--explain", is_flag=True, help="Show why each hit ranked, and was or was not confident. Implies --all.")
@options.as_json
def command(
    text: tuple[str, ...], file: str | None, revision: str | None, limit: int, weak: bool, explain: bool, as_json: bool
) -> None:
    """Find the lessons for an error, a question, a file or a change.

    TEXT is searched as it is, with no query syntax. `-` reads it from stdin. When no lesson applies to it, the fix
    commits that match are offered.

    \b
    Examples:
      pytest 2>&1 | hardwon recall -
      hardwon recall "customers are charged twice"
      hardwon recall --file shop/payments.py
    """
    asked = [bool(text), file is not None, revision is not None]
    if sum(asked) > 1 or (not any(asked) and (not sys.stdin or sys.stdin.isatty())):
        raise click.UsageError("Give one of TEXT, -, --file or --diff.")
    if explain and any(asked[1:]):
        raise click.UsageError("--explain is for TEXT. With --file and --diff, each hit already says what it cites.")
    repo = options.open_repo("recall", _MAX_EMBEDDED)
    weak = weak or explain or as_json
    past_fixes = []
    if file is not None:
        hits = repo.recall_file(file, limit, warn_weak=weak)
    elif revision is not None:
        hits = repo.recall_diff(revision, limit, warn_weak=weak)
    else:
        query = _query(text)
        hits = repo.recall(query, limit, warn_weak=weak, explain=explain)
        past_fixes = repo.past_fixes(query, unless=hits)[:limit]
    if as_json:
        output.say_json({"hits": hits, "past_fixes": past_fixes})
        return
    if shown := [hit for hit in hits if hit.confident or weak]:
        show_hits(shown)
    else:
        _show_nothing(hits, repo)
    show_past_fixes(past_fixes)


def _query(words: tuple[str, ...]) -> str:
    if words not in ((), ("-",)):
        return " ".join(words)
    text, cut = user_input.read_end(QUERY_BYTES)
    if cut:
        output.note(f"only the last {QUERY_BYTES // MB} MB of the input are searched")
    if not words and not text.strip():
        raise click.UsageError("Give one of TEXT, -, --file or --diff.")
    return text


def _show_nothing(hits: Sequence[Hit], repo: Repo) -> None:
    """Say that no lesson applies, and name the nearest only if it might."""
    if not hits and not repo.count():
        show_no_lessons(repo.workspace)
    elif hits and hits[0].confidence >= _MIN_CONFIDENCE_TO_MENTION:
        say("No lesson clearly applies. The nearest (--all lists more):")
        say()
        show_hit(hits[0])
    else:
        say("No lesson applies.")
