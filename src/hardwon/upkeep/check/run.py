"""One run of the check over a repository's lessons."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from hardwon.documents import discovery
from hardwon.documents.document import Document
from hardwon.documents.findings import Finding
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.usual_places import is_markdown
from hardwon.upkeep.check import codes
from hardwon.upkeep.check.codes import Violation
from hardwon.upkeep.check.rules import Rules, repaired
from hardwon.upkeep.check.since import ChangeSince
from hardwon.upkeep.drift.findings import Drift, read_kept
from hardwon.upkeep.drift.scanner import find_drift
from hardwon.workspace import changes
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.parallel import spread
from hardwon.workspace.text import conflict_line
from hardwon.workspace.transaction import Transaction, WriteMode, real_path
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
    entry_files: int = 0  # they are held to no dialect, and only checked for drift
    drift_refused: bool = False  # drift was asked for, and git refuses to work here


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
    diff: str | None = None,
) -> CheckReport:
    """Check, and with `fix` repair. `only` and `ignore` name codes, and limit the repairs as well.

    With `diff`, a revision, only the findings that are new since then count.
    """
    wanted = codes.selected(only, ignore)
    lessons = Lessons(workspace)
    known = lessons.all_paths()
    files = _select_files(lessons, known, paths)
    checker = partial(_Checker, known, dialect, wanted if fix else frozenset(), dry_run)
    change = None if diff is None else ChangeSince(workspace, diff)
    checked = change.affected(files) if change else files
    results = list(filter(None, spread(workspace, checker, checked, "Checking lessons"))) if checked else []
    if change:
        results = list(map(partial(checker(workspace).only_new, change), results))
    repairs = [result.repair for result in results if result.repair]
    report = CheckReport(
        findings=[finding for result in results for finding in result.findings],
        lessons=len(results),
        dialects=sorted({result.dialect for result in results if result.dialect}),
        fixed=[change.path for change in repairs],
        diff=changes.diff_of(repairs) if dry_run else "",
    )
    if repairs:
        # Checking is long, so it is done without the lock. The write fails if a file has changed since.
        with Transaction(workspace, WriteMode(dry_run)) as transaction:
            transaction.write(repairs)
    entry_files = [path for path in files if lessons.places.is_entry_file(path)]
    report.entry_files = len(entry_files)
    if files and (drift or codes.asks_for_drift(only)):
        unreadable = {result.path for result in results if not result.dialect}
        found = find_drift(workspace, [path for path in files if path not in unreadable])
        report.drift_refused = workspace.git.refusal is not None
        _add_drift(report, list(filter(change.brought, found)) if change else found, wanted)
    if change:  # code that moved brings drift to lessons that the change did not edit
        report.lessons = len({*(result.path for result in results), *(each.doc for each in report.drift)})
    report.findings = list(_without_kept_links(workspace, report.findings))
    report.findings = sorted({finding for finding in report.findings if finding.code in wanted})
    return report


class _FileResult(NamedTuple):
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

    def __call__(self, path: str) -> _FileResult | None:
        try:
            lesson = self._lessons.load(path)
        except HardwonError as error:
            return _FileResult(
                path, [Violation("unreadable", max(error.line - 1, 0), error.cause, error.fix).finding(path)]
            )
        return self._check(lesson) if lesson else None

    def only_new(self, change: ChangeSince, result: _FileResult) -> _FileResult:
        before: list[Finding] = []
        if earlier := change.earlier_version(result.path):
            with contextlib.suppress(HardwonError):
                before = self._check(self._lessons.parse(Document(*earlier))).findings
        return result._replace(findings=list(change.new_findings(result.path, result.findings, before)))

    def _check(self, lesson: Lesson) -> _FileResult:
        path = lesson.path
        if line := self._conflict(lesson):  # any other finding would be about the markers, or about either side
            return _FileResult(
                path, [Violation("merge-conflict", line - 1, "there are conflict markers").finding(path)]
            )
        repaired_lesson = repaired(lesson, self._rules, self._to_fix) if self._to_fix else lesson
        change = (
            None if repaired_lesson is lesson else changes.Change(path, lesson.document.source, repaired_lesson.text)
        )
        findings = self._rules.findings(lesson if self._dry_run else repaired_lesson)
        if not self._dry_run:  # a finding that survived its repair is not fixable
            findings = [replace(each, fixable=False) if each.code in self._to_fix else each for each in findings]
        return _FileResult(path, findings, self._rules.dialect_for(lesson).name, change)

    def _conflict(self, lesson: Lesson) -> int:
        """The line of the first conflict marker, or 0. One inside a code block counts only if git says so."""
        line, git = conflict_line(lesson.text), self._lessons.workspace.git
        above, marker, _ = lesson.text.partition("\n>>>>>>>")
        if marker and not line and git.available:
            path = real_path(self._lessons.workspace, lesson.path)
            return above.count("\n") + 2 if git.run("ls-files", "--unmerged", "--", path) else 0
        return line


def _add_drift(report: CheckReport, found: list[Drift], wanted: frozenset[str]) -> None:
    """Where drift knows what became of a link, it takes the place of the bare finding that the link is broken."""
    report.drift = [each for each in found if f"drift-{each.kind}" in wanted]
    explained = {(each.doc, each.line) for each in report.drift if each.kind == "link" or is_markdown(each.reference)}
    report.findings = [
        each for each in report.findings if each.code != "link-broken" or (each.path, each.line) not in explained
    ]
    report.findings += [
        Violation(f"drift-{each.kind}", each.line - 1, each.message).finding(each.doc) for each in report.drift
    ]


def _without_kept_links(workspace: Workspace, findings: list[Finding]) -> Iterator[Finding]:
    """A broken link that someone has chosen to keep as drift is not reported under its other code either."""
    kept = read_kept(workspace) if any(each.code == "link-broken" for each in findings) else {}
    for each in findings:
        references = {unquote(key.partition(" -> ")[0]) for key in kept.get(each.path, ())}
        if each.code != "link-broken" or each.message.removesuffix(" does not exist").strip("[]") not in references:
            yield each


def _select_files(lessons: Lessons, known: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Every lesson, or those at the paths as they were `typed`. Markdown elsewhere counts if it is named."""
    if not typed:
        return list(known)
    workspace, listed = lessons.workspace, set(known)
    folders = tuple(f"{folder}/" for folder in lessons.folders)
    chosen: set[str] = set()
    for name in typed:
        path = workspace.relative(name)
        if not workspace.exists(path):
            raise HardwonError("no such file or folder", path=name)
        in_lesson_folder = f"{path}/".startswith(folders)
        if os.path.isdir(workspace.locate(path)):
            inside = [each for each in known if path == "." or each.startswith(f"{path}/")]
            is_elsewhere = not (
                inside or in_lesson_folder or path == "." or any(folder.startswith(f"{path}/") for folder in folders)
            )
            chosen.update(discovery.scan_folders(workspace, [path], ("node_modules",)) if is_elsewhere else inside)
        elif path in listed or (not in_lesson_folder and is_markdown(path)):
            chosen.add(path)
        else:  # pre-commit hands over templates and archived lessons too
            workspace.reporter.note(f"{path} is not a lesson, and is not checked")
    return sorted(chosen)
