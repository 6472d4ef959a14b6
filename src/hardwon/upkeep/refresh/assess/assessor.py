"""One outcome for each lesson and concept in a scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from hardwon.capture.duplicates.pairs import DuplicatePair, duplicate_pairs
from hardwon.documents.lesson import Lesson
from hardwon.documents.likely_places import where_to_look
from hardwon.documents.slug import slug_of_path
from hardwon.search import read_feedback, reported_wrong
from hardwon.upkeep.concepts.assessment import ConceptAssessment, assess_concepts
from hardwon.upkeep.drift.findings import Drift, ScanResult, read_kept
from hardwon.upkeep.drift.scanner import DriftScanner
from hardwon.upkeep.refresh.assess.classify import OutcomeClassifier, mark_duplicates, overlap_key, weigh_inbound_links
from hardwon.upkeep.refresh.assess.evidence import add_code_excerpts, unmatched_guard_evidence
from hardwon.upkeep.refresh.assess.scope import Scope
from hardwon.upkeep.refresh.assess.summary import LessonSummary
from hardwon.upkeep.refresh.inbound import InboundLinks
from hardwon.upkeep.refresh.results import Assessment, LessonEvidence, RefreshReport, concept_key
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

_CAPTURE_HINT = "`hardwon capture` writes one."
_ARCHIVED_STATUSES = ("deprecated", "superseded")


def assess_lessons(workspace: Workspace, scope: str = "") -> RefreshReport:
    """An outcome for each lesson and concept in `scope`, and the drift in its files of entries."""
    assessor = Assessor(workspace, scope)
    matched_by, paths = assessor.scope.chosen()
    concepts = _concept_assessments(workspace, scope.strip(), assessor.kept)
    report = RefreshReport(scope, matched_by, "", assessor.assess(paths), concepts)
    entry_files = assessor.scope.entry_files()
    report.entries = assessor.entry_findings(entry_files)
    if report.lessons:
        return report
    report.matched_by = "entries" if entry_files else "concept" if report.concepts else "nothing"
    if entry_files:
        report.message = f"Checked {plural(len(entry_files), 'file')} of entries, which refresh never changes."
    elif not any(assessor.scanner.lessons.each(assessor.scope.paths)) and not (scope and report.concepts):
        report.message = f"There are no lessons yet. {_CAPTURE_HINT} {where_to_look(workspace)}"
    elif not report.concepts:
        report.message = f"No lesson matches {scope!r} by folder, module, tag, file name or content. {_CAPTURE_HINT}"
    return report


class Assessor:
    """Assesses lessons on request. It reads only those, and the others that repeat or supersede them."""

    def __init__(self, workspace: Workspace, scope: str = "") -> None:
        self.scanner = DriftScanner(workspace)
        self.scope = Scope(self.scanner.lessons, self.scanner.tree, scope)
        self.kept = read_kept(workspace)
        self._workspace, self._feedback = workspace, read_feedback(workspace)
        self._summaries: dict[str, LessonSummary] = {}
        self._guarded: dict[str, Lesson] = {}
        self._reported: dict[str, list[LessonEvidence]] = {}

    def _read(self, paths: Iterable[str]) -> None:
        for lesson in self.scanner.lessons.each([path for path in paths if path not in self._summaries]):
            self._summaries[lesson.path] = LessonSummary.of(lesson)
            self._reported[lesson.path] = self._reports_of(lesson)
            if lesson.document.front.entry("guards"):
                self._guarded[lesson.path] = lesson

    def _reports_of(self, lesson: Lesson) -> list[LessonEvidence]:
        return [
            LessonEvidence(
                "feedback", f"reported wrong on {each.ts[:10]}: {each.reason}".rstrip(": "), f"reported wrong {each.ts}"
            )
            for each in reported_wrong(self._feedback, lesson)
        ]

    def entry_findings(self, paths: list[str]) -> list[Drift]:
        """The drift in these files of entries. A report that an entry is wrong is passed on as a note."""
        reported = {each.lesson.rpartition("#")[0] or each.lesson for each in self._feedback}
        for entry in self.scanner.lessons.each([path for path in paths if path in reported]):
            for each in (each for each in self._reports_of(entry) if each.key not in self.kept.get(entry.key, ())):
                self._workspace.reporter.note(f"{entry.location} was {each.message}")
        return [finding.drift for scan in self.scanner.scan_files(paths).values() for finding in scan.findings]

    def keys_of_entry(self, entry: Lesson) -> list[str]:
        findings = self.scanner.scan_files([entry.path])[entry.key].findings
        return [*(each.key for each in findings), *(each.key for each in self._reports_of(entry))]

    def assess(self, paths: Collection[str], *, include_kept: bool = False) -> list[Assessment]:
        """Assess the lessons at `paths`. With `include_kept`, findings in the kept file count again."""
        existing = set(self.scope.paths)
        self._read(path for path in paths if path in existing)
        if not (paths := [path for path in paths if path in self._summaries]):
            return []
        kept, successors = {} if include_kept else self.kept, self._successors()
        found = duplicate_pairs(self._workspace, None if 2 * len(paths) > len(existing) else set(paths), successors)
        pairs = [pair for pair in found if not pair.has_entry and not _is_kept(pair, kept)]
        self._read({path for pair in pairs for path in pair[:2]})
        pairs = [pair for pair in pairs if all(path in self._summaries for path in pair[:2])]
        assessments = self._assess_by_code(sorted(set(paths).union(*(pair[:2] for pair in pairs))), successors, kept)
        pairs = [pair for pair in pairs if all(_may_merge(assessments[path], pair) for path in pair[:2])]
        to_delete = [path for path in paths if assessments[path].outcome == "delete"]
        removable = {*to_delete, *(path for pair in pairs for path in pair[:2])}
        links = InboundLinks(self.scanner.tree, removable).links() if removable else {}
        for path in to_delete:
            weigh_inbound_links(assessments[path], links[path])
        mark_duplicates(pairs, assessments, self._summaries, links)
        chosen = [assessments[path] for path in paths]
        add_code_excerpts(self._workspace, chosen)
        return chosen

    def _assess_by_code(
        self, paths: list[str], successors: dict[str, str], kept: dict[str, list[str]]
    ) -> dict[str, Assessment]:
        scans = self.scanner.scan_files(paths, include_kept=True)
        further = {path: list(self._reported[path]) for path in paths}
        guarded = [self._guarded[path] for path in paths if path in self._guarded]
        for path, evidence in unmatched_guard_evidence(self.scanner, guarded):
            further[path].append(evidence)
        for path, successor in successors.items():
            evidence = LessonEvidence(
                "superseded", f"{successor} supersedes it", f"{successor} -> supersedes", successor
            )
            further.get(path, []).append(evidence)
        classifier, assessments = OutcomeClassifier(self.scanner), {}
        for path in paths:
            lesson, scan, keys = self._summaries[path], scans.get(path, ScanResult()), kept.get(path, ())
            had_evidence = bool(scan.findings or further[path])
            scan.findings = [finding for finding in scan.findings if not finding.is_among(keys)]
            assessments[path] = each = Assessment(path, lesson.title, lesson.area, lesson.retired or "active")
            each.split, each.checksum = lesson.split, lesson.checksum
            each.evidence = [*map(LessonEvidence.of, scan.findings), *(e for e in further[path] if e.key not in keys)]
            successor = next((e.reference for e in each.evidence if e.kind == "superseded"), "")
            if had_evidence and not each.evidence:
                each.reason = "Its findings were checked and kept, and have not changed since."
            elif each.status in _ARCHIVED_STATUSES:
                each.reason = f"It is marked {each.status}, and stays as a record."
            elif successor:
                each.into = successor
                each.conclude("replace", "medium", f"{successor} supersedes it.", "Is it still needed as a record?")
            else:
                classifier.classify(each, lesson, scan)
                if each.status == "stale" and each.outcome == "keep":
                    each.confidence, each.questions = "low", ["It is marked stale. Does that reason still hold?"]
        return assessments

    def _successors(self) -> dict[str, str]:
        """Each superseded lesson's path, with the path of the lesson that supersedes it."""
        paths, by_slug = set(self.scope.paths), defaultdict(list)
        for path in paths:
            by_slug[slug_of_path(path)].append(path)
        found, folders = {}, tuple(self.scanner.lessons.folders)
        for lesson in self.scope.having(lambda text: b"supersedes" in text.partition(b"\n## ")[0]):
            for name in lesson.supersedes:
                named = [name] if name in paths else by_slug[slug_of_path(name)]
                if len(named) == 1 and named[0] != lesson.path and (name in paths or not name.startswith(folders)):
                    found[named[0]] = lesson.path
        return found


def _is_kept(pair: DuplicatePair, kept: dict[str, list[str]]) -> bool:
    sides = ((pair.first, pair.second), (pair.second, pair.first))
    return any(overlap_key(pair, other) in kept.get(one, ()) for one, other in sides)


def _may_merge(assessment: Assessment, pair: DuplicatePair) -> bool:
    """An outdated lesson is not merged into a valid one, but two copies of an outdated lesson are merged."""
    if assessment.status in _ARCHIVED_STATUSES:
        return False
    return assessment.outcome in ("keep", "update") or (pair.identical and assessment.outcome == "replace")


def _concept_assessments(workspace: Workspace, scope: str, kept: Mapping[str, list[str]]) -> list[ConceptAssessment]:
    """The assessments of the concepts in scope. An unreadable glossary is reported and skipped."""
    try:
        found = assess_concepts(workspace, scope)
    except HardwonError as error:
        workspace.reporter.note(f"skipped {error}")
        return []
    return [
        ConceptAssessment(each.term, each.line, "keep", "its findings were checked and kept", path=each.path)
        if each.evidence and set(each.evidence).issubset(kept.get(concept_key(each), ()))
        else each
        for each in found
    ]
