"""Ranking the problems in a repository's history by how much a lesson on each would be worth."""

import math
import os
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from hardwon.analysis.file_kinds import kind_of, substance
from hardwon.analysis.secrets import redact
from hardwon.analysis.tokens import plain_words
from hardwon.documents.dates import parse_date
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_span, escape
from hardwon.mining.history.commits import ParsedCommit, capture_command, read_commits
from hardwon.mining.history.coverage import Coverage
from hardwon.mining.history.grouping import SWEEP_FILES, ChangedLines, Hotspot, find_hotspots, group_problems
from hardwon.mining.history.worth import discounts_of, evidence_of
from hardwon.mining.out_file import OutFile
from hardwon.mining.problem_types import suggest_type
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import DAY
from hardwon.workspace.text import one_line, plural, printable, shorten
from hardwon.workspace.workspace import Workspace

_UNITS = {"h": DAY / 24, "d": DAY, "w": 7 * DAY, "m": 30 * DAY, "y": 365 * DAY}
_SHORT_HALF_LIFE, _LONG_HALF_LIFE = 180 * DAY, 5 * 365 * DAY  # a score fades quickly at first, then slowly
_REDACTED_AT_ONCE = 100
_READ_CLOSELY = 200  # the best so many are looked for in the whole text of lessons, which is slow

_REPORT_TITLE = "# Fixes without a lesson"
_MAX_LISTED_FILES = 8


@dataclass(frozen=True)
class Candidate:
    """One problem. `commits` are full ids, oldest first, and `subjects` are theirs. `date` is the last one's."""

    title: str
    commits: list[str]
    subjects: list[str]
    files: list[str]
    date: str
    problem_type: str
    evidence: list[str]
    score: float


def find_candidates(workspace: Workspace, since: str = "", limit: int = 0) -> list[Candidate]:
    """The fixes that have no lesson, best first. `since` is an age such as `7d`, or a date; `limit` 0 gives all."""
    start = _start_of(since)
    history = _history(workspace)
    commits = [commit for commit in history if commit.commit_time >= start]
    if not commits:
        return []
    coverage = Coverage(Lessons(workspace))
    hotspots = list(find_hotspots(commits))
    scorer = _Scorer(workspace, history, hotspots)
    problems = [
        group
        for group in group_problems(commits, ChangedLines(workspace.git, commits))
        if not all(commit.message.addresses_feedback for commit in group) and not any(map(coverage.covers, group))
    ]
    uncovered = [hotspot for hotspot in _unexplained(hotspots, problems) if not coverage.covers_hotspot(*hotspot)]
    found = [*map(scorer.problem, problems), *map(scorer.hotspot, uncovered)]
    found.sort(key=lambda each: (each.score, each.date), reverse=True)
    by_id = {commit.id: commit for commit in commits}
    best = [each for each in found[:_READ_CLOSELY] if not any(coverage.retells(by_id[id_]) for id_ in each.commits)]
    found = best + found[_READ_CLOSELY:]
    found = found[: limit or None]
    safe = _redacted([text for each in found for text in (each.title, *each.subjects)], workspace.settings.allow)
    return [
        replace(
            each,
            title=shorten(safe[each.title], 120),
            subjects=[safe[subject] for subject in each.subjects],
            score=round(each.score, 2),
        )
        for each in found
    ]


def _redacted(texts: Sequence[str], allow: Sequence[str]) -> dict[str, str]:
    """Each text without its secrets. A search has a high fixed cost and seldom finds any, so many are tried at once."""
    safe: dict[str, str] = {}
    for start in range(0, len(texts), _REDACTED_AT_ONCE):
        batch = texts[start : start + _REDACTED_AT_ONCE]
        has_secrets = bool(redact("\n".join(batch), allow)[1])
        safe |= {text: redact(text, allow)[0] if has_secrets else text for text in batch}
    return safe


def _start_of(since: str) -> float:
    if not since:
        return 0
    units = "h|hours?|d|days?|w|weeks?|m|mo|months?|y|years?"
    if age := re.fullmatch(rf"(\d{{1,6}})[ .]?({units})?(?:[ .]ago)?", since.strip().lower()):
        return time.time() - int(age[1]) * _UNITS[(age[2] or "d")[0]]
    if day := parse_date(since):
        return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
    raise HardwonError(f"--since {since} is not an age or a date", fix="Write it as 7d, 2w, 6m, 1y or 2025-03-14.")


def _history(workspace: Workspace) -> list[ParsedCommit]:
    git = workspace.git
    git.require("reading history")
    if git.resolve("HEAD") is None:
        return []
    if git.is_shallow():
        workspace.reporter.note("this clone is shallow, so older fixes are missing: `git fetch --unshallow` gets them")
    return read_commits(git, "HEAD")


def _unexplained(hotspots: Sequence[Hotspot], problems: Sequence[Sequence[ParsedCommit]]) -> Iterator[Hotspot]:
    """Each file's latest hotspot, unless most of its commits already belong to other candidates."""
    taken = {commit for group in problems for commit in group}
    latest = {hotspot.file: hotspot for hotspot in hotspots}
    for hotspot in sorted(latest.values(), key=lambda each: -len(each.commits)):
        if sum(commit in taken for commit in hotspot.commits) * 2 < len(hotspot.commits):
            taken.update(hotspot.commits)
            yield hotspot


def main_commit(commits: Sequence[ParsedCommit]) -> ParsedCommit:
    """The commit whose subject best names the problem. If the last commit is a revert, it is that one."""
    if commits[-1].message.is_revert:
        return commits[-1]

    def rank(commit: ParsedCommit) -> tuple[bool, ...]:
        message = commit.message
        is_fix = message.is_fix and not message.is_revert
        is_specific = len(message.words) >= 2 and not message.addresses_feedback
        is_severe = bool(message.severe_word)
        return is_specific, is_fix, message.is_revert, message.explains_cause, is_severe, not message.is_retry

    return max(reversed(commits), key=rank)


class _Scorer:
    def __init__(self, workspace: Workspace, history: Sequence[ParsedCommit], hotspots: Sequence[Hotspot]) -> None:
        self._root = workspace.root
        self._latest = min(time.time(), max(commit.commit_time for commit in history))
        fixes = [c for c in history if c.message.is_fix and len(c.main_files) <= SWEEP_FILES and not c.is_trivial]
        self._fixes_to = Counter(file for commit in fixes for file in commit.main_files)
        self._hotspot_of = {commit: hotspot for hotspot in hotspots for commit in hotspot.commits}

    def problem(self, commits: list[ParsedCommit]) -> Candidate:
        lead = main_commit(commits)
        files = ranked_files(commits)
        weighted = [*evidence_of(commits, lead), *self._evidence_of_place(commits, lead, files)]
        return self._candidate(lead.message.title, commits, files, weighted, list(discounts_of(commits, lead)))

    def hotspot(self, hotspot: Hotspot) -> Candidate:
        title = f"{hotspot.file} changed {len(hotspot.commits)} times within a week"
        weighted = [(min(0.6, len(hotspot.commits) / 20), _describe_hotspot(hotspot, [hotspot.file]))]
        return self._candidate(title, hotspot.commits, [hotspot.file], weighted, [])

    def _evidence_of_place(
        self, commits: list[ParsedCommit], lead: ParsedCommit, files: list[str]
    ) -> Iterator[tuple[float, str]]:
        """What the rest of the history says of its files, with a weight."""
        fixes = sum(commit.message.is_fix for commit in commits)
        code = [file for file in lead.main_files if kind_of(file) == "code"]
        busiest = max(sorted(code or lead.main_files), key=self._fixes_to.__getitem__, default="")
        if (count := self._fixes_to[busiest]) > max(fixes, 1):
            yield min(0.4, 0.1 * count), f"repeated fixes: {count} in {_short_name(busiest, files)}"
        if hotspot := next((self._hotspot_of[commit] for commit in commits if commit in self._hotspot_of), None):
            yield 0.1, _describe_hotspot(hotspot, files)

    def _candidate(
        self,
        title: str,
        commits: list[ParsedCommit],
        files: list[str],
        weighted: list[tuple[float, str]],
        discounts: list[tuple[float, str]],
    ) -> Candidate:
        last = min(max(commit.commit_time for commit in commits), self._latest)
        age = self._latest - last
        recency = 0.4 * 0.5 ** (age / _SHORT_HALF_LIFE) + 0.6 * 0.5 ** (age / _LONG_HALF_LIFE)
        if files and not any(os.path.lexists(self._root / file) for file in substance(files)):
            discounts = [*discounts, (0.3, "its files are gone")]
        score = recency * sum(weight for weight, _ in weighted) * math.prod(share for share, _ in discounts)
        evidence = [reason for _, reason in [*weighted, *discounts] if reason]
        subjects = [commit.message.subject for commit in commits]
        date = datetime.fromtimestamp(last, UTC).date().isoformat()
        problem_type = suggest_type(f"{title} {main_commit(commits).message.scope}", files)
        return Candidate(title, [c.id for c in commits], subjects, files, date, problem_type, evidence, score)


def _describe_hotspot(hotspot: Hotspot, files: Sequence[str]) -> str:
    return f"hotspot: {plural(len(hotspot.commits), 'commit')} to {_short_name(hotspot.file, files)} within a week"


def _short_name(file: str, files: Sequence[str]) -> str:
    """The file that a candidate names first need not be spelled out again."""
    return file.rpartition("/")[2] if file in files[:1] else file


def ranked_files(commits: Sequence[ParsedCommit]) -> list[str]:
    """The commits' files, most central first: code, then the most often changed, then one that a subject names."""
    counts = Counter(file for commit in commits for file in commit.files if kind_of(file) != "generated")
    central = {file for commit in commits for file in commit.main_files if kind_of(file) != "test"}
    named = {word for commit in commits for word in plain_words(commit.message.subject) if len(word) > 2}

    def rank(file: str) -> tuple[bool, bool, int, int, str]:
        words_in_subjects = len(named.intersection(plain_words(file)))
        is_code = kind_of(file) == "code" and not file.endswith(".md")
        return file not in central, not is_code, -counts[file], -words_in_subjects, file

    return sorted(counts, key=rank)


def candidates_headline(shown: int, total: int, since: str, older: int = 0) -> str:
    """`older` counts the candidates before an empty window."""
    period = f" (since {since})" if since else ""
    if not total:
        before = f" Leave out --since to see {plural(older, 'older one')}." if older else ""
        return f"No fix in the history{period} is waiting for a lesson.{before}"
    count = plural(total, "candidate")
    return f"The best {shown} of {count}{period}." if shown < total else f"{count}{period}."


def write_candidates(
    workspace: Workspace,
    candidates: Sequence[Candidate],
    total: int,
    since: str,
    out: str,
    *,
    older: int = 0,
    dry_run: bool = False,
) -> Change:
    """Write the candidates as a Markdown page, for a weekly job to publish."""
    page = render_candidates(candidates, total, since, older)
    return OutFile(workspace, out, _REPORT_TITLE).write(page, dry_run=dry_run)


def render_candidates(candidates: Sequence[Candidate], total: int, since: str = "", older: int = 0) -> str:
    parts = [_REPORT_TITLE, escape(candidates_headline(len(candidates), total, since, older))]
    for number, candidate in enumerate(candidates, 1):
        files = [code_span(printable(one_line(file))) for file in candidate.files[:_MAX_LISTED_FILES]]
        more = [f"{len(candidate.files) - _MAX_LISTED_FILES} more"] if len(candidate.files) > _MAX_LISTED_FILES else []
        commits = zip(candidate.commits, candidate.subjects, strict=True)
        facts = [
            f"- Last change: {candidate.date}",
            f"- Suggested type: `{candidate.problem_type}`",
            f"- Evidence: {escape('; '.join(candidate.evidence))}",
            f"- Files: {', '.join(files + more) or 'none'}",
            "- Commits:",
            *(f"  - {commit[:8]} {escape(subject)}" for commit, subject in commits),
            f"- Draft it: `{capture_command(candidate.commits)}`",
        ]
        parts += [f"## {number}. {escape(candidate.title)}", "\n".join(facts)]
    return "\n\n".join(parts) + "\n"
