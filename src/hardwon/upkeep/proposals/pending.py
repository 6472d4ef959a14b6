"""The proposals that wait, each with the change that it would make now or the reason why it cannot."""

from dataclasses import dataclass
from typing import Any

from hardwon.analysis import diffs
from hardwon.documents.proposal import Proposal, fingerprint, id_of, proposal_ids, read_proposal
from hardwon.upkeep.proposals.targets import require_fit_target, require_sound
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class Waiting:
    proposal: Proposal
    change: Change | None
    problem: str = ""

    @property
    def diff(self) -> str:
        """What approval would really do, whatever else the proposal's file shows."""
        return self.change.diff() if self.change else self.proposal.diff

    def to_dict(self) -> dict[str, Any]:
        said = {name: getattr(self.proposal, name) for name in ("id", "path", "kind", "target", "title", "rationale")}
        return said | {"sources": list(self.proposal.sources), "diff": self.diff, "problem": self.problem}


def waiting(workspace: Workspace) -> list[Waiting]:
    """All of them. A file that is no proposal costs a note."""
    found = []
    for name in proposal_ids(workspace):
        try:
            found.append(_examined(workspace, read_proposal(workspace, name)))
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")
    return found


def find_waiting(workspace: Workspace, name: str) -> Waiting:
    return _examined(workspace, read_proposal(workspace, find_id(workspace, name)))


def find_id(workspace: Workspace, name: str) -> str:
    """The proposal with this id or path, or with this part of an id that no other has."""
    names, wanted = proposal_ids(workspace), id_of(name.replace("\\", "/"))
    found = [wanted] if wanted in names else [each for each in names if wanted and wanted.lower() in each.lower()]
    if len(found) > 1:
        raise HardwonError(f"{len(found)} proposals match {name!r}", fix=f"Name one: {', '.join(found[:10])}")
    if not found:
        hint = did_you_mean(wanted, names) or "`hardwon proposals list` shows them all."
        raise HardwonError(f"no proposal is called {name!r}", fix=hint)
    return found[0]


def _examined(workspace: Workspace, proposal: Proposal) -> Waiting:
    try:
        return Waiting(proposal, _change_of(workspace, proposal))
    except HardwonError as error:
        return Waiting(proposal, None, str(error))


def _change_of(workspace: Workspace, proposal: Proposal) -> Change:
    require_fit_target(workspace, proposal)
    target = proposal.target
    before = workspace.read(target) if workspace.exists(target) else None
    if (fingerprint(before.text) if before else "") != proposal.base:
        what = "has been deleted" if before is None else "has changed" if proposal.base else "has been created"
        raise HardwonError(f"{target} {what} since this was proposed", fix="Propose it again, or reject it.")
    change = Change(target, before, diffs.patched(before.text if before else "", proposal.diff))
    require_sound(workspace, proposal.kind, change)
    return change
