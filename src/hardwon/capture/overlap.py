"""The lessons that a draft may repeat."""

import functools
import math
import statistics
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hardwon.capture import likeness
from hardwon.capture.likeness import Words
from hardwon.capture.outcome import Match
from hardwon.capture.parts import gist
from hardwon.capture.sameness import Signs, level_of, score_of
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import kebab
from hardwon.search import Ranked, Search, Stored, View, open_lesson, parse, rank, slug_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.search import Meaning

_COMPARED, _RIVALS, _MATCHES = 3, 5, 5
_USUAL_RIVAL = 0.55  # of the best one's share; stands in for the rivals that a small repository lacks
_LONG_DRAFT, _SHORT_DRAFT = 180, 100  # in what its terms tell
_BY_RULE = 0.9
_JACCARD = 0.5


class _Candidate(NamedTuple):
    ranked: Ranked
    entry: Stored


def find_duplicates(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[Match]:
    """The repository's own, best first, and then those of its libraries. What the draft supersedes is left out."""
    engine = search or Search(workspace)
    if not likeness.parts_of(draft):
        return []
    return engine.ask(lambda view: _Comparison(workspace, view, engine.meaning(view), draft).matches(), [])


class _Comparison:
    def __init__(self, workspace: Workspace, view: View, meaning: "Meaning | None", draft: Draft) -> None:
        self._workspace, self._view, self._draft = workspace, view, draft
        self._load = functools.cache(Lessons(workspace).load)
        self._parts = likeness.parts_of(draft)
        self._text = "\n".join([*self._parts.values(), *draft.tags])
        self._meaning = meaning if meaning and meaning.understands(self._text) else None

    def matches(self) -> list[Match]:
        draft = self._draft
        found = self._candidates(self._text, "\n".join([draft.title, draft.cause, draft.solution, draft.problem]))
        own = [each for each in found if not each.entry.card.origin]
        by_problem = self._candidates(f"{draft.title}\n{draft.problem}", "")
        best: dict[str, Match] = {}
        for match in (*self._scored(own), *self._by_rule([*own[:_MATCHES], *by_problem[:_MATCHES]])):
            if match.path not in best or match.score > best[match.path].score:
                best[match.path] = match
        borrowed = self._scored([each for each in found if each.entry.card.origin])
        return _best_first(list(best.values()))[:_MATCHES] + _best_first(list(borrowed))

    def _candidates(self, words: str, meaning: str) -> list[_Candidate]:
        closeness = self._meaning.closeness(meaning) if self._meaning and meaning.strip() else None
        ranking = rank(self._view, parse(words, output=False), closeness, _RIVALS)
        replaced = set(map(slug_of, self._draft.supersedes))
        found = [_Candidate(each, self._view.stored(each.address)) for each in ranking]
        return [
            each for each in found if (card := each.entry.card).kind == "lesson" and slug_of(card.path) not in replaced
        ]

    def _scored(self, candidates: list[_Candidate]) -> Iterator[Match]:
        wholes = [Words(self._view, each.entry, self._text) for each in candidates[: _RIVALS + 1]]
        shares = [whole.dwelt_on() for whole in wholes]
        top = max((each.ranked.words for each in candidates), default=0) or 1
        for candidate, whole, share in zip(candidates[:_COMPARED], wholes, shares, strict=False):
            if lesson := self._open(candidate.entry):
                rivals = sorted(shares + [share * _USUAL_RIVAL] * (_RIVALS + 1 - len(shares)), reverse=True)[1:]
                aspects = self._aspects(candidate.entry, lesson)
                lead, behind = share - statistics.fmean(rivals), 1 - candidate.ranked.words / top
                signs = self._signs(whole, lesson, aspects, lead, behind)
                score = score_of(signs, whole.total * whole.held(), with_meaning=bool(self._meaning))
                yield _match(candidate.entry, score, aspects)

    def _signs(self, whole: Words, lesson: Lesson, aspects: dict[str, float], lead: float, behind: float) -> Signs:
        remedy = [aspects[name] for name in ("cause", "solution", "prevention") if name in aspects]
        return Signs(
            remedy=statistics.fmean(remedy or [aspects["problem"] / 2]),
            lead=lead,
            behind=behind,
            long_draft=math.log(max(whole.total / _LONG_DRAFT, 1)),
            short_draft=math.log(max(_SHORT_DRAFT / (whole.total + 1), 1)),
            long_lesson=math.log(whole.entry_length + 1),
            cosine=likeness.cosine(self._meaning.cache, self._parts, lesson) if self._meaning else 0,
            files=aspects.get("files", 0),
        )

    def _by_rule(self, candidates: list[_Candidate]) -> Iterator[Match]:
        """What needs no judgement: a lesson that holds the draft, or one of its module and type in its very words."""
        draft = self._draft
        for entry in {each.entry.card.path: each.entry for each in candidates if not each.entry.card.origin}.values():
            if not (lesson := self._open(entry)):
                continue
            held = gist(lesson.text)
            same_place = kebab(draft.module) in map(kebab, lesson.modules) and bool(draft.problem_type)
            same_kind = kebab(draft.problem_type) == kebab(lesson.problem_type)
            if draft.solution and all(gist(text) in held for text in (draft.title, draft.problem, draft.solution)):
                yield _match(entry, 1, self._aspects(entry, lesson))
            elif same_place and same_kind and likeness.jaccard(draft, lesson) >= _JACCARD:
                yield _match(entry, _BY_RULE, self._aspects(entry, lesson))

    def _aspects(self, entry: Stored, lesson: Lesson) -> dict[str, float]:
        aspects = {name: Words(self._view, entry, text).held() for name, text in self._parts.items()}
        files = likeness.shared_files(self._draft, lesson)
        return aspects if files is None else aspects | {"files": files}

    def _open(self, entry: Stored) -> Lesson | None:
        card = entry.card
        try:
            return open_lesson(self._workspace, card.path).lesson if card.origin else self._load(card.path)
        except HardwonError:  # gone since it was indexed
            return None


def _match(entry: Stored, score: float, aspects: dict[str, float]) -> Match:
    card, rounded = entry.card, {name: round(share, 2) for name, share in aspects.items()}
    score = round(score, 3)
    return Match(
        path=card.path, title=card.title, score=score, level=level_of(score), aspects=rounded, origin=card.origin
    )


def _best_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)
