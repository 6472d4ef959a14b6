"""What `hardwon refresh` did, and what it left to do."""

from collections import Counter
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say
from hardwon.cli.views.refresh import label, wrapped
from hardwon.upkeep import Action, RefreshReport, Result
from hardwon.workspace import plural, to_json

_COLUMN = len("consolidate ")


def show_result(result: Result, dry_run: bool, as_json: bool, report: RefreshReport | None = None) -> None:
    """With no `report`, the result is that of one decision, and needs no counts."""
    if as_json:
        output.say_json((to_json(report) if report else {}) | to_json(result))
        return
    if report and report.message:
        say(report.message)
        if not report.concepts:
            return
    if dry_run and result.diff:
        output.say_diff(result.diff)
        say()
    if report:
        _show_actions("Would apply" if dry_run else "Applied", result.applied)
        _show_actions("Recommended", result.recommended)
        kept = sum(each.outcome == "keep" for each in report.lessons)
        say(f"{plural(len(report.lessons), 'lesson')} reviewed; {kept:,} needed no change.")
    else:
        for action in (*result.applied, *result.recommended):
            _show_action(action, "")
        if not (result.applied or result.recommended):
            say("Nothing to change.")
    if dry_run:
        output.note("this was a dry run: nothing was written")
    if result.commits:
        say(dim(f"Committed as {', '.join(commit[:7] for commit in result.commits)}"))


def _show_actions(heading: str, actions: Sequence[Action]) -> None:
    counts = ", ".join(f"{count:,} {name}" for name, count in Counter(each.outcome for each in actions).items())
    say(bold(f"{heading}: {len(actions):,}"), f" ({counts})" if counts else "")
    for action in actions:
        _show_action(action, "  ")
    say()


def _show_action(action: Action, margin: str) -> None:
    say(margin, label(action.outcome, _COLUMN), output.path(action.path), f" {action.term}" if action.term else "")
    say(dim(wrapped(action.detail, len(margin) + _COLUMN)))
