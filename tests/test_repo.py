"""`Repo`, and what the commands and the MCP tools share through it."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

import hardwon
from hardwon import HardwonError, Repo, Reporter
from tests.agents.mcp_client import DRAFT, in_process
from tests.project import HARDWON

ERROR = "LedgerError: LDG-41 totals differ by one cent"
DECISION = "docs/decisions/001-cents.md"


@pytest.fixture
def lesson(project):
    """It cites a file that has since been renamed."""
    project.write("app/ledger.py", "def round_ledger(total):\n    return round(total, 2)\n")
    path = project.lesson("ledger-is-a-cent-short", problem=ERROR, solution="Round once, in `app/ledger.py`.")
    project.commit(date="2025-03-14T12:00:00")
    project.git("mv", "app/ledger.py", "app/books.py")
    project.commit("Rename the ledger", date="2025-04-01T12:00:00")
    return path


def test_every_way_to_recall_warns_of_drift(project, lesson):
    repo = Repo(project.root)
    ways = repo.recall(ERROR), repo.recall_file("app/ledger.py"), repo.recall_failure(f"Running...\n{ERROR}\n")
    for [hit] in ways:
        assert hit.path == lesson
        assert "app/books.py" in hit.warnings[0]
    assert repo.recall_failure("OSError: the kettle is empty") == repo.recall_failure(" \n") == []


def test_a_change_recalls_the_lessons_that_cite_its_files(project):
    project.write("app/pool.py", "SIZE = 1\n")
    path = project.lesson("pool-hangs", solution="Raise the size in `app/pool.py`.")
    project.commit()
    project.write("app/pool.py", "SIZE = 2\n")
    assert [hit.path for hit in Repo(project.root).recall_diff()] == [path]


def test_only_a_front_end_writes_the_recall_log(project, lesson):
    repo = Repo(project.root)
    repo.recall(ERROR)
    assert repo.stats()["lessons"]["recalls"] == 0
    Repo(project.root, via="mcp").recall(ERROR)
    assert repo.stats()["lessons"]["recalls"] == 1


def test_each_request_hears_its_own_notes(project, lesson):
    project.write("docs/solutions/huge.md", "x" * 3_000_000)
    server, first, second = Repo(project.root), [], []
    server.with_reporter(Reporter(first.append)).recall_file("nowhere.py")
    server.with_reporter(Reporter(second.append)).recall(ERROR)
    assert [any(word in note for note in first) for word in ("huge.md", "nowhere.py")] == [True, True]
    assert [any(word in note for note in second) for word in ("huge.md", "nowhere.py")] == [True, False]


def test_a_lesson_is_listed_checked_and_refreshed(project, lesson):
    repo = Repo(project.root)
    assert [each.path for each in repo.lessons(module="core")] == [lesson]
    assert repo.lessons(module="other") == []
    assert [each.moved_to for each in repo.check(drift=True).drift] == ["app/books.py"]
    with pytest.raises(HardwonError, match="one lesson or concept"):
        repo.decide(" ", "delete")
    report = repo.refresh()
    assert "+Round once, in `app/books.py`." in repo.apply_refresh(report, dry_run=True).diff
    assert repo.show("cent-short").warnings
    assert repo.apply_refresh(report, commit=True).commits
    assert repo.show("cent-short").warnings == []


def test_the_command_and_the_tool_warn_note_and_open_alike(project, lesson):
    project.write(DECISION, "# ADR-001: Cents\n")
    with in_process(project) as agent:
        [warning] = agent.call("show", name=lesson)["warnings"]
        assert project.json("show", lesson)["warnings"] == [warning]
        shown = project.run("show", lesson)
        assert (shown.stdout, shown.stderr) == (project.read(lesson), f"warning: {warning}\n")
        assert agent.call("show", name=DECISION)["text"] == project.run("show", DECISION).stdout
        [note] = agent.call("recall", file="nowhere.py")["notes"]
        assert note in project.run("recall", "--file", "nowhere.py").stderr


def test_a_declined_commit_exits_1_and_is_a_note_of_the_tool(project, lesson):
    project.git("bisect", "start")
    declined = project.run("concept", "add", "Waybill", "The paper that travels with a parcel.", "--commit", code=1)
    assert "bisect" in declined.stderr
    assert "Waybill" in project.read("CONCEPTS.md")
    captured = project.run("capture", "-", "--commit", stdin=json.dumps(DRAFT), code=1)
    assert (captured.stdout + captured.stderr).count("not committed") == 1
    with in_process(project) as agent:
        result = agent.call(
            "capture", draft=DRAFT | {"solution": "Use another printer."}, on_duplicate="create", commit=True
        )
    assert (result["action"], result["commit"]) == ("created", None)
    assert sum("bisect" in note for note in result["notes"]) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it needs process substitution")
def test_a_successor_is_read_from_a_pipe_as_any_draft_is(project, lesson):
    script = '"$0" refresh "$1" --outcome replace --successor <(echo "$2") --json'
    done = subprocess.run(
        ["bash", "-c", script, HARDWON, lesson, json.dumps(DRAFT)], cwd=project.root, capture_output=True, check=True
    )
    [replaced] = json.loads(done.stdout)["applied"]
    assert DRAFT["title"] in project.read(replaced["into"])


def test_a_recall_imports_nothing_that_only_writing_needs(project, lesson):
    project.run("recall", ERROR)
    imports = project.run("recall", ERROR, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "hardwon.repo" in loaded
    assert not loaded & {"filelock", "pydantic"}


def test_the_manual_names_every_export_and_method():
    manual = (Path(__file__).parent.parent / "docs/python-api.md").read_text(encoding="utf-8")
    methods = [name for name, _ in inspect.getmembers(Repo, inspect.isfunction) if not name.startswith("_")]
    assert [name for name in methods if f"`{name}(" not in manual] == []
    assert [name for name in hardwon.__all__ if f"`{name}`" not in manual] == []
