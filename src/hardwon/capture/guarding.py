"""The guard that comes with a capture: given in the draft, or suggested from the fix."""

from typing import NamedTuple

from hardwon.documents.draft import Draft
from hardwon.documents.markdown import code_span
from hardwon.documents.proposal import id_of
from hardwon.workspace.changes import Change
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_NONE_FOLLOWS = (
    "No guard follows from the fix: that takes a call replaced or given an argument, or a test added. "
    "Name the fix under `commits`, or write a guard under `guards`."
)


def with_valid_guards(draft: Draft) -> Draft:
    if not draft.guards:
        return draft
    from hardwon.guards import require_valid

    return draft.model_copy(update={"guards": [guard.to_dict() for guard in require_valid(draft.guards)]})


class Suggested(NamedTuple):
    """The change that files the guards as a proposal, if there are any, and what to tell the user."""

    proposal: Change | None
    notes: list[str]


def suggested_guards(workspace: Workspace, draft: Draft, lesson: Change, commit: str | None) -> Suggested:
    """A suggested guard would fail builds, so it waits for a person even where it is the capture's main result."""
    if draft.guards or lesson.after is None:
        return Suggested(None, [])
    from hardwon.guards import propose_guards, suggest_guards

    last = f"{commit}^" if commit else "HEAD"  # the lesson's own commit is not its fix
    found = suggest_guards(workspace, draft.title, draft.commits, draft.files, about=lesson.after, last=last)
    written = Source((lesson.before or Source()).encode(lesson.after))
    proposal = propose_guards(workspace, lesson.path, written, found) if found else None
    is_main = draft.route == "guard"
    if proposal is None:
        return Suggested(None, [_NONE_FOLLOWS] if is_main and not found else [])
    shown = [f"Guard: {code_span(each.guard.rule)}. Proved: {each.proof.reason}." for each in found if is_main]
    waits = f"A guard, proved against the fix, waits for approval: hardwon proposals show {id_of(proposal.path)}"
    return Suggested(proposal, [*shown, waits])
