"""One run of the check over a repository's lessons."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from hardwon.documents.findings import Finding
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.check import codes
from hardwon.upkeep.check.flaw import Flaw
from hardwon.upkeep.check.repair import repaired
from hardwon.upkeep.check.rules import Rules
from hardwon.upkeep.check.selection import chosen_files
from hardwon.upkeep.drift import Drift, find_drift
from hardwon.workspace import changes
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.parallel import spread
from hardwon.workspace.workspace import Workspace


@dataclass
class CheckReport:
    """`findings` describe the files as they are on disk when the run ends."""

    findings: list[Finding] = field(default_factory=list)
    lessons: int = 0
    dialects: list[str] = field(default_factory=list)  # whose rules were applied
    fixed: list[str] = field(default_factory=list)  # the files that were repaired, or in a dry run would be
    diff: str = ""  # of a dry run
    drift: list[Drift] = field(default_factory=list)  # the evidence for the findings of drift

    def to_dict(self) -> dict[str, Any]:
        """What `check --json` prints."""
        return vars(self) | {
            "findings": [finding.to_dict() for finding in self.findings],
            "drift": [drift.to_dict() for drift in self.drift],
        }


def check(workspace: Workspace, paths: Sequence[str] = (), *, dialect: str = "", drift: bool = False) -> list[Finding]:
    """What is wrong with the lessons at `paths` (files or folders), or with all of them."""
    return run_check(workspace, paths, dialect=dialect, drift=drift).findings


def run_check(
    workspace: Workspace,
    paths: Sequence[str] = (),
    *,
    dialect: str = "",
    drift: bool = False,
    fix: bool = False,
    dry_run: bool = False,
    only: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> CheckReport:
    """Check, and with `fix` repair. `only` and `ignore` name codes, and limit the repairs as well."""
    wanted = codes.selected(only, ignore)
    lessons = Lessons(workspace)
    known = lessons.paths()
    files = chosen_files(lessons, known, paths)
    checker = partial(_Checker, known, dialect, wanted if fix else frozenset(), dry_run)
    results = list(filter(None, spread(workspace, checker, files, "Checking lessons")))
    repairs = [result.repair for result in results if result.repair]
    report = CheckReport(
        findings=[finding for result in results for finding in result.findings],
        lessons=len(results),
        dialects=sorted({result.dialect for result in results if result.dialect}),
        fixed=[change.path for change in repairs],
        diff=changes.diff_of(repairs) if dry_run else "",
    )
    if repairs and not dry_run:
        from hardwon.workspace.locks import write_lock

        with write_lock(workspace):
            changes.apply(workspace, repairs)
    if results and (drift or codes.asks_for_drift(only)):
        _add_drift(report, find_drift(workspace, [result.path for result in results if result.dialect]), wanted)
    report.findings = sorted({finding for finding in report.findings if finding.code in wanted})
    return report


class _Result(NamedTuple):
    path: str
    findings: list[Finding]
    dialect: str = ""  # empty for a file that cannot be read
    repair: changes.Change | None = None


class _Checker:
    """Checks one file at a time, and works out its repair without writing it."""

    def __init__(self, known: list[str], dialect: str, to_fix: frozenset[str], dry_run: bool, workspace: Workspace):
        self._lessons = Lessons(workspace)
        self._rules = Rules(self._lessons, known, dialect)
        self._to_fix, self._dry_run = to_fix, dry_run

    def __call__(self, path: str) -> _Result | None:
        try:
            lesson = self._lessons.load(path)
        except HardwonError as error:
            return _Result(path, [Flaw("unreadable", max(error.line - 1, 0), error.cause, error.fix).finding(path)])
        if lesson is None:
            return None
        mended = repaired(lesson, self._rules, self._to_fix) if self._to_fix else lesson
        change = None if mended is lesson else changes.Change(path, lesson.document.source, mended.text)
        findings = self._rules.findings(lesson if self._dry_run else mended)
        if not self._dry_run:  # what is left of these codes has proved beyond repair
            findings = [replace(each, fixable=False) if each.code in self._to_fix else each for each in findings]
        return _Result(path, findings, self._rules.dialect_for(lesson).name, change)


def _add_drift(report: CheckReport, found: list[Drift], wanted: frozenset[str]) -> None:
    """Where drift knows what became of a link, it takes the place of the bare finding that the link is broken."""
    report.drift = [each for each in found if f"drift-{each.kind}" in wanted]
    explained = {(each.doc, each.line) for each in report.drift if each.reference.lower().endswith(".md")}
    report.findings = [
        each for each in report.findings if each.code != "link-broken" or (each.path, each.line) not in explained
    ]
    report.findings += [
        Flaw(f"drift-{each.kind}", each.line - 1, each.message).finding(each.doc) for each in report.drift
    ]
