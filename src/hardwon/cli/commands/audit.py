"""`hardwon audit`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.workspace import plural

if TYPE_CHECKING:
    from hardwon.upkeep import AuditResult, FindingGroup

_MAX_LISTED = 5
_COLOURS = {"high": "red", "medium": "yellow", "low": None}


@click.command("audit")
@click.option("--fail-under", type=click.IntRange(0, 100), default=0, metavar="N", help="Exit 1 if health is under N.")
@options.dry_run
@options.as_json
def command(fail_under: int, dry_run: bool, as_json: bool) -> int:
    """Score how well the catalog still matches the docs.

    The catalog is a YAML list of your design notes, runbooks and guides, which says when each is worth reading.
    `hardwon catalog init` makes it. The score starts at 100, and each of these costs points:

    \b
      10  an orphan: an entry whose file is gone
       5  duplicates: entries with the same tags and the same reason to read them
       3  very stale: an entry whose last_verified is over a year ago (stale, over 180 days: 1)
       2  uncovered: a doc with no entry

    Over 85 is healthy. The audit writes a report and a line of its history, and changes no doc or entry. For lessons,
    use `hardwon check` and `hardwon refresh` instead.

    \b
    Example:
      hardwon audit --fail-under 70
    """
    audited = options.open_repo().audit(dry_run=dry_run)
    _show(audited, fail_under, dry_run, as_json)
    return int(audited.audit.health_score < fail_under)


def _show(audited: AuditResult, fail_under: int, dry_run: bool, as_json: bool) -> None:
    if as_json:
        output.say_json(audited)
    else:
        if dry_run:
            output.say_diff(audited.diff)
        _show_summary(audited)
        if audited.report and not dry_run:
            output.say(output.dim("Report: "), output.path(audited.report))
    if audited.audit.health_score < fail_under:
        output.note(f"health is {audited.audit.health_score}, under the {fail_under} that is required")


def _show_summary(audited: AuditResult) -> None:
    audit, score = audited.audit, audited.audit.health_score
    colour = "green" if score > 85 else "yellow" if score >= 60 else "red"
    trend = "" if audited.previous in (None, score) else f" (was {audited.previous})"
    size = plural(audit.total_entries, "entry", "entries")
    output.say(
        output.styled(f"Health {score}/100", fg=colour, bold=True), f"{trend}, {size} in ", output.path(audit.catalog)
    )
    for group in audit.groups:
        if group.items:
            _show_group(group)
    output.say()
    for line in (audit.verdict, *audit.suggestions):
        output.say(line)
    if audit.unconfirmed:
        output.say(output.dim(f"Not yet confirmed by a person: {audit.unconfirmed:,} of {size}."))


def _show_group(group: FindingGroup) -> None:
    cost = output.dim(f"  {plural(group.points * len(group.items), 'point')}")
    severity = output.styled(group.severity, fg=_COLOURS[group.severity])
    output.say("\n", output.bold(f"{group.name}: {len(group.items):,}  "), severity, cost)
    for item in group.items[:_MAX_LISTED]:
        output.say("  ", item.text(str))
    if len(group.items) > _MAX_LISTED:
        output.say(output.dim(f"  and {len(group.items) - _MAX_LISTED:,} more"))
