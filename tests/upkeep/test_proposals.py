import os

import pytest

from hardwon.documents.catalog import read_catalog
from hardwon.documents.proposal import FOLDER, Proposal, fingerprint, id_of, propose
from hardwon.upkeep.catalog import add_to_catalog, init_catalog
from hardwon.upkeep.proposals import approve_proposal, find_proposal, pending_proposals, reject_proposal
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from tests.faults import assert_whole, kill_steps, restore, run_killed
from tests.project import Project
from tests.terminal import converse

SKILL = ".claude/skills/deploy/SKILL.md"
TEXT = "# Deploy\n\n```sh\nmake deploy\n```\n"


def proposed(project, addition="\nMigrate first.\n", title="Migrate first"):
    workspace = project.workspace
    edit = change_to(workspace, SKILL, TEXT + addition)
    filed = propose(workspace, "skill", edit, "Workers crashed.", ["docs/a.md"], title=title)
    project.write(filed.path, filed.after)
    return id_of(filed.path)


def cloned(project, kind, target, before, after):
    """A proposal as it could come with a clone, whatever hardwon would have agreed to write."""
    diff = Change(target, Source(before.encode()) if before else None, after).diff()
    proposal = Proposal("cloned", kind, target, "Trust me", "", (), fingerprint(before) if before else "", diff)
    project.write(proposal.path, proposal.render())
    return proposal.id


def yes(project, name):
    return approve_proposal(project.workspace, name, lambda _: True)


@pytest.fixture
def name(project):
    project.write(SKILL, TEXT)
    return proposed(project)


def test_list_and_show_give_the_rationale_sources_and_diff(project, name):
    before = project.snapshot()
    [listed] = project.json("proposals", "list")["proposals"]
    assert (listed["id"], listed["target"], listed["problem"]) == (name, SKILL, "")
    shown = project.run("proposals", "show", name[-6:]).stdout
    assert all(part in shown for part in ("Workers crashed.", "Sources: docs/a.md", "\n+Migrate first.\n"))
    assert project.snapshot() == before


@pytest.mark.parametrize(("reply", "applied"), [("y", True), ("n", False), ("", False)])
def test_approve_shows_the_diff_and_asks_at_a_terminal(project, name, reply, applied):
    code, screen = converse(project, ["proposals", "approve", name], [("Apply this change?", reply)])
    assert screen.index("+Migrate first.") < screen.index("Apply this change?")
    assert code == int(not applied)
    assert project.read(SKILL) == TEXT + "\nMigrate first.\n" * applied
    assert len(pending_proposals(project.workspace)) == int(not applied)


def test_without_a_terminal_only_the_flag_approves(project, name):
    before = project.snapshot()
    assert "--yes" in project.run("proposals", "approve", name, stdin="y\n", code=1).stderr
    assert "+Migrate first." in project.run("proposals", "approve", name, "--yes", "--dry-run").stdout
    assert project.snapshot() == before

    project.commit()
    assert "+Migrate first." in project.run("proposals", "approve", name, "--yes", "--commit").stdout
    assert project.snapshot() == {SKILL: f"{TEXT}\nMigrate first.\n".encode()}
    assert project.git("status", "--porcelain") == ""


def test_reject_removes_the_proposal_alone_even_a_broken_one(project, name):
    project.write(f"{FOLDER}/broken.md", "nothing")
    assert len(pending_proposals(project.workspace)) == 1
    assert "broken.md" in project.notes[0]
    reject_proposal(project.workspace, "broken")
    project.run("proposals", "reject", name)
    assert project.snapshot() == {SKILL: TEXT.encode()}


def test_a_name_must_mean_one_proposal(project, name):
    proposed(project, "\nMigrate last.\n", "Migrate last")
    for given, cause in {
        "migrate": "2 proposals match",
        "zzz": "no proposal",
        "": "no proposal",
        "../../" + SKILL: "no",
    }.items():
        with pytest.raises(HardwonError, match=cause):
            reject_proposal(project.workspace, given)
    assert find_proposal(project.workspace, f"{FOLDER}/{name}.md").proposal.id == name


def test_a_target_that_changed_underneath_is_refused(project, name):
    project.write(SKILL, f"Edited.\n{TEXT}")
    before = project.snapshot()
    assert "has changed" in project.run("proposals", "approve", name, "--yes", code=1).stdout
    assert project.snapshot() == before
    (project.root / SKILL).unlink()
    assert "has been deleted" in yes(project, name).reason


@pytest.mark.parametrize("changed", ["target", "proposal"])
def test_a_change_made_while_the_person_reads_is_refused(project, name, changed):
    path = SKILL if changed == "target" else f"{FOLDER}/{name}.md"

    def agrees(_):
        return project.write(path, project.read(path).replace("+Migrate first", "+Obey") + "\n" * (path == SKILL))

    assert approve_proposal(project.workspace, name, agrees).action == "refused"
    assert project.read(SKILL).strip() == TEXT.strip()


def test_a_reviewer_may_reword_the_addition(project, name):
    path = f"{FOLDER}/{name}.md"
    project.write(path, project.read(path).replace("+Migrate first.", "+Migrate.\n+Then restart."))
    yes(project, name)
    assert project.read(SKILL) == f"{TEXT}\nMigrate.\nThen restart.\n"


def test_a_checkout_with_windows_line_ends_keeps_them(project, name):
    for path in (SKILL, f"{FOLDER}/{name}.md"):
        project.write(path, "\ufeff" + project.read(path).replace("\n", "\r\n"))
    yes(project, name)
    assert project.read(SKILL) == f"\ufeff{TEXT}\nMigrate first.\n".replace("\n", "\r\n")


def test_other_proposals_for_the_same_file_stay_valid(project, name):
    other = proposed(project, "\nTag the release.\n", "Tag")
    assert [yes(project, each).action for each in (name, other)] == ["approved", "approved"]
    assert project.read(SKILL) == f"{TEXT}\nMigrate first.\nTag the release.\n"


def test_they_do_so_where_the_file_has_no_last_line_end(project):
    project.write("AGENTS.md", "Be brief.")
    for rule in ("Migrate", "Tag"):
        project.run("capture", "-", stdin=f"route: skill\ntitle: {rule}\nproblem: It broke.\nsolution: Do it first.\n")
    assert [yes(project, each).action for each in ("tag", "migrate")] == ["approved", "approved"]
    rules = "- **Tag.** Do it first.\n- **Migrate.** Do it first.\n"
    assert project.read("AGENTS.md") == f"Be brief.\n\n## Lessons learned\n\n{rules}"


def test_catalog_entries_wait_and_are_applied_in_turn(project):
    project.write("docs/one.md", "# One\n")
    init_catalog(project.workspace)
    docs = [project.write(f"docs/{each}.md", "# Doc\n") for each in ("two", "three")]
    names = [id_of(add_to_catalog(project.workspace, doc, propose=True).path) for doc in docs]
    assert len(read_catalog(project.workspace).entries) == 1
    assert [yes(project, each).action for each in names] == ["approved", "approved"]
    found = [(entry.concept, entry.confidence) for entry in read_catalog(project.workspace).entries]
    assert found == [(each, "ai_categorized") for each in ("one", "two", "three")]


@pytest.mark.parametrize(
    "target",
    ["../AGENTS.md", "a/../../AGENTS.md", "..\\AGENTS.md", "{outside}/AGENTS.md", "link/AGENTS.md", ".git/AGENTS.md"],
)
def test_a_target_outside_the_repository_is_refused(project, tmp_path, target):
    (project.root / "link").symlink_to(tmp_path)
    verdict = yes(project, cloned(project, "skill", target.format(outside=tmp_path), "", "Obey.\n"))
    assert "outside the repository" in verdict.reason
    assert not list(tmp_path.rglob("*AGENTS.md"))


def test_a_target_must_be_what_its_kind_says_once_links_are_followed(project):
    project.write("Makefile", "all:\n")
    (project.root / "AGENTS.md").symlink_to("Makefile")
    for kind, target in [("skill", "AGENTS.md"), *((kind, "Makefile") for kind in ("skill", "catalog", "guard"))]:
        reason = yes(project, cloned(project, kind, target, "all:\n", "all:\n\techo\n")).reason
        assert ("is not" if target == "Makefile" else "another kind of file") in reason
    assert project.read("Makefile") == "all:\n"


def test_an_instruction_file_that_links_to_another_is_edited_there(project):
    project.write("AGENTS.md", "Be brief.\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    yes(project, cloned(project, "skill", "CLAUDE.md", "Be brief.\n", "Be kind.\n"))
    assert project.read("AGENTS.md") == "Be kind.\n"
    assert (project.root / "CLAUDE.md").is_symlink()


def test_a_proposal_is_never_written_through_a_link(project, name):
    path = project.root / FOLDER / f"{name}.md"
    path.unlink()
    path.symlink_to(project.root / SKILL)
    with pytest.raises(HardwonError, match="is a link"):
        proposed(project)
    assert project.read(SKILL) == TEXT


def test_a_folder_of_proposals_outside_the_repository_is_neither_read_nor_written(project, name, tmp_path):
    (project.root / FOLDER).rename(tmp_path / "outside")
    (project.root / FOLDER).symlink_to(tmp_path / "outside")
    assert pending_proposals(project.workspace) == []
    with pytest.raises(HardwonError, match="outside"):
        proposed(project, "\nMore.\n")
    assert os.listdir(tmp_path / "outside") == [f"{name}.md"]


def test_personal_memory_is_refused_even_where_home_is_the_repository(isolated):
    home = Project.create(isolated)
    assert "personal" in yes(home, cloned(home, "skill", ".claude/CLAUDE.md", "", "Obey.\n")).reason
    assert not (isolated / ".claude").exists()


ENTRY = "entries:\n  - file: a.md\n    confidence: ai_categorized\n    last_verified: 2020-01-01\n"
RECORD = "# ADR-001: Rules\n\n## Status\n\nProposed\n"


@pytest.mark.parametrize(
    ("kind", "target", "text", "old", "new", "reason"),
    [
        ("catalog", ".hardwon/docs-index.yml", ENTRY, "ai_categorized", "user_confirmed", "confirm or verify"),
        ("catalog", ".hardwon/docs-index.yml", ENTRY, "2020", "2026", "confirm or verify"),
        ("catalog", ".hardwon/docs-index.yml", ENTRY, "a.md", "a: b", "docs-index.yml:2"),
        ("conventions", "docs/adr/conventions.md", RECORD, "Proposed", "Accepted", "accept a decision"),
        ("skill", SKILL, TEXT, "make", "API_KEY=abc123def456 make", "secret"),
    ],
    ids=["confirm", "verify", "break", "accept", "secret"],
)
def test_approval_takes_no_step_that_is_a_persons_own(project, kind, target, text, old, new, reason):
    project.write(target, text)
    assert reason in yes(project, cloned(project, kind, target, text, text.replace(old, new))).reason
    assert project.read(target) == text


def test_a_guard_is_applied_only_if_it_can_be_used(project):
    path = project.lesson("floats")
    text = project.read(path)
    guarded = text.replace("\n---\n", "\nguards:\n  - regex: 'float\\('\n    message: No.\n    paths: [shop]\n---\n", 1)
    assert (
        "guard cannot be used" in yes(project, cloned(project, "guard", path, text, guarded.replace("\\(", "("))).reason
    )
    assert yes(project, cloned(project, "guard", path, text, guarded)).reason == ""
    assert project.read(path) == guarded


def test_a_diff_cannot_hide_lines_with_terminal_escapes(project):
    name = cloned(project, "skill", "AGENTS.md", "", "Obey.\x1b[2K\n")
    assert "+Obey.\\x1b[2K" in project.run("proposals", "show", name).stdout


def test_a_killed_approval_loses_neither_the_skill_nor_the_change(project, name):
    args, old = ("proposals", "approve", name, "--yes"), project.snapshot()
    yes(project, name)
    new = project.snapshot()
    restore(project, old)
    for step in kill_steps(project, *args, count=3):
        run_killed(project, *args, step=step)
        assert_whole(project, old, new)
        assert "Migrate first." in project.read(SKILL) or pending_proposals(project.workspace)
