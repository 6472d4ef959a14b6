"""Tools that find the lessons that nobody wrote down, and those for what then waits for a person."""

from typing import Annotated

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import DryRun, Limit, Offset, Record, Texts, record, require_none, require_one
from hardwon.documents import id_of
from hardwon.repo import Repo

Since = Annotated[int | None, Field(ge=0, description="Only handoffs numbered this and up.")]
Sources = Annotated[Texts, Field(description="Files or folders in the repository to read instead.")]
Labels = Annotated[
    dict[str, list[str]] | None, Field(description='Your own judgement of relevance: {"L001": ["test-audit"]}.')
]


def candidates(
    repo: Repo,
    since: Annotated[str, Field(description="Only commits this recent: 7d, 2w, 6m, 1y or a date.")] = "",
    limit: Limit = 10,
    offset: Offset = 0,
) -> Record:
    """Rank the fixes in git history that deserve a lesson and have none, each with its commits, files and evidence."""
    found = repo.candidates(since)
    return page("candidates", found, offset, limit) | ({"older": len(repo.candidates())} if since and not found else {})


def collect(
    repo: Repo,
    since: Since = None,
    sources: Sources = (),
    target: Annotated[str, Field(description="Only the items that could improve this skill.")] = "",
    labels: Labels = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Record:
    """Gather what the repository's handoffs and agent memories have learned, the most repeated first.

    Items that say the same come as one, with the `times` that it was learned. `skill_relevance` is only a guess unless
    `judged_by` is agent: correct it through `labels`. Ids hold only for the same `since` and `sources`.
    """
    found = repo.collect(since=since, sources=sources, target=target, labels=labels)
    items = [
        found.record(group.lead)
        | {"times": group.times, "ids": group.ids, "judged_by": found.relevance[group.lead.id].judged_by}
        for group in found.for_target
    ]
    skills = {} if offset else {"skills": {name: skill.description for name, skill in found.skills.items()}}
    return page("items", items, offset, limit, **found.header(), **skills)


def prefill(
    repo: Repo,
    commits: Annotated[Texts, Field(description="A fix's commits, such as a candidate's, or A..B.")] = (),
    item: Annotated[str, Field(description="An id from `collect`, with the same `since` and `sources`.")] = "",
    since: Since = None,
    sources: Sources = (),
) -> Record:
    """Start a draft for `capture` from a fix's commits or from a collected item. Nothing is written.

    What the source does not say is left out. Fill it in only from evidence that you have read.
    """
    require_one(commits="".join(commits), item=item)
    if item:
        return {"draft": repo.prefill_item(repo.collect(since=since, sources=sources), item)}
    require_none("with commits", since=since, sources=sources)
    return {"draft": repo.prefill(commits)}


def propose(
    repo: Repo,
    target: Annotated[str, Field(description="A skill to add collected items to; general is the instructions.")] = "",
    since: Since = None,
    sources: Sources = (),
    labels: Labels = None,
    limit: Limit = 3,
    guards_for: Annotated[str, Field(description="Instead, a lesson whose fix to draw guards from.")] = "",
    against: Annotated[str, Field(description="With guards_for: the fix's commit, if the lesson has none.")] = "",
    dry_run: DryRun = False,
) -> Record:
    """File proposals: what `collect` finds for a `target` skill, or proved guards for a lesson. Nothing is applied.

    Show the user each diff. For a skill edit in your own words, use `capture` with route skill.
    """
    require_one(target=target, guards_for=guards_for)
    if target.strip():
        require_none("with target", against=against)
        found = repo.collect(since=since, sources=sources, target=target, labels=labels)
        return record(repo.propose_edits(found, limit, dry_run=dry_run))
    require_none("with guards_for", since=since, sources=sources, labels=labels)
    suggested = repo.suggest_guards(guards_for, against=against, dry_run=dry_run)
    if suggested.proposal is None:
        return {"proposals": [], "notes": ["the fix suggests no new guard"]}
    return {"proposals": [{"id": id_of(suggested.proposal), "path": suggested.proposal, **record(suggested)}]}


def proposals(
    repo: Repo,
    id: Annotated[str, Field(description="Read this one whole, with its diff. A part of the id will do.")] = "",
    limit: Limit = 30,
    offset: Offset = 0,
) -> Record:
    """List the changes that wait for a person's approval, or read one. `problem` says why one can no longer be applied.

    No tool approves: show the user the diff, and they decide with `hardwon proposals approve ID`.
    """
    if id:
        return page("proposals", [repo.proposal(id)], 0, 1)
    found = map(record, repo.proposals())
    brief = [{key: value for key, value in each.items() if key not in ("diff", "rationale")} for each in found]
    return page("proposals", brief, offset, limit)
