"""Where in a file each fix was made, for telling two fixes of one problem from two that only share a file."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hardwon.mining.history.commits import DAY, Commit
from hardwon.workspace.git import DIFF_FLAGS, Git, GitError

_FEW_LINES = 60
_MOST_COMMITS = 600  # diffs are the dear part of history, so only the latest are read
MOST_FILES = 6
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")

_Span = tuple[int, int]


class Places:
    def __init__(self, git: Git, commits: Sequence[Commit]) -> None:
        self._old: dict[tuple[str, str], list[_Span]] = defaultdict(list)
        self._new: dict[tuple[str, str], list[_Span]] = defaultdict(list)
        wanted = "".join(f"{commit.id}\n" for commit in _in_doubt(commits)[-_MOST_COMMITS:])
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

    def is_large(self, commit: Commit) -> bool:
        """A large change meets other changes by chance."""
        spans = (span for file in commit.substance for span in self._new.get((commit.id, file), ()))
        return sum(end - start for start, end in spans) > _FEW_LINES

    def are_apart(self, earlier: Commit, later: Commit, lines: int) -> bool:
        """Whether the later commit is known to have changed nothing within so many lines of what the earlier did."""
        for file in earlier.substance & later.substance:
            left, found = self._new.get((earlier.id, file)), self._old.get((later.id, file))
            if not left or not found:
                return False
            if any(a - lines <= d and c <= b + lines for a, b in left[:200] for c, d in found[:200]):
                return False
        return True


def _in_doubt(commits: Sequence[Commit]) -> list[Commit]:
    """The small fixes that have another to the same file within days."""
    latest: dict[str, Commit] = {}
    found: dict[Commit, None] = {}
    for commit in commits:
        if commit.message.is_fix and len(commit.substance) <= MOST_FILES:
            for file in commit.substance:
                if file in latest and abs(commit.written - latest[file].written) <= 3 * DAY:
                    found |= {latest[file]: None, commit: None}
                latest[file] = commit
    return list(found)
