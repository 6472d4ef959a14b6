"""Tools that find what is broken: in the lessons, and in the code that they guard."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Call, DryRun, Limit, Offset, Page, Record, Result, Texts, require_none
from hardwon.documents import Finding
from hardwon.workspace import to_json

Paths = Annotated[Texts, Field(description="Files or folders. By default, all.")]
Codes = Annotated[Texts, Field(description="Just these findings: codes, or their first word.")]


class Findings(Page):
    findings: list[Record]
    by_code: dict[str, int]


class Checked(Findings):
    lessons: int


class Repaired(Result):
    fixed: list[str]
    diff: str
    left: dict[str, int]


class Guarded(Findings):
    guards: int
    proofs: list[Record] | None = None


def listed(findings: Sequence[Finding], offset: int, limit: int) -> dict[str, Any]:
    """The fields of `Findings`. Errors come first, since most repositories have pages of warnings."""
    ordered = sorted(findings, key=lambda finding: finding.severity != "error")
    return page("findings", to_json(ordered), offset, limit) | {"by_code": _counts(findings)}


def _counts(findings: Sequence[Finding]) -> dict[str, int]:
    return dict(Counter(finding.code for finding in findings).most_common())


def check(
    call: Call,
    paths: Paths = (),
    drift: Annotated[bool, Field(description="Also find references to code that has moved or gone.")] = False,
    only: Codes = (),
    limit: Limit = 30,
    offset: Offset = 0,
) -> Checked:
    """Find what is broken in the lessons. Call it after editing one by hand.

    Errors lose or garble data; warnings are departures from the dialect, broken links, secrets and drift. Each finding
    has its file, line and fix. `repair` mends those that are `fixable`.
    """
    from hardwon.upkeep import run_check

    report = run_check(call.workspace, paths, drift=drift, only=only)
    return Checked(**listed(report.findings, offset, limit), lessons=report.lessons)


def repair(call: Call, paths: Paths = (), only: Codes = (), dry_run: DryRun = False) -> Repaired:
    """Make the mechanical repairs to lessons' frontmatter that `check` calls fixable: quotes, case, lists and dates.

    `left` counts the findings that need an edit by hand.
    """
    from hardwon.upkeep import run_check

    report = run_check(call.workspace, paths, fix=True, dry_run=dry_run, only=only)
    left = [finding for finding in report.findings if not finding.fixable]
    return Repaired(fixed=report.fixed, diff=report.diff, left=_counts(left))


def guard(
    call: Call,
    paths: Paths = (),
    diff: Annotated[str, Field(description="Only what is new since this revision (HEAD), or in a range A..B.")] = "",
    prove: Annotated[str, Field(description="Instead, test this lesson's guards against its fix.")] = "",
    against: Annotated[str, Field(description="With prove: the fix's commit or range, if the lesson has none.")] = "",
    limit: Limit = 30,
    offset: Offset = 0,
) -> Guarded:
    """Find code that breaks a lesson's guard. Call it with diff HEAD before committing. Each finding names the `lesson`
    that explains it.

    With `prove`, a guard is proved if it fires on the code before the lesson's fix and is silent after it.
    """
    from hardwon.guards import prove_lesson, run_guards

    if prove:
        require_none("with prove", paths=paths, diff=diff)
        proofs = prove_lesson(call.workspace, prove, against)
        failed = [proof.finding() for proof in proofs if proof.verdict != "proved"]
        return Guarded(**listed(failed, offset, limit), guards=len(proofs), proofs=to_json(proofs))
    require_none("without prove", against=against)
    done = run_guards(call.workspace, paths, diff or None)
    return Guarded(**listed(done.findings, offset, limit), guards=done.guards)
