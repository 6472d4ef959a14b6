"""Drift and refresh in every kind of checkout."""

import pytest

from hardwon import Repo
from tests.upkeep.aging import Aging

MOVED = {"src/pay.py": "src/billing.py"}


@pytest.fixture
def repo(tmp_path):
    repo = Aging.create(tmp_path / "repo").stocked()
    repo.citing("pay", "See `src/pay.py` and `add_item()`.")
    repo.commit()
    repo.move("src/pay.py", "src/billing.py")
    return repo


def clone(repo, *flags):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", *flags, repo.root.as_uri(), "../clone")
    return Aging(repo.root.parent / "clone")


def test_a_linked_worktree_works_from_a_subfolder(repo):
    repo.git("worktree", "add", "--quiet", "../linked")
    linked = Aging(repo.root.parent / "linked")
    assert [each.moved_to for each in Repo(linked.root / "src").drift()] == ["src/billing.py"]
    assert len(linked.refresh(commit=True).commits) == 1
    assert (linked.drift(), repo.drift()) == ({}, MOVED)


def test_a_submodule_has_its_own_drift_and_paths_into_it_hold(repo, tmp_path):
    outer = Aging.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", str(repo.root), "inner")
    outer.citing("inner", "See [the cart](../../../inner/src/cart.py).")
    outer.commit()
    assert Aging(outer.root / "inner").drift() == MOVED
    outer.git("submodule", "--quiet", "deinit", "--force", "inner")
    assert outer.drift() == {}


def test_a_shallow_clone_says_that_it_lacks_history(repo):
    shallow = clone(repo, "--depth=1")
    assert shallow.drift() == {}
    assert "shallow" in shallow.notes[0]
    assert [(each.outcome, each.confidence) for each in shallow.assessments().values()] == [("keep", "medium")]


def test_a_clone_with_objects_missing_finds_what_it_can_and_fetches_nothing(repo):
    repo.remove("src/cart.py")
    partial = clone(repo, "--filter=blob:none")
    objects = partial.git("count-objects", "-v")
    assert partial.drift() == MOVED
    assert "objects are missing" in partial.notes[0]
    assert len(partial.assessments()) == 1
    assert partial.git("count-objects", "-v") == objects


def test_files_outside_a_sparse_checkout_have_not_gone(repo):
    sparse = clone(repo)
    sparse.git("sparse-checkout", "set", "docs")
    assert sparse.drift() == MOVED


@pytest.mark.parametrize(("git", "why"), [(True, "no commits yet"), (False, "no repository")])
def test_without_history_it_says_so_and_deletes_nothing(tmp_path, git, why):
    new = Aging.create(tmp_path / "new", git=git)
    new.citing("pay", "See `src/pay.py` and [the plan](../plan.md).")
    copy, _ = new.twins()
    before = new.snapshot()
    assert new.drift() == {"../plan.md": None}
    assert why in new.notes[0]
    assert "git does not hold it" in next(each.detail for each in new.refresh().recommended if each.path == copy)
    assert new.snapshot() == before


@pytest.mark.parametrize("damage", ["{", "[]", '{"state": 1, "lessons": 2}'])
def test_a_damaged_cache_is_rebuilt(repo, damage):
    repo.remove("src/cart.py")
    found, hits = repo.drift(), Repo(repo.root).recall("pay")
    files = list(repo.workspace.cache_dir.glob("drift-*"))
    for file in files:
        file.write_text(damage)
    assert (len(files), len(found), len(hits[0].warnings)) == (4, 2, 2)
    assert repo.drift() == found
    assert Repo(repo.root).recall("pay")[0].warnings == hits[0].warnings
