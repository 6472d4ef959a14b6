"""Which commits belong to one problem, and which files were hotspots."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis.file_kinds import kind_of
from hardwon.analysis.tokens import terms
from hardwon.mining.history.commits import ParsedCommit
from hardwon.workspace.git import DIFF_FLAGS, Git, GitError
from hardwon.workspace.git_log import DAY

HOTSPOT_COMMITS = 7  # a file with more than this many in a week is a hotspot
SWEEP_FILES = 25  # a commit with more is not about any one of them
_LOOK_BACK = 8  # the latest fixes to each file that a new one is compared with
_BUSY_FIXES = 12  # two fixes to a file with more than this many are not related for that alone
_LARGEST_PROBLEM = 12
_NEAR_LINES = 20  # for two fixes with a word in common; any others have to touch

_FEW_LINES = 60
_MAX_COMMITS = 600  # diffs are the dear part of history, so only the latest are read
_SMALL_FIX_FILES = 6
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")

_Span = tuple[int, int]


class Hotspot(NamedTuple):
    file: str
    commits: list[ParsedCommit]


class ChangedLines:
    def __init__(self, git: Git, commits: Sequence[ParsedCommit]) -> None:
        self._old: dict[tuple[str, str], list[_Span]] = defaultdict(list)
        self._new: dict[tuple[str, str], list[_Span]] = defaultdict(list)
        wanted = "".join(f"{commit.id}\n" for commit in _in_doubt(commits)[-_MAX_COMMITS:])
        flags = ("--stdin", "-r", "-p", "-U0", "--no-renames", "--diff-filter=M", *DIFF_FLAGS)
        try:
            self._read(git.run("diff-tree", *flags, stdin=wanted) if wanted else "")
        except GitError:  # a partial clone has no contents, and then no two fixes are known to be apart
            return

    def _read(self, patches: str) -> None:
        commit = file = ""
        for line in re.findall(r"(?m)^(?:[0-9a-f]{40,64}$|\+\+\+ b/.*|@@ .*)", patches):
            if line.startswith("+"):
                file = line[6:].rstrip("\t")
            elif hunk := _HUNK.match(line):
                self._old[commit, file].append((int(hunk[1]), int(hunk[1]) + int(hunk[2] or 1)))
                self._new[commit, file].append((int(hunk[3]), int(hunk[3]) + int(hunk[4] or 1)))
            else:
                commit = line

    def is_large(self, commit: ParsedCommit) -> bool:
        """A large change meets other changes by chance."""
        spans = (span for file in commit.main_files for span in self._new.get((commit.id, file), ()))
        return sum(end - start for start, end in spans) > _FEW_LINES

    def are_apart(self, earlier: ParsedCommit, later: ParsedCommit, lines: int) -> bool:
        """Whether the later commit is known to have changed nothing within so many lines of what the earlier did."""
        for file in earlier.main_files & later.main_files:
            left, found = self._new.get((earlier.id, file)), self._old.get((later.id, file))
            if not left or not found:
                return False
            if any(a - lines <= d and c <= b + lines for a, b in left[:200] for c, d in found[:200]):
                return False
        return True


def _in_doubt(commits: Sequence[ParsedCommit]) -> list[ParsedCommit]:
    """The small fixes that have another to the same file within days."""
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
            grouper.place(commit)
        elif not commit.is_trivial and commit.message.tries_again:
            grouper.place(commit, may_start=False)
    order = {commit: number for number, commit in enumerate(commits)}
    return [sorted(group, key=order.__getitem__) for group in grouper.groups]


def reverted_by(revert: ParsedCommit, commits: Sequence[ParsedCommit]) -> list[ParsedCommit]:
    """By id or, since a rebase changes ids, by the subject that the revert quotes."""
    if not revert.message.is_revert:
        return []
    ids, quoted = tuple(revert.message.reverts), revert.message.subject.partition('"')[2].rpartition('"')[0]
    found = [commit for commit in commits if commit.id.startswith(ids)]
    return found or [c for c in commits if c.message.subject == quoted and c.commit_time <= revert.commit_time][-1:]


class _Grouper:
    def __init__(self, commits: Sequence[ParsedCommit], changed_lines: ChangedLines) -> None:
        self.groups: list[list[ParsedCommit]] = []
        self._changed_lines = changed_lines
        self._commits = commits
        self._fixes_to = Counter(file for commit in commits if commit.message.is_fix for file in commit.main_files)
        self._group_of: dict[ParsedCommit, list[ParsedCommit]] = {}
        self._by_ticket: dict[str, ParsedCommit] = {}
        self._by_file: dict[str, list[ParsedCommit]] = defaultdict(list)

    def place(self, commit: ParsedCommit, *, may_start: bool = True) -> None:
        undone = reverted_by(commit, self._commits)
        kin = next((each for each in undone if each in self._group_of), None) or self._earlier_try(commit)
        if not kin and not may_start:
            return
        group = self._group_of[kin] if kin else []
        if not kin:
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

    def _earlier_try(self, commit: ParsedCommit) -> ParsedCommit | None:
        for ticket in [*(named[:7] for named in commit.message.follows), *sorted(commit.message.tickets)]:
            if (earlier := self._by_ticket.get(ticket)) and commit.author_time - earlier.author_time < 90 * DAY:
                return earlier
        files = sorted(commit.main_files) if len(commit.main_files) <= SWEEP_FILES else []
        near = dict.fromkeys(earlier for file in files for earlier in self._by_file[file][-_LOOK_BACK:])
        rated = [(self._kinship(e, commit), e) for e in near if len(self._group_of[e]) < _LARGEST_PROBLEM]
        strength, best = max(reversed(rated), key=lambda pair: pair[0], default=(0.0, None))
        return best if strength else None

    def _kinship(self, earlier: ParsedCommit, later: ParsedCommit) -> float:
        """Above zero for two commits to a common file that are about the same thing."""
        days = abs(later.author_time - earlier.author_time) / DAY
        if days > 14:
            return 0
        shared = earlier.main_files & later.main_files
        files = len(shared) / len(earlier.main_files | later.main_files)
        # "daemon", in two fixes to daemon.rs, only says again that they share a file.
        place = frozenset(terms(" ".join([*shared, earlier.message.scope, later.message.scope])))
        ours, theirs = earlier.message.words - place, later.message.words - place
        common = len(ours & theirs)
        words = common / max(1, min(len(ours), len(theirs)))
        is_quiet_place = any(self._fixes_to[file] <= _BUSY_FIXES for file in shared)
        is_follow_up = later.message.tries_again or earlier.message.is_revert
        says_so = (words >= 0.5 and common >= 2) or (days <= 3 and files >= 0.3 and (common >= 2 or is_follow_up))
        looks_so = days <= 3 and files >= 0.5 and is_quiet_place and (common >= 1 or days <= 1)
        looks_so = looks_so and len(shared) <= _SMALL_FIX_FILES
        looks_so = looks_so and (common >= 2 or not any(map(self._changed_lines.is_large, (earlier, later))))
        looks_so = looks_so and (common >= 1 or not _are_scoped_apart(earlier, later))
        looks_so = looks_so and not self._changed_lines.are_apart(earlier, later, _NEAR_LINES if common else 0)
        is_repeat = earlier.message.title == later.message.title and bool(later.message.words)
        return words + files if says_so or looks_so or is_repeat else 0


def _are_scoped_apart(earlier: ParsedCommit, later: ParsedCommit) -> bool:
    """Their authors filed them under two parts of the project."""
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
