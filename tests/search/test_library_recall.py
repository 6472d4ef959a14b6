"""A library's lessons in recall, show, capture, the hook and guards."""

import json

import pytest

from hardwon.libraries import manage
from tests.agents.conversation import FIX, LOCKED, Conversation, index, stock
from tests.project import Project

TITLE = "Ledger flush locks the database"
GUARD = 'guards:\n  - {regex: sleep, paths: ["**"], message: Wait for the event.}\n'


@pytest.fixture
def borrowed(project, tmp_path):
    """The path by which the project knows the library's lesson about `LOCKED`."""
    platform = Project.create(tmp_path / "platform")
    path = stock(platform)
    platform.lesson("no-sleep", front=GUARD)
    manage.add_library(project.workspace, "platform", str(platform.root))
    return f"platform:{path}"


def test_a_hit_is_marked_with_its_origin_and_show_opens_it(project, borrowed):
    found = project.run("recall", LOCKED).stdout
    assert f"{TITLE} [from platform]" in found
    assert borrowed in found
    assert "WAL mode" in project.run("show", borrowed).stdout


def test_an_equal_local_lesson_comes_first(project, borrowed):
    own = stock(project)
    found = project.run("recall", LOCKED).stdout
    assert found.index(f" {own}") < found.index(borrowed)


def test_capture_mentions_a_lesson_that_covers_the_problem_and_leaves_it_alone(project, borrowed, tmp_path):
    before = Project(tmp_path / "platform").snapshot()
    draft = {"title": TITLE, "problem": f"`{LOCKED}`", "symptoms": [f"`{LOCKED}`"], "solution": FIX, "module": "core"}
    draft |= {"problem_type": "runtime_error", "severity": "medium", "cause": "A long reader keeps writers out."}
    draft |= {"root_cause": "logic_error", "resolution_type": "code_fix"}
    done = project.run("capture", "-", stdin=json.dumps(draft))
    assert f"covers this too: {borrowed}" in done.stdout + done.stderr
    assert Project(tmp_path / "platform").snapshot() == before


def test_the_hook_gives_its_lessons_and_runs_none_of_its_guards(project, borrowed):
    project.write("src/ledger.py", "sleep(1)\n")
    index(project)
    agent = Conversation(project)
    assert agent.edit("src/ledger.py") == ""
    assert f"{TITLE} (from the library platform)\n  {borrowed}" in agent.fail()
    project.run("guard")


def test_the_hook_is_silent_on_a_removed_library_at_once(project, borrowed):
    index(project)
    manage.remove_library(project.workspace, "platform")
    assert borrowed not in Conversation(project, real=True).fail()
