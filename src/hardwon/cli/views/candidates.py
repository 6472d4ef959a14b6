"""Candidates on a terminal."""

import textwrap
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.mining import Candidate, capture_command, headline
from hardwon.workspace import Change, one_line, plural, shorten

_MOST_COMMITS = 6
_INDENT = "    "


def show(candidates: Sequence[Candidate], total: int, since: str) -> None:
    room = output.width() - len(_INDENT)
    for number, candidate in enumerate(candidates, 1):
        output.say(output.dim(f"{number:>2}. "), output.bold(candidate.title))
        output.say(_INDENT, output.dim(f"{candidate.date}  {candidate.problem_type}  "), *_files(candidate.files))
        for line in textwrap.wrap(one_line("; ".join(candidate.evidence)), room, break_on_hyphens=False):
            output.say(_INDENT, line)
        if len(candidate.commits) > 1:
            _show_commits(candidate, room)
        output.say(_INDENT, output.dim(f"$ {capture_command(candidate)}"))
        output.say()
    output.say(headline(len(candidates), total, since))


def show_report(report: Change, count: int, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(report.diff())
    else:
        output.say(f"Wrote {plural(count, 'candidate')} to ", output.path(report.path))


def _files(files: Sequence[str]) -> list[str]:
    more = [output.dim(f" and {len(files) - 1} more")] if len(files) > 1 else []
    return [*map(output.path, files[:1]), *more]


def _show_commits(candidate: Candidate, room: int) -> None:
    lines = [f"{commit[:8]} {subject}" for commit, subject in zip(candidate.commits, candidate.subjects, strict=True)]
    if len(lines) > _MOST_COMMITS:
        lines[1 : 2 - _MOST_COMMITS] = [f"… {len(lines) - _MOST_COMMITS + 1} more"]
    for line in lines:
        output.say(_INDENT, output.dim(shorten(line, room)))
