"""Finding drift: collect what lessons cite, ask git what is gone, then check how each lesson uses it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.fixes import clues_of
from hardwon.upkeep.drift.commits import missing_commits
from hardwon.upkeep.drift.deprecations import add_deprecations, relied_on
from hardwon.upkeep.drift.findings import Drift, ScanResult, read_kept
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.known import LONG_HISTORY, file_stamp
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.paths import PathResolver, possible_paths_of
from hardwon.upkeep.drift.references import Mention, MissingReference, Reference, references_of
from hardwon.upkeep.drift.remedies import remedy_pieces
from hardwon.upkeep.drift.rework import QuotedFix, ReworkFinder
from hardwon.upkeep.drift.scan_cache import ANY_REF, UNKNOWN_ID, FileScans, ScanCache, watched_name
from hardwon.upkeep.drift.splits import Splits
from hardwon.upkeep.drift.symbols import Removals, missing_symbols, names_in
from hardwon.upkeep.drift.tree import WorkTree, linked_folders, tracked_path
from hardwon.upkeep.drift.verdicts import Judge, with_doubts_about_files
from hardwon.workspace.git_log import Commit
from hardwon.workspace.workspace import Workspace


class DriftScanner:
    """Scans lessons for drift, and reuses each earlier result that the changes since cannot have altered.

    A `quick` scan serves recall, where someone is waiting. It checks only paths while many diffs are still unread.
    """

    def __init__(self, workspace: Workspace, *, quick: bool = False) -> None:
        self.workspace = workspace
        self.lessons = Lessons(workspace)
        self.tree = WorkTree(workspace)
        self.folders = [*self.lessons.folders, *linked_folders(workspace, self.lessons.folders).values()]
        self._quick = quick

    @cached_property
    def history(self) -> History:
        """git tries every path that it is given on every commit, so places side by side are given as their folder."""
        places = {place: posixpath.dirname(place) for place in self.lessons.places.others}
        counts = Counter(places.values())
        others = {folder if folder and counts[folder] > 1 else place for place, folder in places.items()}
        return History(self.workspace, [*self.folders, *sorted(others)])

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.history, self.tree)

    @cached_property
    def _cache(self) -> ScanCache:
        return ScanCache(self.tree, self.history)

    def scan_unkept(self, lessons: Iterable[Lesson]) -> dict[str, ScanResult]:
        return self.scan_files(lesson.path for lesson in lessons)

    def scan_files(self, paths: Iterable[str], *, include_kept: bool = False) -> dict[str, ScanResult]:
        """The result for each lesson in these files, by its key, without the findings that someone chose to keep."""
        paths = list(dict.fromkeys(paths))
        if not paths:
            return {}
        stamps = {path: file_stamp(self.workspace, path) for path in paths if not self._cache.has(path)}
        fresh, is_partial = self._scan(list(stamps)) if stamps else ({}, False)
        self._cache.save(fresh, stamps, is_partial=is_partial or self.history.lacks_objects)
        by_file = (fresh[path] if path in fresh else self._cache.get(path) for path in paths)
        scans = {key: scan for each in by_file for key, scan in each.items()}
        for key, kept in ({} if include_kept else read_kept(self.workspace)).items():
            if key in scans:
                scans[key].findings = [finding for finding in scans[key].findings if not finding.is_among(kept)]
        return scans

    def _scan(self, paths: list[str]) -> tuple[dict[str, FileScans], bool]:
        """The results by file, and whether symbols and fixes had to be left out."""
        by_file: dict[str, FileScans] = {path: {} for path in paths}
        scans: dict[str, ScanResult] = {}
        cited: defaultdict[str, list[Reference]] = defaultdict(list)
        fixes: list[QuotedFix] = []
        relied: dict[tuple[str, str], dict[str, Mention]] = {}
        for lesson in self.lessons.each(paths):
            tracked = tracked_path(self.workspace, lesson.path)
            scans[lesson.key] = by_file[lesson.path][lesson.key] = scan = ScanResult(watched_files={tracked})
            opening = lesson.document.front.lines[lesson.line - 1] if lesson.is_entry else ""
            fixes.append(QuotedFix(lesson.key, clues_of(lesson)._replace(path=tracked), remedy_pieces(lesson), opening))
            references = references_of(lesson, tracked)
            relied[lesson.key, lesson.path] = relied_on(lesson, [each for each in references if each.kind == "symbol"])
            for reference in references:
                if not self._is_on_disk(reference, scan):
                    cited["path" if reference.is_path else reference.kind].append(reference)
        removals = Removals(self.history)
        is_partial = self._quick and len(removals.unread) > LONG_HISTORY
        missing = self._missing_paths(cited["path"], scans)
        if self.history.head and not is_partial:
            missing += self._missing_symbols(cited["symbol"], removals, scans)
            missing += self._missing_commits(cited["commit"], scans)
        self._judge(missing, scans)
        if self.history.head and not is_partial:
            ReworkFinder(self.moves, self._cache.code).add_findings(fixes, scans)
            add_deprecations(self.history, self.tree, relied, scans)
        for fix in fixes:
            scans[fix.key].findings = with_doubts_about_files(scans[fix.key].findings)
            self._note_edits(fix.clues.path, scans[fix.key])
        return by_file, is_partial

    def _is_on_disk(self, reference: Reference, scan: ScanResult) -> bool:
        """Record a path that a look at the disk resolves."""
        if not reference.is_path:
            return False
        scan.watched_words.add(watched_name(reference.mentions[0].target))
        if found := next(filter(self.tree.on_disk, possible_paths_of(reference)), None):
            scan.paths[reference.text] = found
        return bool(found)

    def _missing_paths(self, cited: list[Reference], scans: dict[str, ScanResult]) -> list[MissingReference]:
        if not cited:
            return []
        paths = PathResolver(self.tree, self.moves, self.folders)
        missing: list[tuple[Reference, Commit]] = []
        first: dict[str, Commit] = {}
        for reference in cited:
            matches, scan = paths.resolve(reference), scans[reference.key]
            if len(matches) == 1:
                scan.paths[reference.text] = matches[0]
            elif matches:
                scan.ambiguous.append(reference.text)
            else:
                if reference.doc not in first:
                    first[reference.doc] = self.history.first_commit(reference.doc)
                missing.append((reference, first[reference.doc]))
                scan.watched_words.add(".gitignore")
        return paths.find_missing(missing)

    def _missing_symbols(
        self, cited: list[Reference], removals: Removals, scans: dict[str, ScanResult]
    ) -> list[MissingReference]:
        if not cited:
            return []
        found, used = missing_symbols(self._cache.code, removals, cited)
        for reference in cited:
            names = names_in(reference.text)
            scans[reference.key].watched_words.update(names)
            scans[reference.key].symbols |= {name: used[name] for name in names if name in used}
        return found

    def _missing_commits(self, cited: list[Reference], scans: dict[str, ScanResult]) -> list[MissingReference]:
        in_history = {commit.id[:7] for commit in self.history.commits}
        missing = missing_commits(self.history, cited)
        unknown = {each.reference.text for each in missing if not each.exact}
        for reference in cited:
            name = reference.text
            word = UNKNOWN_ID + name if name in unknown else name[:7] if name[:7] in in_history else ANY_REF
            scans[reference.key].watched_words.add(word)
        return missing

    def _judge(self, missing: list[MissingReference], scans: dict[str, ScanResult]) -> None:
        """Turn into findings the missing references that their lessons rely on."""
        if not missing:
            return
        by_lesson: defaultdict[str, list[MissingReference]] = defaultdict(list)
        for each in missing:
            by_lesson[each.reference.key].append(each)
        histories = self.history.of_lessons({each.reference.doc for each in missing})
        judge, splits = Judge(self.moves, missing, histories), Splits(self.moves, missing)
        for lesson in (each for each in self.lessons.each(sorted(histories)) if each.key in by_lesson):
            own, scan = [splits.followed(each, lesson) for each in by_lesson[lesson.key]], scans[lesson.key]
            scan.findings = judge.findings(lesson, own)
            for each in own:
                scan.watched_files |= {each.was, each.moved_to or ""} - {""}
                scan.watched_words |= {
                    *map(watched_name, [each.was, each.moved_to or ""]),
                    *names_in(each.moved_to or ""),
                }

    def _note_edits(self, path: str, scan: ScanResult) -> None:
        """Note whether any code that the lesson cites was edited after the lesson last was."""
        edits, age = self.history.edits, self.history.age
        files = {*scan.paths.values(), *scan.symbols.values()}
        written = age(edits[path][0].commit) if path in edits else 0
        edited = (each for each in files if each in edits and age(edits[each][0].commit) < written)
        scan.code_was_edited = any(not each.startswith(tuple(self.folders)) for each in edited)
        scan.watched_files |= set() if scan.code_was_edited else files


def find_drift(workspace: Workspace, paths: Sequence[str] | None = None) -> list[Drift]:
    """The drift in the files at `paths`, or in all lessons, by lesson and line."""
    scanner = DriftScanner(workspace)
    scans = scanner.scan_files(scanner.lessons.all_paths() if paths is None else sorted(paths))
    found = (finding.drift for scan in scans.values() for finding in scan.findings)
    return sorted(found, key=lambda drift: (drift.doc, drift.line))
