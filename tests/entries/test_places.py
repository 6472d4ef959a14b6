import json

import pytest

from hardwon import Repo
from hardwon.documents import glossary_path, places_to_pin, survey
from hardwon.documents.discovery import scan
from hardwon.documents.lessons import Lessons
from hardwon.workspace import HardwonError
from hardwon.workspace.settings_edit import with_included

ERROR = "QuotaLedgerError: ledger shard is sealed"
LOG = f"""# Lessons

- **Raise the atlas size to 4096.** Otherwise the run ends in `FontAtlasError: glyph page overflow`.
- **Roll over to a fresh shard.** Otherwise `src/ledger.py` ends in `{ERROR}`.
"""
ONE = f"# Sealed shard rejects writes\n\n## Problem\n\n`{ERROR}`\n\n## Solution\n\nRoll over to a fresh shard.\n"
DRAFT = {
    "title": "Cron skips an hour",
    "problem_type": "convention",
    "module": "cron",
    "severity": "low",
    "problem": "A job did not run in spring.",
    "solution": "Schedule in UTC.",
}


def read(project):
    return Lessons(project.workspace).all_paths()


def test_the_usual_places_are_read_and_samples_and_courses_are_not(project):
    usual = [
        ".Jules/bolt.md", ".claude/memory/shards.md", ".harness/learnings.md", ".learnings/ERRORS.md", "MEMORY.md",
        "Known_Issues.md", "apps/web/TROUBLESHOOTING.md", "docs/guide/gotchas.mdx", "docs/solutions/a.markdown",
        "kb/project/learnings/a.md", "ops/post-mortems/a.md", "packages/api/docs/solutions/a.md", "tasks/lessons.md",
    ]  # fmt: skip
    others = [
        ".learnings/FEATURE_REQUESTS.md", "docs/tools/memory.md", "lessons/01-loops.md", "skills/x/troubleshooting.md",
        "tests/fixtures/docs/solutions/a.md", "vendor/x/TROUBLESHOOTING.md", "ignored/lessons.md",
    ]  # fmt: skip
    for path in usual + others:
        project.write(path, ONE)
    project.write(".gitignore", "ignored/\n")
    assert read(project) == sorted(usual)


def test_include_takes_folders_files_and_globs_and_exclude_takes_them_away(project):
    for path in ("wiki/a.md", "wiki/old/b.md", "FAQ.md", "teams/x/notes.md", "teams/x/plan.md", "TROUBLESHOOTING.md"):
        project.write(path, ONE)
    project.write("hardwon.toml", 'include = ["wiki", "FAQ.md", "teams/*/notes.md"]\nexclude = ["old", "TROUBLE*"]\n')
    assert read(project) == ["FAQ.md", "teams/x/notes.md", "wiki/a.md"]


def test_include_stays_inside_the_repository(project):
    project.write("hardwon.toml", 'include = ["../elsewhere"]\n')
    with pytest.raises(HardwonError, match="outside the repository"):
        read(project)


@pytest.mark.parametrize("setting", ["", 'folder = "tasks"', 'folder = "tasks/lessons.md"'])
def test_recall_gives_the_entry_with_its_line_and_only_its_fix(project, setting):
    project.write("tasks/lessons.md", LOG)
    project.write("hardwon.toml", setting)
    hit = Repo(project.root).recall(ERROR)[0]
    assert (hit.path, hit.line) == ("tasks/lessons.md", 4)
    assert "fresh shard" in hit.fix
    assert "atlas" not in hit.fix


def test_a_scan_alone_knows_far_places_only_from_the_last_survey(project):
    near, far = project.write("tasks/lessons.md", LOG), project.write("packages/api/docs/solutions/a.md", ONE)
    assert list(scan(project.workspace)) == [near]
    assert survey.is_due(project.workspace)
    project.run("list")
    assert sorted(scan(project.workspace)) == [far, near]
    assert not survey.is_due(project.workspace)


def test_the_hook_gives_an_entry_by_its_line(project):
    project.write("tasks/lessons.md", LOG)
    project.run("recall", "anything")
    event = {"hook_event_name": "PostToolUseFailure", "session_id": "s", "cwd": str(project.root), "tool_name": "Bash"}
    said = project.run("hook", stdin=json.dumps(event | {"tool_input": {"command": "make"}, "error": ERROR})).stdout
    assert "tasks/lessons.md:4" in said
    assert "atlas" not in said


def test_list_show_and_collect_take_entries_one_by_one(project):
    project.write("tasks/lessons.md", LOG)
    assert [each["line"] for each in project.json("list")["lessons"]] == [3, 4]
    for name in ("tasks/lessons.md:4", "tasks/lessons.md#roll-over-to-a-fresh-shard", "fresh-shard"):
        assert project.run("show", name).stdout == LOG.split("\n", 3)[3]
    assert [item["line"] for item in project.json("collect")["items"]] == [3, 4]


def test_drift_is_reported_for_its_own_entry_and_no_command_changes_the_file(project):
    project.write("tasks/lessons.md", LOG)
    project.write("src/ledger.py", "def write():\n    return 'a line of the ledger'\n")
    project.commit()
    project.git("mv", "src/ledger.py", "src/books.py")
    project.commit()
    before = project.snapshot()
    assert {hit.line: bool(hit.warnings) for hit in Repo(project.root).recall(f"{ERROR} atlas")} == {3: False, 4: True}
    assert project.json("check", "--fix")["findings"] == []
    assert [each["line"] for each in project.json("check", "--drift", "--fix", code=None)["findings"]] == [4]
    assert [each["moved_to"] for each in project.json("refresh", code=None)["entries"]] == ["src/books.py"]
    project.run("refresh", "--apply", code=None)
    for command in (("refresh", "tasks/lessons.md", "--outcome", "delete"), ("capture", "-", "--into", "fresh-shard")):
        assert "never changes" in project.run(*command, stdin=json.dumps(DRAFT), code=2).stderr
    assert project.snapshot() == before


def test_capture_writes_a_file_and_names_the_entry_that_covers_it(project):
    log = f"## {DRAFT['title']}\n\n**Problem:** {DRAFT['problem']}\n**Fix:** {DRAFT['solution']}\n"
    project.write("LEARNINGS.md", log)
    outcome = Repo(project.root).capture(DRAFT, on_duplicate="overwrite")
    assert outcome.action == "created"
    assert outcome.notes == ["An entry covers this too: LEARNINGS.md:1"]
    assert project.read("LEARNINGS.md") == log


def test_a_lesson_made_from_an_entry_takes_its_place(project):
    project.write("src/ledger.py", "")
    project.write("LEARNINGS.md", f"## Sealed shard\n\n`src/ledger.py` raises `{ERROR}`.\n\n**Fix:** Roll over.\n")
    flags = ("--problem-type", "convention", "--severity", "low", "--module", "ledger")
    outcome = project.json("capture", "--from-entry", "LEARNINGS.md:3", *flags)
    assert (outcome["draft"]["solution"], outcome["draft"]["files"], outcome["notes"]) == (
        "Roll over.",
        ["src/ledger.py"],
        [],
    )
    assert [hit.path for hit in Repo(project.root).recall(ERROR) if not hit.status] == [outcome["path"]]
    project.run("check", "--strict")


@pytest.mark.parametrize(
    ("more", "cwd", "base"),
    [
        ({"files": ["packages/api/app.py"]}, "", "packages/api/"),
        ({"files": ["packages/api/app.py", "main.py"]}, "packages/api", ""),
        ({"files": ["packages/web/app.py"]}, "", ""),
        ({"module": "api"}, "", "packages/api/"),
        ({}, "packages/api", "packages/api/"),
        ({}, "", ""),
    ],
)
def test_a_capture_goes_to_the_package_that_it_concerns_if_that_has_a_folder(project, more, cwd, base):
    for path in ("packages/api/app.py", "packages/web/app.py", "main.py"):
        project.write(path, "")
    project.write("packages/api/docs/solutions/a.md", ONE)
    assert (
        Repo(project.root / cwd).capture(DRAFT | more).path == f"{base}docs/solutions/conventions/cron-skips-an-hour.md"
    )


def test_a_packages_paths_resolve_from_the_package(project):
    for package in ("api", "web"):
        project.write(f"packages/{package}/src/ledger.py", f"NAME = '{package}'\n")
    project.write("packages/api/docs/solutions/a.md", f"{ONE}\nIt is in `src/ledger.py`.\n")
    project.commit()
    project.git("rm", "packages/api/src/ledger.py")
    project.commit()
    assert Repo(project.root).show("a").warnings


def test_where_there_seem_to_be_no_lessons_the_likely_place_and_the_setting_are_named(project):
    for name in ("wiki/solved/a", "wiki/solved/b", "docs/plans/a", "docs/plans/b"):
        project.write(f"{name}.md", ONE)
    assert 'include = ["wiki/solved"]' in project.run("list").stdout


def test_reports_with_a_context_and_recommendations_are_not_taken_for_lessons(project):
    for name in ("privacy", "licences"):
        project.write(
            f"audits/{name}.md", "---\ntype: audit\n---\n## Context\n\nYearly.\n\n## Recommendations\n\nNone.\n"
        )
    assert places_to_pin(project.workspace) == []


def test_a_readme_is_read_only_where_it_has_its_folder_to_itself(project):
    for path in ("README.md", "debt/README.md", "debt/a.md", "outage/README.md"):
        project.write(f"postmortems/{path}", ONE)
    assert [each.path for each in Lessons(project.workspace)] == [
        "postmortems/debt/a.md",
        "postmortems/outage/README.md",
    ]


def test_pinning_adds_what_is_likely_or_far_once(project):
    for path in ("wiki/a.md", "wiki/b.md", "kb/learnings/a.md", "tasks/lessons.md"):
        project.write(path, ONE)
    project.write("hardwon.toml", "# Ours\n[hook]\nnudge = false\n")
    project.write("hardwon.toml", with_included(project.workspace, places_to_pin(project.workspace)).after)
    assert project.workspace.settings.include == ("kb/learnings", "wiki")
    assert places_to_pin(project.workspace) == []


def test_a_glossary_one_folder_down_is_the_glossary(project):
    project.write("docs/concepts.md", "A page of the manual.\n")
    assert glossary_path(project.workspace) == "CONCEPTS.md"
    (project.root / "docs/concepts.md").unlink()
    project.write("docs/CONCEPTS.md", "# Concepts\n\n### Shard\n\nOne part of the ledger.\n")
    project.run("concept", "add", "Seal", "The mark that closes a Shard to writes.")
    assert "### Seal" in project.read("docs/CONCEPTS.md")
    assert not (project.root / "CONCEPTS.md").exists()
    assert Repo(project.root).recall("Shard")[0].path == "docs/CONCEPTS.md"


def test_an_entry_whose_title_alone_names_the_problem_makes_a_whole_draft(project):
    project.write("LEARNINGS.md", "## Writes are refused\n\n**Cause:** The shard is sealed.\n**Fix:** Roll over.\n")
    draft = Repo(project.root).prefill_entry("LEARNINGS.md:1")
    assert [draft[key] for key in ("problem", "cause", "solution")] == [
        "Writes are refused",
        "The shard is sealed.",
        "Roll over.",
    ]


def test_an_entry_needs_more_evidence_than_a_lesson_to_answer_a_failure(project):
    output = 'Traceback (most recent call last):\n  File "a.py", line 1\nOSError: the ledger shard hit its disk quota'
    project.write("LEARNINGS.md", ONE)
    (as_entry,) = Repo(project.root).recall(output)
    project.write("docs/solutions/a.md", ONE)
    (project.root / "LEARNINGS.md").unlink()
    (as_lesson,) = Repo(project.root).recall(output)
    assert as_entry.confidence < as_lesson.confidence / 2
