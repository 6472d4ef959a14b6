"""The index follows the files, and survives what happens to the cache."""

import os
import shutil

import pytest

from hardwon.search.engine import Search
from hardwon.workspace import places
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace
from tests.faults import kill_steps, run_killed, run_on_full_disk, run_read_only


def paths(search, text):
    return [hit.path for hit in search.recall(text)]


def test_the_next_call_sees_an_edit_a_move_and_a_deletion(project):
    path = project.lesson("a", problem="A quokka.")
    search, file = Search(project.workspace), project.root / path
    assert paths(search, "quokka") == [path]
    before = file.stat()
    project.write(path, project.read(path).replace("quokka", "wombat"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and time, as after `cp -p`
    assert (paths(search, "quokka"), paths(search, "wombat")) == ([], [path])
    moved = file.rename(file.with_name("b.md"))
    assert paths(search, "wombat") == [path.replace("a.md", "b.md")]
    moved.unlink()
    assert paths(search, "wombat") == []


def test_only_what_changed_is_indexed_again(project):
    indexed = []

    class Watching(Reporter):
        def progress(self, items, label):
            indexed.extend(items)
            return iter(items)

    first, second = project.lesson("a"), project.lesson("b")
    for _ in range(2):
        Search(Workspace(project.root, Watching())).recall("broke")
    project.lesson("b", problem="It broke again.")
    Search(Workspace(project.root, Watching())).recall("broke")
    assert indexed == [first, second, second]


def test_the_cache_can_be_moved_and_deleted_at_any_time(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HARDWON_CACHE_DIR", str(tmp_path / "cache"))
    path, search = project.lesson("quokka"), Search(project.workspace)
    search.recall("quokka")
    shutil.rmtree(tmp_path / "cache")
    assert paths(search, "quokka") == [path]
    assert project.notes == []


@pytest.mark.parametrize("victims", ["manifest", "meta.json", "*.store", "*.term", "*.idx", "*"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"\xff" * len(data)])
def test_a_corrupt_cache_is_rebuilt_with_one_note(project, victims, damage):
    path = project.lesson("quokka")
    Search(project.workspace).build()
    files = list(project.workspace.cache_dir.glob(f"index-*/{victims}"))
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    for _ in range(2):
        assert paths(Search(project.workspace), "quokka") == [path]
    assert project.notes == [places.damaged_cache()]


@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_a_cache_that_cannot_be_written_still_answers_with_one_note(project, fault):
    project.lesson("wombat")
    Search(project.workspace).build()
    path = project.lesson("quokka")
    if fault == "full":
        done = run_on_full_disk(project, "recall", "quokka", room=200)
    else:
        done = run_read_only(project, "recall", "quokka", folder=places.cache_home())
    assert (done.returncode, done.stderr) == (0, f"hardwon: {places.unwritable_cache()}\n")
    assert path in done.stdout
    assert paths(Search(project.workspace), "quokka") == [path]


@pytest.mark.parametrize("is_first", [True, False])
def test_after_a_kill_while_indexing_the_next_call_is_right(project, is_first):
    wanted = [project.lesson(f"lesson-{number}", problem="A quokka.") for number in range(3)]
    for step in kill_steps(project, "recall", "quokka", count=5):
        shutil.rmtree(places.cache_home())
        if not is_first:
            project.lesson("lesson-0", problem="A wombat.")
            Search(project.workspace).build()
            project.lesson("lesson-0", problem="A quokka.")
        run_killed(project, "recall", "quokka", step=step)
        assert sorted(paths(Search(project.workspace), "quokka wombat")) == wanted
        assert paths(Search(project.workspace), "wombat") == []
