"""Tools for the catalog, and those that sum the repository up."""

from typing import Annotated

from pydantic import Field

from hardwon.agents.mcp.tool import Call, Commit, DryRun, Record, Result, Texts, require_none
from hardwon.workspace import WriteMode, to_json


class Catalogued(Result):
    action: str
    path: str
    reason: str
    added: list[Record]


class Audited(Result):
    health_score: int
    previous_score: int | None
    advice: list[str]
    report: str | None


class Stats(Result):
    lessons: Record
    builds: Record | None


class Reported(Result):
    path: str
    url: str
    lessons: int


def catalog(
    call: Call,
    path: Annotated[str, Field(description="A doc, or a folder of docs. By default, the docs folder.")] = "",
    read_when: Annotated[str, Field(description="For one doc: when it is worth reading, in one line.")] = "",
    tags: Texts = (),
    related_code: Annotated[Texts, Field(description="For one doc: paths or globs that it is about.")] = (),
    propose: Annotated[bool, Field(description="For one doc: file its entry as a proposal instead.")] = False,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Catalogued:
    """Give docs an entry in the catalog, so that `recall` finds them, and point entries at files that have moved. It
    makes the catalog if there is none. New entries are ai_categorized: only a person confirms or re-dates one."""
    from hardwon.upkeep import add_to_catalog, init_catalog

    workspace, how = call.workspace, WriteMode(dry_run, commit)
    if path and not workspace.locate(workspace.relative(path)).is_dir():
        done = add_to_catalog(
            workspace, path, read_when=read_when, tags=tags, related_code=related_code, propose=propose, how=how
        )
    else:
        require_none("with a folder", read_when=read_when, tags=tags, related_code=related_code, propose=propose)
        done = init_catalog(workspace, path, how=how)
    return Catalogued.model_validate(to_json(done) | {"diff": done.diff if dry_run else ""})


def audit(
    call: Call, dry_run: Annotated[bool, Field(description="Write no report and no history.")] = False
) -> Audited:
    """Score from 0 to 100 how well the catalog matches the docs: orphans, duplicates, stale entries and uncovered docs.

    It adds a line to the audit's history and replaces its last `report`. It never changes the catalog or a doc.
    """
    from hardwon.upkeep import run_audit

    done = run_audit(call.workspace, dry_run=dry_run)
    return Audited(
        **to_json(done.audit),
        previous_score=done.previous,
        advice=[done.audit.verdict, *done.audit.suggestions],
        report=None if dry_run else done.report or None,
    )


def stats(call: Call, last: Annotated[int | None, Field(ge=1, description="Only the last N epics.")] = None) -> Stats:
    """Count the lessons by category, age and status, and see which recur and which are recalled most or never.

    `builds` compares Specture's planning gate with its baseline, and is null where there are no build metrics.
    """
    from hardwon.upkeep import gather_stats

    return Stats(**gather_stats(call.workspace, last))


def report(call: Call) -> Reported:
    """Write hardwon-report.html, one offline web page of the lessons for a person to browse or publish.

    It replaces an earlier one. Give the user its `url`; do not read it yourself.
    """
    from hardwon.report import write_report

    return Reported(**to_json(write_report(call.workspace)))
