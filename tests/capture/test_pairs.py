"""Refresh's duplicate pairs agree with capture."""

import pytest

from hardwon.capture import PairFinder
from hardwon.documents.lessons import Lessons
from tests.capture.drafts import DEADLOCK, GUIDANCE, capture
from tests.upkeep.aging import prose

REWORDED = DEADLOCK | {
    "title": "Nested submit starves the executor",
    "module": "jobs",
    "symptoms": ["The import never finishes"],
    "problem": "Overnight, all worker threads hung, each one waiting on some future.",
    "tried": "",
    "cause": "A child task is queued behind its parent task, which waits in that same executor.",
    "solution": "Give child tasks a second executor: then parents cannot starve their children.",
    "prevention": "Inside the pool, never block on a future that it runs.",
}


def pairs(project, without=()):
    finder = PairFinder(project.workspace)
    for lesson in Lessons(project.workspace):
        finder.add(lesson)
    return finder.pairs(without)


@pytest.mark.parametrize("semantic", [False, True])
def test_what_capture_calls_a_duplicate_is_a_pair_with_about_the_same_score(project, request, semantic):
    if semantic:
        request.getfixturevalue("embeddings")
    first = capture(project, DEADLOCK).path
    capture(project, GUIDANCE)
    refused = capture(project, REWORDED)
    assert refused.action == "duplicate"
    second = capture(project, REWORDED, on_duplicate="create").path
    [pair] = pairs(project)
    assert ({pair.first, pair.second}, pair.identical) == ({first, second}, False)
    assert pair.score >= refused.matches[0].score - 0.05
    assert pairs(project, without=[first]) == []


def test_only_a_copy_is_identical(project):
    path = capture(project, DEADLOCK).path
    project.write("docs/solutions/runtime-errors/copy.md", project.read(path))
    assert [(pair.identical, pair.shared, pair.level) for pair in pairs(project)] == [(True, 1, "high")]


def test_the_same_advice_for_different_functions_is_no_pair(project):
    for name, fault in (("merge_node", "drops the left id"), ("split_node", "reuses the right id")):
        own = {"title": f"{name} {fault}", "symptoms": [fault], "problem": f"{name} {fault} after an undo."}
        capture(project, DEADLOCK | own | {"tried": "", "prevention": ""}, on_duplicate="create")
    assert pairs(project) == []


def test_a_series_on_one_subject_has_no_pairs(project):
    for number in range(6):
        project.lesson(f"step-{number}", problem=f"{prose('subject', 40)} {prose(number, 20)}")
    assert pairs(project) == []
