"""Approving and rejecting. Only the command line calls `approve`: no tool that an agent can reach may."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hardwon.documents.proposal import FOLDER
from hardwon.upkeep.proposals.carry import carried_over
from hardwon.upkeep.proposals.pending import Waiting, find_id, find_waiting, waiting
from hardwon.workspace.changes import change_to
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class Verdict:
    """`path` is the target of an approval, and the proposal's own file otherwise."""

    action: Literal["approved", "rejected", "refused"]
    id: str
    path: str
    reason: str = ""
    diff: str = ""
    commit: str = ""


def approve_proposal(
    workspace: Workspace, name: str, agrees: Callable[[Waiting], bool], how: WriteMode = WRITE
) -> Verdict:
    """Make a proposal's change and remove its file, if `agrees` says yes to that very change."""
    shown = find_waiting(workspace, name)
    proposal, change = shown.proposal, shown.change
    if change is None:
        return Verdict("refused", proposal.id, proposal.path, shown.problem)
    if not agrees(shown):
        return Verdict("refused", proposal.id, proposal.path, "it was not approved, and still waits", shown.diff)
    with how.lock(workspace):
        everything = waiting(workspace)
        now = next((each for each in everything if each.proposal.id == proposal.id), None)
        if now is None or now.proposal != proposal or now.change is None:
            reason = (now and now.problem) or "the proposal changed while it was being read"
            return Verdict("refused", proposal.id, proposal.path, reason)
        others = [each for each in everything if each is not now]
        changes = [now.change, *carried_over(workspace, change, others), change_to(workspace, proposal.path, None)]
        commit = how.make(workspace, changes, proposal.title, "correct" if change.before else "extend")
    return Verdict("approved", proposal.id, proposal.target, "", shown.diff, commit)


def reject_proposal(workspace: Workspace, name: str, how: WriteMode = WRITE) -> Verdict:
    """Remove a proposal's file, even one that cannot be read as a proposal."""
    with how.lock(workspace):
        found = find_id(workspace, name)
        change = change_to(workspace, f"{FOLDER}/{found}.md", None)
        workspace.locate(change.path)
        commit = how.make(workspace, [change], f"Reject the proposal {found}", "purge")
    return Verdict("rejected", found, change.path, "", change.diff(), commit)
