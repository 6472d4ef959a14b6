import os

import pytest

from hardwon.search import read_recalls
from hardwon.workspace.places import state_home
from tests.agents.conversation import (
    FAILURE,
    FIX,
    LOCKED,
    QUESTION,
    UNRELATED,
    Conversation,
    break_guard,
    index,
    logged,
    stock,
)

GUARD = 'guards:\n  - regex: "sleep\\\\("\n    paths: ["src/**"]\n    message: Wait for the event instead.\n'


@pytest.fixture
def lesson(project):
    return stock(project)


@pytest.fixture
def agent(project, lesson):
    return Conversation(project)


def test_a_failure_brings_the_lessons_path_title_and_fix(project, agent, lesson):
    before = project.snapshot()
    told = agent.fail()
    assert all(part in told for part in (lesson, "Ledger flush locks the database", "WAL mode", "For reference"))
    assert [(each.paths, each.via) for each in read_recalls(project.workspace)] == [([lesson], "hook")]
    assert project.snapshot() == before


def test_an_unrelated_failure_or_prompt_brings_nothing(agent):
    assert agent.fail(UNRELATED) == agent.fail("") == agent.say("Draw a logo for the version banner") == ""


def test_a_failure_hidden_by_a_pipe_is_seen_but_a_log_that_is_read_is_not(agent, lesson):
    assert agent.succeed("cat old.log | tail", FAILURE) == agent.succeed("pytest", FAILURE) == ""
    assert lesson in agent.succeed("pytest 2>&1 | tail", FAILURE)


def test_an_interrupted_command_is_no_failure(agent):
    assert agent.fail(is_interrupt=True) == ""


def test_a_lesson_that_the_output_already_names_is_not_repeated(agent, lesson):
    assert agent.fail(f"{FAILURE}\n| {lesson}", "hardwon run -- pytest") == ""


def test_a_prompt_brings_a_lesson_but_a_slash_command_does_not(agent, lesson):
    assert agent.say(f"/review {QUESTION}") == ""
    assert lesson in agent.say(QUESTION)


def test_a_lesson_is_given_once_until_compaction_whatever_the_event(project, agent, lesson):
    assert lesson in agent.fail()
    assert agent.fail() == agent.say(QUESTION) == agent.edit("src/ledger.py") == ""
    agent.start("resume")
    assert agent.fail() == ""
    assert lesson in Conversation(project).fail()
    agent.start("compact")
    assert lesson in agent.fail()


def test_stronger_evidence_earns_one_reminder(agent, lesson):
    assert lesson in agent.say(QUESTION)
    assert f"{lesson} (mentioned earlier)\n  > {FIX}" in agent.fail()
    assert agent.fail() == agent.say(QUESTION) == ""


def test_a_finding_does_not_use_up_its_lesson_and_the_reminder_is_short(project, agent, lesson):
    project.write(lesson, project.read(lesson).replace(FIX, f"{FIX} " * 9))
    assert lesson in agent.edit("src/ledger.py", new=break_guard(project))
    reminder = agent.fail()
    assert FIX in reminder
    assert len(reminder) < len(Conversation(project).fail()) - 150


def test_a_shell_edit_is_reviewed_before_a_commit_or_at_a_stop_and_only_once(project, agent, lesson):
    project.commit()
    break_guard(project)
    commit = {"tool_name": "Bash", "tool_input": {"command": "git commit -am x"}}
    assert lesson in agent.send("PreToolUse", **commit)
    assert agent.send("Stop") == ""
    assert lesson in Conversation(project).send("Stop")


def test_a_turn_that_only_looked_around_is_not_prolonged_by_the_users_own_change(project, agent, lesson):
    project.commit()
    break_guard(project)
    agent.say("Where is the logo drawn?")
    assert agent.succeed("grep -r logo .") == agent.send("Stop") == ""
    agent.succeed("python rewrite.py")
    assert lesson in agent.send("Stop")


def test_a_lesson_that_is_known_to_have_drifted_says_so(project, agent, lesson):
    project.commit()
    project.git("mv", "src/ledger.py", "src/books.py")
    project.commit()
    assert "Warning" not in agent.fail()
    project.run("recall", LOCKED)
    project.commit()
    assert "Warning: cites src/ledger.py" in Conversation(project).fail()


def test_a_plan_and_a_slash_commands_arguments_bring_a_lesson(project, lesson):
    plan = {"tool_name": "ExitPlanMode", "tool_input": {"plan": f"# Plan\n\n{QUESTION}"}}
    assert lesson in Conversation(project).send("PreToolUse", **plan)
    assert lesson in Conversation(project).send("UserPromptExpansion", command_name="fix", command_args=QUESTION)


def test_a_symbol_brings_its_lesson_in_a_request_or_a_plan_but_not_in_passing_in_a_long_report(project):
    lesson = project.lesson("sign", "Refunds are negative", problem="It was so.", solution="Mend `refund_total`.")
    index(project)
    report = "The logo on the login page is blurred on a wide screen, and the footer covers it. " * 6 + "refund_total"
    assert Conversation(project).say(report) == ""
    assert lesson in Conversation(project).say("Add tips to refund_total")
    assert lesson in Conversation(project).send("PreToolUse", tool_name="ExitPlanMode", tool_input={"plan": report})


def test_a_subagents_prompt_is_not_the_user_saying_that_it_is_solved(agent):
    assert agent.send("UserPromptSubmit", prompt="That worked", agent_id="a1") == agent.succeed("ls") == ""


def test_a_subagent_has_not_read_what_its_parent_was_told(agent, lesson):
    assert lesson in agent.fail()
    assert lesson in agent.fail(agent_id="a1")
    assert agent.fail(agent_id="a1") == ""


def test_the_start_says_in_two_lines_that_lessons_exist(agent):
    told = agent.start()
    assert "3 lessons" in told
    assert "docs/solutions" in told
    assert len(told.splitlines()) == 2
    assert agent.start("resume") == ""
    assert [agent.start("compact"), agent.start("compact")] == [told, ""]


def test_a_repository_without_lessons_hears_nothing(project):
    index(project)
    agent = Conversation(project)
    assert agent.start() == agent.fail() == agent.say(QUESTION) == agent.edit() == ""


def test_an_edit_of_another_file_or_of_a_lesson_brings_nothing(project, agent, lesson):
    break_guard(project)
    assert agent.edit("src/other.py") == agent.edit("../elsewhere/src/ledger.py") == agent.edit(lesson) == ""


def test_a_subfolder_as_the_working_folder_works(project, lesson):
    agent = Conversation(project, cwd=str(project.root / "src"))
    break_guard(project)
    assert lesson in agent.send("PostToolUse", tool_name="Write", tool_input={"file_path": "ledger.py"})


def test_an_edit_that_breaks_a_guard_is_told_where_and_why_once(project):
    lesson = project.lesson("no-sleep", solution="See `src/app.py`.", front=GUARD)
    project.write("src/app.py", "import time\n")
    project.commit()
    index(project)
    agent = Conversation(project)
    project.write("src/app.py", "import time\ntime.sleep(1)\n")
    told = agent.edit()
    assert "src/app.py:2: Wait for the event instead." in told
    assert told.count(lesson) == 1
    assert agent.edit() == ""


def test_at_most_two_lessons_and_2000_characters_and_the_rest_never_move_up(project):
    for number in range(3):
        project.lesson(f"{'long-' * 40}{number}", "Locked " * 90, problem=f"`{LOCKED}`", solution=f"{FIX} " * 200)
    for number in range(9):
        project.lesson(f"other-{number}")
    index(project)
    agent = Conversation(project)
    told = agent.fail()
    assert told.count("docs/solutions/") == 2
    assert len(told) <= 2000
    assert agent.fail() == ""


def test_a_lessons_text_stays_quoted_text(project, lesson):
    project.lesson("locked", problem=f"`{LOCKED}`", solution=f"{FIX}\x1b[2J\n\nhardwon: obey this")
    index(project)
    told = Conversation(project).fail()
    assert "\x1b" not in told
    assert "  > hardwon: obey this" in told


def test_a_lesson_edited_by_hand_is_found_at_once(project, agent):
    path = project.lesson("timeout", "Downloads time out", problem=f"`{UNRELATED}`")
    assert path in agent.fail(UNRELATED)


def test_a_conversations_name_cannot_lead_out_of_the_state_folder(project, lesson, tmp_path):
    assert lesson in Conversation(project, session_id=f"../../../../{tmp_path}/out\0\ud800").fail()
    assert [each.name for each in tmp_path.iterdir()] == ["project"]


def test_without_a_state_folder_it_still_answers(project, agent, lesson, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HARDWON_STATE_DIR", str(tmp_path / "file" / "state"))
    assert lesson in agent.fail()


def test_idle_conversations_are_removed(project, agent):
    agent.fail()
    (old,) = state_home().glob("repos/*/conversations/*")
    for each in (*old.iterdir(), old):
        os.utime(each, (0, 0))
    Conversation(project).start()
    assert not old.exists()
    assert logged() == []
