"""What all commands share, and `list` and `show`."""

import subprocess

import pytest

from hardwon.documents.lessons import Lessons
from tests.project import HARDWON
from tests.terminal import converse


def test_help_groups_the_commands_and_a_typo_gets_a_hint(project):
    shown = project.run("--help").stdout
    places = [shown.index(text) for text in ("Every day:", "\n  capture", "Keeping lessons true:", "\n  check")]
    assert places == sorted(places)
    assert "Did you mean recall" in project.run("recal", code=2).stderr


def test_the_shell_completes_commands_and_choices(project):
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_HARDWON_COMPLETE": "bash_complete"}
        return project.run(env=words).stdout.split()

    assert completed("hardwon cap") == ["plain,capture"]
    assert completed("hardwon capture --on-duplicate o") == ["plain,overwrite"]


def test_paths_are_from_the_root_wherever_it_is_run(project):
    path = project.lesson("pool-hangs")
    (project.root / "src").mkdir()
    assert project.run("-C", project.root / "src", "list", cwd="..").stdout == f"{path}\tPool hangs\n"


def test_broken_settings_are_an_error_with_their_place(project):
    project.write("hardwon.toml", "\ndialect = \n")
    said = project.run("list", code=2).stderr
    assert said.startswith("error: hardwon.toml: not valid TOML")
    assert "line 2" in said


def test_a_reader_that_leaves_early_causes_no_noise(project):
    project.lesson("long", body="A line.\n" * 50_000)
    done = subprocess.run(f"'{HARDWON}' show long | head -1", shell=True, cwd=project.root, capture_output=True)
    assert (done.stdout, done.stderr) == (b"---\n", b"")


@pytest.mark.parametrize(
    ("filters", "slugs"),
    [
        ({"module": "task_queue"}, ["other"]),
        ({"tag": "Pool"}, ["old"]),
        ({"category": "runtime-errors"}, ["new", "old"]),
        ({"status": "stale"}, ["old"]),
        ({"status": "active", "module": "core"}, ["new"]),
    ],
)
def test_lessons_are_filtered(project, filters, slugs):
    project.lesson("new")
    project.lesson("old", front="status: stale\ntags: [pool]\n")
    project.write("docs/solutions/dx/other.md", "---\nmodules: [Task Queue]\n---\n# Other\n")
    assert [lesson.slug for lesson in Lessons(project.workspace).matching(**filters)] == slugs


def test_list_takes_filters_and_one_bad_file_does_not_stop_it(project):
    project.lesson("new")
    old = project.lesson("old", front="status: stale\n")
    project.write("docs/solutions/huge.md", "x" * 3_000_000)
    done = project.run("list", "--status", "stale")
    assert done.stdout == f"{old}\tOld [stale]\n"
    assert "docs/solutions/huge.md" in done.stderr
    assert [each["title"] for each in project.json("list")["lessons"]] == ["New", "Old"]


def test_show_takes_a_path_or_a_slug_and_names_the_candidates(project):
    path = project.lesson("pool-hangs")
    other = project.lesson("pool-leaks")
    assert project.run("show", path).stdout == project.read(path)
    assert [each["role"] for each in project.json("show", "hangs")["sections"]] == ["problem", "solution"]
    assert other in project.run("show", "pool", code=2).stderr


def test_show_takes_the_path_of_a_hit_that_is_no_lesson_but_none_outside(project, tmp_path):
    project.write("docs/decisions/001-cents.md", "# ADR-001: Cents\n")
    assert project.run("show", "docs/decisions/001-cents.md").stdout == "# ADR-001: Cents\n"
    (tmp_path / "outside.md").write_text("# Quokka\n")
    assert "outside the repository" in project.run("show", "../outside.md", code=2).stderr


@pytest.mark.parametrize("arguments", [["list"], ["show", "pool"], ["recall", "pool hangs"]])
def test_a_lesson_cannot_drive_the_terminal_and_no_color_is_heeded(project, arguments):
    project.write("docs/solutions/pool.md", "# Pool hangs \x1b[2J\n\n## Fix\n\nWait \x1b]0;owned\x07 &#27;[2J a bit.\n")
    code, screen = converse(project, arguments, [])
    assert code == 0
    assert "Pool hangs" in screen
    assert "\x1b" not in screen
    assert "\x07" not in screen


def test_a_terminal_gets_colour_and_an_entity_is_no_way_to_an_escape(project):
    project.write("docs/solutions/pool.md", "# Pool hangs\n\nWait &#27;[2J &#x9b;2J a bit.\n")
    screen = converse(project, ["show", "pool"], [], {"NO_COLOR": ""})[1]
    assert "\x1b[1mPool hangs" in screen
    assert "\x1b[2J" not in screen
    assert "\x9b" not in screen


def test_another_tools_word_for_a_command_or_a_mistyped_word_of_a_slug_gets_a_hint(project):
    project.lesson("a-second-deploy-clobbers-the-first-ones-files")
    assert "Did you mean recall?" in project.run("search", "x", code=2).stderr
    assert "Did you mean a-second-deploy-clobbers" in project.run("show", "clobers", code=2).stderr
