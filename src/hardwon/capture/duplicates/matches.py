"""The lessons that a draft may repeat, each with a score."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from hardwon.analysis.tokens import terms, tokenize
from hardwon.capture.duplicates import similarity
from hardwon.capture.duplicates.neighbours import Indexed, Neighbour, Neighbourhood, Wording, coverage
from hardwon.capture.duplicates.similarity import HIGH, Features, level_of, lexical_features, score_of
from hardwon.capture.outcome import Match
from hardwon.capture.write.parts import comparable
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab, slug_of_path
from hardwon.libraries import open_lesson
from hardwon.search import Card, IndexView, Search, load_embedder
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search import SemanticIndex

_MAX_SCORED = 3
_MAX_COSINE = 0.9  # of embeddings: a pair that would not be a duplicate even with this need not be embedded
_RULE_SCORE = 0.9
_SAME_WORDING_JACCARD = 0.5
_MOST, _SOME = 0.5, 0.2  # of the problem's terms, without which a lesson is not opened to try a rule
# Two whole lessons on one problem have this TF-IDF cosine. In a series of distinct lessons the third nearest is nearly
# as close as the first, so the cosine must also lead that one.
_CLOSE, _LEAD_OVER_SERIES = 0.55, 0.2
_WORTH_A_LOOK = 0.35
_IDENTIFIER = re.compile(r"\b[a-z]+(?:_[a-z]|[A-Z][a-z])\w*")


class Subject(NamedTuple):
    """What is compared with the lessons. Refresh can rule out most lessons without opening them to make a `draft`."""

    title: str
    wording: Wording
    draft: Callable[[], Draft]


class Scored(NamedTuple):
    neighbour: Neighbour
    score: float
    features: Features
    semantic: bool  # whether embeddings were used
    by_rule: bool  # whether the score is a rule's, and not the model's


def find_duplicates(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[Match]:
    """The repository's own lessons, best first, and then its libraries'. What the draft supersedes is left out."""

    def matches(view: IndexView) -> list[Match]:
        comparer = Comparer(workspace, view)
        scored = [*comparer.against_draft(draft), *comparer.against_draft(draft, borrowed=True)]
        return [comparer.match(draft, each) for each in scored]

    return (search or Search(workspace)).with_index(matches, []) if similarity.parts_of(draft) else []


class Comparer:
    """Scores drafts or, with `among_lessons`, the repository's own lessons as if each were being captured now."""

    def __init__(self, workspace: Workspace, view: IndexView, *, among_lessons: bool = False) -> None:
        self._workspace, self._among_lessons = workspace, among_lessons
        self._lessons = Lessons(workspace)
        self.neighbourhood = Neighbourhood(view, among_lessons=among_lessons)
        self._open = lru_cache(64)(self._read)

    def against_draft(self, draft: Draft, *, borrowed: bool = False) -> list[Scored]:
        wording = self.neighbourhood.wording_of(draft)
        superseded = {slug_of_path(name).lower() for name in draft.supersedes}
        nearest = self.neighbourhood.nearest(wording, borrowed=borrowed)
        neighbours = [each for each in nearest if slug_of_path(each.lesson.card.key).lower() not in superseded]
        scored = self.scored(Subject(draft.title, wording, lambda: draft), neighbours)
        return sorted(scored, key=lambda each: -each.score)

    def scored(self, subject: Subject, neighbours: Sequence[Neighbour], *, only_high: bool = False) -> Iterator[Scored]:
        """The nearest few by the model, and any that a rule makes a duplicate. `only_high` leaves out the hopeless."""
        third = neighbours[2].word_cosine if len(neighbours) > 2 else 0
        for place, features in enumerate(lexical_features(subject.wording, neighbours)):
            neighbour = neighbours[place]
            by_rule = self._by_rule(subject, neighbour, third)
            at_best = features._replace(cosine=_MAX_COSINE)
            may_be_high = max(score_of(at_best, semantic=True), score_of(at_best, semantic=False)) > HIGH
            is_wanted = place < _MAX_SCORED and (may_be_high or not only_high)
            if (by_rule or is_wanted) and (lesson := self.lesson(neighbour.lesson.card)):
                features, semantic = self._with_meaning(features, subject.draft(), lesson)
                # The model discounts a long draft heavily, but a lesson that is worded like it is still worth a look.
                look = min(neighbour.word_cosine, HIGH) if neighbour.word_cosine >= _WORTH_A_LOOK else 0
                score = max(score_of(features, semantic=semantic), look)
                if _name_different_functions(subject, neighbour.lesson):
                    score = min(score, HIGH)
                yield Scored(neighbour, round(max(score, by_rule), 3), features, semantic, by_rule > score)

    def match(self, draft: Draft, scored: Scored) -> Match:
        indexed, parts = scored.neighbour.lesson, similarity.parts_of(draft)
        aspects = {name: coverage(self.neighbourhood.weighted(terms(text)), indexed) for name, text in parts.items()}
        if (lesson := self.lesson(indexed.card)) and (files := similarity.shared_files(draft, lesson)) is not None:
            aspects["files"] = files
        return Match(
            path=indexed.card.path,
            title=indexed.card.title,
            score=scored.score,
            level=level_of(scored.score),
            aspects={name: round(share, 2) for name, share in aspects.items()},
            origin=indexed.card.origin,
            line=indexed.card.line,
        )

    def lesson(self, card: Card) -> Lesson | None:
        """None if it has been deleted since it was indexed."""
        return self._open(card.key, bool(card.origin))

    def _by_rule(self, subject: Subject, neighbour: Neighbour, third_cosine: float) -> float:
        """The score of a duplicate that needs no model, or 0."""
        if self._contains(neighbour.lesson, subject):
            return 1
        if _name_different_functions(subject, neighbour.lesson):
            return 0
        is_worded_alike = neighbour.word_cosine >= max(_CLOSE, third_cosine + _LEAD_OVER_SERIES)
        is_same = is_worded_alike or (third_cosine < _CLOSE and self._has_same_problem(neighbour.lesson, subject))
        return _RULE_SCORE if is_same else 0

    def _contains(self, indexed: Indexed, subject: Subject) -> bool:
        """Whether the lesson has the title, the problem and the solution word for word."""
        if coverage(subject.wording.problem, indexed) < _MOST or not (lesson := self.lesson(indexed.card)):
            return False
        draft, text = subject.draft(), comparable(lesson.text)
        parts = draft.title, draft.problem, draft.solution
        return bool(draft.solution) and all(comparable(part) in text for part in parts)

    def _has_same_problem(self, indexed: Indexed, subject: Subject) -> bool:
        """Whether the lesson has the same module and type, and tells of its problem in much the same words."""
        ours, theirs = subject.wording.problem.keys(), indexed.wording.problem.keys()
        if len(ours & theirs) < _SOME * len(ours | theirs) or not (lesson := self.lesson(indexed.card)):
            return False
        draft = subject.draft()
        same_module = kebab(draft.module) in map(kebab, lesson.modules)
        same_type = bool(draft.problem_type) and kebab(draft.problem_type) == kebab(lesson.problem_type)
        return same_module and same_type and similarity.jaccard(draft, lesson) >= _SAME_WORDING_JACCARD

    def _with_meaning(self, features: Features, draft: Draft, lesson: Lesson) -> tuple[Features, bool]:
        """The features that need the texts themselves, and whether embeddings could be used."""
        parts = similarity.parts_of(draft)
        features = features._replace(shared_files=similarity.shared_files(draft, lesson) or 0)
        if not (parts and self._semantic and self._semantic.understands("\n".join(parts.values()))):
            return features, False
        return features._replace(cosine=similarity.cosine(self._semantic.cache, parts, lesson)), True

    @cached_property
    def _semantic(self) -> "SemanticIndex | None":
        # Refresh runs in CI, where it must not fetch a model. Without one, words alone decide.
        embedder = load_embedder(self._workspace.reporter, download=not self._among_lessons)
        if embedder is None:
            return None
        from hardwon.search import SemanticIndex

        return SemanticIndex(embedder, self._workspace.reporter)

    def _read(self, key: str, borrowed: bool) -> Lesson | None:
        try:
            return open_lesson(self._workspace, key).lesson if borrowed else self._lessons.get(key)
        except HardwonError:
            return None


def _name_different_functions(subject: Subject, lesson: Indexed) -> bool:
    """Whether both titles name a function, and not the same. The same advice for two functions is two lessons."""
    ours, theirs = (tokenize(" ".join(_IDENTIFIER.findall(each))).wholes for each in (subject.title, lesson.card.title))
    return bool(ours and theirs) and set(ours).isdisjoint(theirs)
