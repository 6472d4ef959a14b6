"""What commits did to the code, read in batches."""

import os
from collections.abc import Iterator, Sequence

from hardwon.analysis.diffs import FileDiff, parse_diff
from hardwon.analysis.file_kinds import is_reviewable
from hardwon.workspace import limits
from hardwon.workspace.git import DIFF_FLAGS, Git
from hardwon.workspace.git_log import Commit, log_command, parse_log

_BATCH = 100  # commits
_MAX_FILES = 60  # a commit that edits more is a sweep or an import, and no one fix
_EACH_COMMIT = ("--no-walk=unsorted", "--stdin", "--diff-merges=first-parent")


def read_patches(git: Git, ids: Sequence[str]) -> Iterator[tuple[Commit, list[FileDiff]]]:
    """Each commit with its edits to files that it neither added nor deleted. A merge counts for its whole branch.

    Docs, generated files and files that this clone lacks are left out.
    """
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        commits = parse_log(git.run_bytes(*log_command(*_EACH_COMMIT), stdin="\n".join(batch).encode()))
        edited = _edited_files(git, commits)
        patches = _patches(git, edited)
        for commit in commits:
            yield commit, [diff for diff in patches.get(commit.id, ()) if diff.path in edited[commit.id]]


def read_additions(git: Git, commit: str) -> dict[str, str]:
    """The lines that one commit added to each file, new files included."""
    flags = ("--format=", "--patch", "--unified=0", "--no-renames", "--diff-filter=AM")
    diffs = parse_diff(git.run("log", *_EACH_COMMIT, *DIFF_FLAGS, *flags, stdin=commit, ok=(0, 128)))
    return {
        diff.path: "\n".join(line for hunk in diff.hunks for line in hunk.added)
        for diff in diffs
        if is_reviewable(diff.path)
    }


def _edited_files(git: Git, commits: Sequence[Commit]) -> dict[str, set[str]]:
    edits = {
        commit.id: [each for each in commit.changes if each.status == "M" and is_reviewable(each.path)]
        for commit in commits
    }
    edits = {commit: changes for commit, changes in edits.items() if 0 < len(changes) <= _MAX_FILES}
    changes = [each for commit in commits if commit.id in edits for each in commit.changes if each.status == "M"]
    request = "".join(f"{each.old_blob}\n{each.new_blob}\n" for each in changes)
    answers = map(str.split, git.run("cat-file", "--batch-check", stdin=request, ok=(0, 128)).splitlines())
    usable = {each[0] for each in answers if each[1] == "blob" and int(each[2]) <= limits.DOCUMENT_BYTES}
    # git stops at the first file that it lacks, and is given one list of paths for the whole batch.
    unusable = {each.path for each in changes if not {each.old_blob, each.new_blob} <= usable or "\n" in each.path}
    return {commit: {each.path for each in changes} - unusable for commit, changes in edits.items()}


def _patches(git: Git, edited: dict[str, set[str]]) -> dict[str, list[FileDiff]]:
    if not (paths := sorted(set().union(*edited.values()))):
        return {}
    flags = ("--format=%x00%H", "--patch", "--unified=2", "--no-renames", "--diff-filter=M", "--full-history")
    output = git.run_bytes(
        "log", *_EACH_COMMIT, *DIFF_FLAGS, *flags, stdin=os.fsencode("\n".join([*edited, "--", *paths]))
    )
    parts = (part.partition("\n") for part in f"\n{output.decode(errors='replace')}".split("\n\0"))
    return {commit: parse_diff(patch) for commit, _, patch in parts}
