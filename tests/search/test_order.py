"""The order of hits: successors, confident before weak, and the nearest package."""

import pytest

from hardwon import Repo
from hardwon.search import Search

ERROR = "QuotaLedgerError: ledger shard is sealed"
OLD = "docs/solutions/runtime-errors/old.md"


def old_lesson(project, front=""):
    return project.lesson("old", "Sealed shard rejects writes", problem=f"It fails with `{ERROR}`", front=front)


def given(root, output=ERROR):
    return [hit.path for hit in Repo(root).recall_failure(output)]


@pytest.mark.parametrize(
    ("in_old", "in_new"),
    [
        ("", f"supersedes: [{OLD}]\n"),
        ("", "supersedes: old\n"),
        ("", "supersedes: old.md\n"),
        ("superseded_by: new\n", ""),
        ("status: superseded\nsuperseded_by: docs/solutions/runtime-errors/new.md\n", ""),
    ],
)
def test_a_superseded_lesson_gives_way_to_a_successor_that_does_not_quote_the_error(project, in_old, in_new):
    old_lesson(project, in_old)
    new = project.lesson("new", "A safer way", problem="The earlier advice lost data.", front=in_new)
    assert given(project.root) == [new]
    first, second = Repo(project.root).recall(ERROR)
    assert (first.path, first.confident) == (new, True)
    assert first.why.startswith(f"replaces {OLD}")
    assert (second.path, second.confident, second.status) == (OLD, False, "superseded")


def test_a_chain_of_successors_is_followed_to_its_end(project):
    old_lesson(project)
    project.lesson("second", front="supersedes: old\n")
    third = project.lesson("third", front="supersedes: second\n")
    assert given(project.root) == [third]


def test_lessons_that_supersede_each_other_both_stand(project):
    old_lesson(project, "supersedes: new\n")
    project.lesson("new", front="supersedes: old\n")
    assert given(project.root) == [OLD]


def test_a_lesson_whose_successor_is_missing_is_given_with_its_status(project):
    old_lesson(project, "status: superseded\nsuperseded_by: gone\n")
    assert [(hit.path, hit.status) for hit in Repo(project.root).recall_failure(ERROR)] == [(OLD, "superseded")]


def test_a_confident_hit_stands_before_a_weak_one_with_a_higher_score(project):
    old_lesson(project, "status: stale\n")
    near = project.lesson("near", "Ledger shard quota", problem="The quota of a ledger shard is an error to raise.")
    hits = Repo(project.root).recall(ERROR)
    assert [(hit.path, hit.confident) for hit in hits] == [(OLD, True), (near, False)]
    assert hits[0].score >= hits[1].score
    assert [hit.path for hit in Repo(project.root).recall(ERROR, limit=1)] == [OLD]


@pytest.fixture
def packages(project):
    """The same lesson at the root and in three packages."""
    text = (project.root / old_lesson(project)).read_text()
    paths = {name: project.write(f"{name}/{OLD}", text) for name in ("api", "webapi", "api/plugins/tax")}
    project.commit()
    return paths


@pytest.mark.parametrize("package", ["api", "webapi", "api/plugins/tax"])
def test_the_lessons_of_the_package_that_the_user_is_in_rank_first(project, packages, package):
    assert Repo(project.root / package).recall(ERROR)[0].path == packages[package]


@pytest.mark.parametrize(("file", "package"), [("/ci/webapi/app.py", "webapi"), (r"C:\ci\api\app.py", "api")])
def test_the_lessons_of_the_package_that_a_failure_names_rank_first(project, packages, file, package):
    output = f'Traceback (most recent call last):\n  File "{file}", line 3, in save\n{ERROR}'
    assert Search(project.workspace).confident_lessons(output, output=True)[0].card.path == packages[package]
