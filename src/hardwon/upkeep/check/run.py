"""One run of the check over a repository's lessons."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hardwon.documents.findings import Finding
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.check import codes
from hardwon.upkeep.check.flaw import Flaw
from hardwon.upkeep.check.repair import repaired
from hardwon.upkeep.check.rules import Rules
from hardwon.upkeep.check.selection import chosen_files
from hardwon.workspace import changes
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


@dataclass
class Report:
    """`findings` describe the files as they are on disk when the run ends."""

    findings: list[Finding] = field(default_factory=list)
    lessons: int = 0
    dialects: list[str] = field(default_factory=list)  # whose rules were applied
    fixed: list[str] = field(default_factory=list)  # the files that were repaired, or in a dry run would be
    diff: str = ""  # of a dry run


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
) -> Report:
    """Check, and with `fix` repair. `only` and `ignore` name codes, and limit the repairs as well."""
    wanted = codes.selected(only, ignore)
    lessons = Lessons(workspace)
    known = lessons.paths()
    files = chosen_files(lessons, known, paths)
    rules = Rules(lessons, known, dialect)
    report, repairs, checked = Report(), [], []
    for path in workspace.reporter.progress(files, "Checking lessons"):
        lesson = _load(lessons, path, report)
        if lesson is None:
            continue
        checked.append(path)
        if (name := rules.dialect_for(lesson).name) not in report.dialects:
            report.dialects.append(name)
        if fix and (mended := repaired(lesson, rules, wanted)) is not lesson:
            repairs.append(changes.Change(path, lesson.document.source, mended.text))
            lesson = lesson if dry_run else mended
        report.findings += rules.findings(lesson)
    report.lessons += len(checked)
    report.fixed = [change.path for change in repairs]
    if dry_run:
        report.diff = changes.diff_of(repairs)
    elif repairs:
        _write(workspace, repairs)
    report.findings = sorted({finding for finding in report.findings if finding.code in wanted})
    return report


def _load(lessons: Lessons, path: str, report: Report) -> Lesson | None:
    try:
        return lessons.load(path)
    except HardwonError as error:
        report.lessons += 1
        report.findings.append(Flaw("unreadable", max(error.line - 1, 0), error.cause, error.fix).finding(path))
        return None


def _write(workspace: Workspace, repairs: list[changes.Change]) -> None:
    from hardwon.workspace.locks import write_lock

    with write_lock(workspace):
        changes.apply(workspace, repairs)
