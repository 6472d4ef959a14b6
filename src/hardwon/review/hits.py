"""Review's evidence as the hits of a recall."""

from collections.abc import Sequence
from dataclasses import replace

from hardwon.guards.trees import change_since
from hardwon.review.finding import in_order
from hardwon.review.related import SURE
from hardwon.review.run import all_findings, with_store
from hardwon.review.store import Store
from hardwon.search.hit import Hit
from hardwon.workspace.workspace import Workspace

_CONFIDENCE = {"guard": 0.99, "undone": 0.95, "repeated": 0.9, "drift": 0.7}
_MERE_CITATION = 0.4  # scales the confidence of a lesson that only cites a changed file, to below one half


def rank_for_change(workspace: Workspace, revision: str, citing: Sequence[Hit]) -> list[Hit]:
    """The lessons that review has evidence for, and the records in `citing`, best first.

    A catalogued doc or a decision keeps its confidence, since it declares which code it governs.
    """
    trees = change_since(workspace, revision)

    def from_evidence(store: Store) -> list[Hit]:
        hits = []
        for finding in in_order(each for each in all_findings(store, trees, []) if each.lesson):
            lesson = store.lesson_at(finding.lesson, finding.lesson_line)
            confidence = round(_CONFIDENCE.get(finding.kind) or finding.score / (finding.score + SURE), 3)
            hit = Hit(
                path=lesson.path, title=lesson.title, score=confidence, confident=confidence >= 0.5,
                confidence=confidence, why=f"{finding.kind} at {finding.path}:{finding.line}", fix=lesson.remedy,
                status=lesson.status, line=lesson.line, anchor=lesson.anchor,
            )  # fmt: skip
            hits.append(hit)
        return hits

    hits = [*with_store(workspace, from_evidence), *map(_as_citation, citing)]
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda each: -each.confidence):
        best.setdefault(hit.key, hit)
    return list(best.values())


def _as_citation(hit: Hit) -> Hit:
    confidence = round(hit.confidence * (_MERE_CITATION if hit.kind == "lesson" else 1), 3)
    return replace(hit, score=confidence, confidence=confidence, confident=hit.confident and hit.kind != "lesson")
