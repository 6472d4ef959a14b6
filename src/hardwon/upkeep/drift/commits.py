"""Cited commit ids that are no longer in the repository's history, and the commits that landed in their place."""

import re
from collections.abc import Iterator, Sequence

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.file_kinds import is_reviewable
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.workspace.git_log import Commit, log_command, parse_log

_CALLED_A_COMMIT = re.compile(r"(?i)\b(?:commits?|fixed in|introduced in|landed in)\W{0,6}(?:[\da-f]{7,40}\W{1,6})*$")
_CALLED_THE_FIX = re.compile(
    r"(?i)(?:^\W*(?:fix\w* )?commits?\**:|\b(?:fixed|landed|shipped) (?:in|by)(?: commit)?"
    r"|(?<![\w-])fix(?: is| commit)?)\W{0,6}(?:[\da-f]{7,40}\W{1,6})*$"
)
_OTHER_REPOSITORY = re.compile(
    r"(?i)upstream|\bfork|\bpin(?:ned|s)?\b|\btheir\b|\brepo|\bbranch|squash|://|\w/[\w.-]+[#@]"
)
_MAX_REBASED = 5  # commits before a lesson's own that may be its fix
_REBASE_SECONDS = 60


def is_own_commit(line: str, start: int) -> bool:
    """Whether the text calls the hex word at `start` a commit, and nothing suggests another repository."""
    return bool(_CALLED_A_COMMIT.search(line[max(start - 200, 0) : start])) and not _OTHER_REPOSITORY.search(line)


def is_fix_commit(line: str, start: int) -> bool:
    """Whether the text gives the id at `start` as the lesson's fix, and not as a failed try or the cause.

    "The review-fix commit" is one step among several.
    """
    return bool(_CALLED_THE_FIX.search(line[max(start - 200, 0) : start]))


def missing_commits(history: History, references: Sequence[Reference]) -> list[MissingReference]:
    """The cited ids that no branch or tag reaches. One that this clone still holds is followed to what it became."""
    if not references or not history.complete:
        return []
    objects = object_kinds(history, sorted({reference.text for reference in references}))
    unknown = {each for each, (_, kind) in objects.items() if kind == "missing"}
    outside_history = {
        each: name for each, (name, kind) in objects.items() if kind == "commit" and not history.has(name)
    }
    orphans = _unreachable(history, list(outside_history.values()))
    found = []
    for reference in references:
        if reference.text in unknown:
            found.append(MissingReference(reference, exact=False))
        elif orphan := orphans.get(outside_history.get(reference.text, "")):
            landed, is_squash = _rewritten_as(history, orphan)
            doubt = "that commit holds more than the cited one" if is_squash else ""
            moved_to = landed[: len(reference.text)] or None
            found.append(MissingReference(reference, orphan.id, None, moved_to, doubt=doubt))
    return found


def object_kinds(history: History, ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each id in full, with git's word for it, such as `commit` or `missing`."""
    request = "".join(f"{each}\n" for each in ids).encode()
    answers = history.run_git("cat-file", "--batch-check", stdin=request).decode().splitlines() if ids else []
    return {each: tuple(line.split()[:2]) for each, line in zip(ids, answers, strict=False)}


def _unreachable(history: History, ids: list[str]) -> dict[str, Commit]:
    """Those of `ids` that are on no branch or tag."""
    if not ids:
        return {}
    stdin = "\n".join([*ids, ""]).encode()
    listed = history.run_git("rev-list", "--stdin", "--not", "HEAD", "--branches", "--tags", "--remotes", stdin=stdin)
    orphans = set(listed.decode().split())
    commits = parse_log(history.run_git(*log_command("--no-walk", "--stdin"), stdin=stdin))
    return {commit.id: commit for commit in commits if commit.id in orphans}


def _rewritten_as(history: History, orphan: Commit) -> tuple[str, bool]:
    """The one commit that has the orphan's subject or leaves its files as it did, and whether that is a squash."""
    same_subject = {commit.id for commit in history.commits[1:] if commit.subject == orphan.subject}
    edits = ((change, edit) for change in orphan.changes for edit in history.edits.get(change.path, ()))
    same_files = {edit.commit.id for change, edit in edits if edit.status != "D" and edit.blob == change.new_blob}
    if len(same_subject) == 1:
        return same_subject.pop(), False
    return (same_files.pop(), True) if len(same_files) == 1 else ("", False)


def landed_with(history: History, cited: str, written: Commit) -> str:
    """Where a fix landed whose own commit is lost, judged by the commit that `written` its id into the lesson.

    A squash names the commits in it, or brings the code along with the lesson. A rebase puts the fix just before it.
    """
    naming = [commit for commit in history.commits[1:] if cited in commit.body and _names(commit, cited)]
    if len(naming) == 1 or not written.id:
        return naming[0].id if naming else ""
    if _changes_code(written):
        return written.id
    fixes = [each for each in _rebased_with(history, written) if CommitMessage(each.subject, each.body).is_fix]
    return fixes[0].id if len(fixes) == 1 and _changes_code(fixes[0]) else ""


def _names(commit: Commit, cited: str) -> bool:
    """In the words of `git merge --squash` and `git cherry-pick -x`."""
    return bool(re.search(rf"(?m)^(?:\(cherry picked from )?commit {cited}", commit.body))


def _changes_code(commit: Commit) -> bool:
    return bool(commit.parents) and any(is_reviewable(path) and not path.endswith(".md") for path in commit.files)


def _rebased_with(history: History, commit: Commit) -> Iterator[Commit]:
    age = history.age(commit)
    for earlier in history.commits[age + 1 : age + 1 + _MAX_REBASED]:
        if earlier.author != commit.author or commit.commit_time - earlier.commit_time > _REBASE_SECONDS:
            return
        yield earlier
