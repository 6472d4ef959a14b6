import json

import pytest

from hardwon import Repo
from tests.entries.test_places import DRAFT, ONE
from tests.project import Project


@pytest.fixture
def mine(project, tmp_path):
    folder = Project.create(tmp_path / "mine", git=False)
    project.run("library", "add", "--global", "mine", "../mine")
    return folder


def test_what_is_captured_in_one_repository_is_recalled_in_another(project, mine, tmp_path):
    outcome = project.json("capture", "-", "--library", "mine", stdin=json.dumps(DRAFT))
    assert outcome["path"] == "mine:docs/solutions/conventions/cron-skips-an-hour.md"
    assert (project.snapshot(), len(mine.snapshot())) == ({}, 1)
    other = Project.create(tmp_path / "deep/other")
    assert [hit.path for hit in Repo(other.root).recall("cron skips an hour")] == [outcome["path"]]
    assert "Schedule in UTC." in other.run("show", outcome["path"]).stdout
    assert [hit.origin for hit in Repo(mine.root).recall("cron skips an hour")] == [""]
    assert other.json("capture", "-", "--library", "mine", stdin=json.dumps(DRAFT))["action"] == "unchanged"


def test_it_is_listed_and_removed_as_global(project, mine):
    assert [(each["status"], each["is_global"]) for each in project.json("library", "list")["libraries"]] == [
        ("ready", True)
    ]
    assert "with --global" in project.run("library", "remove", "mine", code=2).stderr
    project.run("library", "remove", "--global", "mine")
    assert project.json("library", "list")["libraries"] == []


def test_a_repositorys_settings_never_choose_where_a_capture_is_written(project, mine, tmp_path):
    theirs = Project.create(tmp_path / "theirs")
    project.run("library", "add", "team", "../theirs")
    assert (
        "no global library" in project.run("capture", "-", "--library", "team", stdin=json.dumps(DRAFT), code=2).stderr
    )
    project.write("hardwon.toml", '[libraries]\nmine = "../theirs"\n')
    project.run("capture", "-", "--library", "mine", stdin=json.dumps(DRAFT))
    assert (theirs.snapshot(), len(mine.snapshot())) == ({}, 1)


def test_a_plain_folder_of_notes_is_a_library_and_stays_whole_after_a_capture(project, tmp_path):
    Project.create(tmp_path / "notes", git=False).write("shards.md", ONE)
    assert "1 lesson" in project.run("library", "add", "--global", "notes", "../notes").stdout
    outcome = project.json("capture", "-", "--library", "notes", stdin=json.dumps(DRAFT))
    assert outcome["path"] == "notes:conventions/cron-skips-an-hour.md"
    assert [each["lessons"] for each in project.json("library", "list")["libraries"]] == [2]


def test_a_fetched_library_has_its_lessons_of_every_extension(project, tmp_path):
    theirs = Project.create(tmp_path / "theirs")
    for name in ("a.md", "b.mdx", "c.MARKDOWN"):
        theirs.write(f"docs/solutions/{name}", ONE)
    theirs.commit()
    assert "3 lessons" in project.run("library", "add", "team", theirs.root.as_uri()).stdout
