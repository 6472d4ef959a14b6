"""Which commits belong to one problem, and which files were hotspots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis.file_kinds import kind_of
from hardwon.analysis.tokens import terms
from hardwon.mining.history.commits import ParsedCommit, read_diffs
from hardwon.workspace.git import Git
from hardwon.workspace.git_log import DAY

HOTSPOT_COMMITS = 7  # a file with more than this many in a week is a hotspot
SWEEP_FILES = 25  # a commit with more files is a sweeping change, and not about any one of them
_RECENT_FIXES = 8  # the latest fixes to each file that a new one is compared with
_TICKET_DAYS = 90
_MAX_GROUP_SIZE = 12
_NEAR_LINES = 10
_MAX_COMMITS = 600  # diffs are slow to read, so only the latest are read
_SMALL_FIX_FILES = 6

_Span = tuple[int, int]


class Hotspot(NamedTuple):
    file: str
    commits: list[ParsedCommit]


class ChangedLines:
    """The line ranges that each fix changed, to tell two fixes of one problem from two that only share a file."""

    def __init__(self, git: Git, commits: Sequence[ParsedCommit]) -> None:
        self._old: dict[tuple[str, str], list[_Span]] = {}
        self._new: dict[tuple[str, str], list[_Span]] = {}
        self._added: dict[str, set[str]] = {}
        self._removed: dict[str, set[str]] = {}
        for commit, files in read_diffs(git, _ambiguous_fixes(commits)[-_MAX_COMMITS:]):
            hunks = [hunk for file in files if kind_of(file.path) not in ("test", "doc") for hunk in file.hunks]
            added = {line.strip() for hunk in hunks for line in hunk.added if any(map(str.isalnum, line))}
            removed = {line.strip() for hunk in hunks for line in hunk.removed}
            self._added[commit], self._removed[commit] = added - removed, removed - added
            for file in filter(lambda file: file.old_path, files):
                self._old[commit, file.path] = [(h.old_start, h.old_start + h.old_count) for h in file.hunks]
                self._new[commit, file.path] = [(h.new_start, h.new_start + h.new_count) for h in file.hunks]

    def replaces(self, earlier: ParsedCommit, later: ParsedCommit) -> bool:
        """Whether the later commit is known to have taken out nearly all that the earlier added, and little else."""
        added, removed = self._added.get(earlier.id, set()), self._removed.get(later.id, set())
        return len(added & removed) > max(0.75 * len(added), 0.3 * len(removed))

    def are_near(self, earlier: ParsedCommit, later: ParsedCommit) -> bool:
        """Whether the later commit is known to have changed lines close to those that the earlier did."""
        return any(
            a - _NEAR_LINES <= d and c <= b + _NEAR_LINES
            for file in earlier.main_files & later.main_files
            for a, b in self._new.get((earlier.id, file), [])[:200]
            for c, d in self._old.get((later.id, file), [])[:200]
        )


def _ambiguous_fixes(commits: Sequence[ParsedCommit]) -> list[ParsedCommit]:
    """The small fixes that are within three days of another fix to the same file."""
    latest: dict[str, ParsedCommit] = {}
    found: dict[ParsedCommit, None] = {}
    for commit in commits:
        if commit.message.is_fix and len(commit.main_files) <= _SMALL_FIX_FILES:
            for file in commit.main_files:
                if file in latest and abs(commit.author_time - latest[file].author_time) <= 3 * DAY:
                    found |= {latest[file]: None, commit: None}
                latest[file] = commit
    return list(found)


def group_problems(commits: Sequence[ParsedCommit], changed_lines: ChangedLines) -> list[list[ParsedCommit]]:
    """The fixes and reverts among `commits`, each problem's together and in order, with what was reverted."""
    grouper = _Grouper(commits, changed_lines)
    for commit in commits:
        if not commit.is_trivial and (commit.message.is_fix or commit.message.is_revert):
            grouper.assign(commit)
        elif not commit.is_trivial and commit.message.is_retry:
            grouper.assign(commit, may_start=False)
    order = {commit: number for number, commit in enumerate(commits)}
    return [sorted(group, key=order.__getitem__) for group in grouper.groups]


def reverted_by(revert: ParsedCommit, commits: Sequence[ParsedCommit]) -> list[ParsedCommit]:
    """The commits that `revert` undoes: by id or, since a rebase changes ids, by the subject that it quotes."""
    if not revert.message.is_revert:
        return []
    ids, quoted = tuple(revert.message.reverted_ids), revert.message.subject.partition('"')[2].rpartition('"')[0]
    found = [commit for commit in commits if commit.id.startswith(ids)]
    return found or [c for c in commits if c.message.subject == quoted and c.commit_time <= revert.commit_time][-1:]


class _Grouper:
    def __init__(self, commits: Sequence[ParsedCommit], changed_lines: ChangedLines) -> None:
        self.groups: list[list[ParsedCommit]] = []
        self._changed_lines = changed_lines
        self._commits = commits
        self._group_of: dict[ParsedCommit, list[ParsedCommit]] = {}
        self._by_ticket: dict[str, ParsedCommit] = {}
        self._by_file: dict[str, list[ParsedCommit]] = defaultdict(list)

    def assign(self, commit: ParsedCommit, *, may_start: bool = True) -> None:
        """Add the commit to the group of an earlier attempt or, with `may_start`, to a new group."""
        undone = reverted_by(commit, self._commits)
        earlier = next((each for each in undone if each in self._group_of), None) or self._earlier_attempt(commit)
        if not earlier and not may_start:
            return
        group = self._group_of[earlier] if earlier else []
        if not earlier:
            self.groups.append(group)
        for member in (*undone, commit):
            if member not in self._group_of:
                self._add(member, group)

    def _add(self, commit: ParsedCommit, group: list[ParsedCommit]) -> None:
        group.append(commit)
        self._group_of[commit] = group
        self._by_ticket |= dict.fromkeys([*commit.message.tickets, commit.id[:7]], commit)
        for file in commit.main_files if len(commit.main_files) <= SWEEP_FILES else ():
            self._by_file[file].append(commit)

    def _earlier_attempt(self, commit: ParsedCommit) -> ParsedCommit | None:
        for named in commit.message.fixed_ids:
            if (earlier := self._by_ticket.get(named[:7])) and _days_between(earlier, commit) < _TICKET_DAYS:
                return earlier
        for ticket in sorted(commit.message.tickets):
            earlier = self._by_ticket.get(ticket)
            # One ticket can be a whole project, whose fixes have nothing else in common.
            if earlier and _days_between(earlier, commit) < _TICKET_DAYS and _have_common_ground(earlier, commit):
                return earlier
        files = sorted(commit.main_files) if len(commit.main_files) <= SWEEP_FILES else []
        near = dict.fromkeys(earlier for file in files for earlier in self._by_file[file][-_RECENT_FIXES:])
        rated = [(self._similarity(e, commit), e) for e in near if len(self._group_of[e]) < _MAX_GROUP_SIZE]
        strength, best = max(reversed(rated), key=lambda pair: pair[0], default=(0.0, None))
        return best if strength else None

    def _similarity(self, earlier: ParsedCommit, later: ParsedCommit) -> float:
        """Above zero for two commits to a common file that are about the same thing."""
        days = _days_between(earlier, later)
        if days > 14:
            return 0
        shared = earlier.main_files & later.main_files
        files = len(shared) / len(earlier.main_files | later.main_files)
        # "daemon", in two fixes to daemon.rs, only repeats that they share a file.
        location = frozenset(terms(" ".join([*shared, earlier.message.scope, later.message.scope])))
        ours, theirs = earlier.message.words - location, later.message.words - location
        common = len(ours & theirs)
        words = common / max(1, min(len(ours), len(theirs)))
        if earlier.message.title == later.message.title and later.message.words:
            return 1 + files
        if _are_scoped_apart(earlier, later) and common < 2:
            return 0
        if common >= 2 and common >= 0.6 * len(ours | theirs):
            return words + files
        if days > 3 or files < 0.5:
            return 0
        is_follow_up = later.message.is_retry and (common >= 1 or not theirs)
        # Fixes to one feature share its name, so some words in common count only for fixes to the same lines.
        is_rework = common >= 2 and words >= 0.5 and self._changed_lines.are_near(earlier, later)
        return words + files if is_follow_up or is_rework or self._changed_lines.replaces(earlier, later) else 0


def _days_between(earlier: ParsedCommit, later: ParsedCommit) -> float:
    return abs(later.author_time - earlier.author_time) / DAY


def _have_common_ground(earlier: ParsedCommit, later: ParsedCommit) -> bool:
    """Whether two commits for one ticket share some words, or a file where one of them says little."""
    ours, theirs = earlier.message.words, later.message.words
    says_little = min(len(ours), len(theirs)) < 2 or later.message.is_retry
    return len(ours & theirs) >= 2 or (
        bool(earlier.main_files & later.main_files) and (says_little or bool(ours & theirs))
    )


def _are_scoped_apart(earlier: ParsedCommit, later: ParsedCommit) -> bool:
    """Whether their scopes, as in `fix(parser):`, name different parts of the project."""
    ours, theirs = (set(terms(commit.message.scope)) for commit in (earlier, later))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def find_hotspots(commits: Sequence[ParsedCommit]) -> Iterator[Hotspot]:
    """Every week, none overlapping, in which one file took over seven commits."""
    by_file: dict[str, list[ParsedCommit]] = defaultdict(list)
    for commit in commits:
        if len(commit.main_files) <= SWEEP_FILES and not commit.is_trivial:
            for file in commit.main_files:
                by_file[file].append(commit)
    for file, touching in sorted(by_file.items()):
        if len(touching) > HOTSPOT_COMMITS and kind_of(file) != "dependencies":
            yield from (Hotspot(file, week) for week in _busy_weeks(sorted(touching, key=lambda c: c.author_time)))


def _busy_weeks(commits: list[ParsedCommit]) -> Iterator[list[ParsedCommit]]:
    start = end = 0
    while start < len(commits):
        while end < len(commits) and commits[end].author_time - commits[start].author_time <= 7 * DAY:
            end += 1
        if end - start > HOTSPOT_COMMITS:
            yield commits[start:end]
            start = end
        else:
            start += 1
