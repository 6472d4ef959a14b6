"""What a capture offers once the lesson is written: a guard from its fix, and material to expand it from."""

from collections.abc import Sequence
from dataclasses import replace

from hardwon import guards
from hardwon.capture.outcome import Match, Outcome, write_change
from hardwon.documents.draft import Draft
from hardwon.documents.markdown import code_span
from hardwon.documents.proposal import id_of
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.git_log import read_log
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_NO_GUARD = (
    "No guard follows from the fix: that takes a call replaced or given an argument, or a test added. "
    "Name the fix under `commits`, or write a guard under `guards`."
)

_MAX_LESSONS = 3
_MAX_COMMITS = 8
_MAX_FILES = 20


def with_guard_proposal(
    workspace: Workspace, draft: Draft, lesson: Change, outcome: Outcome, mode: WriteMode
) -> Outcome:
    """Propose the guards that the fix suggests. They would fail builds, so they always wait for a person's approval."""
    if draft.guards or lesson.after is None:
        return outcome
    last = f"{outcome.commit}^" if outcome.commit else "HEAD"  # the lesson's own commit is not its fix
    try:
        found = guards.suggest_guards(workspace, draft.title, draft.commits, draft.files, about=lesson.after, last=last)
        if not found:
            return replace(outcome, notes=[*outcome.notes, _NO_GUARD]) if draft.route == "guard" else outcome
        with Transaction(workspace, mode) as transaction:
            proposal = guards.propose_guards(workspace, lesson.path, Source(lesson.data or b""), found)
            if proposal is None:
                return outcome
            written = write_change(outcome, transaction, proposal, f"Add guard proposal: {draft.title}", "extend")
    except HardwonError as error:  # the lesson is written, so the capture has not failed
        return replace(outcome, notes=[*outcome.notes, f"No guard is proposed: {error}"])
    proofs = [f"Guard: {code_span(each.guard.rule)}. Proved: {each.proof.reason}." for each in found]
    waits = f"A guard, proved against the fix, waits for approval: hardwon proposals show {id_of(proposal.path)}"
    notes = [*written.notes, *(proofs if draft.route == "guard" else []), waits]
    return replace(written, proposal=proposal.path, commit=outcome.commit, notes=notes)


def expansion_material(workspace: Workspace, draft: Draft, matches: Sequence[Match], path: str) -> dict[str, list[str]]:
    """The nearest lessons; the fix's files, or else those changed now; and the commits that touched them."""
    lessons = [match.path for match in matches if match.path != path][:_MAX_LESSONS]
    try:
        files, commits = _from_git(workspace, draft) if workspace.git.resolve("HEAD") else (draft.files, draft.commits)
    except GitError:  # objects may be missing, and the lesson is already written
        files, commits = draft.files, draft.commits
    return {"lessons": lessons, "commits": commits, "files": [file for file in files if file != path]}


def _from_git(workspace: Workspace, draft: Draft) -> tuple[list[str], list[str]]:
    git = workspace.git
    named = list(filter(None, map(git.resolve, draft.commits)))
    files = draft.files + (git.paths("show", "--format=", "--name-only", "-z", *named, "--") if named else [])
    files = list(dict.fromkeys(files or git.paths("diff", "--name-only", "-z", "HEAD", "--")))[:_MAX_FILES]
    inside = list(filter(workspace.holds, files))
    latest = [each.id for each in read_log(git, f"-{_MAX_COMMITS}", paths=inside, changes=False)] if inside else []
    return files, [commit[:12] for commit in dict.fromkeys(named + latest)][:_MAX_COMMITS]
