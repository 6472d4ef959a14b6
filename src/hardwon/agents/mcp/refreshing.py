"""Tools that keep lessons true."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Call, Commit, DryRun, Limit, Offset, Page, Record, Result, require_none
from hardwon.workspace import HardwonError, WriteMode, to_json

Outcome = Literal["keep", "update", "consolidate", "replace", "delete"]


class Reviewed(Page):
    message: str
    by_outcome: dict[str, int]
    lessons: list[Record]
    concepts: list[Record]


class Applied(Result):
    applied: list[Record]
    recommended: list[Record]
    diff: str
    commits: list[str]


def refresh(
    call: Call,
    scope: Annotated[str, Field(description="A folder, module, tag, lesson or words. By default, everything.")] = "",
    limit: Limit = 8,
    offset: Offset = 0,
) -> Reviewed:
    """Find the lessons and concepts that may no longer be true. Nothing is written.

    Each gets an outcome (keep, update, consolidate, replace or delete) with its confidence, open questions and evidence
    from git, old and current code included. Those that need work come first. Judge them, then call `apply_refresh`.
    """
    from hardwon.upkeep import assess_lessons

    report = to_json(assess_lessons(call.workspace, scope))
    lessons = sorted(report["lessons"], key=lambda each: (each["outcome"] == "keep", not each["questions"]))
    concepts = [] if offset else [each for each in report["concepts"] if scope or each["outcome"] != "keep"]
    counts = dict(Counter(each["outcome"] for each in lessons))
    listed = page("lessons", lessons, offset, limit, concepts=concepts, by_outcome=counts)
    return Reviewed.model_validate(report | listed)


def apply_refresh(
    call: Call,
    scope: Annotated[str, Field(description="With outcome, one lesson or concept. Without, as for `refresh`.")] = "",
    outcome: Annotated[Outcome | None, Field(description="Your decision.")] = None,
    into: Annotated[str, Field(description="With consolidate: the one that stays.")] = "",
    successor: Annotated[Record | None, Field(description="With replace: a draft, as for `capture`.")] = None,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Applied:
    """Carry out a refresh. It rewrites, merges and deletes lessons, though never content that git does not hold.

    With `outcome`, it carries out that decision and repoints links; a keep is remembered until the evidence changes.
    Without, it does what is safe in the whole scope and marks doubtful lessons stale. What was not done, and why, is
    under `recommended`.
    """
    from hardwon.upkeep import apply_review, assess_lessons, decide

    workspace, how = call.workspace, WriteMode(dry_run, commit)
    if outcome is None:
        require_none("without outcome", into=into, successor=successor)
        report = assess_lessons(workspace, scope)
        notes = [report.message] if report.message else []
        return Applied(**to_json(apply_review(workspace, report, how)), notes=notes)
    if not scope.strip():
        raise HardwonError("an outcome is for one lesson or concept", fix="Name it in scope.")
    return Applied(**to_json(decide(workspace, scope, outcome, into, successor, how)))
