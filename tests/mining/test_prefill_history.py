"""Drafts from commits and from debug notes."""

import pytest

from hardwon.mining import draft_from_debug_note, draft_from_git
from hardwon.mining.history.candidates import find_candidates
from hardwon.mining.prefill.prose import stated_cause
from hardwon.workspace.errors import HardwonError
from tests.project import Project

NOTE = """# Debug Session: Export hangs

Status: resolved
Error: TimeoutError: no reply in 30 s

## Investigation Log

Root cause: perhaps DNS.

## Hypotheses

- The pool is too small. Rejected: 100 connections hang too.
- The socket has no timeout. Confirmed.

## Resolution

Root cause: The socket in `src/net.py` had no timeout.
Fix: Pass one.
Regression test: tests/test_net.py
"""


def commit(project, message, code):
    project.write("src/net.py", code)
    return project.commit(message)


def test_a_range_gives_the_error_the_tries_the_fix_the_files_and_the_tests(project):
    start = commit(project, "Add it", "get(url)\n")
    commit(project, "Try a larger pool", "get(url, pool=9)\n")
    project.git("revert", "--no-edit", "HEAD")
    project.write("tests/test_net.py", "def test_dead_peer(): ...\n")
    project.write("CHANGELOG.md", "Fixed.\n")
    body = "The export failed with `TimeoutError: no reply` because the call had no limit.\n\nPass one."
    fix = commit(project, f"fix(net): time out on a dead peer (#12)\n\n{body}", "get(url, timeout=5)\n")
    draft = draft_from_git(project.workspace, f"{start}..HEAD")
    assert draft["title"] == "Time out on a dead peer"
    assert draft["symptoms"] == ["TimeoutError: no reply"]
    assert draft["problem"] == "The export failed with `TimeoutError: no reply`."
    assert draft["cause"] == "The call had no limit."
    assert "Try a larger pool" in draft["tried"]
    assert "+get(url, timeout=5)" in draft["solution"]
    assert "`test_dead_peer`" in draft["prevention"]
    assert (draft["files"], draft["commits"]) == (["src/net.py", "tests/test_net.py"], [fix])


def test_what_a_commit_does_not_say_stays_empty(project):
    commit(project, "Fix the export", "a\n")
    assert not draft_from_git(project.workspace, "HEAD").keys() & {"cause", "root_cause", "problem", "severity"}


@pytest.mark.parametrize(
    ("text", "is_cause"),
    [
        ("Uploads failed because the token had expired.", True),
        ("The broker was never started, causing every request to wait.", True),
        ("It turned out that the clock was in UTC.", True),
        ("Uploads failed because:\n\n1. the token had expired", True),
        ("They are fixed together because they compose.", False),
        ("It probably fails because of the cache.", False),
        ("It was not caused by the cache.", False),
        ("Root cause: unknown", False),
    ],
)
def test_only_a_stated_cause_is_taken(text, is_cause):
    assert stated_cause(text) == (text if is_cause else "")


def test_a_squashed_pull_request_is_read_commit_by_commit(project):
    body = "* fix: deny asks\n\nAn ask blocked the run.\n\nAsks are now denied.\n\n* docs: add the plan\n\n* fix lint"
    commit(project, f"fix: stop hanging (#7)\n\n{body}\n\n---------\n\nCo-authored-by: A <a@example.com>", "")
    draft = draft_from_git(project.workspace, "HEAD")
    assert draft["problem"] == "An ask blocked the run."
    assert draft["solution"].startswith("Deny asks.\n\nAsks are now denied.")
    assert not any(word in str(draft) for word in ("plan", "lint", "authored"))


def test_a_merge_stands_for_its_commits(project):
    commit(project, "Add it", "a\n")
    project.git("switch", "--quiet", "--create", "topic")
    fix = commit(project, "Fix the export", "b\n")
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    assert draft_from_git(project.workspace, "HEAD")["commits"] == [fix]


def test_secrets_in_a_message_or_a_diff_are_redacted(project):
    commit(project, "Fix login\n\nIt failed for https://me:hunter2pass@example.com.", "API_KEY=a8Fk29xLq0Zr7Tb3\n")
    draft = str(draft_from_git(project.workspace, "HEAD"))
    assert "hunter2pass" not in draft
    assert "a8Fk29xLq0Zr7Tb3" not in draft
    assert "redacted" in project.notes[0]


@pytest.mark.parametrize(("revision", "said"), [("--all", "not a commit"), ("HEAD..HEAD", "holds no commits")])
def test_a_wrong_revision_is_named(project, revision, said):
    project.commit()
    with pytest.raises(HardwonError, match=said):
        draft_from_git(project.workspace, revision)


def test_a_shallow_clone_still_gives_the_message(project, tmp_path):
    commit(project, "Add it", "a\n")
    project.write("other.py", "")
    project.commit()
    commit(project, "Fix the export", "b\n")
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    shallow = Project(tmp_path / "shallow")
    draft = draft_from_git(shallow.workspace, "HEAD")
    assert draft["title"] == "Fix the export"
    assert "solution" not in draft
    assert "--unshallow" in shallow.notes[0]


def test_a_captured_candidate_is_a_candidate_no_more(project):
    commit(project, "Add it", "a\n")
    commit(project, "Fix the export\n\nIt hung on a dead peer.", "b\n")
    [found] = find_candidates(project.workspace)
    project.run("capture", "--from-git", ",".join(found.commits), "--severity", "low", "--root-cause", "wrong_api")
    assert find_candidates(project.workspace) == []


@pytest.mark.parametrize("saved", [NOTE.encode(), NOTE.replace("\n", "\r\n").encode("utf-16")], ids=["clean", "utf-16"])
def test_a_debug_note_gives_what_it_settled(project, saved):
    project.write("src/net.py", "")
    project.write(".harness/debug/active/export.md", saved)
    draft = draft_from_debug_note(project.workspace)
    assert (draft["title"], draft["symptoms"]) == ("Export hangs", ["TimeoutError: no reply in 30 s"])
    assert draft["tried"] == "- The pool is too small. Rejected: 100 connections hang too."
    assert draft["cause"] == "The socket in `src/net.py` had no timeout."
    assert (draft["solution"], draft["files"]) == ("Pass one.", ["src/net.py"])


def test_a_debug_note_under_way_gives_no_cause(project):
    project.write("note.md", NOTE.partition("- The socket")[0] + "\n## Resolution\n\n(filled in when resolved)\n")
    assert not draft_from_debug_note(project.workspace, "note.md").keys() & {"cause", "solution"}


def test_a_linked_debug_note_is_not_read_from_outside(project, tmp_path):
    (tmp_path / "outside.md").write_text(NOTE)
    (project.root / ".harness/debug/active").mkdir(parents=True)
    (project.root / ".harness/debug/active/a.md").symlink_to(tmp_path / "outside.md")
    with pytest.raises(HardwonError, match="no debug note"):
        draft_from_debug_note(project.workspace)
    with pytest.raises(HardwonError, match="outside the repository"):
        draft_from_debug_note(project.workspace, ".harness/debug/active/a.md")


@pytest.mark.parametrize(
    ("body", "problem", "cause"),
    [
        ("We saw it twice. It hung\nbecause the peer was dead.", "We saw it twice. It hung.", "The peer was dead."),
        ("It hung because net.get waits for ever.", "It hung.", "net.get waits for ever."),
        ("It had no limit, causing a hang.", "It had no limit, causing a hang.", "It had no limit."),
        ("It hung because of a dead peer.", "It hung because of a dead peer.", "It hung because of a dead peer."),
    ],
)
def test_a_sentence_is_parted_into_problem_and_cause_where_both_halves_stand_alone(project, body, problem, cause):
    commit(project, f"Fix the export\n\n{body}", "a\n")
    draft = draft_from_git(project.workspace, "HEAD")
    assert (draft["problem"], draft["cause"]) == (problem, cause)


def test_a_debug_note_pasted_with_no_break_spaces_and_colours_reads_the_same(project):
    project.write("plain.md", NOTE)
    project.write("pasted.md", "\x1b[1m" + NOTE.replace("# ", "#\xa0").replace("- ", "-\xa0"))
    draft = draft_from_debug_note(project.workspace, "pasted.md")
    assert draft["title"] == "Export hangs"
    assert draft == draft_from_debug_note(project.workspace, "plain.md")


@pytest.mark.parametrize(
    "trouble", ["Without this, the export fails on a dead peer.", "The old client never gave up.", "It was hanging."]
)
def test_trouble_that_is_told_after_the_remedy_is_the_problem(project, trouble):
    commit(project, f"Fix the export\n\nPass a timeout. {trouble}", "a\n")
    draft = draft_from_git(project.workspace, "HEAD")
    assert draft["problem"] == trouble
    assert draft["solution"].startswith("Pass a timeout.\n")


def test_files_are_named_as_they_are_today_and_a_bystander_decides_nothing(project):
    project.write(".gitignore", "*.log\n")
    fix = commit(project, "Fix the export", "get(url, timeout=5)\n")
    project.git("mv", "src/net.py", "src/peer.py")
    scoped = project.commit("fix(transport): rename it")
    draft = draft_from_git(project.workspace, fix)
    assert draft["files"] == ["src/peer.py", ".gitignore"]
    assert (draft["module"], draft["resolution_type"]) == ("net", "code_fix")
    assert draft_from_git(project.workspace, scoped)["module"] == "transport"


def test_what_something_failed_with_is_the_symptom(project):
    commit(project, 'Fix the export\n\nEach batch failed with "Expecting value: line 1".', "a\n")
    assert draft_from_git(project.workspace, "HEAD")["symptoms"] == ["Expecting value: line 1"]


@pytest.mark.parametrize("body", ["", "Fix the export.", "* fix: the export"])
def test_a_solution_shows_the_change_and_never_repeats_the_title(project, body):
    commit(project, "Add it", "get(url)\n")
    commit(project, f"Fix the export\n\n{body}", "get(url, timeout=5)\n")
    solution = draft_from_git(project.workspace, "HEAD")["solution"]
    assert solution.startswith("Changed `src/net.py`:\n\n```diff")
    assert "export" not in solution


def test_a_long_change_is_shown_in_part(project):
    lines = [f"step({number})\n" for number in range(30)]
    commit(project, "Add it", "".join(["get(url)\n", *lines]))
    fix = commit(project, "Fix the export", "".join(["get(url, timeout=5)\n", *lines, "more()\n" * 60]))
    solution = draft_from_git(project.workspace, "HEAD")["solution"]
    assert f"`git show {fix[:8]}` has the whole change" in solution
    assert "+get(url, timeout=5)" in solution
    assert "more()" not in solution
