"""Tools that find the lessons that nobody wrote down, and those for what then waits for a person."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Call, DryRun, Limit, Offset, Page, Record, Result, Texts, require_none, require_one
from hardwon.workspace import to_json

if TYPE_CHECKING:
    from hardwon.mining import Collection

Since = Annotated[int | None, Field(ge=0, description="Only handoffs numbered this and up.")]
Sources = Annotated[Texts, Field(description="Files or folders in the repository to read instead.")]
Labels = Annotated[
    dict[str, list[str]] | None, Field(description='Your own judgement of relevance: {"L001": ["test-audit"]}.')
]


class Candidates(Page):
    candidates: list[Record]


class Collected(Page):
    items: list[Record]


class Prefilled(Result):
    draft: Record


class Proposed(Result):
    proposals: list[Record]


class Proposals(Page):
    proposals: list[Record]


def candidates(
    call: Call,
    since: Annotated[str, Field(description="Only commits this recent: 7d, 2w, 6m, 1y or a date.")] = "",
    limit: Limit = 10,
    offset: Offset = 0,
) -> Candidates:
    """Rank the fixes in git history that deserve a lesson and have none, each with its commits, files and evidence."""
    from hardwon.mining import find_candidates

    return Candidates(**page("candidates", to_json(find_candidates(call.workspace, since)), offset, limit))


def collect(
    call: Call,
    since: Since = None,
    sources: Sources = (),
    target: Annotated[str, Field(description="Only the items that could improve this skill.")] = "",
    labels: Labels = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Collected:
    """Gather what the repository's handoffs and agent memories have learned, the most repeated first.

    Items that say the same come as one, with the `times` that it was learned. `skill_relevance` is only a guess unless
    `judged_by` is agent: correct it through `labels`. Ids hold only for the same `since` and `sources`.
    """
    found = _labelled(call, since, sources, target, labels)
    items = [
        found.record(group.lead)
        | {"times": group.times, "ids": group.ids, "judged_by": found.relevance[group.lead.id].judged_by}
        for group in found.for_target
    ]
    skills = {} if offset else {"skills": {name: skill.description for name, skill in found.skills.items()}}
    return Collected(**page("items", items, offset, limit, **found.header(), **skills))


def _labelled(call: Call, since: Since, sources: Sources, target: str, labels: Labels) -> "Collection":
    """The agent sees one item of each group, so its label for that one stands for the rest."""
    from hardwon.mining import collect_learnings

    found = collect_learnings(call.workspace, since=since, sources=sources, target=target, labels=labels)
    judged = {name for name, each in found.relevance.items() if each.judged_by == "agent"}
    for group in found.groups:
        if group.lead.id in judged:
            found.relevance.update(dict.fromkeys(set(group.ids) - judged, found.relevance[group.lead.id]))
    return found


def prefill(
    call: Call,
    commits: Annotated[Texts, Field(description="A fix's commits, such as a candidate's, or A..B.")] = (),
    item: Annotated[str, Field(description="An id from `collect`, with the same `since` and `sources`.")] = "",
    since: Since = None,
    sources: Sources = (),
) -> Prefilled:
    """Start a draft for `capture` from a fix's commits or from a collected item. Nothing is written.

    What the source does not say is left out. Fill it in only from evidence that you have read.
    """
    from hardwon.mining import collect_learnings, draft_from_git, draft_from_item

    require_one(commits="".join(commits), item=item)
    if not item:
        require_none("with commits", since=since, sources=sources)
        return Prefilled(draft=draft_from_git(call.workspace, commits))
    found = collect_learnings(call.workspace, since=since, sources=sources)
    return Prefilled(draft=draft_from_item(call.workspace, found, item))


def propose(
    call: Call,
    target: Annotated[str, Field(description="A skill to add collected items to; general is the instructions.")] = "",
    since: Since = None,
    sources: Sources = (),
    labels: Labels = None,
    limit: Limit = 3,
    guards_for: Annotated[str, Field(description="Instead, a lesson whose fix to draw guards from.")] = "",
    against: Annotated[str, Field(description="With guards_for: the fix's commit, if the lesson has none.")] = "",
    dry_run: DryRun = False,
) -> Proposed:
    """File proposals: what `collect` finds for a `target` skill, or proved guards for a lesson. Nothing is applied.

    Show the user each diff. For a skill edit in your own words, use `capture` with route skill.
    """
    require_one(target=target, guards_for=guards_for)
    if guards_for:
        require_none("with guards_for", since=since, sources=sources, labels=labels)
        return _guards(call, guards_for, against, dry_run)
    from hardwon.mining import propose_edits

    require_none("with target", against=against)
    found = _labelled(call, since, sources, target, labels)
    return Proposed(**to_json(propose_edits(call.workspace, found, limit=limit, dry_run=dry_run)))


def _guards(call: Call, lesson: str, against: str, dry_run: bool) -> Proposed:
    from hardwon.documents import id_of
    from hardwon.guards import suggest_for_lesson

    found, change = suggest_for_lesson(call.workspace, lesson, against, dry_run=dry_run)
    if change is None:
        return Proposed(proposals=[], notes=["the fix suggests no new guard"])
    guards = [{"guard": to_json(each.guard), "reason": each.reason, "proof": each.proof.reason} for each in found]
    return Proposed(proposals=[{"id": id_of(change.path), "path": change.path, "suggestions": guards}])


def proposals(
    call: Call,
    id: Annotated[str, Field(description="Read this one whole, with its diff. A part of the id will do.")] = "",
    limit: Limit = 30,
    offset: Offset = 0,
) -> Proposals:
    """List the changes that wait for a person's approval, or read one. `problem` says why one can no longer be applied.

    No tool approves: show the user the diff, and they decide with `hardwon proposals approve ID`.
    """
    from hardwon.upkeep import find_waiting, waiting

    if id:
        return Proposals(**page("proposals", [to_json(find_waiting(call.workspace, id))], 0, 1))
    found = to_json(waiting(call.workspace))
    brief = [{key: value for key, value in each.items() if key not in ("diff", "rationale")} for each in found]
    return Proposals(**page("proposals", brief, offset, limit))
