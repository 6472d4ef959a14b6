"""The lessons that a draft may repeat: candidates from the index, each with a score."""

import math
import statistics
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hardwon.capture.duplicates import similarity
from hardwon.capture.duplicates.similarity import Features, SharedTerms, level_of, score_of
from hardwon.capture.outcome import Match
from hardwon.capture.write.parts import comparable
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.libraries import open_lesson
from hardwon.search import IndexView, Ranked, Search, StoredRecord, parse_query, rank_by_text
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search import SemanticIndex

_MAX_SCORED, _RIVALS, _MAX_MATCHES = 3, 5, 5
_TYPICAL_RIVAL = 0.55  # as a share of a candidate's own coverage; stands in for rivals that a small repository lacks
_LONG_DRAFT_IDF, _SHORT_DRAFT_IDF = 180, 100  # summed over the draft's terms
_SAME_WORDING_JACCARD, _SAME_WORDING_SCORE = 0.5, 0.9


class _Candidate(NamedTuple):
    ranked: Ranked
    entry: StoredRecord


class Measured(NamedTuple):
    """A candidate's match, with what the model was given for it."""

    match: Match
    features: Features
    shared_idf: float
    semantic: bool  # whether embeddings were used


def find_duplicates(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[Match]:
    """The repository's own lessons, best first, and then its libraries'. What the draft supersedes is left out."""
    engine = search or Search(workspace)
    if not similarity.parts_of(draft):
        return []
    return engine.with_index(lambda view: Comparison(workspace, view, engine.semantic(view), draft).matches(), [])


def duplicate_features(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[Measured]:
    """Each candidate that the model scores for this draft, for fitting its weights."""
    engine = search or Search(workspace)
    return engine.with_index(lambda view: Comparison(workspace, view, engine.semantic(view), draft).measured(), [])


class Comparison:
    """One draft against the index. A draft made from a lesson names it as `itself`, and is then scored as if new."""

    def __init__(
        self, workspace: Workspace, view: IndexView, semantic: "SemanticIndex | None", draft: Draft, itself: str = ""
    ) -> None:
        self._workspace, self._view, self._draft, self._itself = workspace, view, draft, itself
        self._lessons: dict[str, Lesson | None] = {}
        self._parts = similarity.parts_of(draft)
        self._text = "\n".join([*self._parts.values(), *draft.tags])
        self._semantic = semantic if semantic and semantic.understands(self._text) else None
        found = self._candidates(self._text, "\n".join([draft.title, draft.cause, draft.solution, draft.problem]))
        self._own = [each for each in found if not each.entry.card.origin]
        self._borrowed = [each for each in found if each.entry.card.origin]

    def measured(self) -> list[Measured]:
        return list(self._measure(self._own))

    def matches(self) -> list[Match]:
        by_problem = self._candidates(f"{self._draft.title}\n{self._draft.problem}", "")
        by_rule = self._by_rule([*self._own[:_MAX_MATCHES], *by_problem[:_MAX_MATCHES]])
        best: dict[str, Match] = {}
        for match in _best_first([*(each.match for each in self.measured()), *by_rule]):
            best.setdefault(match.path, match)
        return [*best.values()][:_MAX_MATCHES] + _best_first([each.match for each in self._measure(self._borrowed)])

    def _candidates(self, words: str, meaning: str) -> list[_Candidate]:
        similarities = self._semantic.similarities(meaning) if self._semantic and meaning.strip() else None
        ranking = rank_by_text(self._view, parse_query(words, output=False), similarities, _RIVALS)
        superseded = {slug_of_path(name).lower() for name in self._draft.supersedes}
        found = (_Candidate(each, self._view.stored(each.address)) for each in ranking)
        lessons = (each for each in found if each.entry.card.kind == "lesson")
        return [
            each
            for each in lessons
            if (path := each.entry.card.path) != self._itself and slug_of_path(path).lower() not in superseded
        ]

    def _measure(self, candidates: list[_Candidate]) -> Iterator[Measured]:
        wholes = [self._shared_terms(each.entry, self._text) for each in candidates[: _RIVALS + 1]]
        coverages = [whole.tf_weighted_coverage() for whole in wholes]
        best_bm25 = max((each.ranked.lexical for each in candidates), default=0) or 1
        for (ranked, entry), whole, coverage in zip(candidates[:_MAX_SCORED], wholes, coverages, strict=False):
            if not (lesson := self._open(entry)):
                continue
            stand_ins = [coverage * _TYPICAL_RIVAL] * (_RIVALS + 1 - len(coverages))
            aspects = self._aspects(entry, lesson)
            remedy = [aspects[name] for name in ("cause", "solution", "prevention") if name in aspects]
            features = Features(
                remedy_coverage=statistics.fmean(remedy or [aspects["problem"] / 2]),
                lead_over_rivals=coverage - statistics.fmean(sorted(coverages + stand_ins)[:-1]),
                gap_to_best=1 - ranked.lexical / best_bm25,
                long_draft=math.log(max(whole.total_idf / _LONG_DRAFT_IDF, 1)),
                short_draft=math.log(max(_SHORT_DRAFT_IDF / (whole.total_idf + 1), 1)),
                long_lesson=math.log(whole.lesson_length + 1),
                cosine=similarity.cosine(self._semantic.cache, self._parts, lesson) if self._semantic else 0,
                shared_files=aspects.get("files", 0),
            )
            semantic = bool(self._semantic)
            score = score_of(features, whole.shared_idf, semantic=semantic)
            yield Measured(_match(entry, score, aspects), features, whole.shared_idf, semantic)

    def _by_rule(self, candidates: list[_Candidate]) -> Iterator[Match]:
        """Matches that need no model: a lesson that contains the draft, or has its module, type and wording."""
        draft = self._draft
        for entry in {each.entry.card.path: each.entry for each in candidates if not each.entry.card.origin}.values():
            if not (lesson := self._open(entry)):
                continue
            text = comparable(lesson.text)
            same_module = kebab(draft.module) in map(kebab, lesson.modules)
            same_type = bool(draft.problem_type) and kebab(draft.problem_type) == kebab(lesson.problem_type)
            if draft.solution and all(
                comparable(part) in text for part in (draft.title, draft.problem, draft.solution)
            ):
                yield _match(entry, 1, self._aspects(entry, lesson))
            elif same_module and same_type and similarity.jaccard(draft, lesson) >= _SAME_WORDING_JACCARD:
                yield _match(entry, _SAME_WORDING_SCORE, self._aspects(entry, lesson))

    def _aspects(self, entry: StoredRecord, lesson: Lesson) -> dict[str, float]:
        aspects = {name: self._shared_terms(entry, text).coverage() for name, text in self._parts.items()}
        files = similarity.shared_files(self._draft, lesson)
        return aspects if files is None else aspects | {"files": files}

    def _shared_terms(self, entry: StoredRecord, text: str) -> SharedTerms:
        return SharedTerms(self._view, entry, text, indexed=bool(self._itself))

    def _open(self, entry: StoredRecord) -> Lesson | None:
        workspace, card = self._workspace, entry.card
        if card.path not in self._lessons:
            try:
                found = open_lesson(workspace, card.path).lesson if card.origin else Lessons(workspace).load(card.path)
            except HardwonError:  # deleted since it was indexed
                found = None
            self._lessons[card.path] = found
        return self._lessons[card.path]


def _match(entry: StoredRecord, score: float, aspects: dict[str, float]) -> Match:
    card, rounded = entry.card, {name: round(share, 2) for name, share in aspects.items()}
    score = round(score, 3)
    return Match(
        path=card.path, title=card.title, score=score, level=level_of(score), aspects=rounded, origin=card.origin
    )


def _best_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)
