import os
import time

import pytest

from hardwon.workspace import Workspace, clean_up, places


def age(days):
    when = time.time() - days * 86_400
    for home in (places.cache_home(), places.state_home()):
        for path in home.rglob("*"):
            os.utime(path, (when, when))


def files_of(workspace):
    folders = (workspace.cache_dir, workspace.state_dir)
    return {path.name for folder in folders for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def other(project, tmp_path):
    project.commit()
    project.git("worktree", "add", "--quiet", str(tmp_path / "other"))
    workspace = Workspace(tmp_path / "other")
    state = [workspace.state_dir / name for name in ("conversations/1/journal", "backups/1/copy", "recalls")]
    for file in (workspace.cache_dir / "index/manifest", *state):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    return workspace


@pytest.mark.parametrize(
    ("days", "left"), [(2, {"manifest", "journal", "copy", "recalls"}), (15, {"copy"}), (31, set())]
)
def test_what_a_removed_work_tree_left_goes_in_time(project, other, days, left):
    clean_up(other)
    project.git("worktree", "remove", str(other.root))
    age(days)
    clean_up(project.workspace)
    assert files_of(other) == left
    assert any(places.state_home().rglob(other.key)) == bool(left)


def test_a_work_tree_that_is_only_idle_keeps_its_index_and_its_log(project, other):
    clean_up(other)
    age(400)
    clean_up(project.workspace)
    assert files_of(other) == {"manifest", "recalls"}


def test_a_work_tree_whose_place_was_never_noted_keeps_its_log(project, other):
    age(400)
    clean_up(project.workspace)
    assert files_of(other) == {"recalls"}
