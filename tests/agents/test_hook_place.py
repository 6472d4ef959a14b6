"""The project's lessons follow an agent wherever its shell has gone."""

import json

import pytest

from hardwon.agents.hook.process import answer
from tests.agents.conversation import FAILURE, Conversation, index, stock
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
    assert lesson in agent.edit("src/ledger.py")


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
