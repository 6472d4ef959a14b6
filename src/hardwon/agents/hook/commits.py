"""Noticing that a fix took several commits."""

import re
import time
from typing import NamedTuple

from hardwon.workspace import Workspace

_RECENT_SECONDS = 12 * 3600
_FIX = (
    r"(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|up)?|revert|repair|resolve[sd]?|work ?around|attempt|try|arregl\w+|corrig\w+)\b"
    r"|修复|修正|解决"
)
_TRIVIAL = r"(?i)\b(?:typos?|spelling|lint\w*|format\w*|whitespace|comments?|docs?|readme|review)\b"


class Commit(NamedTuple):
    id: str
    time: int
    author: str
    subject: str
    files: list[str]


def repeated_fix(workspace: Workspace) -> list[Commit]:
    """The newest commit and its author's recent ones before it, if they are fixes to the same code. Oldest first."""
    commits = [commit for commit in _latest(workspace) if time.time() - commit.time < _RECENT_SECONDS]
    if not commits or not _is_fix(commits[0]):
        return []
    chain, files = commits[:1], set(commits[0].files)
    for commit in commits[1:]:
        if commit.author == chain[0].author and _is_fix(commit) and files.intersection(commit.files):
            chain.append(commit)
            files.update(commit.files)
    return chain[::-1] if len(chain) > 1 else []


def _is_fix(commit: Commit) -> bool:
    return bool(re.search(_FIX, commit.subject) and not re.search(_TRIVIAL, commit.subject))


def _latest(workspace: Workspace) -> list[Commit]:
    question = (
        "log",
        "-z",
        "-12",
        "--first-parent",
        "--no-renames",
        "--name-only",
        "--format=%x01%h%x00%at%x00%ae%x00%s",
    )
    commits = []
    for record in workspace.git.run_bytes(*question, ok=(0, 128), timeout=3).decode(errors="replace").split("\1")[1:]:
        commit, when, author, subject, *names = record.split("\0")
        files = [name.lstrip("\n") for name in names if name.strip() and not name.lower().endswith(".md")]
        commits.append(Commit(commit, int(when), author, subject, files))
    return commits
