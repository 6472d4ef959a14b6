"""One outcome for each lesson in a scope. Nothing is written."""

from collections.abc import Collection, Iterator

from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.cited import Standing
from hardwon.upkeep.drift.kept import read_kept
from hardwon.upkeep.drift.survey import Survey
from hardwon.upkeep.refresh import canonical, concepts
from hardwon.upkeep.refresh.excerpts import add_code
from hardwon.upkeep.refresh.facts import Facts
from hardwon.upkeep.refresh.guarding import idle_guards
from hardwon.upkeep.refresh.inbound import Inbound, slug_of
from hardwon.upkeep.refresh.judging import Judge, weigh_links
from hardwon.upkeep.refresh.overlap import Overlap, Overlaps
from hardwon.upkeep.refresh.results import Assessment, Evidence, RefreshReport
from hardwon.upkeep.refresh.rework import reworked
from hardwon.upkeep.refresh.scope import Scope
from hardwon.workspace.workspace import Workspace

_CAPTURE = "`hardwon capture` writes one."
_ON_RECORD = ("deprecated", "superseded")


def assess_lessons(workspace: Workspace, scope: str = "") -> RefreshReport:
    """Every lesson is read, since one outside the scope may repeat or link to one inside it."""
    reviewer = Reviewer(workspace, scope)
    matched_by, paths = reviewer.scope.chosen()
    kept = reviewer.kept
    report = RefreshReport(
        scope, matched_by, "", reviewer.reviews(paths), concepts.reviews(workspace, scope.strip(), kept)
    )
    if not paths:
        report.matched_by = "concept" if report.concepts else "nothing"
    if not reviewer.facts and not (scope and report.concepts):
        report.message = f"There are no lessons yet. {_CAPTURE}"
    elif not paths and not report.concepts:
        report.message = f"No lesson matches {scope!r} by folder, module, tag, file name or content. {_CAPTURE}"
    return report


class Reviewer:
    def __init__(self, workspace: Workspace, scope: str = "") -> None:
        self.survey = Survey(workspace)
        self.scope = Scope(workspace, scope)
        self.kept = read_kept(workspace)
        self.facts: dict[str, Facts] = {}
        self._overlaps = Overlaps()
        self._guarded: list[Lesson] = []
        self._standings: dict[str, Standing] = self.survey.of(self._read())

    def _read(self) -> Iterator[Lesson]:
        for lesson in self.survey.lessons:
            self.facts[lesson.path] = Facts.of(lesson)
            self.scope.see(lesson)
            self._overlaps.see(lesson)
            if lesson.document.front.entry("guards"):
                self._guarded.append(lesson)
            yield lesson

    def reviews(self, paths: Collection[str], *, forget: bool = False) -> list[Assessment]:
        """With `forget`, findings that a Keep has answered count again."""
        if not paths:
            return []
        kept = {} if forget else self.kept
        chosen, successors = set(paths), self._successors()
        apart = {*successors, *(path for path, each in self.facts.items() if each.retired in _ON_RECORD)}
        pairs = [pair for pair in self._overlaps.pairs(apart) if not _answered(pair, kept)]
        reviews = self._by_code(chosen.union(*(pair[:2] for pair in pairs)), successors, kept)
        pairs = [pair for pair in pairs if all(_may_merge(reviews[path], pair) for path in pair[:2])]
        doomed = [path for path in paths if reviews[path].outcome == "delete"]
        at_stake = {*doomed, *(path for pair in pairs for path in pair[:2])}
        links = Inbound(self.survey.tree, at_stake).links() if at_stake else {}
        for path in doomed:
            weigh_links(reviews[path], links[path])
        canonical.consolidate(pairs, reviews, self.facts, links)
        found = [reviews[path] for path in paths]
        add_code(self.survey, found)
        return found

    def _by_code(
        self, paths: set[str], successors: dict[str, str], kept: dict[str, list[str]]
    ) -> dict[str, Assessment]:
        lessons = [each for path, each in self.facts.items() if path in paths]
        reviews = {each.path: self._opened(each) for each in lessons}
        guards = idle_guards(self.survey, [lesson for lesson in self._guarded if lesson.path in paths])
        for path, evidence in (*reworked(self.survey, lessons, self._standings).items(), *guards):
            reviews[path].evidence.append(evidence)
        judge = Judge(self.survey)
        for path, each in reviews.items():
            if path in successors:
                said = f"{successors[path]} supersedes it"
                each.evidence.append(
                    Evidence("superseded", said, f"{successors[path]} -> supersedes", successors[path])
                )
            if each.evidence and {evidence.key for evidence in each.evidence}.issubset(kept.get(path, ())):
                each.reason, each.evidence = "Its findings were reviewed and kept, and have not changed since.", []
            elif each.status in _ON_RECORD:
                each.reason = f"It is marked {each.status}, and stays as a record."
            elif path in successors:
                each.outcome, each.confidence, each.into = "replace", "medium", successors[path]
                each.reason, each.questions = f"{each.into} supersedes it.", ["Is it still needed as a record?"]
            else:
                judge.by_code(each, self.facts[path], self._standings[path])
                if each.status == "stale" and each.outcome == "keep":
                    each.confidence, each.questions = "low", ["It is marked stale. Does that reason still hold?"]
        return reviews

    def _opened(self, facts: Facts) -> Assessment:
        lapses = self._standings[facts.path].lapses
        opened = Assessment(facts.path, facts.title, facts.area, facts.retired or "active", split=facts.split)
        opened.evidence, opened.checksum = list(map(Evidence.of, lapses)), facts.checksum
        return opened

    def _successors(self) -> dict[str, str]:
        """For each lesson that another says it supersedes, that other."""
        by_slug: dict[str, list[str]] = {}
        for path in self.facts:
            by_slug.setdefault(slug_of(path), []).append(path)
        found, folders = {}, tuple(self.survey.lessons.folders)
        for path, facts in self.facts.items():
            for name in facts.supersedes:
                named = [name] if name in self.facts else by_slug.get(slug_of(name), [])
                if len(named) == 1 and named[0] != path and (name in self.facts or not name.startswith(folders)):
                    found[named[0]] = path
        return found


def _answered(pair: Overlap, kept: dict[str, list[str]]) -> bool:
    sides = ((pair.first, pair.second), (pair.second, pair.first))
    return any(canonical.key_of(pair, other) in kept.get(one, ()) for one, other in sides)


def _may_merge(review: Assessment, pair: Overlap) -> bool:
    """What is wrong is not merged into what is right; but two copies of a wrong lesson are still one too many."""
    return review.outcome in ("keep", "update") or (pair.identical and review.outcome == "replace")
