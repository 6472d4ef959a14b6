"""Changes that wait for a person's approval: listing, validating, approving and rejecting them.

A proposal can arrive with a clone, so its target and its result are checked whatever it says of itself. Only the
command line may call `approve_proposal`: no tool that an agent can reach does.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hardwon.analysis import diffs, secrets
from hardwon.documents import discovery, instructions
from hardwon.documents.catalog import CONFIRMED, Catalog
from hardwon.documents.decision import Decision
from hardwon.documents.document import Document
from hardwon.documents.locations import catalog_path, decision_folders
from hardwon.documents.proposal import FOLDER, Kind, Proposal, fingerprint, id_of, proposal_ids, read_proposal
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source, split_lines
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.transaction import WRITE, Transaction, WriteMode, real_path
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class PendingProposal:
    """A proposal with the change that it would make now, or else the `problem` that prevents it."""

    proposal: Proposal
    change: Change | None
    problem: str = ""

    @property
    def diff(self) -> str:
        """What approval would really do, whatever else the proposal's file shows."""
        return self.change.diff() if self.change else self.proposal.diff

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self.proposal, name) for name in ("id", "path", "kind", "target", "title", "rationale")}
        return fields | {"sources": list(self.proposal.sources), "diff": self.diff, "problem": self.problem}


def pending_proposals(workspace: Workspace) -> list[PendingProposal]:
    """Every proposal. A file that is not one is skipped with a note."""
    found = []
    for name in proposal_ids(workspace):
        try:
            found.append(_as_pending(workspace, read_proposal(workspace, name)))
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")
    return found


def find_proposal(workspace: Workspace, name: str) -> PendingProposal:
    return _as_pending(workspace, read_proposal(workspace, _find_id(workspace, name)))


def _find_id(workspace: Workspace, name: str) -> str:
    """The proposal with this id or path, or with this part of an id that no other has."""
    names, wanted = proposal_ids(workspace), id_of(name.replace("\\", "/"))
    found = [wanted] if wanted in names else [each for each in names if wanted and wanted.lower() in each.lower()]
    if len(found) > 1:
        raise HardwonError(f"{len(found)} proposals match {name!r}", fix=f"Name one: {', '.join(found[:10])}")
    if not found:
        hint = did_you_mean(wanted, names) or "`hardwon proposals list` shows them all."
        raise HardwonError(f"no proposal is called {name!r}", fix=hint)
    return found[0]


def _as_pending(workspace: Workspace, proposal: Proposal) -> PendingProposal:
    try:
        return PendingProposal(proposal, _change_of(workspace, proposal))
    except HardwonError as error:
        return PendingProposal(proposal, None, str(error))


def _change_of(workspace: Workspace, proposal: Proposal) -> Change:
    _require_allowed_target(workspace, proposal)
    target = proposal.target
    before = workspace.read(target) if workspace.exists(target) else None
    if (fingerprint(before.text) if before else "") != proposal.base:
        what = "has been deleted" if before is None else "has changed" if proposal.base else "has been created"
        raise HardwonError(f"{target} {what} since this was proposed", fix="Propose it again, or reject it.")
    change = Change(target, before, diffs.patched(before.text if before else "", proposal.diff))
    _require_valid_result(workspace, proposal.kind, change)
    return change


@dataclass(frozen=True)
class ProposalResult:
    """`path` is the target of an approval, and the proposal's own file otherwise."""

    action: Literal["approved", "rejected", "refused"]
    id: str
    path: str
    reason: str = ""
    diff: str = ""
    commit: str = ""


def approve_proposal(
    workspace: Workspace, name: str, agrees: Callable[[PendingProposal], bool], how: WriteMode = WRITE
) -> ProposalResult:
    """Make a proposal's change and remove its file, if `agrees` says yes to that very change."""
    shown = find_proposal(workspace, name)
    proposal, change = shown.proposal, shown.change
    if change is None:
        return ProposalResult("refused", proposal.id, proposal.path, shown.problem)
    if not agrees(shown):
        return ProposalResult("refused", proposal.id, proposal.path, "it was not approved, and still waits", shown.diff)
    with Transaction(workspace, how) as transaction:
        everything = pending_proposals(workspace)
        now = next((each for each in everything if each.proposal.id == proposal.id), None)
        if now is None or now.proposal != proposal or now.change is None:
            reason = (now and now.problem) or "the proposal changed while it was being read"
            return ProposalResult("refused", proposal.id, proposal.path, reason)
        others = [each for each in everything if each is not now]
        rebased = list(_rebased(workspace, change, others))
        # A proposal that is not committed as it stands is kept up to date, but stays out of the commit.
        committed = [each for each in rebased if how.commit and workspace.git.holds(each.path)]
        changes = [now.change, *committed, change_to(workspace, proposal.path, None)]
        op = "correct" if change.before else "extend"
        commit = transaction.write(changes, proposal.title, op, used_up=proposal.path)
        transaction.write([each for each in rebased if each not in committed], generated=True)
    return ProposalResult("approved", proposal.id, proposal.target, "", shown.diff, commit)


def reject_proposal(workspace: Workspace, name: str, how: WriteMode = WRITE) -> ProposalResult:
    """Remove a proposal's file, even one that cannot be read as a proposal."""
    with Transaction(workspace, how) as transaction:
        found = _find_id(workspace, name)
        change = change_to(workspace, f"{FOLDER}/{found}.md", None)
        workspace.locate(change.path)
        commit = transaction.write([change], f"Reject the proposal {found}", "purge", used_up=change.path)
    return ProposalResult("rejected", found, change.path, "", change.diff(), commit)


def _is_lesson(workspace: Workspace, path: str) -> bool:
    folders = [real_path(workspace, each) for each in discovery.lesson_folders(workspace) if workspace.holds(each)]
    return path.lower().endswith(".md") and any(Path(path).is_relative_to(folder) for folder in folders)


def _is_guidance(workspace: Workspace, path: str) -> bool:
    return instructions.is_instructions(workspace, path) or instructions.is_conventions(path)


_ALLOWED_TARGETS: dict[Kind, tuple[Callable[[Workspace, str], bool], str]] = {
    "skill": (_is_guidance, "a skill or an instruction file"),
    "conventions": (_is_guidance, "a file of conventions or instructions"),
    "catalog": (lambda workspace, path: path == catalog_path(workspace), "the catalog"),
    "guard": (_is_lesson, "a lesson"),
    "lesson": (_is_lesson, "in a folder of lessons"),
}


def _require_allowed_target(workspace: Workspace, proposal: Proposal) -> None:
    """Links are followed first, so that a skill that links to a script is not a skill."""
    target = proposal.target
    if "\0" in target or "\\" in target or os.path.isabs(target) or not workspace.holds(target):
        raise HardwonError(f"its target {target} lies outside the repository")
    if instructions.is_personal(workspace, target):
        raise HardwonError(f"its target {target} is among an agent's personal files, which hardwon never writes")
    is_allowed, expected = _ALLOWED_TARGETS[proposal.kind]
    real = real_path(workspace, target)
    if not is_allowed(workspace, real):
        shown = target if real == target else f"{target}, which leads to {real},"
        raise HardwonError(f"it is a {proposal.kind} proposal, and its target {shown} is not {expected}")


def _require_valid_result(workspace: Workspace, kind: Kind, change: Change) -> None:
    """Refuse a result that is broken, or that takes a step which only a person's own edit may."""
    before, after = change.before.text if change.before else "", change.after or ""
    allow = workspace.settings.allow
    if len(secrets.find_secrets(after, allow)) > len(secrets.find_secrets(before, allow)):
        raise HardwonError("it adds what looks like a secret", fix="Take it out of the proposal's diff.")
    if kind == "catalog":
        _require_unconfirmed(Catalog(change.path, change.before), Catalog(change.path, Source(after.encode())))
        return
    old, new = Document(change.path, before), Document(change.path, after)
    is_record = any(
        Path(real_path(workspace, change.path)).is_relative_to(each) for each in decision_folders(workspace)
    )
    if is_record and Decision(new).is_accepted and not Decision(old).is_accepted:
        raise HardwonError("it would accept a decision, which only a person's own edit does")
    if kind in ("guard", "lesson"):
        _require_valid_lesson(kind, old, new)


def _require_unconfirmed(old: Catalog, new: Catalog) -> None:
    known = {key: entry for entry in old.entries for key in (entry.concept, entry.file)}
    for entry in set(new.entries) - set(old.entries):
        was = known.get(entry.file) or known.get(entry.concept)
        if entry.confidence == CONFIRMED or (was and was.last_verified != entry.last_verified):
            raise HardwonError(f"it would confirm or verify {entry.concept}, which only a person's own edit does")


def _require_valid_lesson(kind: Kind, old: Document, new: Document) -> None:
    from hardwon.guards import guards_of

    if len(new.front.faults) > len(old.front.faults):
        raise HardwonError(f"it would break the lesson's frontmatter: {new.front.faults[0].message}")
    if kind == "guard" and not old.text:
        raise HardwonError(f"it adds a guard to {old.path}, which does not exist")
    if len(faults := guards_of(new)[1]) > len(guards_of(old)[1]):
        raise HardwonError(f"its guard cannot be used: {faults[-1].message}", fix=faults[-1].fix)


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


def _rebased(workspace: Workspace, approved: Change, others: list[PendingProposal]) -> Iterator[Change]:
    """Rewrite the other proposals for the same file against its new text. One that conflicts is left to go stale."""
    base, now = approved.before.text if approved.before else "", approved.after or ""
    for other in others:
        if other.change is None or other.change.path != approved.path or other.proposal.kind == "lesson":
            continue
        if workspace.locate(other.proposal.path).is_symlink():
            continue
        both = _merge(base, now, other.change.after or "")
        if both is None or both == now:
            continue
        change = Change(approved.path, Source(now.encode()), both)
        try:
            _require_valid_result(workspace, other.proposal.kind, change)
        except HardwonError:
            continue
        renewed = replace(other.proposal, base=fingerprint(now), diff=change.diff())
        yield change_to(workspace, renewed.path, renewed.render())


def _merge(base: str, first: str, second: str) -> str | None:
    """A three-way merge of two edits of `base`, or None if they alter the same lines.

    Unlike git's merge, it keeps both of two additions at one place, and does not repeat a heading that both start with.
    """
    base, first, second = (text.removesuffix("\n") + "\n" if text else "" for text in (base, first, second))
    lines = split_lines(base)
    ours = _hunks(lines, first)
    edits = list(ours)
    for edit in _hunks(lines, second):
        same_place = next((each for each in ours if each[:2] == edit[:2]), None)
        if same_place == edit:
            continue
        if same_place and edit.start == edit.end:
            edits.append(edit._replace(lines=edit.lines[_shared_opening(same_place.lines, edit.lines) :]))
        elif any(each.start < edit.end and edit.start < each.end for each in ours):
            return None
        else:
            edits.append(edit)
    for edit in sorted(edits, key=lambda each: each[:2])[::-1]:  # of two at one place, the later goes in first
        lines[edit.start : edit.end] = edit.lines
    return "".join(lines)


def _hunks(lines: list[str], text: str) -> list[_Hunk]:
    new = split_lines(text)
    codes = SequenceMatcher(None, lines, new, autojunk=False).get_opcodes()
    return [_Hunk(start, end, new[since:until]) for tag, start, end, since, until in codes if tag != "equal"]


def _shared_opening(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs or ours.lstrip().startswith(("- ", "```"))), 0)
