"""`hardwon recall`."""

import re
import sys

import click

from hardwon.cli import options, output, stdin
from hardwon.cli.views.hits import show_hits, show_nothing
from hardwon.libraries import note_unused
from hardwon.search import Search, record_recall
from hardwon.upkeep import warned
from hardwon.workspace import MB, QUERY_BYTES

_PATIENCE = 200  # lessons that are embedded before answering: a few seconds' work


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
@options.as_json
def command(
    text: tuple[str, ...], file: str | None, revision: str | None, limit: int, weak: bool, as_json: bool
) -> None:
    """Find the lessons for an error, a question, a file or a change.

    TEXT is searched as it is, with no query syntax. `-` reads it from stdin.

    \b
    Examples:
      pytest 2>&1 | hardwon recall -
      hardwon recall "customers are charged twice"
      hardwon recall --file shop/payments.py
    """
    asked = [bool(text), file is not None, revision is not None]
    if sum(asked) > 1 or (not any(asked) and (not sys.stdin or sys.stdin.isatty())):
        raise click.UsageError("Give one of TEXT, -, --file or --diff.")
    workspace = options.open_workspace()
    search = Search(workspace, patience=_PATIENCE)
    if file is not None:
        path = workspace.relative(file)
        if not workspace.exists(path):
            output.note(f"there is no {path}, so only its name and its folder are looked for")
        hits = search.for_file(path, limit)
    elif revision is not None:
        hits = search.for_diff(revision, limit)
    else:
        hits = search.recall(_query(text), limit)
    note_unused(workspace)
    shown = warned(workspace, [hit for hit in hits if hit.confident or weak or as_json])
    if as_json:
        output.say_json({"hits": shown})
    elif shown:
        show_hits(shown)
    else:
        show_nothing(hits, search.count())
    record_recall(workspace, [hit.path for hit in hits if hit.confident], "recall")


def _query(words: tuple[str, ...]) -> str:
    if words not in ((), ("-",)):
        return " ".join(words)
    text, cut = stdin.read_end(QUERY_BYTES)
    if cut:
        output.note(f"only the last {QUERY_BYTES // MB} MB of the input are searched")
    if not words and not text.strip():
        raise click.UsageError("Give one of TEXT, -, --file or --diff.")
    return text
