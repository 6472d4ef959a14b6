import pytest

from hardwon.workspace.places import state_home
from tests.agents.conversation import UNRELATED, Conversation, index

OFFER = "`hardwon capture`"


@pytest.fixture
def agent(project):
    index(project)
    return Conversation(project)


def test_passing_after_a_struggle_hands_over_the_error_the_dead_ends_and_the_files(agent):
    agent.struggle("KeyError: 'total'")
    agent.start("compact")
    told = agent.succeed("cd . && pytest -q | tail")
    assert told.splitlines()[2:] == [
        "- Command: `pytest`",
        "- Error: KeyError: 'total'",
        "- Did not work: src/app.py `retries = 5` → the same error",
        "- Did not work: src/app.py `timeout = 30` → the same error",
        "- Last change: src/app.py `mode = 'wal'`",
        "- Files: src/app.py",
    ]
    assert "after failing 3 times" in told
    assert OFFER in told


def test_one_problem_is_nudged_once_and_the_next_again(agent):
    agent.struggle()
    assert OFFER in agent.succeed()
    assert agent.succeed() == agent.say("That worked!") == agent.say("document this") == ""
    agent.struggle("KeyError: 'total'")
    told = agent.succeed()
    assert "KeyError" in told
    assert "curl" not in told


def test_ordinary_progress_is_not_nudged(agent):
    for _ in range(3):
        agent.fail("NameError: a")
        agent.edit()
        assert agent.succeed() == ""
    for error in ("NameError: a", "TypeError: b"):
        agent.fail(error)
        agent.edit()
    assert agent.succeed() == ""


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("npm run lint:fix", "Error: no-unused-vars"),
        ("uv run mypy src", "Found 2 errors"),
        ("git commit -m x", "error: the pre-commit script failed"),
        ("make", "src/pay.ts(3,5): error TS2322: Type '{}' is not assignable"),
        ("go test ./...", "pay/pay.go:15:2: undefined: total"),
        ("cd api && pytest", "bash: cd: api: No such file or directory"),
    ],
)
def test_a_struggle_with_a_checker_a_compiler_or_the_shell_is_not_nudged(agent, command, error):
    agent.struggle(error, command)
    assert agent.succeed(command) == ""


def test_a_compile_error_on_the_way_does_not_hide_a_real_struggle(agent):
    agent.fail("SyntaxError: invalid syntax", "pytest tests/test_format.py")
    agent.struggle(command="pytest tests/test_format.py")
    assert OFFER in agent.succeed()


def test_adjusting_only_the_tests_is_not_nudged(agent):
    for _ in range(3):
        agent.fail("AssertionError: 3 != 4")
        agent.edit("tests/test_pay.py")
    assert agent.succeed() == ""


@pytest.mark.parametrize("first", [{"path": "test_repro.py"}, {"path": "README.md"}, {"new": "print(total)"}])
def test_an_edit_that_was_no_attempt_at_a_fix_is_no_dead_end(agent, first):
    for edit in (first, {}):
        agent.fail(UNRELATED)
        agent.edit(**edit)
    assert agent.succeed() == ""


def test_a_struggle_that_ends_by_changing_the_test_is_not_nudged(agent):
    agent.struggle()
    agent.fail(UNRELATED)
    agent.edit("tests/test_pay.py")
    assert agent.succeed() == ""


def test_passing_once_the_work_is_stashed_is_no_fix(agent):
    agent.struggle()
    agent.fail(UNRELATED)
    agent.succeed("git stash")
    assert agent.succeed() == ""


def test_running_it_again_to_see_more_is_no_struggle(agent):
    for command in ("pytest", "pytest -vv", "pytest -vv 2>&1 | tail -80"):
        agent.fail(UNRELATED, command)
    agent.edit()
    assert agent.succeed() == ""


def test_one_real_dead_end_is_enough(agent):
    for _ in range(2):
        agent.fail(UNRELATED)
        agent.edit()
    assert OFFER in agent.succeed()


def test_a_flaky_command_that_passes_with_no_edit_is_not_nudged(agent):
    agent.edit()
    for _ in range(4):
        agent.fail(UNRELATED, "npm install")
    assert agent.succeed("npm install") == ""


def test_an_edit_made_by_the_shell_counts(agent):
    for _ in range(3):
        agent.fail(UNRELATED)
    agent.succeed("pip install 'urllib3<2'")
    assert "Last change: `pip install 'urllib3<2'`" in agent.succeed()


def test_another_commands_success_or_a_masked_failure_solves_nothing(agent):
    agent.struggle()
    assert agent.succeed("ls") == agent.succeed("ruff check") == agent.succeed("pytest | tail", "1 failed") == ""
    assert agent.succeed(tool_input={"command": "pytest", "run_in_background": True}) == ""
    assert OFFER in agent.succeed()


def test_each_copy_of_a_doubly_registered_hook_does_not_count_as_a_failure(agent):
    for _ in range(3):
        agent.fail(UNRELATED, tool_use_id="same")
    agent.edit()
    assert agent.succeed() == ""


def test_the_user_saying_so_is_nudged_once_with_what_was_seen(agent):
    agent.fail("KeyError: 'total'")
    agent.edit()
    assert agent.say("not fixed yet") == ""
    assert "KeyError: 'total'" in agent.say("That worked")
    assert agent.say("solved, thanks") == ""


def test_a_request_is_answered_again_after_compaction(agent):
    agent.struggle("KeyError: 'total'")
    agent.succeed()
    agent.start("compact")
    assert agent.say("fixed") == ""
    assert "retries = 5" in agent.say("document this")


def test_a_problem_that_was_captured_is_not_nudged(agent):
    agent.struggle()
    agent.succeed("hardwon capture draft.yaml")
    assert agent.succeed() == agent.say("solved") == ""


def test_a_subagents_fix_is_handed_to_the_main_agent(agent):
    agent.struggle(agent_id="a1")
    assert agent.succeed(agent_id="a1") == ""
    assert "retries = 5" in agent.succeed("ls")
    assert agent.succeed("ls") == ""


@pytest.mark.parametrize(
    ("prompt", "language"),
    [("解决了", "用中文"), ("C一下", "用中文"), ("まとめる", "日本語で"), ("capturemos aprendizajes", "en español")],
)
def test_the_nudge_is_in_the_triggers_language_and_asks_for_a_lesson_in_it(agent, prompt, language):
    assert language in agent.say(prompt)


def test_an_unasked_nudge_is_in_the_conversations_language(agent):
    agent.say("为什么测试一直失败")
    agent.say("ok")
    agent.struggle()
    assert "失败 3 次" in agent.succeed()


def test_secrets_reach_neither_the_nudge_nor_the_disk(agent):
    secrets = ["hunter2hunter2", "ghp_" + "a1B2" * 9, "s3cr3tvalue9", "plainword", "ana@corp.io"]
    command = f"deploy --password {secrets[0]} prod"
    agent.say(f"My address is {secrets[4]}")
    agent.struggle(f"error: bad token {secrets[1]} for {secrets[4]}", command)
    agent.edit(new=f"API_KEY={secrets[2]}")
    agent.edit(".env", new=f"DB={secrets[3]}")
    told = agent.succeed(command)
    stored = "".join(file.read_text() for file in state_home().rglob("*") if file.is_file())
    assert "error: bad token [REDACTED]" in told
    assert [secret for secret in secrets if secret in told + stored] == []


def test_a_long_struggle_still_fits(agent):
    for number in range(30):
        agent.fail("\n".join(f"Error: {letter * (number + 1)} {'word ' * 90}" for letter in "abc"), "make " + "x" * 300)
        agent.edit(f"src/{'deep/' * 30}{number}.py", new="y " * 200)
    told = agent.succeed("make " + "x" * 300)
    assert 500 < len(told) <= 700
    assert "- Files: " in told


def test_a_torn_journal_loses_only_its_torn_line(agent):
    agent.struggle()
    (journal,) = state_home().rglob("journal.jsonl")
    journal.write_bytes(journal.read_bytes() + b'7\n{"kind": "fai')
    assert OFFER in agent.succeed()


def commit(project, agent, subject, path="src/pay.py", date=None):
    project.write(path, subject)
    project.commit(subject, date)
    return agent.succeed("git add -A && git commit -qm 'A message'", "")


def test_a_fix_that_takes_several_commits_is_nudged_once(project, agent):
    assert commit(project, agent, "Fix the double charge") == ""
    told = commit(project, agent, "Fix the double charge on retry")
    assert all(part in told for part in ("took 2 commits", "Fix the double charge;", "Files: src/pay.py"))
    assert commit(project, agent, "Really fix it") == ""


def test_features_typos_old_fixes_and_fixes_elsewhere_are_not_one_fix(project, agent):
    project.write("src/pay.py", "")
    project.commit("Fix last year's bug", "2020-01-01T00:00:00")
    assert commit(project, agent, "Add refunds") == commit(project, agent, "Fix a typo") == ""
    assert commit(project, agent, "Fix the cart", "src/cart.py") == commit(project, agent, "Fix the charge") == ""
