"""Finding drift: collect what lessons cite, ask git what is gone, then check how each lesson uses it."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.drift.commits import missing_commits
from hardwon.upkeep.drift.findings import Drift, read_kept
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.paths import PathResolver, possible_paths_of
from hardwon.upkeep.drift.references import MissingReference, Reference, group_mentions, mentions
from hardwon.upkeep.drift.symbols import Removals, in_use, missing_symbols, names_in, names_of
from hardwon.upkeep.drift.tree import WorkTree, linked_folders, tracked_path
from hardwon.upkeep.drift.usage import DriftFinding, LessonHistory, drift_findings
from hardwon.workspace.errors import BusyError
from hardwon.workspace.git_log import Commit
from hardwon.workspace.locks import named_lock
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_MAX_QUICK_COMMITS = 100  # the most uncached diffs that a quick scan reads


@dataclass
class ScanResult:
    """One lesson's drift, and the `paths` and `symbols` that it cites and that still exist."""

    findings: list[DriftFinding] = field(default_factory=list)
    paths: dict[str, str] = field(default_factory=dict)  # path as cited -> path from the root
    symbols: dict[str, str] = field(default_factory=dict)  # name -> a file that uses it


class DriftScanner:
    """One scan of a repository for drift. git is not run until a cited thing is missing from the disk.

    A `quick` scan serves recall, where someone is waiting. It skips commit ids, and also symbols if many diffs are not
    cached yet, in which case it sets `partial`.
    """

    def __init__(self, workspace: Workspace, *, quick: bool = False) -> None:
        self.workspace = workspace
        self.lessons = Lessons(workspace)
        self.tree = WorkTree(workspace)
        self.folders = [*self.lessons.folders, *linked_folders(workspace, self.lessons.folders).values()]
        self.partial = False
        self._quick = quick

    @cached_property
    def history(self) -> History:
        return History(self.workspace, self.folders)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.history, self.tree)

    def scan(self, lessons: Iterable[Lesson]) -> dict[str, ScanResult]:
        """The result for each lesson, by path."""
        scans: dict[str, ScanResult] = {}
        unresolved: list[Reference] = []
        for lesson in lessons:
            scans[lesson.path] = scan = ScanResult()
            cited = group_mentions(lesson.path, tracked_path(self.workspace, lesson.path), mentions(lesson.document))
            unresolved += self._unresolved_on_disk(cited, scan)
        commits = [each for each in unresolved if each.kind == "commit"]
        missing: defaultdict[str, list[MissingReference]] = defaultdict(list)
        for each in (
            *self._missing_paths([each for each in unresolved if each.kind in ("path", "link")], scans),
            *self._missing_symbols([each for each in unresolved if each.kind == "symbol"], scans),
            *(missing_commits(self.history, commits) if commits else ()),
        ):
            missing[each.reference.doc].append(each)
        histories = self._histories(list(missing))
        for lesson in self.lessons.each(list(missing)):
            scans[lesson.path].findings = drift_findings(lesson, missing[lesson.path], histories[lesson.path])
        return scans

    def scan_unkept(self, lessons: Iterable[Lesson]) -> dict[str, ScanResult]:
        """Like `scan`, without the findings that someone has chosen to keep."""
        scans, kept = self.scan(lessons), read_kept(self.workspace)
        for path, scan in scans.items():
            scan.findings = [finding for finding in scan.findings if finding.key not in kept.get(path, ())]
        return scans

    def _unresolved_on_disk(self, cited: list[Reference], scan: ScanResult) -> list[Reference]:
        """Record the references that a look at the disk resolves, and return the rest."""
        rest = []
        for reference in cited:
            places = possible_paths_of(reference) if reference.kind in ("path", "link") else []
            if found := next(filter(self.tree.on_disk, places), None):
                scan.paths[reference.text] = found
            elif not (self._quick and reference.kind == "commit"):
                rest.append(reference)
        if not self._quick:
            return rest
        named = names_of(each for each in rest if each.kind == "symbol")
        seen = in_use(self.tree, named, scan.paths.values()).keys()
        return [each for each in rest if each.kind != "symbol" or names_of([each]) - seen]

    def _missing_paths(self, cited: list[Reference], scans: dict[str, ScanResult]) -> list[MissingReference]:
        if not cited:
            return []
        paths = PathResolver(self.tree, self.moves, self.folders)
        missing: list[tuple[Reference, Commit]] = []
        first: dict[str, Commit] = {}
        for reference in cited:
            matches = paths.resolve(reference)
            if len(matches) == 1:
                scans[reference.doc].paths[reference.text] = matches[0]
            elif not matches:
                if reference.doc not in first:
                    versions = self.history.versions(reference.doc)
                    first[reference.doc] = versions[0].commit if versions else self.history.work_tree
                missing.append((reference, first[reference.doc]))
        return paths.find_missing(missing)

    def _missing_symbols(self, cited: list[Reference], scans: dict[str, ScanResult]) -> list[MissingReference]:
        if not cited or not self.history.head:
            return []
        removals = Removals(self.history)
        self.partial = self._quick and len(removals.unread) > _MAX_QUICK_COMMITS
        if self.partial:
            return []
        removals.read()
        found, used = missing_symbols(self.tree, removals, cited, every_name=not self._quick)
        for reference in cited:
            scans[reference.doc].symbols |= {name: used[name] for name in names_in(reference.text) if name in used}
        return found

    def _histories(self, docs: list[str]) -> dict[str, LessonHistory]:
        if not docs:
            return {}
        versions = {doc: self.history.versions(doc) for doc in docs}
        blobs = self.workspace.git.blobs(edit.blob for edits in versions.values() for edit in edits)
        return {
            doc: LessonHistory(
                [(edit.commit, Source(blobs[edit.blob]).text if edit.blob in blobs else None) for edit in edits],
                self.history,
            )
            for doc, edits in versions.items()
        }


def find_drift(workspace: Workspace, paths: Sequence[str] | None = None) -> list[Drift]:
    """The drift in the lessons at `paths`, or in all of them, by lesson and line."""
    scanner = DriftScanner(workspace)
    chosen = scanner.lessons.each(scanner.lessons.paths() if paths is None else sorted(set(paths)))
    return [finding.drift for scan in scanner.scan_unkept(chosen).values() for finding in scan.findings]


def _cache_removals() -> None:
    """Read the diffs of a long history into the cache. A recall starts this in the background rather than wait."""
    workspace = Workspace()
    with contextlib.suppress(BusyError), named_lock(workspace, "drift", "the history cache", 0):
        Removals(DriftScanner(workspace).history).read()


if __name__ == "__main__":
    _cache_removals()
