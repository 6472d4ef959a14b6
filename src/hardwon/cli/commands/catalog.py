"""`hardwon catalog`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hardwon import documents
from hardwon.cli import options, output
from hardwon.workspace import plural, shorten

if TYPE_CHECKING:
    from hardwon.upkeep import CatalogResult

_MAX_LISTED = 8


@click.group("catalog")
def command() -> None:
    """Keep the catalog, through which recall finds your other docs.

    The catalog is one YAML file with an entry for each design note, runbook or guide: where it is, when it is worth
    reading, and which code it is about. It is .hardwon/docs-index.yml, or .specture/docs-index.yml if you use Specture,
    a planning tool that reads the same file. Lessons need no entry.

    Start with init, which writes an entry for every doc, and correct the entries by hand. Later, `hardwon audit` shows
    which have fallen behind.

    \b
    Examples:
      hardwon catalog init docs
      hardwon catalog add docs/refunds.md --read-when "changing how refunds are paid"
    """


@command.command()
@click.argument("folder", metavar="[DIR]", default="", type=click.Path())
@click.option("--prune", is_flag=True, help="Also drop entries whose file is gone, unless marked user_confirmed.")
@options.dry_run
@options.commit
@options.as_json
def init(folder: str, prune: bool, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Give every doc under DIR an entry.

    DIR is the docs folder by default. An entry is drawn from the doc's title, opening and the code that it cites.
    Run it again at any time: entries that exist are kept, and follow a file that git saw move.

    \b
    Example:
      hardwon catalog init docs
    """
    result = options.open_repo().catalog_folder(folder, prune=prune, commit=commit, dry_run=dry_run)
    _show(result, dry_run, as_json)


@command.command()
@click.argument("file", type=click.Path())
@click.option("--concept", default="", metavar="SLUG", help="A short name for the entry.")
@click.option("--read-when", default="", metavar="TEXT", help="When the doc is worth reading, in one line.")
@click.option("--tags", default="", metavar="A,B", help="Tags, separated by commas.")
@click.option("--related-code", multiple=True, metavar="PATH", help="A path or glob that it is about. Repeatable.")
@click.option("--propose", is_flag=True, help="Leave the entry for review in `hardwon proposals` instead.")
@options.dry_run
@options.commit
@options.as_json
def add(
    file: str,
    concept: str,
    read_when: str,
    tags: str,
    related_code: tuple[str, ...],
    propose: bool,
    dry_run: bool,
    commit: bool,
    as_json: bool,
) -> int:
    """Add one doc. What you leave out is taken from the doc itself.

    \b
    Example:
      hardwon catalog add docs/refunds.md --tags billing --related-code 'src/refunds/**'
    """
    result = options.open_repo().catalog_file(
        file,
        concept=concept,
        read_when=read_when,
        tags=tags.split(","),
        related_code=related_code,
        propose=propose,
        commit=commit,
        dry_run=dry_run,
    )
    _show(result, dry_run, as_json)
    return int(result.action == "exists")


def _show(result: CatalogResult, dry_run: bool, as_json: bool) -> None:
    if as_json:
        output.say_json(result)
        return
    if result.reason:
        output.say(output.path(result.path), f" is unchanged: {result.reason}.")
        return
    if dry_run:
        output.say_diff(result.diff)
    counts = (("added", result.added), ("repointed", result.moved), ("dropped", result.dropped))
    done = ", ".join(f"{plural(len(items), 'entry', 'entries')} {verb}" for verb, items in counts if items)
    verb = "Would write" if dry_run else "Proposed in" if result.action == "proposed" else result.action.capitalize()
    output.say(output.bold(f"{verb} "), output.path(result.path), f": {done or 'no docs to add yet'}")
    if not dry_run:
        _show_details(result)


def _show_details(result: CatalogResult) -> None:
    for entry in result.added[:_MAX_LISTED]:
        output.say("  + ", output.path(entry.file))
        output.say(output.dim(f"    read when {shorten(entry.read_when, output.width() - 15)}"))
    if len(result.added) > _MAX_LISTED:
        output.say(output.dim(f"  and {len(result.added) - _MAX_LISTED:,} more"))
    for old, new in result.moved.items():
        output.say("  > ", output.path(old), " is now ", output.path(new))
    for concept in result.dropped:
        output.say(f"  - {concept}")
    if result.action == "proposed":
        output.say(output.dim(f"Apply it with `hardwon proposals approve {documents.id_of(result.path)}`."))
    elif result.added:
        output.say(
            output.dim("New entries are guesses. Once you have checked one, set its confidence to user_confirmed.")
        )
    output.say_commit(result.commit)
