"""What `--commit` commits, when it declines, and that an update loses nothing."""

import os

import pytest

from hardwon import HardwonError
from tests.capture.drafts import AGAIN, DEADLOCK, GUIDANCE, capture, frontmatter, use_dialect

DECISION = GUIDANCE | {"route": "decision"}


def test_a_lesson_is_committed_through_a_link_inside_the_repository(project):
    project.write("kb/.keep", "")
    (project.root / "docs").mkdir()
    (project.root / "docs/solutions").symlink_to("../kb")
    project.commit()
    assert capture(project, DEADLOCK, commit=True).commit
    assert capture(project, AGAIN, commit=True, on_duplicate="overwrite").commit
    assert project.git("status", "--porcelain") == ""
    [file] = project.git("show", "--name-only", "--format=").split()
    assert file.startswith("kb/runtime-errors/")
    assert "Replaced on" not in project.read(file)


@pytest.mark.parametrize("draft", [DEADLOCK, DECISION, GUIDANCE | {"route": "skill"}], ids=["lesson", "adr", "skill"])
def test_during_a_bisect_the_file_is_written_and_the_notes_say_why_it_is_not_committed(project, draft):
    project.write("a.txt", "a")
    project.commit()
    project.git("bisect", "start")
    head = project.git("rev-parse", "HEAD")
    outcome = capture(project, draft, commit=True)
    assert (outcome.action, outcome.commit, project.git("rev-parse", "HEAD")) == ("created", None, head)
    assert draft["title"] in project.read(outcome.path)
    assert [note for note in outcome.notes if "not committed" in note and "bisect" in note]


def test_the_users_own_line_in_the_same_lesson_is_not_committed(project):
    path = capture(project, DEADLOCK, commit=True).path
    project.write(path, project.read(path).replace("## Problem\n\n", "## Problem\n\nMy own remark.\n\n"))
    capture(project, {"prevention": "Alert on queue depth."}, into=path, commit=True)
    assert "My own remark." not in project.git("show", f"HEAD:{path}")
    assert all(line in project.read(path) for line in ("My own remark.", "Alert on queue depth."))


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_lesson_with_conflict_markers_is_not_edited(project, dry_run):
    path = capture(project, DEADLOCK).path
    project.write(path, project.read(path) + "\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n")
    before = project.snapshot()
    with pytest.raises(HardwonError, match="conflict markers"):
        capture(project, {"prevention": "Alert on queue depth."}, into=path, dry_run=dry_run)
    assert project.snapshot() == before


def test_a_committed_harness_lock_is_named_left_alone_and_blocks_nothing(project):
    lock = ".harness/locks/compound-runtime-errors.lock"
    project.write(lock, str(os.getppid()))
    project.commit()
    assert capture(project, DEADLOCK).action == "created"
    assert project.read(lock) == str(os.getppid())
    assert [note for note in project.notes if f"git rm {lock}" in note]


def test_a_held_harness_lock_is_named_with_how_to_clear_it(project):
    lock = ".harness/locks/compound-runtime-errors.lock"
    project.write(lock, str(os.getppid()))
    reason = capture(project, DEADLOCK).reason
    assert lock in reason
    assert "delete that file" in reason


def test_overwrite_keeps_every_uncommitted_word(project):
    use_dialect(project, "compound")
    path = capture(project, DEADLOCK, commit=True).path
    own = ["<!-- ask ops -->", "[ref]: https://example.com/x", "### Aside", "Only on Tuesdays."]
    text = project.read(path).replace(DEADLOCK["solution"], "\n\n".join([DEADLOCK["solution"], *own]))
    project.write(path, text.replace("root_cause: thread_violation", "root_cause: starved_pool  # my guess"))
    draft = AGAIN | {"sections": {"Solution": "A second section of the same name."}}
    assert capture(project, draft, into=path, on_duplicate="overwrite").action == "updated"
    text = project.read(path)
    assert frontmatter(text)["root_cause"] == "thread_violation"
    assert [each for each in (*own, "starved_pool", "my guess") if each not in text] == []
    assert "EXPORT_POOL" in text
