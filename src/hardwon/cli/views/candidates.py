"""Candidates on a terminal."""

from collections.abc import Sequence

from hardwon.cli import output
from hardwon.mining.history.candidates import Candidate
from hardwon.mining.history.report import capture_command, headline
from hardwon.workspace.words import one_line, shorten

_MOST = 3


def show(candidates: Sequence[Candidate], total: int, since: str) -> None:
    for number, candidate in enumerate(candidates, 1):
        output.say(output.dim(f"{number:>2}. "), output.bold(candidate.title))
        output.say("    ", output.dim(f"{candidate.date}  {candidate.problem_type}"))
        for sign in candidate.evidence:
            output.say("    - ", one_line(sign))
        if candidate.files:
            more = f" and {len(candidate.files) - _MOST} more" if len(candidate.files) > _MOST else ""
            output.say("    ", output.path(", ".join(candidate.files[:_MOST])), output.dim(more))
        _show_commits(candidate)
        output.say()
    output.say(headline(len(candidates), total, since))


def _show_commits(candidate: Candidate) -> None:
    if len(candidate.commits) > 1:
        for commit, subject in list(zip(candidate.commits, candidate.subjects, strict=True))[-_MOST:]:
            output.say("    ", output.dim(shorten(f"{commit[:8]} {subject}", output.width() - 4)))
    output.say("    ", output.dim(f"$ {capture_command(candidate)}"))
