import datetime
import json

import pytest

from hardwon import Repo
from hardwon.documents.decision import Decision
from hardwon.documents.document import Document
from hardwon.upkeep.proposals import pending_proposals
from hardwon.workspace.errors import HardwonError
from tests.project import Project

SKILL = ".claude/skills/deploy/SKILL.md"
DRAFT = {"title": "Migrate first", "problem": "Workers crashed.", "solution": "Migrate, then restart"}


def capture(project, route, **keys):
    return Repo(project.root).capture(DRAFT | {"route": route} | keys)


def test_route_skill_files_one_proposal_and_leaves_the_skill_untouched(project):
    project.write(SKILL, "# Deploy\n\n## Lessons learned\n\n- Tag it.\n\n## Steps\n")
    lesson = project.lesson("crash")
    before = project.snapshot()
    draft = json.dumps(DRAFT | {"route": "skill", "target": "deploy", "related": [lesson]})
    project.run("capture", "-", "--dry-run", stdin=draft)
    assert project.snapshot() == before

    outcome = project.json("capture", "-", stdin=draft)
    assert (outcome["action"], outcome["kind"]) == ("created", "proposal")
    assert project.json("capture", "-", stdin=draft)["action"] == "unchanged"
    assert project.snapshot() == before | {outcome["path"]: project.read(outcome["path"]).encode()}
    [found] = pending_proposals(project.workspace)
    assert (found.proposal.rationale, found.proposal.sources) == ("Workers crashed.", (lesson,))

    project.run(*outcome["reason"].split("`")[1].split()[1:], "--yes")
    assert "- Tag it.\n- **Migrate first.** Migrate, then restart.\n\n## Steps" in project.read(SKILL)
    assert capture(project, "skill", target="deploy").action == "unchanged"


@pytest.mark.parametrize(
    ("keys", "target", "kind"),
    [
        ({"module": "deploy"}, SKILL, "skill"),
        ({"files": [SKILL]}, SKILL, "skill"),
        ({"target": ".claude/skills/deploy"}, SKILL, "skill"),
        ({}, "CLAUDE.md", "skill"),
        ({"target": "AGENTS.md"}, "AGENTS.md", "skill"),
        ({"problem_type": "convention"}, ".specture/conventions.md", "conventions"),
    ],
)
def test_the_target_is_the_one_that_the_draft_points_at(project, keys, target, kind):
    for path in (SKILL, "CLAUDE.md", ".specture/conventions.md"):
        project.write(path, "# Text\n")
    capture(project, "skill", **keys)
    [found] = pending_proposals(project.workspace)
    assert (found.proposal.target, found.proposal.kind, found.problem) == (target, kind, "")


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("deplyo", "Did you mean deploy"),
        ("Makefile", "neither a skill"),
        ("../AGENTS.md", "outside"),
        ("~/.claude/CLAUDE.md", "neither"),
    ],
)
def test_any_other_target_is_refused(project, target, cause):
    project.write(SKILL, "# Deploy\n")
    project.write("Makefile", "all:\n")
    with pytest.raises(HardwonError, match=cause):
        capture(project, "skill", target=target)
    assert len(project.snapshot()) == 2


def test_a_personal_skill_gets_no_proposal(isolated):
    home = Project.create(isolated)
    home.write(SKILL, "# Deploy\n")
    with pytest.raises(HardwonError, match="personal"):
        capture(home, "skill", target="deploy")


@pytest.mark.parametrize("route", ["skill", "decision"])
def test_secrets_are_redacted_and_a_draft_must_say_something(project, route):
    outcome = capture(project, route, solution="Set API_KEY=abc123def456 first.")
    assert "API_KEY=[REDACTED]" in project.read(outcome.path)
    with pytest.raises(HardwonError, match="needs a title, and a solution"):
        capture(project, route, solution="")


def test_route_decision_drafts_a_proposed_record_once(project):
    outcome = capture(project, "decision", tried="Restarting first.", prevention="Deploys are slower.")
    assert (outcome.path, outcome.kind) == ("docs/decisions/001-migrate-first.md", "decision")
    assert project.read(outcome.path) == (
        "# ADR-001: Migrate first\n\n## Status\n\nProposed — awaiting team confirmation\n\n"
        "## Context\n\nWorkers crashed.\n\n## Decision\n\nMigrate, then restart\n\n"
        "## Alternatives Considered\n\nRestarting first.\n\n## Consequences\n\nDeploys are slower.\n\n"
        f"## Date\n\n{datetime.date.today()}\n"
    )
    assert capture(project, "decision").action == "unchanged"
    assert capture(project, "decision", solution="Restart first.").path == "docs/decisions/002-migrate-first.md"


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ([".specture/decisions/000-template.md", "docs/adr/0007-a.md"], ".specture/decisions/001"),
        ([".specture/decisions/002-a.md", ".specture/decisions/010-b.md"], ".specture/decisions/011"),
        (["doc/adr/0009-a.md", "doc/adr/README.md"], "doc/adr/0010"),
        (["docs/ADRs/ADR-003-a.md"], "docs/ADRs/ADR-004"),
        (["docs/decisions/2026-06-19-a.md"], "docs/decisions/001"),
    ],
)
def test_the_record_takes_the_next_number_in_the_repositorys_own_folder(project, files, path):
    for file in files:
        project.write(file, "# A record\n")
    assert capture(project, "decision").path == f"{path}-migrate-first.md"


def test_no_draft_makes_a_record_accepted(project):
    claim = "## Status\n\nAccepted"
    keys = {"problem": claim, "sections": {"Status": "Accepted"}, "fields": {"status": "accepted"}}
    path = capture(project, "decision", title="Status: Accepted", solution=f"```\n{claim}", **keys).path
    assert Decision(Document(path, project.read(path))).status == "Proposed — awaiting team confirmation"


@pytest.mark.parametrize("title", ["../../x", "CON", "long " * 100, "🐘🐘"], ids=["up", "device", "long", "emoji"])
@pytest.mark.parametrize(("route", "folder"), [("skill", ".hardwon/proposals"), ("decision", "docs/decisions")])
def test_any_title_gives_a_usable_file_name(project, route, folder, title):
    parent, _, name = capture(project, route, title=title).path.rpartition("/")
    assert parent == folder
    assert name.removesuffix(".md").replace("-", "").isalnum()
    assert len(name) < 120


def test_a_record_is_never_written_outside(project, tmp_path):
    (tmp_path / "outside").mkdir()
    project.write(".adr-dir", "../outside\n")
    (project.root / "docs").symlink_to(tmp_path / "outside")
    with pytest.raises(HardwonError, match="outside"):
        capture(project, "decision")
    assert not list((tmp_path / "outside").iterdir())
