"""`hardwon candidates`."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import click

from hardwon import mining
from hardwon.cli import options, output
from hardwon.cli.past_fixes import first_file
from hardwon.workspace import Change, one_line, plural, shorten

_DEFAULT_LISTED, _DEFAULT_DRAFTED = 20, 5
_MAX_COMMITS = 6
_INDENT = "    "
_COLOURS = {"proposed": "green", "waiting": "green", "skipped": "yellow", "failed": "red"}


@click.command("candidates")
@click.option("--since", default="", metavar="AGE", help="Only commits this recent: 7d, 2w, 6m, 1y or a date.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="How many to give (20) or draft (5); 0 for all.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write a Markdown report.")
@click.option("--draft", is_flag=True, help="Have your model draft a lesson for each, as a proposal.")
@options.dry_run
@options.as_json
def command(since: str, limit: int | None, out: str | None, draft: bool, dry_run: bool, as_json: bool) -> int:
    """Rank the fixes in git history that deserve a lesson and have none.

    \b
    Examples:
      hardwon candidates --limit 5
      hardwon candidates --since 7d --out weekly.md
      hardwon candidates --limit 3 --draft
    """
    repo = options.open_repo()
    model = mining.require_model(repo.workspace, "--draft") if draft else None
    found = repo.candidates(since)
    best = found[: (_DEFAULT_DRAFTED if draft else _DEFAULT_LISTED) if limit is None else limit or None]
    older = len(repo.candidates()) if since and not found else 0
    report = None
    if out:
        report = mining.write_candidates(repo.workspace, best, len(found), since, out, older=older, dry_run=dry_run)
    drafted = mining.propose_lessons(repo.workspace, model, best, dry_run=dry_run) if model else []
    if as_json:
        written = output.written_file(report, dry_run) | ({"older": older} if since and not found else {})
        output.say_json({"candidates": best, "total": len(found), **written} | ({"drafted": drafted} if draft else {}))
    else:
        if report:
            _show_report(report, len(best), dry_run)
        if drafted:
            _show_drafted(drafted, dry_run)
        elif not report:
            _show(best)
            output.say(mining.candidates_headline(len(best), len(found), since, older))
    return int(any(each.action == "failed" for each in drafted))


def _show(candidates: Sequence[mining.Candidate]) -> None:
    room = output.width() - len(_INDENT)
    for number, candidate in enumerate(candidates, 1):
        output.say(output.dim(f"{number:>2}. "), output.bold(candidate.title))
        output.say(_INDENT, output.dim(f"{candidate.date}  {candidate.problem_type}  "), *first_file(candidate.files))
        for line in textwrap.wrap(one_line("; ".join(candidate.evidence)), room, break_on_hyphens=False):
            output.say(_INDENT, line)
        if len(candidate.commits) > 1:
            _show_commits(candidate, room)
        output.say(_INDENT, output.dim(f"$ {mining.capture_command(candidate.commits)}"))
        output.say()


def _show_report(report: Change, count: int, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(report.diff())
    else:
        output.say(f"Wrote {plural(count, 'candidate')} to ", output.path(report.path))


def _show_commits(candidate: mining.Candidate, room: int) -> None:
    lines = [f"{commit[:8]} {subject}" for commit, subject in zip(candidate.commits, candidate.subjects, strict=True)]
    if len(lines) > _MAX_COMMITS:
        lines[1 : 2 - _MAX_COMMITS] = [f"… {len(lines) - _MAX_COMMITS + 1} more"]
    for line in lines:
        output.say(_INDENT, output.dim(shorten(line, room)))


def _show_drafted(drafted: Sequence[mining.DraftResult], dry_run: bool) -> None:
    for each in drafted:
        output.say(output.styled(f"{each.action:<9}", fg=_COLOURS[each.action]), output.bold(each.title))
        output.say(" " * 9, output.path(each.path) if each.path else each.reason)
        output.say_diff(each.diff)
    proposed = sum(each.action == "proposed" for each in drafted)
    output.say(f"{'Would propose' if dry_run else 'Proposed'} {plural(proposed, 'lesson')}.")
    if proposed and not dry_run:
        output.say(output.dim("A model wrote them, so read each before you approve it: hardwon proposals list"))
