"""Past fix commits, which `recall` offers where no lesson applies."""

import json
import shutil
import sys

import pytest

from hardwon.mining import find_past_fixes
from hardwon.workspace import Workspace
from tests.agents.mcp_client import connected
from tests.mining.test_candidates import change

ERROR = "UnicodeDecodeError: invalid continuation byte while importing the supplier catalogue"
WHY = "The supplier sends Latin-1: an invalid byte in UTF-8."
FIX = f"Fix UnicodeDecodeError when importing the supplier catalogue\n\n{WHY}"


def found(project, text=ERROR):
    return [each.commit for each in find_past_fixes(project.workspace, text, 3)]


def index_folder(project):
    [folder] = [each for each in project.workspace.cache_dir.glob("fixes-*") if each.is_dir()]
    return folder


@pytest.fixture
def fix(project):
    change(project, "Start")
    change(project, "Fix the rounding of totals", "src/totals.py")
    change(project, "feat: importing the supplier catalogue", "src/catalogue.py")
    return change(project, FIX, "src/catalogue.py", line=5)


def test_a_fix_is_found_by_its_message_with_the_command_that_drafts_its_lesson(project, fix):
    [past] = find_past_fixes(project.workspace, ERROR, 3)
    assert (past.commit, past.files) == (fix, ["src/catalogue.py"])
    assert past.message == WHY
    assert past.command == f"hardwon capture --from-git {fix[:8]}"
    assert "UnicodeDecodeError" in past.why


@pytest.mark.parametrize("text", ["the label printer jams on the supplier's paper rolls", "", "the", "a:b (c* OR"])
def test_another_problem_finds_nothing(project, fix, text):
    assert found(project, text) == []


@pytest.mark.parametrize(
    ("file", "added"),
    [
        ("tests/test_tax.py", "def test_vat_exempt_postcode():\n    assert vat_exempt(postcode)\n"),
        ("src/tax.py", "def vat_exempt(postcode):\n    return postcode in exempt_postcodes or vat_exempt_zone\n"),
        ("CHANGELOG.md", "- An exempt postcode is charged no VAT: see vat_exempt.\n"),
    ],
)
def test_a_fix_is_found_by_its_tests_its_code_or_its_entry_in_the_change_log(project, fix, file, added):
    project.write(file, added)
    project.write("src/checkout.py", "rate = 0\n")
    commit = project.commit("Fix it properly")
    project.write("src/other.py", "pass\n")
    project.write(
        "tests/test_other.py", "def test_refund_keeps_its_currency():\n    assert refund.currency == paid\n" * 3
    )
    project.commit("Fix something else")
    assert found(project, "vat_exempt postcode") == [commit]


def test_a_fix_need_not_call_itself_one_if_it_comes_with_a_test(project, fix):
    project.write("tests/test_paths.py", "def test(): ...\n")
    commit = change(project, "Use pathlib for relative symlinks")
    project.write("tests/test_more.py", "def test(): ...\n")
    change(project, "Add an option for relative symlinks with pathlib")
    assert found(project, "relative symlinks") == [commit]


def test_only_new_commits_are_indexed(project, fix):
    assert found(project) == [fix]
    segments = {file: file.stat().st_mtime_ns for file in index_folder(project).glob("*.store")}
    later = change(project, "Fix the deadlock between the mailer and the scheduler", "src/mail.py")
    assert found(project, "mailer scheduler deadlock") == [later]
    assert found(project) == [fix]
    assert segments
    assert {file: file.stat().st_mtime_ns for file in segments} == segments


def test_a_fix_that_is_not_in_this_history_is_not_offered(project, fix):
    assert found(project) == [fix]
    project.git("commit", "--amend", "--no-edit", "--date", "2020-01-01T00:00:00")
    amended = project.workspace.git.resolve("HEAD")
    assert found(project) == [amended]
    project.git("reset", "--hard", "HEAD~")
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "--quiet", "--prune=now")
    assert found(project) == []


def test_a_shallow_clone_that_is_deepened_gains_its_older_fixes(project, fix, tmp_path):
    change(project, "Tidy", "src/totals.py", line=9)
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    assert find_past_fixes(Workspace(tmp_path / "clone"), ERROR, 3) == []
    project.git("-C", str(tmp_path / "clone"), "fetch", "--quiet", "--unshallow")
    assert [each.commit for each in find_past_fixes(Workspace(tmp_path / "clone"), ERROR, 3)] == [fix]


def test_a_damaged_or_unwritable_index_still_answers(project, fix):
    assert found(project) == [fix]
    (index_folder(project) / "meta.json").write_text("{")
    assert found(project) == [fix]
    shutil.rmtree(project.workspace.cache_dir)
    project.workspace.cache_dir.write_text("a file where the folder should be")
    assert found(project) == [fix]


def test_a_secret_in_a_message_is_not_shown(project):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    change(project, f"{FIX} It was fetched with {token}.")
    [past] = find_past_fixes(project.workspace, ERROR, 3)
    assert token not in repr(past)


def test_without_git_or_commits_there_are_none(project, tmp_path):
    (tmp_path / "plain").mkdir()
    assert find_past_fixes(Workspace(tmp_path / "plain"), ERROR, 3) == found(project) == []


def test_recall_offers_it_under_its_own_key_until_a_lesson_applies(project, fix):
    shown = project.run("recall", ERROR).stdout
    assert "[past commit, not a lesson]" in shown
    assert f"$ hardwon capture --from-git {fix[:8]}" in shown
    answer = project.json("recall", ERROR)
    assert (answer["hits"], [each["commit"] for each in answer["past_fixes"]]) == ([], [fix])
    with connected(project.root) as agent:
        assert agent.call("recall", text=ERROR)["past_fixes"] == answer["past_fixes"]
    project.lesson("latin-1", "The supplier catalogue is Latin-1", problem=f"`{ERROR}`")
    answer = project.json("recall", ERROR)
    assert (answer["hits"][0]["confident"], answer["past_fixes"]) == (True, [])


def test_it_is_never_given_unasked(project, fix):
    project.lesson("other", problem="Labels are printed upside down.")
    done = project.run("run", "--", sys.executable, "-c", f"raise SystemExit({ERROR!r})", code=1)
    assert fix[:8] not in done.stdout + done.stderr
    failure = {"tool_name": "Bash", "tool_input": {"command": "python load.py"}, "error": f"Exit code 1\n{ERROR}"}
    for name, event in ("PostToolUseFailure", failure), ("UserPromptSubmit", {"prompt": ERROR}):
        event = event | {"hook_event_name": name, "session_id": "one", "cwd": str(project.root)}
        assert fix[:8] not in project.run("hook", stdin=json.dumps(event)).stdout
    assert not list(project.workspace.cache_dir.glob("fixes-*"))


def test_the_error_in_a_log_counts_for_more_than_its_first_line(project, fix):
    change(project, "Fix the test session that starts twice", "src/session.py")
    assert found(project, f"===== test session starts =====\ncollected 3 items\n\nE   {ERROR}\n1 failed") == [fix]
