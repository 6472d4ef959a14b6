"""`hardwon collect`."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import Any, BinaryIO

import click

from hardwon import mining
from hardwon.cli import options, output
from hardwon.documents import dump_yaml
from hardwon.workspace import Change, plural, to_json

_DEFAULT_LISTED = 10
_MAX_SKILLS = 6
_INDENT = " " * 10


@click.command("collect")
@click.argument("more_sources", nargs=-1, metavar="")
@click.option("--since", default="", metavar="N", help="Only handoffs numbered N and up. Memories are read whole.")
@click.option("--sources", multiple=True, metavar="PATH...", help="Read these files or folders instead.")
@click.option("--target", default="", metavar="SKILL", help="The skill to improve.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write every item to a Markdown file.")
@click.option("--labels", metavar="FILE", type=click.File("rb"), help='Your own relevance: {"L001": ["general"]}.')
@click.option("--draft", default="", metavar="ID", help="Print this item as a draft for capture.")
@click.option("--propose", is_flag=True, help="Propose what is relevant as additions to the target.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="How many to show (10) or propose (5); 0 for all.")
@options.dry_run
@options.as_json
def command(
    more_sources: tuple[str, ...],
    since: str,
    sources: tuple[str, ...],
    target: str,
    out: str | None,
    labels: BinaryIO | None,
    draft: str,
    propose: bool,
    limit: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Gather what handoffs and agents' memories have learned, and see what recurs.

    \b
    Examples:
      hardwon collect --since 40 --out learnings.md
      hardwon collect --target test-audit --propose
      hardwon collect --draft L012 | hardwon capture - --module hooks --severity medium
    """
    if draft and (propose or out):
        raise click.UsageError("--draft prints one draft, so it does not go with --propose or --out.")
    if propose and not target:
        raise click.UsageError("--propose needs --target SKILL. With general, it proposes to the instruction file.")
    repo = options.open_repo()
    given = mining.read_labels(labels) if labels else None
    found = repo.collect(
        since=since, sources=sources + more_sources, target=target, labels=given, use_model=not draft, anywhere=True
    )
    if draft:
        _show_draft(repo.prefill_item(found, draft), as_json)
        return
    report = mining.write_collection(repo.workspace, found, out, dry_run=dry_run) if out else None
    proposing = repo.propose_edits(found, limit, use_model=True, dry_run=dry_run) if propose else None
    if as_json:
        written = output.written_file(report, dry_run)
        output.say_json(to_json(found) | written | ({"proposals": proposing.proposals} if proposing else {}))
    else:
        _show(found, report, proposing, limit, dry_run)


def _show(
    found: mining.Collection,
    report: Change | None,
    proposing: mining.SkillProposals | None,
    limit: int | None,
    dry_run: bool,
) -> None:
    if report and dry_run:
        output.say_diff(report.diff())
    if not found.items:
        output.say(f"{mining.NOTHING_FOUND} ({mining.describe_sources(found)}).")
        if not any(found.sources.values()) and found.since is None:
            output.say(output.dim("It reads sessions/session_N_*.md, memory files and files of entries, or --sources."))
    elif proposing:
        _show_proposals(proposing, found.target, dry_run)
    else:
        _show_groups(found, _DEFAULT_LISTED if limit is None else limit, bool(report))
    if report and not dry_run:
        output.say(f"Wrote {plural(len(found.items), 'item')} to ", output.path(report.path))


def _show_draft(draft: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        output.say_json(draft)
    else:
        output.say(dump_yaml(draft).rstrip())


def _show_groups(found: mining.Collection, limit: int, written: bool) -> None:
    groups = found.for_target
    shown = groups[: limit or None]
    for group in shown:
        _show_group(group)
    recurring = plural(len(found.recurring), "point recurs", "points recur")
    output.say(output.bold(f"{plural(len(found.items), 'item')} from {mining.describe_sources(found)}; {recurring}."))
    counts = [f"{name} {count}" for name, count in found.skill_counts.items()]
    more = [f"and {len(counts) - _MAX_SKILLS} more"] if len(counts) > _MAX_SKILLS else []
    output.say(f"Relevance, judged by {mining.describe_judges(found)}: {', '.join(counts[:_MAX_SKILLS] + more)}.")
    if found.target:
        output.say(f"{plural(len(groups), 'point')} for {found.target}.")
    hints = [
        *([f"--limit 0 shows all {len(groups)}"] if len(shown) < len(groups) and not written else []),
        f"--draft {shown[0].lead.id} starts a lesson" if shown else "",
        f"{'' if found.target else '--target SKILL '}--propose suggests edits" if shown else "",
    ]
    if any(hints):
        output.say(output.dim("; ".join(filter(None, hints)) + "."))


def _show_group(group: mining.ItemGroup) -> None:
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


def _show_proposals(proposing: mining.SkillProposals, skill: str, dry_run: bool) -> None:
    for each in proposing.proposals:
        output.say(output.styled(f"{each.priority:<7}", fg="yellow"), output.bold(each.title))
        output.say(" " * 7, output.dim(f"from {' '.join(each.source_ids)}, under {each.section}"))
        if dry_run:
            output.say_diff(each.diff)
        else:
            output.say(" " * 7, output.path(each.path))
        output.say()
    rest = {"already there": proposing.covered, "already waiting": proposing.waiting, "past --limit": proposing.left}
    skipped = ", ".join(f"{count} {why}" for why, count in rest.items() if count)
    if not (proposing.proposals or skipped):
        output.say(f"Nothing is relevant to {skill}.")
        return
    made = f"{'Would propose' if dry_run else 'Proposed'} {plural(len(proposing.proposals), 'addition')} to "
    output.say(made, output.path(proposing.target), f" ({skipped})." if skipped else ".")
    if proposing.proposals and not dry_run:
        output.say(output.dim("It is unchanged until you approve them: hardwon proposals list"))
