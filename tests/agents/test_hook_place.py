"""The project's lessons follow an agent wherever its shell has gone."""

import json
import os
import time

import pytest

from hardwon.agents.hook.process import answer
from hardwon.workspace.git import Git
from tests.agents.conversation import FAILURE, LOCKED, QUESTION, Conversation, break_guard, index, stock
from tests.project import Project


@pytest.fixture
def lesson(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    return stock(project)


@pytest.mark.parametrize("place", ["project/deleted", "project/vendor/submodule", "scratch"])
def test_a_failure_elsewhere_brings_the_projects_lesson_once(project, lesson, tmp_path, place):
    Project.create(project.root / "vendor/submodule").write("hardwon.toml", "broken = ")
    (tmp_path / "scratch").mkdir()
    agent = Conversation(project)
    assert lesson in agent.fail(cwd=str(tmp_path / place))
    assert agent.fail() == ""


def test_a_repository_with_lessons_of_its_own_answers_for_itself(project, lesson, tmp_path):
    other = Project.create(tmp_path / "other")
    own = other.lesson("theirs", problem=FAILURE.splitlines()[-1])
    index(other)
    agent = Conversation(project, cwd=str(other.root))
    assert own in agent.fail()
    assert lesson in agent.edit("src/ledger.py", new=break_guard(project))


def test_of_several_roots_the_one_with_lessons_answers(project, tmp_path):
    lesson, bare = stock(project), Project.create(tmp_path / "bare")
    payload = {
        "hook_event_name": "postToolUse",
        "conversation_id": "c",
        "workspace_roots": [str(bare.root), str(project.root)],
        "tool_name": "Shell",
        "tool_input": {"command": "pytest"},
        "tool_output": json.dumps({"exitCode": 1, "stdout": FAILURE}),
    }
    assert lesson in json.loads(answer(json.dumps(payload).encode()))["additional_context"]


@pytest.fixture
def above(project, tmp_path, monkeypatch):
    """An agent that starts in the folder that holds the project and another repository."""
    Project.create(tmp_path / "other")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    return Conversation(project, cwd=str(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        "cd project && make",
        "(cd 'project'; cd src && make)",
        "make -C project/src test",
        "npm --prefix=project test",
        "pytest project/src/ledger.py::test_flush",
    ],
)
def test_an_agent_above_its_repositories_gets_the_lessons_of_the_one_that_its_command_is_in(project, above, command):
    lesson = stock(project)
    assert above.fail(command="make") == above.fail(command="cd other && make") == ""
    assert lesson in above.fail(command=command)
    assert above.fail(command=command) == ""
    above.start("compact")
    assert lesson in above.fail(command=command)


def test_an_agent_above_its_repositories_is_told_where_the_paths_start(project, above):
    stock(project)
    assert above.fail(command="cd project && make").endswith(f"(Paths are from {project.root})")
    assert "Paths are" not in Conversation(project, cwd=str(project.root / "src")).fail()


def test_entering_a_repository_builds_its_index_in_time_for_the_first_failure(project, above):
    lesson = project.lesson("locked", "Ledger flush locks the database", problem=f"`{LOCKED}`", solution="Use WAL.")
    assert above.start() == above.succeed("cd project && ls") == ""
    deadline = time.monotonic() + 120
    while not list(project.workspace.cache_dir.glob("index-*/manifest")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert lesson in above.fail(command="cd project && make")


def test_no_event_searches_the_whole_tree(project, monkeypatch):
    lesson = stock(project)
    project.write("deep/in/the/tree/notes.md", "Notes.")
    listed, agent = [], Conversation(project)
    for name, real in (("scandir", os.scandir), ("listdir", os.listdir)):
        monkeypatch.setattr(os, name, lambda path, real=real: listed.append(str(path)) or real(path))
    monkeypatch.setattr(Git, "files", lambda git: listed.append("deep, through git") or [])
    assert lesson in agent.start() + agent.say(QUESTION) + agent.fail() + agent.edit() + agent.succeed()
    assert any("solutions" in path for path in listed)
    assert [path for path in listed if "deep" in path] == []


def test_an_agent_above_its_repositories_gets_the_guards_of_the_one_that_it_edits(project, above):
    lesson = stock(project)
    assert lesson in above.edit("src/ledger.py", new=break_guard(project))
