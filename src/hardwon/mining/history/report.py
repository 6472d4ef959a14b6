"""Candidates as a Markdown page, for a weekly job to publish."""

import re
from collections.abc import Sequence

from hardwon.documents.markdown import code_span
from hardwon.mining.history.candidates import Candidate
from hardwon.workspace.text import one_line, plural, printable

TITLE = "# Fixes without a lesson"
_MOST_FILES = 8


def capture_command(candidate: Candidate) -> str:
    return f"hardwon capture --from-git {','.join(commit[:8] for commit in candidate.commits)}"


def headline(shown: int, total: int, since: str) -> str:
    period = f" (since {since})" if since else ""
    if not total:
        return f"No fix in the history{period} is waiting for a lesson."
    count = plural(total, "candidate")
    return f"The best {shown} of {count}{period}." if shown < total else f"{count}{period}."


def render_report(candidates: Sequence[Candidate], total: int, since: str = "") -> str:
    parts = [TITLE, _literal(headline(len(candidates), total, since))]
    for number, candidate in enumerate(candidates, 1):
        files = [code_span(printable(one_line(file))) for file in candidate.files[:_MOST_FILES]]
        more = [f"{len(candidate.files) - _MOST_FILES} more"] if len(candidate.files) > _MOST_FILES else []
        commits = zip(candidate.commits, candidate.subjects, strict=True)
        facts = [
            f"- Last change: {candidate.date}",
            f"- Suggested type: `{candidate.problem_type}`",
            f"- Evidence: {_literal('; '.join(candidate.evidence))}",
            f"- Files: {', '.join(files + more) or 'none'}",
            "- Commits:",
            *(f"  - {commit[:8]} {_literal(subject)}" for commit, subject in commits),
            f"- Draft it: `{capture_command(candidate)}`",
        ]
        parts += [f"## {number}. {_literal(candidate.title)}", "\n".join(facts)]
    return "\n\n".join(parts) + "\n"


def _literal(text: str) -> str:
    """Text that Markdown shows as it was typed."""
    return re.sub(r"[\\`*\[\]<>&~]|(?<!\w)_", r"\\\g<0>", printable(one_line(text)))
