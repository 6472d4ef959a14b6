"""Refresh's duplicate pairs agree with capture."""

import pytest

from hardwon import Repo
from hardwon.capture.duplicates.pairs import duplicate_pairs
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


def pairs(project, keys=None, without=()):
    return duplicate_pairs(project.workspace, keys, without)


def on_two_branches(project, one, other):
    """Capture each where the other is not, and then bring them together."""
    first = capture(project, one).path
    text = project.read(first)
    (project.root / first).unlink()
    second = capture(project, other).path
    project.write(first, text)
    return first, second


@pytest.mark.parametrize("semantic", [False, True])
def test_what_capture_calls_a_duplicate_is_a_pair_after_a_merge(project, request, semantic):
    if semantic:
        request.getfixturevalue("embeddings")
    unrelated = capture(project, GUIDANCE).path
    first, second = on_two_branches(project, DEADLOCK, REWORDED)
    [pair] = pairs(project)
    assert ({pair.first, pair.second}, pair.identical) == ({first, second}, False)
    assert pairs(project, [first]) == pairs(project, [second]) == [pair]
    assert pairs(project, [unrelated]) == pairs(project, without=[first]) == []
    assert sorted(each.outcome for each in Repo(project.root).refresh().lessons) == ["consolidate", "keep", "keep"]
    (project.root / second).unlink()
    refused = capture(project, REWORDED)
    assert refused.action == "duplicate"
    assert pair.score >= refused.matches[0].score - 0.05


@pytest.mark.parametrize("draft", [REWORDED, DEADLOCK | {"title": "Another pool", "symptoms": ["Mail stalls"]}])
def test_a_pair_that_was_declared_different_is_not_raised_again(project, draft):
    capture(project, DEADLOCK)
    assert capture(project, draft).action == "duplicate"
    assert capture(project, draft, on_duplicate="create").action == "created"
    assert pairs(project) == []


def test_two_long_accounts_of_one_problem_are_a_duplicate_to_capture_and_to_refresh(project):
    words = prose("shared", 300).split()
    one, other = (
        DEADLOCK | {"title": title, "module": title, "solution": " ".join([*shared, prose(title, 60)])}
        for title, shared in (("first", words), ("second", words[::-1]))
    )
    _, second = on_two_branches(project, one, other)
    assert [pair.identical for pair in pairs(project)] == [False]
    (project.root / second).unlink()
    assert capture(project, other).action == "duplicate"


def test_a_pair_with_an_entry_says_so(project):
    path = capture(project, DEADLOCK).path
    entry = "\n\n".join(REWORDED[part] for part in ("problem", "cause", "solution", "prevention"))
    other = "Run the migrations before the seed script, or the fixtures refer to missing tables."
    project.write("LEARNINGS.md", f"# Learnings\n\n## {REWORDED['title']}\n\n{entry}\n\n## Seeding\n\n{other}\n")
    [pair] = pairs(project)
    assert (pair.first.partition("#")[0], pair.second, pair.has_entry) == ("LEARNINGS.md", path, True)


def test_only_a_copy_is_identical(project):
    path = capture(project, DEADLOCK).path
    project.write("docs/solutions/runtime-errors/copy.md", project.read(path))
    assert [(pair.identical, pair.shared, pair.level) for pair in pairs(project)] == [(True, 1, "high")]


def test_the_same_advice_for_different_functions_is_no_pair(project):
    drafts = (
        DEADLOCK | {"title": f"{name} {fault}", "symptoms": [fault], "problem": f"{name} {fault}.", "tried": ""}
        for name, fault in (("merge_node", "drops the left id"), ("split_node", "reuses the right id"))
    )
    on_two_branches(project, *drafts)
    assert pairs(project) == []


@pytest.mark.parametrize("semantic", [False, True])
def test_a_series_on_one_subject_has_no_pairs(project, request, semantic):
    if semantic:
        request.getfixturevalue("embeddings")
    for number in range(6):
        project.lesson(f"step-{number}", problem=f"{prose('subject', 40)} {prose(number, 20)}")
    assert pairs(project) == []
