"""What the glossary, the catalog, the proposals, the audit and the reports keep safe when they write."""

import codecs
import threading

import pytest

from hardwon.documents.proposal import FOLDER, id_of, propose
from hardwon.mining import collect_learnings, write_candidates, write_collection
from hardwon.report import write_report
from hardwon.upkeep import add_concept, add_to_catalog, approve_proposal, find_proposal, reject_proposal, run_audit
from hardwon.workspace import HardwonError, Transaction, WriteMode, change_to

COMMIT = WriteMode(commit=True)
GLOSSARY, CATALOG, SKILL = "CONCEPTS.md", ".hardwon/docs-index.yml", ".claude/skills/deploy/SKILL.md"
HISTORY = ".hardwon/logs/audit-history.jsonl"
CONFLICT = "<<<<<<< HEAD\n# ours\n=======\n# theirs\n>>>>>>> other\n"


def proposed(project, addition="Migrate first"):
    workspace = project.workspace
    edit = change_to(workspace, SKILL, f"{project.read(SKILL)}\n{addition}.\n")
    filed = propose(workspace, "skill", edit, "Workers crashed.", [], title=addition)
    return id_of(project.write(filed.path, filed.after))


def approve(project, name):
    return approve_proposal(project.workspace, name, lambda _: True, COMMIT)


def reject(project, name):
    return reject_proposal(project.workspace, name, COMMIT)


# By the file that each one edits: what it does with `--commit`, and a word that it adds.
EDITORS = {
    GLOSSARY: (lambda project: add_concept(project.workspace, "Waybill", "A parcel's paper.", how=COMMIT), "Waybill"),
    CATALOG: (lambda project: add_to_catalog(project.workspace, "docs/refunds.md", how=COMMIT), "refunds"),
    SKILL: (lambda project: approve(project, proposed(project)), "Migrate"),
}
REPORTS = {
    "report.html": write_report,
    "weekly.md": lambda workspace, out: write_candidates(workspace, [], 0, "", out),
    "learnings.md": lambda workspace, out: write_collection(workspace, collect_learnings(workspace), out),
}


@pytest.fixture(autouse=True)
def knowledge(project):
    project.write(GLOSSARY, "# Concepts\n\nOur words.\n\n## Stock\n\n### Hold\nStock set aside for a basket.\n")
    project.write(SKILL, "# Deploy\n\nOnce a week.\n\n## Steps\n\nRun make.\n")
    project.write("docs/refunds.md", "# Refunds\n")
    entry = "  - concept: stock\n    file: docs/stock.md\n    read_when: counting\n    tags: [stock]\n"
    project.write(CATALOG, f"# The docs\n\n# Ours.\n\nschema_version: 1\nsource_of_truth_dir: docs/\nentries:\n{entry}")
    project.commit()


def copies(home):
    return [file.read_text() for file in home.rglob("*") if "backups" in file.parts and file.is_file()]


@pytest.mark.parametrize("path", EDITORS)
def test_a_commit_leaves_the_users_staged_and_unstaged_lines_in_the_same_file(project, path):
    edit, word = EDITORS[path]
    project.write(path, "# STAGED\n" + project.read(path))
    project.git("add", path)
    project.write(path, "# UNSTAGED\n" + project.read(path))
    assert edit(project).commit
    head, index = project.git("show", f"HEAD:{path}"), project.git("show", f":{path}")
    assert (word in head, "STAGED" in head) == (True, False)
    assert (word in index, "# STAGED" in index, "UNSTAGED" in index) == (True, True, False)
    assert project.read(path).startswith("# UNSTAGED\n# STAGED\n")


@pytest.mark.parametrize("path", EDITORS)
def test_during_a_merge_the_file_is_written_and_the_commit_declined(project, path):
    edit, word = EDITORS[path]
    project.git("switch", "-qc", "other")
    project.write("other.txt", "other\n")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "--no-ff", "--no-commit", "other")
    assert not edit(project).commit
    assert word in project.read(path)
    assert word not in project.git("show", f"HEAD:{path}")
    assert any("a merge is in progress" in note for note in project.notes)


@pytest.mark.parametrize("path", EDITORS)
def test_a_file_with_conflict_markers_is_not_edited(project, path):
    project.write(path, text := project.read(path) + CONFLICT)
    with pytest.raises(HardwonError, match=path):
        EDITORS[path][0](project)
    assert project.read(path) == text


def test_replaced_rules_that_git_does_not_hold_are_kept(project, isolated):
    project.write(GLOSSARY, project.read(GLOSSARY) + "\nIt lapses when nobody pays.\n")
    add_concept(project.workspace, "Hold", rules="Staff may release one.", update=True)
    assert any("It lapses when nobody pays." in text for text in copies(isolated))
    assert any("A copy is in" in note for note in project.notes)


@pytest.mark.parametrize("decide", [approve, reject])
@pytest.mark.parametrize("state", ["untracked", "staged", "committed", "edited"])
def test_a_proposal_is_decided_and_committed_whatever_git_has_of_it(project, decide, state):
    name = proposed(project)
    path = f"{FOLDER}/{name}.md"
    if state == "staged":
        project.git("add", path)
    elif state != "untracked":
        project.commit()
    if state == "edited":
        project.write(path, project.read(path).replace("Workers crashed.", "Seen twice in production."))
    decide(project, name)
    assert ("Migrate first." in project.git("show", f"HEAD:{SKILL}")) == (decide is approve)
    assert not (project.root / path).exists()
    assert (project.git("status", "--porcelain"), project.notes) == ("", [])


def test_an_approval_keeps_its_neighbours_valid_and_commits_only_the_committed_ones(project):
    committed = proposed(project, "Drain the queue")
    project.commit()
    untracked, name = proposed(project, "Warn the team"), proposed(project)
    assert approve(project, name).commit
    assert project.git("status", "--porcelain").split() == ["??", f"{FOLDER}/{untracked}.md"]
    assert [find_proposal(project.workspace, each).problem for each in (committed, untracked)] == ["", ""]
    assert project.notes == []


@pytest.mark.parametrize("out", [*REPORTS, HISTORY])
def test_reports_and_the_audit_wait_for_the_write_lock(project, out):
    write = REPORTS.get(out, lambda workspace, _: run_audit(workspace))
    writer = threading.Thread(target=write, args=(project.workspace, out))
    with Transaction(project.workspace):
        writer.start()
        writer.join(1)
        assert writer.is_alive()
        assert not (project.root / out).exists()
    writer.join()
    assert project.read(out)


def test_the_audit_adds_nothing_to_a_history_with_conflict_markers(project):
    project.write(HISTORY, CONFLICT)
    assert run_audit(project.workspace).report
    assert project.read(HISTORY) == CONFLICT
    assert any("has conflict markers" in note for note in project.notes)


@pytest.mark.parametrize("out", ["weekly.md", "learnings.md"])
def test_uncommitted_remarks_in_an_earlier_report_are_kept(project, isolated, out):
    REPORTS[out](project.workspace, out)
    project.write(out, project.read(out) + "\nAsk accounting about this.\n")
    REPORTS[out](project.workspace, out)
    assert any("Ask accounting" in text for text in copies(isolated))


def test_a_page_that_was_not_a_report_is_kept_and_its_encoding_is_not(project, isolated):
    project.write("index.html", codecs.BOM_UTF8 + b"<p>Written by hand</p>\r\n")
    write_report(project.workspace, "index.html")
    assert project.read("index.html").startswith("<!doctype html>\n")
    write_report(project.workspace, "index.html")
    assert [text.strip("\ufeff\n") for text in copies(isolated)] == ["<p>Written by hand</p>"]
