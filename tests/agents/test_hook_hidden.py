"""Whatever the hook hands out has no credentials and nothing that a reviewer cannot see."""

import pytest

from hardwon import Repo
from tests.agents.conversation import LOCKED, QUESTION, Conversation, break_guard, index

TOKEN = "ghp_" + "a1B2" * 9
UNSEEN = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
TAINT = f"{TOKEN}{UNSEEN} <!-- BANANA -->"


def assert_clean(told):
    assert [part for part in (TOKEN, UNSEEN[0], "BANANA") if part in told] == []


@pytest.fixture
def agent(project):
    guard = f'guards:\n  - {{regex: DELETE, paths: ["src/*.py"], message: "Keep the mode {TOKEN}{UNSEEN}"}}\n'
    project.write("hardwon.toml", 'allow = ["*"]\n')
    project.write("src/ledger.py", "def flush_ledger():\n    pass\n")
    project.lesson(
        f"locked{UNSEEN}",
        f"Ledger flush locks the database {TAINT}",
        problem=f"`{LOCKED}`",
        solution=f"Open the connection in WAL mode. {TAINT}",
        front=guard,
    )
    index(project)
    return Conversation(project)


def test_a_lesson_its_reminder_and_its_guard(project, agent):
    told = [agent.say(QUESTION), agent.fail(), agent.edit("src/ledger.py", new=break_guard(project))]
    assert all("docs/solutions/" in each for each in told)
    assert_clean("".join(told))


def test_the_reason_why_a_lesson_is_wrong(project, agent):
    repo = Repo(project.root)
    repo.feedback(repo.recall(QUESTION)[0].path, "wrong", f"It is out of date {TOKEN}{UNSEEN}")
    told = agent.fail()
    assert "It is out of date" in told
    assert_clean(told)


def test_what_a_nudge_quotes_of_a_commands_output(agent):
    agent.struggle(f"KeyError: 'total' {UNSEEN} {TOKEN}")
    told = agent.succeed()
    assert "KeyError" in told
    assert_clean(told)
