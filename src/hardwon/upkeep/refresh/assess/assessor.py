"""One outcome for each lesson and concept in a scope."""

import contextlib
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from hardwon.capture import DuplicatePair, PairFinder
from hardwon.documents.lesson import Lesson
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.upkeep.concepts.assessment import ConceptAssessment, assess_concepts
from hardwon.upkeep.drift.findings import read_kept
from hardwon.upkeep.drift.scanner import DriftScanner, ScanResult
from hardwon.upkeep.refresh.assess.classify import OutcomeClassifier, mark_duplicates, overlap_key, weigh_inbound_links
from hardwon.upkeep.refresh.assess.evidence import add_code_excerpts, reworked_code, unmatched_guard_evidence
from hardwon.upkeep.refresh.assess.summary import LessonSummary
from hardwon.upkeep.refresh.inbound import InboundLinks
from hardwon.upkeep.refresh.results import Assessment, LessonEvidence, RefreshReport, concept_key
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_CAPTURE_HINT = "`hardwon capture` writes one."
_ARCHIVED_STATUSES = ("deprecated", "superseded")


def assess_lessons(workspace: Workspace, scope: str = "") -> RefreshReport:
    """An outcome for each lesson and concept in `scope`.

    Every lesson is read, since one outside the scope may repeat or link to one inside it.
    """
    assessor = Assessor(workspace, scope)
    matched_by, paths = assessor.scope.chosen()
    concepts = _concept_assessments(workspace, scope.strip(), assessor.kept)
    report = RefreshReport(scope, matched_by, "", assessor.assess(paths), concepts)
    if not paths:
        report.matched_by = "concept" if report.concepts else "nothing"
    if not assessor.summaries and not (scope and report.concepts):
        report.message = f"There are no lessons yet. {_CAPTURE_HINT}"
    elif not paths and not report.concepts:
        report.message = f"No lesson matches {scope!r} by folder, module, tag, file name or content. {_CAPTURE_HINT}"
    return report


class Assessor:
    """Reads every lesson once, and assesses any of them on request."""

    def __init__(self, workspace: Workspace, scope: str = "") -> None:
        self.scanner = DriftScanner(workspace)
        self.scope = Scope(workspace, scope)
        self.kept = read_kept(workspace)
        self.summaries: dict[str, LessonSummary] = {}
        self._pair_finder = PairFinder(workspace)
        self._guarded: list[Lesson] = []
        self._scans: dict[str, ScanResult] = self.scanner.scan(self._read())

    def _read(self) -> Iterator[Lesson]:
        for lesson in self.scanner.lessons:
            self.summaries[lesson.path] = LessonSummary.of(lesson)
            self.scope.add(lesson)
            self._pair_finder.add(lesson)
            if lesson.document.front.entry("guards"):
                self._guarded.append(lesson)
            yield lesson

    def assess(self, paths: Collection[str], *, include_kept: bool = False) -> list[Assessment]:
        """Assess the lessons at `paths`. With `include_kept`, findings in the kept file count again."""
        if not paths:
            return []
        kept = {} if include_kept else self.kept
        chosen, successors = set(paths), self._successors()
        excluded = {*successors, *(path for path, each in self.summaries.items() if each.retired in _ARCHIVED_STATUSES)}
        pairs = [pair for pair in self._pair_finder.pairs(excluded) if not _is_kept(pair, kept)]
        assessments = self._assess_by_code(chosen.union(*(pair[:2] for pair in pairs)), successors, kept)
        pairs = [pair for pair in pairs if all(_may_merge(assessments[path], pair) for path in pair[:2])]
        to_delete = [path for path in paths if assessments[path].outcome == "delete"]
        removable = {*to_delete, *(path for pair in pairs for path in pair[:2])}
        links = InboundLinks(self.scanner.tree, removable).links() if removable else {}
        for path in to_delete:
            weigh_inbound_links(assessments[path], links[path])
        mark_duplicates(pairs, assessments, self.summaries, links)
        found = [assessments[path] for path in paths]
        add_code_excerpts(self.scanner, found)
        return found

    def _assess_by_code(
        self, paths: set[str], successors: dict[str, str], kept: dict[str, list[str]]
    ) -> dict[str, Assessment]:
        lessons = [each for path, each in self.summaries.items() if path in paths]
        assessments = {each.path: self._blank_assessment(each) for each in lessons}
        guards = unmatched_guard_evidence(self.scanner, [lesson for lesson in self._guarded if lesson.path in paths])
        for path, evidence in (*reworked_code(self.scanner, lessons, self._scans).items(), *guards):
            assessments[path].evidence.append(evidence)
        classifier = OutcomeClassifier(self.scanner)
        for path, each in assessments.items():
            if successor := successors.get(path):
                message, key = f"{successor} supersedes it", f"{successor} -> supersedes"
                each.evidence.append(LessonEvidence("superseded", message, key, successor))
            if each.evidence and {evidence.key for evidence in each.evidence}.issubset(kept.get(path, ())):
                each.reason, each.evidence = "Its findings were checked and kept, and have not changed since.", []
            elif each.status in _ARCHIVED_STATUSES:
                each.reason = f"It is marked {each.status}, and stays as a record."
            elif successor:
                each.into = successor
                each.conclude("replace", "medium", f"{successor} supersedes it.", "Is it still needed as a record?")
            else:
                classifier.classify(each, self.summaries[path], self._scans[path])
                if each.status == "stale" and each.outcome == "keep":
                    each.confidence, each.questions = "low", ["It is marked stale. Does that reason still hold?"]
        return assessments

    def _blank_assessment(self, lesson: LessonSummary) -> Assessment:
        assessment = Assessment(lesson.path, lesson.title, lesson.area, lesson.retired or "active", split=lesson.split)
        assessment.evidence = list(map(LessonEvidence.of, self._scans[lesson.path].findings))
        assessment.checksum = lesson.checksum
        return assessment

    def _successors(self) -> dict[str, str]:
        """Each superseded lesson's path, with the path of the lesson that supersedes it."""
        by_slug: dict[str, list[str]] = {}
        for path in self.summaries:
            by_slug.setdefault(slug_of_path(path), []).append(path)
        found, folders = {}, tuple(self.scanner.lessons.folders)
        for path, summary in self.summaries.items():
            for name in summary.supersedes:
                named = [name] if name in self.summaries else by_slug.get(slug_of_path(name), [])
                if len(named) == 1 and named[0] != path and (name in self.summaries or not name.startswith(folders)):
                    found[named[0]] = path
        return found


def _is_kept(pair: DuplicatePair, kept: dict[str, list[str]]) -> bool:
    sides = ((pair.first, pair.second), (pair.second, pair.first))
    return any(overlap_key(pair, other) in kept.get(one, ()) for one, other in sides)


def _may_merge(assessment: Assessment, pair: DuplicatePair) -> bool:
    """An outdated lesson is not merged into a valid one, but two copies of an outdated lesson are merged."""
    return assessment.outcome in ("keep", "update") or (pair.identical and assessment.outcome == "replace")


def _concept_assessments(workspace: Workspace, scope: str, kept: Mapping[str, list[str]]) -> list[ConceptAssessment]:
    """The assessments of the concepts in scope. An unreadable glossary is reported and skipped."""
    try:
        found = assess_concepts(workspace, scope)
    except HardwonError as error:
        workspace.reporter.note(f"skipped {error}")
        return []
    return [
        ConceptAssessment(each.term, each.line, "keep", "its findings were checked and kept")
        if each.evidence and set(each.evidence).issubset(kept.get(concept_key(each), ()))
        else each
        for each in found
    ]


class Scope:
    """Matches a scope against each lesson in several ways, and selects by the first way that matched any."""

    def __init__(self, workspace: Workspace, text: str) -> None:
        self.text, self._name = text.strip(), kebab(text.strip().removesuffix(".md"))
        self._path = "\0"
        with contextlib.suppress(HardwonError, ValueError):
            self._path = workspace.relative(self.text)
        self._tests: dict[str, Callable[[Lesson], bool]] = {
            "all": lambda _: not self.text,
            "path": lambda lesson: lesson.path == self._path,
            "folder": self._in_folder,
            "module": lambda lesson: self._among([*lesson.modules, *lesson.components, *lesson.tags]),
            "file": lambda lesson: self._among([lesson.slug]),
            "name": lambda lesson: bool(self._name) and self._name in kebab(lesson.slug),
            "content": lambda lesson: self.text.casefold() in lesson.text.casefold(),
        }
        self._matches: dict[str, list[str]] = {}

    def add(self, lesson: Lesson) -> None:
        way = next((name for name, test in self._tests.items() if test(lesson)), None)
        if way:
            self._matches.setdefault(way, []).append(lesson.path)

    def chosen(self) -> tuple[str, list[str]]:
        """How the scope matched, and the paths of the lessons."""
        way = next((name for name in self._tests if name in self._matches), "")
        return "file" if way in ("path", "name") else way, self._matches.get(way, [])

    def _in_folder(self, lesson: Lesson) -> bool:
        folder = f"/{posixpath.dirname(lesson.path)}/"
        typed = self.text.replace("\\", "/").strip("/")
        by_path = self._path == "." or folder.startswith(f"/{self._path}/") or ("/" in typed and f"/{typed}/" in folder)
        return by_path or self._among(lesson.subfolders)

    def _among(self, names: Iterable[str]) -> bool:
        return bool(self._name) and self._name in map(kebab, names)
