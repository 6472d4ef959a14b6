"""What the model made of each candidate."""

from collections.abc import Sequence

from hardwon.cli import output
from hardwon.mining import Drafted
from hardwon.workspace import plural

_COLOURS = {"proposed": "green", "waiting": "green", "skipped": "yellow", "failed": "red"}


def show(drafted: Sequence[Drafted], dry_run: bool) -> None:
    for each in drafted:
        output.say(output.styled(f"{each.action:<9}", fg=_COLOURS[each.action]), output.bold(each.title))
        output.say(" " * 9, output.path(each.path) if each.path else each.reason)
        output.say_diff(each.diff)
    proposed = sum(each.action == "proposed" for each in drafted)
    output.say(f"{'Would propose' if dry_run else 'Proposed'} {plural(proposed, 'lesson')}.")
    if proposed and not dry_run:
        output.say(output.dim("A model wrote them, so read each before you approve it: hardwon proposals list"))
