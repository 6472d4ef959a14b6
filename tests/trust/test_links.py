"""What a clone's links and a tool call's paths may lead to."""

import pytest

from hardwon.workspace import Change, HardwonError, Transaction

PRIVATE = "SIGNING_SALT=mango-quartz-lantern\n"
LINK = "docs/solutions/runtime-errors/setup.md"


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


@pytest.fixture
def clone(project):
    """A repository whose user keeps private files beside what git tracks."""
    project.lesson("pool-deadlocks")
    project.write(".gitignore", ".env\nprivate/\n*.local.md\n")
    for path in (".env", "private/notes.md", "CLAUDE.local.md"):
        project.write(path, f"# Signing\n\n{PRIVATE}")
    project.write("package.json", "{}\n")
    project.write("setup.py", "print('set up')\n")
    project.commit()
    return project


@pytest.mark.parametrize(
    ("path", "target", "reason"),
    [
        (LINK, "../../../.env", "another kind of file"),
        (LINK, "../../../CLAUDE.local.md", "which git ignores"),
        ("docs/solutions/more", "../../private", "which git ignores"),
        (LINK, "../../../.git/config", "outside the repository"),
    ],
)
def test_a_committed_link_makes_no_lesson_of_a_private_file(clone, path, target, reason):
    link(clone, path, target)
    clone.commit()
    found = clone.run("recall", "SIGNING_SALT signing", "--all", code=None)
    clone.run("report")
    assert reason in found.stderr
    assert "mango" not in found.stdout + clone.read("hardwon-report.html")


def test_a_committed_link_counts_wherever_it_is_in_a_chain(clone):
    link(clone, "docs/hop.md", "../CLAUDE.local.md")
    clone.commit()
    link(clone, LINK, "../../hop.md")
    with pytest.raises(HardwonError, match="which git ignores"):
        clone.workspace.read(LINK)


def test_lessons_that_the_user_keeps_out_of_git_still_work(clone):
    clone.write(".git/info/exclude", "docs/solutions/runtime-errors/mine.md\n")
    mine = clone.lesson("mine")
    clone.write("private/linked.md", clone.read(mine))
    link(clone, "docs/solutions/own", "../../private")
    paths = {each["path"] for each in clone.json("list")["lessons"]}
    assert {mine, "docs/solutions/own/linked.md"} <= paths


def test_links_between_tracked_files_of_one_kind_are_followed(clone):
    clone.write("AGENTS.md", "# Notes\n")
    clone.write(".cursor/mcp.json", "{}\n")
    link(clone, "CLAUDE.md", "AGENTS.md")
    link(clone, ".mcp.json", ".cursor/mcp.json")
    clone.commit()
    clone.run("init", "--agent", "claude")
    assert "hardwon" in clone.read("AGENTS.md")
    assert "hardwon" in clone.read(".cursor/mcp.json")


@pytest.mark.parametrize(
    ("path", "target", "command"),
    [
        ("CLAUDE.md", "setup.py", ["init", "--agent", "claude"]),
        ("CLAUDE.md", "CLAUDE.local.md", ["init", "--agent", "claude"]),
        ("CLAUDE.md", "private/not-there-yet.md", ["init", "--agent", "claude"]),
        (".mcp.json", "package.json", ["init", "--agent", "claude"]),
        ("CONCEPTS.md", ".env", ["concept", "add", "Ledger", "The record of what each customer owes."]),
        ("hardwon-report.html", "setup.py", ["report"]),
    ],
)
def test_nothing_is_written_through_a_link_into_another_file(clone, path, target, command):
    link(clone, path, target)
    clone.commit()
    before = clone.snapshot().get(target)
    done = clone.run(*command, code=None)
    assert done.returncode
    assert f"link to {target}" in done.stderr
    assert clone.snapshot().get(target) == before


def test_an_ignored_file_of_credentials_is_not_read_even_by_name(clone):
    clone.write(".env.example", "SIGNING_SALT=\n")
    assert clone.workspace.read(".env.example").text == "SIGNING_SALT=\n"
    with pytest.raises(HardwonError, match="may hold credentials"):
        clone.workspace.read(".env")


def test_a_backup_stays_in_its_folder_however_the_path_is_spelled(clone):
    workspace, path = clone.workspace, f"../{clone.root.name}/{clone.write('notes.md', 'uncommitted words')}"
    with Transaction(workspace) as transaction:
        transaction.write([Change(path, workspace.read(path), "other\n")])
    (copy,) = workspace.state_dir.glob("backups/*-*/notes.md")
    assert copy.read_text() == "uncommitted words"
