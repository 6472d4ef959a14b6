"""Which fixes are likely to be worth a lesson: those where the first thing that was tried did not work."""

import re
import time
from itertools import dropwhile
from typing import TYPE_CHECKING

from hardwon.analysis import Episode, Step, kind_of
from hardwon.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.workspace import Commit

_RECENT_SECONDS = 12 * 3600
_FIX = (
    r"(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|up)?|revert|repair|resolve[sd]?|work ?around|attempt|try|arregl\w+|corrig\w+)\b"
    r"|修复|修正|解决"
)
_TRIVIAL = r"(?i)\b(?:typos?|spelling|lint\w*|format\w*|whitespace|comments?|docs?|readme|review)\b"
# A checker's complaint, a compile error or a slip of the shell says what to do, so mending it teaches nothing.
_CHECKER = (
    r"(?i)lint|\b(?:fmt|gofmt|format|prettier|biome|black|ruff|flake8|clippy|rubocop|vet|pre-commit|shellcheck"
    r"|type-?check|check[-:]types|tsc|mypy|pyright)\b"
)
_SELF_EXPLAINING = (
    r"\berror (?:TS|CS)\d|\berror\[E\d|^\S+\.go:\d+:\d+: |\.(?:c|cc|cpp|h|java|swift|pyi?):\d+(?::\d+)?: error"
    r"|\b(?:Syntax|Indentation|Name)Error\b|\bcd:|command not found"
)
_DEBUG_PRINT = r"(?:print\w*!?|console\.\w+|fmt\.F?[pP]rint\w*|t\.Logf?|e?println!|dbg!|System\.\w+\.print\w*)\("


def hard_part(episode: Episode) -> Episode | None:
    """A solved episode without its routine steps, if what is left was still hard."""
    words = episode.failures[0].words
    if words[0] == "git" or re.search(_CHECKER, " ".join(word for word in words[:3] if "." not in word)):
        return None
    kept: list[Step] = []
    for step in episode.steps:
        # The command is run in another way only to see more of the same failure.
        is_closer_look = step.kind == "failed" and kept and kept[-1].kind == "failed" and kept[-1].text != step.text
        is_self_explaining = any(re.search(_SELF_EXPLAINING, line) for line in step.error)
        if not (is_closer_look or is_self_explaining or _is_side_change(step)):
            kept.append(step)
    part = Episode(list(dropwhile(lambda step: step.kind != "failed", kept)))
    test_was_wrong = episode.last_changes and all(map(_is_side_change, episode.last_changes))
    return part if part.was_hard and not test_was_wrong else None


def _is_side_change(step: Step) -> bool:
    """Editing a test or a document, printing a value, or moving about in git is no attempt at a fix."""
    if not step.files:
        return step.kind == "changed" and step.text.startswith("git ")
    return all(kind_of(file) in ("test", "doc") for file in step.files) or bool(re.match(_DEBUG_PRINT, step.text))


def repeated_fix(workspace: Workspace) -> list["Commit"]:
    """The newest commit and its author's recent ones before it, if they are fixes to the same code. Oldest first."""
    from hardwon.workspace import read_log

    git = workspace.git
    log = read_log(git, "-12", "--first-parent", timeout=3) if git.available and git.resolve("HEAD") else []
    commits = [commit for commit in log if time.time() - commit.author_time < _RECENT_SECONDS]
    if not commits or not _is_fix(commits[0]):
        return []
    chain, files = commits[:1], set(code_files(commits[0]))
    for commit in commits[1:]:
        if commit.author == chain[0].author and _is_fix(commit) and files.intersection(commit.files):
            chain.append(commit)
            files.update(code_files(commit))
    return chain[::-1] if len(chain) > 1 else []


def _is_fix(commit: "Commit") -> bool:
    return bool(re.search(_FIX, commit.subject) and not re.search(_TRIVIAL, commit.subject))


def code_files(commit: "Commit") -> list[str]:
    return [file for file in commit.files if not file.lower().endswith(".md")]
