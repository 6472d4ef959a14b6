"""What the code and its history say about the lessons."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.analysis import substance
from hardwon.documents import Lesson
from hardwon.guards import INACTIVE_STATUSES, Guard, Tree, guards_of, violations
from hardwon.repo import Repo
from hardwon.upkeep import DriftScanner
from hardwon.workspace import HardwonError

_MAX_VIOLATIONS = 20  # listed for one guard
_MAX_FIX_FILES = 3  # the most central ones: a fix that touches twenty folders is about one or two


class CodeEvidence:
    """The cited files, drift and guards by lesson key, and the fixes that have no lesson.

    A part that could not be worked out is listed in `unknown`, so that the page does not show it as empty.
    """

    def __init__(self, repo: Repo, lessons: Sequence[Lesson]) -> None:
        self._repo, self._workspace = repo, repo.workspace
        self.is_shallow = self._workspace.git.available and self._workspace.git.is_shallow()
        self.unknown: list[str] = ["drift"] if self.is_shallow else []  # what is found is still shown
        self.files: dict[str, list[str]] = {}  # a folder ends in a slash
        self.drift: dict[str, list[dict[str, Any]]] = {}
        self.guards: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        self.fixes: list[dict[str, Any]] = []
        with self.optional("drift"):
            self._scan_drift(lessons)
        with self.optional("guards"):
            self._run_guards(lessons)
        with self.optional("fixes"):
            self._find_fixes()

    @contextlib.contextmanager
    def optional(self, part: str) -> Iterator[None]:
        """If this part fails, note it and make the page without it."""
        try:
            yield
        except HardwonError as error:
            self.unknown.append(part)
            self._workspace.reporter.note(f"the report leaves out the {part}: {error}")

    def _scan_drift(self, lessons: Sequence[Lesson]) -> None:
        scanner = DriftScanner(self._workspace)
        lesson_folders = tuple(f"{folder}/" for folder in scanner.lessons.folders)
        tracked = scanner.tree.files | scanner.tree.folders  # an ignored file exists only on this machine
        paths = {lesson.path for lesson in lessons}
        for key, result in scanner.scan_unkept(lessons).items():
            drift = [finding.drift for finding in result.findings]
            self.drift[key] = [{"message": each.message, "subject": each.subject} for each in drift]
            cited = {*result.paths.values(), *(each.moved_to or "" for each in drift)} & tracked
            self.files[key] = sorted(
                f"{each}/" if each in scanner.tree.folders else each
                for each in cited
                if each not in paths and not f"{each}/".startswith(lesson_folders)
            )

    def _run_guards(self, lessons: Sequence[Lesson]) -> None:
        in_force: list[Guard] = []
        tree = Tree(self._workspace)
        every: list[Guard] = []
        for lesson in (lesson for lesson in lessons if lesson.document.front.entry("guards")):
            usable, faults = guards_of(lesson.document)
            every += usable
            in_force += usable if lesson.retired not in INACTIVE_STATUSES else []
            self.guards[lesson.path] += [{"state": "invalid", "message": fault.message} for fault in faults]
        for reason in dict.fromkeys(filter(None, (guard.why_skipped for guard in in_force))):
            self._workspace.reporter.note(reason)
        in_force = [guard for guard in in_force if not guard.why_skipped]
        places: dict[Guard, list[str]] = {guard: [] for guard in in_force}
        for violation in violations(tree, in_force) if in_force else ():
            places[violation.guard].append(violation.detail or f"{violation.path}:{violation.line}")
        for guard in every:
            found = places.get(guard, [])
            state = "off" if guard not in places else "violated" if found else "holds"
            facts = {name: getattr(guard, name) for name in ("kind", "rule", "language", "paths", "message")}
            facts["state"] = "unmatched" if state == "holds" and not guard.covered(tree.files) else state
            self.guards[guard.lesson].append(facts | {"violations": len(found), "places": found[:_MAX_VIOLATIONS]})

    def _find_fixes(self) -> None:
        if self.is_shallow or not self._workspace.git.available:
            self.unknown.append("fixes")
            return
        for candidate in self._repo.candidates():
            present = [file for file in candidate.files if os.path.lexists(self._workspace.root / file)]
            self.fixes.append(
                {
                    "title": candidate.title,
                    "date": candidate.date,
                    "commits": [commit[:10] for commit in candidate.commits],
                    "evidence": candidate.evidence,
                    "places": substance(present)[:_MAX_FIX_FILES],
                }
            )
