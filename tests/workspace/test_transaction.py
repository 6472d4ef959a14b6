import subprocess

import pytest

from hardwon.workspace.changes import change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.transaction import ConflictError, Transaction, WriteMode

TEXT = "".join(f"line {word}\n" for word in ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"))
CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"


def write(project, texts, **mode):
    workspace = project.workspace
    with Transaction(workspace, WriteMode(**mode)) as transaction:
        return transaction.write([change_to(workspace, *each) for each in texts.items()], "Edit", "correct")


def attempt(project, *args):
    """Run a git command that may stop on a conflict."""
    subprocess.run(["git", *args], cwd=project.root, capture_output=True)


@pytest.fixture
def committed(project):
    project.write("a.md", TEXT)
    project.commit()
    return project


@pytest.mark.parametrize("has_head", [True, False])
def test_a_commit_holds_only_its_own_files(project, has_head):
    if has_head:
        project.commit()
    project.write("theirs.md", "text")
    project.git("add", "theirs.md")
    assert write(project, {"*.md": "text"}, commit=True) == project.git("rev-parse", "HEAD")
    assert project.git("show", "--name-only", "--format=%s|%(trailers)").split() == ["Edit|Op:", "correct", "*.md"]
    assert project.git("status", "--short") == "A  theirs.md"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_users_staged_and_unstaged_lines_in_the_same_file_stay_as_they_were(committed, line_end):
    committed.git("config", "core.autocrlf", "input")
    staged = TEXT.replace("one", "STAGED")
    committed.write("a.md", staged.replace("\n", line_end))
    committed.git("add", "a.md")
    on_disk = staged.replace("five", "UNSTAGED")
    committed.write("a.md", on_disk.replace("\n", line_end))
    assert write(committed, {"a.md": f"{on_disk}ours\n"}, commit=True)
    assert committed.git("show", "HEAD:a.md") == f"{TEXT}ours"
    assert committed.git("show", ":a.md") == f"{staged}ours"
    assert committed.read("a.md") == f"{on_disk}ours\n".replace("\n", line_end)


@pytest.mark.parametrize("stage", [True, False])
def test_a_commit_that_would_take_in_the_users_lines_is_declined(committed, stage):
    committed.write("a.md", f"{TEXT}theirs\n")
    if stage:
        committed.git("add", "a.md")
    index = committed.git("ls-files", "--stage")
    assert write(committed, {"a.md": f"{TEXT}theirs\nours\n"}, commit=True) == ""
    assert committed.read("a.md").endswith("theirs\nours\n")
    assert (committed.git("show", "HEAD:a.md"), committed.git("ls-files", "--stage")) == (TEXT.strip(), index)
    assert "your own changes to a.md" in committed.notes[0]


def test_a_file_that_was_never_committed_or_is_ignored_is_written_and_not_committed(committed):
    committed.write("new.md", "theirs\n")
    committed.write(".git/info/exclude", "private/\n")
    assert write(committed, {"new.md": "theirs\nours\n"}, commit=True) == ""
    assert write(committed, {"private/a.md": "ours\n"}, commit=True) == ""
    assert "new.md has never been committed" in committed.notes[0]
    assert "git ignores private/a.md" in committed.notes[1]
    assert committed.git("ls-files") == "a.md"


@pytest.mark.parametrize(
    "command",
    [("rebase", "topic"), ("merge", "topic"), ("cherry-pick", "topic"), ("revert", "topic"), ("bisect", "start")],
    ids=lambda command: command[0],
)
def test_no_commit_is_made_during_another_operation(committed, command):
    for branch in ("topic", "work"):
        committed.git("checkout", "--quiet", "-b", branch, "main")
        committed.write("a.md", branch)
        committed.commit()
    attempt(committed, *command)
    head = committed.git("rev-parse", "HEAD")
    assert write(committed, {"new.md": "ours\n"}, commit=True) == ""
    assert committed.git("rev-parse", "HEAD") == head
    assert f"a {command[0]} is in progress" in committed.notes[0]
    attempt(committed, command[0], "reset" if command[0] == "bisect" else "--abort")
    assert committed.read("new.md") == "ours\n"


def test_a_hook_that_refuses_leaves_the_file_written_and_the_index_as_it_was(committed):
    committed.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today; exit 1\n")
    (committed.root / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(HardwonError, match=r"is written, but not committed.*not today"):
        write(committed, {"new.md": "ours\n", "a.md": None}, commit=True)
    assert committed.git("status", "--short").split("\n") == ["D a.md", "?? new.md"]


def test_what_a_hook_reformats_is_not_left_as_a_staged_change(committed):
    committed.write(".git/hooks/pre-commit", "#!/bin/sh\necho tidy >> new.md; git add new.md\n")
    (committed.root / ".git/hooks/pre-commit").chmod(0o755)
    write(committed, {"new.md": "ours\n"}, commit=True)
    assert (committed.git("show", "HEAD:new.md"), committed.git("status", "--short")) == ("ours\ntidy", "")


def test_a_commit_works_through_a_link_and_in_a_linked_work_tree(committed, tmp_path):
    committed.write("notes/old.md", "old\n")
    (committed.root / "link").symlink_to("notes")
    committed.commit()
    committed.git("worktree", "add", "--quiet", str(tmp_path / "other"))
    other = type(committed)(tmp_path / "other")
    assert write(other, {"link/new.md": "ours\n", "link/old.md": None}, commit=True)
    assert (other.git("ls-files", "notes"), other.git("status", "--short")) == ("notes/new.md", "")


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_file_with_conflict_markers_is_never_edited(project, dry_run):
    project.write("a.md", f"# Title\n{CONFLICT}")
    with pytest.raises(ConflictError, match=r"a\.md:2: has conflict markers"):
        write(project, {"b.md": "new", "a.md": "edited"}, dry_run=dry_run)
    assert project.snapshot() == {"a.md": f"# Title\n{CONFLICT}".encode()}


def test_markers_in_a_code_block_are_a_conflict_only_if_git_says_so(committed):
    quoting = f"```\n{CONFLICT}```\n"
    committed.write("quote.md", quoting)
    write(committed, {"quote.md": f"{quoting}more\n"})
    for branch in ("main", "topic", "work"):
        committed.git("checkout", "--quiet", "-B", branch, "main")
        committed.write("a.md", f"```\n{branch}\n```\n")
        committed.commit()
    attempt(committed, "merge", "topic")
    with pytest.raises(ConflictError):
        write(committed, {"a.md": "edited"})


def test_replaced_text_that_git_does_not_hold_is_kept_and_named(committed):
    write(committed, {"a.md": "other\n"})
    assert committed.notes == [], "git holds all that went"
    committed.write("a.md", "an hour of somebody's work\n")
    write(committed, {"a.md": None})
    with open(committed.notes[0].partition("A copy is in ")[2]) as copy:
        assert copy.read() == "an hour of somebody's work\n"


def test_a_reworded_line_is_kept_without_a_note(project):
    project.write("a.md", "last_updated: 2025-01-01\n")
    write(project, {"a.md": "last_updated: 2026-02-02\n"})
    (copy,) = project.workspace.state_dir.glob("backups/*/a.md")
    assert (project.notes, copy.read_text()) == ([], "last_updated: 2025-01-01\n")


def test_nothing_is_replaced_where_no_copy_can_be_kept(project, monkeypatch):
    monkeypatch.setenv("HARDWON_STATE_DIR", str(project.root / project.write("file", "")))
    project.write("a.md", "uncommitted\n")
    with pytest.raises(HardwonError, match="no copy of it can be kept"):
        write(project, {"a.md": "other\n"})
    assert project.read("a.md") == "uncommitted\n"
