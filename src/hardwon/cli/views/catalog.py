"""What `catalog init` and `catalog add` did."""

from hardwon.cli import output
from hardwon.documents import id_of
from hardwon.upkeep import Catalogued
from hardwon.workspace import plural, shorten

_LISTED = 8


def show(result: Catalogued, dry_run: bool, as_json: bool) -> None:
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


def _show_details(result: Catalogued) -> None:
    for entry in result.added[:_LISTED]:
        output.say("  + ", output.path(entry.file))
        output.say(output.dim(f"    read when {shorten(entry.read_when, output.width() - 15)}"))
    if len(result.added) > _LISTED:
        output.say(output.dim(f"  and {len(result.added) - _LISTED:,} more"))
    for old, new in result.moved.items():
        output.say("  > ", output.path(old), " is now ", output.path(new))
    for concept in result.dropped:
        output.say(f"  - {concept}")
    if result.action == "proposed":
        output.say(output.dim(f"Apply it with `hardwon proposals approve {id_of(result.path)}`."))
    elif result.added:
        output.say(output.dim("New entries are ai_categorized. Set confidence to user_confirmed on those you check."))
    if result.commit:
        output.say(output.dim(f"Committed as {result.commit[:7]}"))
