"""What each kind of proposal may change. A proposal can come with a clone, so its own word is not taken."""

import os
from collections.abc import Callable
from pathlib import Path

from hardwon.analysis import secrets
from hardwon.documents import discovery, instructions
from hardwon.documents.catalog import CONFIRMED, Catalog
from hardwon.documents.decision import Decision
from hardwon.documents.document import Document
from hardwon.documents.locations import catalog_path, decision_folders
from hardwon.documents.proposal import Kind, Proposal
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import real_path
from hardwon.workspace.workspace import Workspace


def _is_lesson(workspace: Workspace, path: str) -> bool:
    folders = [real_path(workspace, each) for each in discovery.lesson_folders(workspace) if workspace.holds(each)]
    return path.lower().endswith(".md") and any(Path(path).is_relative_to(folder) for folder in folders)


def _is_guidance(workspace: Workspace, path: str) -> bool:
    return instructions.is_instructions(workspace, path) or instructions.is_conventions(path)


_FITS: dict[Kind, tuple[Callable[[Workspace, str], bool], str]] = {
    "skill": (_is_guidance, "a skill or an instruction file"),
    "conventions": (_is_guidance, "a file of conventions or instructions"),
    "catalog": (lambda workspace, path: path == catalog_path(workspace), "the catalog"),
    "guard": (_is_lesson, "a lesson"),
    "lesson": (_is_lesson, "in a folder of lessons"),
}


def require_fit_target(workspace: Workspace, proposal: Proposal) -> None:
    """Links are followed first, so that a skill that links to a script is not a skill."""
    target = proposal.target
    if "\0" in target or "\\" in target or os.path.isabs(target) or not workspace.holds(target):
        raise HardwonError(f"its target {target} lies outside the repository")
    if instructions.is_personal(workspace, target):
        raise HardwonError(f"its target {target} is among an agent's personal files, which hardwon never writes")
    fits, expected = _FITS[proposal.kind]
    real = real_path(workspace, target)
    if not fits(workspace, real):
        shown = target if real == target else f"{target}, which leads to {real},"
        raise HardwonError(f"it is a {proposal.kind} proposal, and its target {shown} is not {expected}")


def require_sound(workspace: Workspace, kind: Kind, change: Change) -> None:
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
