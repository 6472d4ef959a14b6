"""The candidates that the duplicate models are fitted on: those of labelled drafts, and those of real lessons."""

import os
from collections.abc import Callable, Collection, Iterator
from unittest import mock

from benchmarks.dataset import Case
from hardwon.capture.duplicates.matches import Comparer, Scored
from hardwon.capture.duplicates.pairs import subject_of
from hardwon.capture.duplicates.similarity import long_draft
from hardwon.documents import as_draft
from hardwon.search import IndexView, Search

# For each model, its candidates: whether each is right, and its features.
ByModel = dict[str, list[tuple[bool, dict[str, float]]]]
_MAX_LONG_DRAFT = 1.2  # a longer lesson is far from any threshold, and would only cost time


def draft_candidates(search: Search, case: Case) -> ByModel:
    def measure(view: IndexView) -> ByModel:
        draft = as_draft(case["draft"])
        return _by_model(lambda: Comparer(search.workspace, view).against_draft(draft), case["relevant"])

    return search.with_index(measure, {})


def neighbour_candidates(search: Search) -> list[ByModel]:
    """Each real lesson against its neighbours. Their authors kept them apart, so nearly all are different problems."""

    def measure(view: IndexView) -> Iterator[ByModel]:
        near = Comparer(search.workspace, view, among_lessons=True).neighbourhood
        for address in near.own_lessons():
            indexed = near.indexed(address)
            neighbours = near.nearest(indexed.wording, itself=address)

            def scored() -> list[Scored]:
                comparer = Comparer(search.workspace, view, among_lessons=True)
                return list(comparer.scored(subject_of(comparer, indexed), neighbours))  # noqa: B023

            if long_draft(indexed.wording) <= _MAX_LONG_DRAFT:
                yield _by_model(scored, ())

    return search.with_index(lambda view: list(measure(view)), [])


def _by_model(score: Callable[[], list[Scored]], twins: Collection[str]) -> ByModel:
    """A text in a script that the embedding model does not know is lexical both times."""
    found = {}
    for setting in ({}, {"HARDWON_EMBEDDINGS": "off"}):
        with mock.patch.dict(os.environ, setting):
            scored = score()
        model = "duplicate_semantic" if any(each.semantic for each in scored) else "duplicate_lexical"
        found[model] = [
            (each.neighbour.lesson.card.path in twins, each.features._asdict())
            for each in scored
            if twins or not each.by_rule  # two real lessons that a rule pairs may well be duplicates
        ]
    return found
