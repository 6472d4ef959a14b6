"""Lessons that the model drafts from candidates, each waiting as a proposal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hardwon.capture import Options, draft_errors
from hardwon.documents.draft import as_draft
from hardwon.mining.history.candidates import Candidate
from hardwon.mining.model.assisted import complete_from_repository, propose_draft
from hardwon.mining.model.interface import MalformedReplyError, Model, ModelError
from hardwon.mining.prefill.from_git import draft_from_git
from hardwon.search import Search
from hardwon.upkeep.proposals import pending_proposals
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class DraftResult:
    """What became of one candidate. `path` is its proposal, and `diff` is that of a dry run."""

    title: str
    action: Literal["proposed", "waiting", "skipped", "failed"]
    path: str | None = None
    reason: str = ""
    diff: str = ""


def propose_lessons(
    workspace: Workspace, model: Model, candidates: Sequence[Candidate], *, dry_run: bool = False
) -> list[DraftResult]:
    """Each is filed as soon as it is drafted, and not drafted again, so a run that fails can simply be repeated."""
    search = Search(workspace)
    proposals = (each.proposal for each in pending_proposals(workspace) if each.proposal.kind == "lesson")
    filed = {source[:7]: each.path for each in proposals for source in each.sources}
    results: list[DraftResult] = []
    is_down = False
    for candidate in workspace.reporter.progress(candidates, f"Asking {model.name}"):
        if path := next(filter(None, (filed.get(commit[:7]) for commit in candidate.commits)), None):
            results.append(DraftResult(candidate.title, "waiting", path))
        elif is_down:
            results.append(DraftResult(candidate.title, "failed", reason="not tried after that"))
        else:
            try:
                results.append(_draft(model, candidate, search, dry_run))
            except HardwonError as error:
                is_down = isinstance(error, ModelError) and not isinstance(error, MalformedReplyError)
                results.append(DraftResult(candidate.title, "failed", reason=str(error)))
    return results


def _draft(model: Model, candidate: Candidate, search: Search, dry_run: bool) -> DraftResult:
    draft = complete_from_repository(model, as_draft(draft_from_git(model.workspace, candidate.commits)))
    if missing := [problem.key for problem in draft_errors(model.workspace, draft, search)]:
        return DraftResult(candidate.title, "skipped", reason=f"the commits do not show its {', '.join(missing)}")
    outcome = propose_draft(model, draft, Options(on_duplicate="skip", dry_run=dry_run), search)
    if outcome.kind == "proposal":
        return DraftResult(candidate.title, "proposed", outcome.path, diff=outcome.diff)
    return DraftResult(candidate.title, "skipped", reason=one_line(outcome.reason))
