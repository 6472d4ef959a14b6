"""Steering hardwon, and seeing what came of it."""

import json
import sys

import pytest

from hardwon import HardwonError, Repo
from hardwon.agents.hook.last_run import last_run
from hardwon.agents.hook.process import answer
from hardwon.workspace.places import config_home, state_home
from tests.agents.conversation import FAILURE, FIX, LOCKED, QUESTION, Conversation, index, logged, stock
from tests.agents.mcp_client import in_process
from tests.project import Project

STALLED = "LedgerStallError: the checkpoint writer starved behind an open reader cursor"
GUARD = 'guards:\n  - regex: "sleep\\\\("\n    paths: ["src/**"]\n    message: Wait for the event instead.\n'


@pytest.fixture
def lesson(project):
    return stock(project)


@pytest.fixture
def repo(project):
    return Repo(project.root)


def test_noise_silences_such_failures_but_no_other_evidence_until_it_is_taken_back(project, lesson, repo):
    project.lesson("locked", "Ledger flush locks the database", problem=f"`{LOCKED}`\n\n`{STALLED}`", solution=FIX)
    index(project)
    assert lesson in Conversation(project).fail()
    assert "for failures like" in repo.feedback("locked", "noise").effect
    assert Conversation(project).fail(FAILURE.replace("line 9", "line 14"), "make test") == ""
    assert repo.recall_failure(FAILURE) == []
    assert lesson in Conversation(project).fail(STALLED)
    assert repo.recall(LOCKED)[0].path == lesson
    repo.undo_feedback("locked")
    assert lesson in Conversation(project).fail()


def test_noise_on_a_prompt_silences_one_like_it_and_leaves_the_real_failure(project, lesson, repo):
    assert lesson in Conversation(project).say(QUESTION)
    repo.feedback("locked", "noise")
    assert Conversation(project).say("The database is locked while flushing the ledger journal, fix that") == ""
    assert lesson in Conversation(project).fail()


def test_noise_on_a_lesson_that_was_never_offered_covers_the_weak_evidence(project, lesson, repo):
    repo.feedback("locked", "noise")
    assert Conversation(project).say(QUESTION) == ""
    assert lesson in Conversation(project).fail()


def guarded(project):
    lesson = project.lesson("no-sleep", front=GUARD)
    project.commit()
    index(project)
    return lesson


def sleep_in(project, agent, path, code="time.sleep(1)\n"):
    project.write(path, code)
    return agent.edit(path, new=code, old="")


def test_noise_on_a_finding_covers_its_file_alone(project, repo):
    lesson = guarded(project)
    assert lesson in sleep_in(project, Conversation(project), "src/a.py")
    assert "src/a.py" in repo.feedback("no-sleep", "noise").effect
    assert sleep_in(project, Conversation(project), "src/a.py") == ""
    assert lesson in sleep_in(project, Conversation(project), "src/b.py")


def test_a_lesson_reported_wrong_warns_until_it_is_rewritten(project, lesson, repo):
    repo.feedback("locked", "wrong", "WAL fails on the share. password=hunter2hunter2")
    told = Conversation(project).fail()
    assert "reported as wrong: WAL fails on the share" in told
    assert "hunter2" not in told + "".join(file.read_text() for file in state_home().rglob("*.jsonl"))
    project.write(lesson, project.read(lesson).replace("src/ledger.py", "src/books.py").replace("2025-", "2026-"))
    assert "reported as wrong" in Conversation(project).fail()
    project.write(lesson, project.read(lesson).replace("in WAL mode", "with a busy timeout"))
    assert "reported as wrong" not in Conversation(project).fail()


def test_work_trees_share_feedback(project, lesson, repo, tmp_path):
    project.commit()
    project.git("worktree", "add", "--quiet", str(tmp_path / "second"))
    repo.feedback("locked", "useful")
    assert [each.verdict for each in Repo(tmp_path / "second").list_feedback()] == ["useful"]
    assert Repo(Project.create(tmp_path / "other").root).list_feedback() == []


def test_the_command_gives_lists_and_takes_back(project, lesson):
    before = project.snapshot()
    assert lesson in project.run("feedback", "locked", "wrong", "WAL", "fails").stdout
    project.run("feedback", "fonts", "useful")
    project.run("feedback", "locked", "useful")
    assert [(each["verdict"], each["reason"]) for each in project.json("feedback", "locked")["feedback"]] == [
        ("wrong", "WAL fails"),
        ("useful", ""),
    ]
    assert project.snapshot() == before
    (project.root / lesson).unlink()
    assert "Took back wrong" in project.run("feedback", lesson, "wrong", "--undo").stdout
    assert "nothing to take back" in project.run("feedback", lesson, "wrong", "--undo", code=1).stderr
    assert project.run("feedback").stdout.count("useful") == 2


def test_a_wrong_call_or_an_unwritable_state_folder_is_an_error(project, lesson, repo, monkeypatch, tmp_path):
    with pytest.raises(HardwonError, match="no lesson is called"):
        repo.feedback("absent", "noise")
    with pytest.raises(HardwonError, match="useful, noise, wrong"):
        repo.feedback("locked", "great")
    (tmp_path / "file").touch()
    monkeypatch.setenv("HARDWON_STATE_DIR", str(tmp_path / "file" / "state"))
    with pytest.raises(HardwonError, match="cannot be written"):
        Repo(project.root).feedback("locked", "noise")


def test_damaged_lines_in_the_logs_are_passed_over(project, lesson, repo):
    Conversation(project).fail()
    repo.feedback("locked", "useful")
    for log in project.workspace.shared_state_dir.glob("*.jsonl"):
        log.write_bytes(b'[1]\n{"lesson": 3}\n\xff\n' + log.read_bytes() + b'{"ts": "20')
    outcomes = repo.stats()["outcomes"]
    assert (outcomes["failures"]["given"], outcomes["feedback"]["useful"]) == (1, 1)


def test_an_agent_gives_feedback_over_mcp(project, lesson):
    with in_process(project) as agent:
        assert agent.call("feedback", lesson="locked", verdict="noise")["feedback"][0]["lesson"] == lesson
        assert len(agent.call("feedback")["feedback"]) == 1
        assert "name the lesson" in agent.error("feedback", undo=True)
        assert len(agent.call("feedback", lesson="locked", undo=True)["taken_back"]) == 1
        assert agent.call("feedback")["feedback"] == []


def test_the_variable_silences_the_hook_and_records_nothing(project, lesson, monkeypatch):
    monkeypatch.setenv("HARDWON_HOOK", "off")
    assert Conversation(project).start() == Conversation(project).fail() == ""
    assert last_run(project.workspace, "claude") is None
    monkeypatch.delenv("HARDWON_HOOK")
    assert lesson in Conversation(project).fail()
    assert last_run(project.workspace, "claude")
    assert last_run(project.workspace, "codex") is None


def test_a_setting_switches_off_one_kind_and_the_users_own_overrules_it(project, lesson):
    project.write("hardwon.toml", "[hook]\ngreeting = false\nnudge = false\nprompt = false\n")
    agent = Conversation(project)
    assert agent.start() == agent.say("That worked") == agent.say(QUESTION) == ""
    assert lesson in agent.fail()
    config_home().mkdir(parents=True)
    (config_home() / "config.toml").write_text("[hook]\nprompt = true\nfailure = false\n")
    assert Conversation(project).fail() == ""
    assert lesson in Conversation(project).say(QUESTION)
    (config_home() / "config.toml").write_text("[hook]\nnudges = false\n")
    Conversation(project).fail()
    assert "nudges" in logged()[-1]


def test_the_person_sees_one_line_for_a_lesson_unless_it_is_switched_off(project, lesson):
    def reply(name, **fields):
        return json.loads(answer(Conversation(project).payload(name, **fields).encode()))

    headline = f'hardwon: gave the agent the lesson "Ledger flush locks the database" ({lesson})'
    assert reply("UserPromptSubmit", prompt=QUESTION)["systemMessage"] == headline
    assert "systemMessage" not in reply("SessionStart")
    project.write("hardwon.toml", "[hook]\nheadline = false\n")
    assert list(reply("UserPromptSubmit", prompt=QUESTION)) == ["hookSpecificOutput"]


def test_stats_count_a_pass_of_the_command_that_brought_the_lesson_and_the_characters(project, lesson, repo):
    agent, other = Conversation(project), Conversation(project)
    told = agent.start() + agent.fail(command="pytest tests/a.py") + other.fail()
    other.succeed("ruff check")
    other.succeed("pytest &")
    agent.succeed("pytest")
    agent.succeed("pytest")
    repo.feedback("locked", "useful")
    outcomes = repo.stats()["outcomes"]
    assert outcomes["failures"] == {"given": 2, "passed": 1}
    assert (outcomes["characters"], outcomes["conversations"]) == (len(told), 2)
    assert outcomes["by_lesson"] == [
        {"lesson": lesson, "given": 2, "passed": 1, "mended": 0, "useful": 1, "noise": 0, "wrong": 0}
    ]
    assert "2 lessons given at a failure; after 1 the command passed" in project.run("stats").stdout
    assert "flushing" not in (project.workspace.shared_state_dir / "outcomes.jsonl").read_text()


def test_stats_count_a_finding_that_was_mended_but_not_one_that_was_committed(project, repo):
    guarded(project)
    agent = Conversation(project)
    sleep_in(project, agent, "src/a.py")
    sleep_in(project, agent, "src/b.py")
    sleep_in(project, agent, "src/a.py", "event.wait()\n")
    sleep_in(project, agent, "src/b.py", "time.sleep(1)\nx = 1\n")
    agent.send("Stop")
    project.commit()
    agent.succeed("git commit -am x", "")
    sleep_in(project, agent, "src/b.py", "time.sleep(1)\nx = 2\n")
    agent.send("Stop")
    assert repo.stats()["outcomes"]["findings"] == {"given": 2, "mended": 1}


def test_run_counts_its_lesson_once_and_follows_noise(project, lesson, repo):
    project.write("job.py", f"raise SystemExit({LOCKED!r})\n")
    command = ("run", "--", sys.executable, "job.py")
    assert lesson in project.run(*command, code=1).stderr
    repo.feedback("locked", "noise")
    assert lesson not in project.run(*command, code=1).stderr
    project.write("job.py", "")
    project.run(*command)
    assert repo.stats()["outcomes"]["failures"] == {"given": 1, "passed": 1}
