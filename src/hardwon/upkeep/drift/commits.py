"""Cited commit ids that are no longer in the repository's history."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.workspace.git_log import log_command, parse_log

_CALLED_A_COMMIT = re.compile(r"(?i)\b(?:commits?|fixed in|introduced in|landed in)\W{0,6}(?:[\da-f]{7,40}\W{1,6})*$")
_OTHER_REPOSITORY = re.compile(
    r"(?i)upstream|\bfork|\bpin(?:ned|s)?\b|\btheir\b|\brepo|\bbranch|squash|://|\w/[\w.-]+[#@]"
)


def is_own_commit(line: str, start: int) -> bool:
    """Whether the text calls the hex word at `start` a commit, and nothing suggests another repository."""
    return bool(_CALLED_A_COMMIT.search(line[max(start - 200, 0) : start])) and not _OTHER_REPOSITORY.search(line)


def missing_commits(history: History, references: Sequence[Reference]) -> list[MissingReference]:
    """The cited ids that no branch or tag reaches. An amended or rebased commit is followed by its subject."""
    if not references or not history.complete:
        return []
    ids = sorted({reference.text for reference in references})
    answers = history.run_git("cat-file", "--batch-check", stdin="".join(f"{each}\n" for each in ids).encode())
    objects = {each: line.split()[:2] for each, line in zip(ids, answers.decode().splitlines(), strict=False)}
    unknown = {each for each, (_, kind) in objects.items() if kind == "missing"}
    outside_history = {
        each: name for each, (name, kind) in objects.items() if kind == "commit" and not history.has(name)
    }
    orphans = _unreachable(history, list(outside_history.values()))
    by_subject: defaultdict[str, list[str]] = defaultdict(list)
    for commit in history.commits[1:]:
        by_subject[commit.subject].append(commit.id)
    found = []
    for reference in references:
        if reference.text in unknown:
            found.append(MissingReference(reference, exact=False))
        elif (name := outside_history.get(reference.text, "")) in orphans:
            rewrites = by_subject[orphans[name]]
            found.append(
                MissingReference(
                    reference, name, None, rewrites[0][: len(reference.text)] if len(rewrites) == 1 else None
                )
            )
    return found


def _unreachable(history: History, ids: list[str]) -> dict[str, str]:
    """The subject of each of `ids` that is on no branch or tag."""
    if not ids:
        return {}
    stdin = "\n".join([*ids, ""]).encode()
    listed = history.run_git("rev-list", "--stdin", "--not", "HEAD", "--branches", "--tags", "--remotes", stdin=stdin)
    orphans = set(listed.decode().split())
    commits = parse_log(history.run_git(*log_command("--no-walk", "--stdin", changes=False), stdin=stdin))
    return {commit.id: commit.subject for commit in commits if commit.id in orphans}
