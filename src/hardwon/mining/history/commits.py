"""Commits with their messages parsed, and their files under today's names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.diffs import FileDiff, parse_diff
from hardwon.analysis.file_kinds import substance
from hardwon.workspace.git import DIFF_FLAGS, Git, GitError
from hardwon.workspace.git_log import Commit, read_log

_BOT = re.compile(r"(?i)\[bot\]|\b(?:dependabot|renovate|greenkeeper|github-actions|pre-commit-ci)\b|[ _-]bot <|^bot <")
_BATCH = 200  # commits whose diffs are in memory at once
_SMALL_FILES = "core.bigFileThreshold=300k"  # a larger file is slow to diff, and seldom written by hand


class ParsedCommit:
    """A commit with its message parsed, and with each file under its latest name."""

    def __init__(self, commit: Commit, latest_paths: Mapping[str, str]) -> None:
        self.id, self.author = commit.id, commit.author
        self.author_time, self.commit_time = commit.author_time, commit.commit_time
        self.message = CommitMessage(commit.subject, commit.body)
        self.files = [latest_paths.get(path, path) for path in commit.files]
        self.added = [file for file, change in zip(self.files, commit.changes, strict=True) if change.status == "A"]

    @cached_property
    def main_files(self) -> frozenset[str]:
        """The files that it is about. Pages at the root, such as an agent's instructions, change with anything."""
        files = substance(self.files)
        return frozenset([file for file in files if "/" in file or not file.endswith(".md")] or files)

    @cached_property
    def is_trivial(self) -> bool:
        only_incidental_files = bool(self.files) and not self.main_files
        return only_incidental_files or bool(_BOT.search(self.author)) or self.message.is_trivial


def read_commits(git: Git, *selection: str) -> list[ParsedCommit]:
    """What `git log SELECTION` lists, oldest first and without merges."""
    commits = []
    latest_paths: dict[str, str] = {}
    for commit in read_log(git, "--no-merges", *selection, renames=True):
        commits.append(ParsedCommit(commit, latest_paths))
        for change in commit.changes:
            if change.status == "R":
                latest_paths[change.old_path] = latest_paths.get(change.path, change.path)
    return commits[::-1]


def read_diffs(git: Git, commits: Sequence[ParsedCommit]) -> Iterator[tuple[str, list[FileDiff]]]:
    """Commit ids, each with its changed lines. Those whose contents a partial clone lacks are left out."""
    flags = ("--stdin", "-r", "-p", "-U0", "--no-renames", "--diff-filter=AM", *DIFF_FLAGS)
    for start in range(0, len(commits), _BATCH):
        wanted = "".join(f"{commit.id}\n" for commit in commits[start : start + _BATCH])
        try:
            parts = re.split(
                r"(?m)^([0-9a-f]{40,64})\n", git.run("-c", _SMALL_FILES, "diff-tree", *flags, stdin=wanted)
            )
        except GitError:
            continue
        yield from zip(parts[1::2], map(parse_diff, parts[2::2]), strict=True)


def capture_command(commits: Sequence[str]) -> str:
    """The command that drafts a lesson from the commits with these ids."""
    return f"hardwon capture --from-git {','.join(commit[:8] for commit in commits)}"
