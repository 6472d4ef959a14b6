"""The lessons that a draft may repeat."""

from hardwon.capture.outcome import Match
from hardwon.documents.draft import Draft
from hardwon.search.engine import Search
from hardwon.workspace.workspace import Workspace

HIGH, MODERATE = 0.7, 0.25


def overlap(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[Match]:
    search = search or Search(workspace)
    hits = search.recall("\n".join([draft.title, draft.problem, draft.cause, draft.solution]), output=False)
    return [
        Match(path=h.path, title=h.title, score=h.confidence, level="high" if h.confidence > HIGH else "low")
        for h in hits
    ]
