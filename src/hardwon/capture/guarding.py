"""The guard that comes with a capture: given in the draft, or suggested from the fix."""

from hardwon.documents.draft import Draft
from hardwon.workspace.changes import Change
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace


def with_valid_guards(draft: Draft) -> Draft:
    if not draft.guards:
        return draft
    from hardwon.guards.validate import require_valid

    return draft.model_copy(update={"guards": [guard.to_dict() for guard in require_valid(draft.guards)]})


def guard_proposal(workspace: Workspace, draft: Draft, lesson: Change) -> Change | None:
    """A suggested guard would fail builds, so it waits for a person even where it is the capture's main result."""
    if draft.guards or lesson.after is None:
        return None
    from hardwon.guards.suggest import propose_guards, suggest_guards

    found = suggest_guards(workspace, draft.title, draft.commits, draft.files, about=lesson.after)
    written = Source((lesson.before or Source()).encode(lesson.after))
    return propose_guards(workspace, lesson.path, written, found) if found else None
