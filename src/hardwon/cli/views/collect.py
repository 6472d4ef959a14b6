"""A collection on a terminal."""

import textwrap
from collections.abc import Mapping
from typing import Any

from hardwon.cli import output
from hardwon.documents import dump_yaml
from hardwon.mining import NOTHING_FOUND, Collection, Group, Proposing, judges_of, sources_of
from hardwon.workspace import Change, plural

_SHOWN = 10
_MOST_SKILLS = 6
_INDENT = " " * 10


def show(
    found: Collection, report: Change | None, proposing: Proposing | None, limit: int | None, dry_run: bool
) -> None:
    if report and dry_run:
        output.say_diff(report.diff())
    if not found.items:
        output.say(f"{NOTHING_FOUND} ({sources_of(found)}).")
        if not any(found.sources.values()) and found.since is None:
            output.say(
                output.dim("It reads sessions/session_N_*.md, MEMORY.md and .claude/agent-memory, or --sources.")
            )
    elif proposing:
        _show_proposals(proposing, found.target, dry_run)
    else:
        _show_groups(found, _SHOWN if limit is None else limit, bool(report))
    if report and not dry_run:
        output.say(f"Wrote {plural(len(found.items), 'item')} to ", output.path(report.path))


def show_draft(draft: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        output.say_json(draft)
    else:
        output.say(dump_yaml(draft).rstrip())


def _show_groups(found: Collection, limit: int, written: bool) -> None:
    groups = found.for_target
    shown = groups[: limit or None]
    for group in shown:
        _show_group(group)
    recurring = plural(len(found.recurring), "point recurs", "points recur")
    output.say(output.bold(f"{plural(len(found.items), 'item')} from {sources_of(found)}; {recurring}."))
    counts = [f"{name} {count}" for name, count in found.skill_counts.items()]
    more = [f"and {len(counts) - _MOST_SKILLS} more"] if len(counts) > _MOST_SKILLS else []
    output.say(f"Relevance, judged by {judges_of(found)}: {', '.join(counts[:_MOST_SKILLS] + more)}.")
    if found.target:
        output.say(f"{plural(len(groups), 'point')} for {found.target}.")
    hints = [
        *([f"--limit 0 shows all {len(groups)}"] if len(shown) < len(groups) and not written else []),
        f"--draft {shown[0].lead.id} starts a lesson" if shown else "",
        f"{'' if found.target else '--target SKILL '}--propose suggests edits" if shown else "",
    ]
    if any(hints):
        output.say(output.dim("; ".join(filter(None, hints)) + "."))


def _show_group(group: Group) -> None:
    lead, room = group.lead, output.width() - len(_INDENT)
    first, *rest = textwrap.wrap(lead.text[:1000], room, max_lines=2, placeholder="…", break_on_hyphens=False) or [""]
    times = output.bold(f"{group.times:>2}× ") if group.times > 1 else "    "
    output.say(times, output.styled(f"{lead.id:<5} ", fg="yellow"), first)
    for line in rest:
        output.say(_INDENT, line)
    others = [name for name in group.ids if name != lead.id]
    also = f"  also {' '.join(others[-6:])}{' …' if len(others) > 6 else ''}" if others else ""
    still_open = "  open issue" if lead.is_status else ""
    output.say(_INDENT, output.path(f"{lead.source}:{lead.line}"), output.dim(still_open + also))
    output.say()


def _show_proposals(proposing: Proposing, skill: str, dry_run: bool) -> None:
    for each in proposing.proposals:
        output.say(output.styled(f"{each.priority:<7}", fg="yellow"), output.bold(each.title))
        output.say(" " * 7, output.dim(f"from {' '.join(each.source_ids)}, under {each.section}"))
        if dry_run:
            output.say_diff(each.diff)
        else:
            output.say(" " * 7, output.path(each.path))
        output.say()
    rest = {"already there": proposing.covered, "already waiting": proposing.waiting, "past --limit": proposing.left}
    said = ", ".join(f"{count} {why}" for why, count in rest.items() if count)
    if not (proposing.proposals or said):
        output.say(f"Nothing is relevant to {skill}.")
        return
    made = f"{'Would propose' if dry_run else 'Proposed'} {plural(len(proposing.proposals), 'addition')} to "
    output.say(made, output.path(proposing.target), f" ({said})." if said else ".")
    if proposing.proposals and not dry_run:
        output.say(output.dim("It is unchanged until you approve them: hardwon proposals list"))
