import re

import pytest

from hardwon.documents.draft_file import parse_draft
from hardwon.workspace.errors import HardwonError
from tests.capture.drafts import (
    DEADLOCK,
    DIALECTS,
    GUIDANCE,
    TODAY,
    capture,
    frontmatter,
    headings,
    lesson_files,
    score,
    use_dialect,
)
from tests.project import Project

SLUG = "worker-pool-deadlocks-when-a-task-submits-to-its-own-pool"
BUG_HEADINGS = ["Problem", "Symptoms", "What Didn't Work", "Solution", "Why This Works", "Prevention"]


def test_an_autolearn_bug_has_its_fields_and_sections(project):
    outcome = capture(project, DEADLOCK)
    assert outcome.path == f"docs/solutions/runtime-errors/{SLUG}.md"
    text = project.read(outcome.path)
    given = ("title", "module", "problem_type", "severity", "symptoms", "root_cause", "resolution_type", "tags")
    derived = {"date": TODAY, "category": "runtime-errors", "component": "workers"}
    assert frontmatter(text) == {key: DEADLOCK[key] for key in given} | derived
    assert headings(text) == BUG_HEADINGS


def test_knowledge_has_its_own_sections_and_needs_no_bug_fields(project):
    outcome = capture(project, GUIDANCE)
    assert outcome.path == "docs/solutions/conventions/keep-money-in-integer-cents.md"
    assert headings(project.read(outcome.path)) == [
        "Context", "Guidance", "Why This Matters", "When to Apply", "Examples",
    ]  # fmt: skip


def test_harness_gets_a_quoted_date_text_tags_and_the_nearest_sections(project):
    use_dialect(project, "harness")
    outcome = capture(project, DEADLOCK | {"tags": [2025, "3.10"]})
    text = project.read(outcome.path)
    assert outcome.path == f"docs/solutions/bug-track/runtime-errors/{SLUG}.md"
    assert f"last_updated: '{TODAY}'" in text
    assert frontmatter(text)["tags"] == ["2025", "3.10"]
    assert list(frontmatter(text)) == ["module", "tags", "problem_type", "last_updated", "track", "category"]
    assert headings(text) == ["Problem", "Root cause", "Solution", "Prevention"]
    assert DEADLOCK["tried"] in text.partition("## Root cause")[0]


@pytest.mark.parametrize(
    ("change", "folder"),
    [
        ({"problem_type": "workflow_issue"}, "dx"),
        ({"problem_type": "documentation_gap"}, "best-practices"),
        ({"problem_type": "rounding at the edge", "category": "design-patterns"}, "design-patterns"),
    ],
)
def test_a_harness_category_follows_the_type_or_is_named(project, change, folder):
    use_dialect(project, "harness")
    assert capture(project, GUIDANCE | change).path.startswith(f"docs/solutions/knowledge-track/{folder}/")


def test_the_harness_schema_file_gives_the_categories(project):
    use_dialect(project, "harness")
    project.write("docs/solutions/references/schema.yaml", "tracks:\n  bug-track:\n    categories: [hangs]\n")
    assert "hangs" in capture(project, DEADLOCK).reason
    assert "/bug-track/hangs/" in capture(project, DEADLOCK | {"category": "hangs"}).path


def test_c31_has_a_dated_name_and_a_score_only_when_given(project):
    use_dialect(project, "c31")
    plain = capture(project, DEADLOCK)
    assert plain.path == f"memory/solutions/{TODAY}-{SLUG}.md"
    front = frontmatter(project.read(plain.path))
    assert (front["category"], front["track"], front["status"]) == ("unknown", "bug", "active")
    assert "compound_score" not in front
    scored = frontmatter(project.read(capture(project, GUIDANCE | {"score": score(2, 3, 4, 1)}).path))
    assert (scored["compound_score"], scored["category"]) == (24, "workflow")


def test_a_cause_in_words_is_kept_where_the_dialect_has_no_field_for_it(project):
    use_dialect(project, "harness")
    outcome = capture(project, DEADLOCK | {"cause": "", "root_cause": "Parents starve their children"})
    assert "## Root cause\n\nParents starve their children" in project.read(outcome.path)


def test_compound_follows_the_docs_root_and_the_repositorys_own_folders_and_causes(project):
    project.write(".compound-engineering/config.yaml", "docs_root: notes\n")
    project.write("notes/solutions/async-issues/a.md", "---\nroot_cause: Pool-Starvation\n---\n# Toast burns\n")
    outcome = capture(project, DEADLOCK | {"category": "async_issues", "root_cause": "pool starvation"})
    assert outcome.path == f"notes/solutions/async-issues/{SLUG}.md"
    assert frontmatter(project.read(outcome.path))["root_cause"] == "Pool-Starvation"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_what_is_written_passes_check_and_is_a_draft_for_another_repository(project, tmp_path, dialect):
    other = Project.create(tmp_path / "other", git=False)
    for each in (project, other):
        use_dialect(each, dialect)
    for draft in (DEADLOCK, GUIDANCE):
        path = capture(project, draft).path
        again = capture(other, parse_draft(project.read(path), path))
        assert again.path == path
        assert frontmatter(other.read(path)) == frontmatter(project.read(path))
        assert sorted(other.read(path).split()) == sorted(project.read(path).split())
    assert "No findings" in project.run("check").stdout


def test_all_that_is_missing_is_named_at_once_with_the_allowed_values(project):
    outcome = capture(project, {"title": "It hangs", "problem_type": "runtime_error", "severity": "hihg"})
    assert outcome.action == "refused"
    assert outcome.missing == ["module", "severity", "root_cause", "resolution_type", "symptoms", "problem", "solution"]
    for said in ("Did you mean high?", "thread_violation", "seed_data_update"):
        assert said in outcome.reason
    assert project.snapshot() == {}


@pytest.mark.parametrize(
    ("dialect", "typed", "meant"),
    [*((name, "runtime-erors", "runtime-errors") for name in DIALECTS[:3]), ("c31", "bakend", "backend")],
)
def test_an_unknown_category_is_refused_with_the_nearest(project, dialect, typed, meant):
    use_dialect(project, dialect)
    outcome = capture(project, DEADLOCK | {"category": typed})
    assert outcome.action == "refused"
    assert f"Did you mean {meant}" in outcome.reason
    assert lesson_files(project) == []


def test_further_frontmatter_is_kept_but_is_no_way_round_the_rules(project):
    assert capture(project, GUIDANCE | {"fields": {"root_cause": "gremlins"}}).missing == ["root_cause"]
    outcome = capture(project, GUIDANCE | {"fields": {"ticket": "OPS-1 #2"}})
    assert frontmatter(project.read(outcome.path))["ticket"] == "OPS-1 #2"


def test_the_repositorys_spelling_of_a_module_and_a_tag_is_reused(project):
    project.write("docs/solutions/ui-bugs/a.md", "---\nmodule: TaskQueue\ntags: [thread-pools]\n---\n# Toast burns\n")
    outcome = capture(project, DEADLOCK | {"module": "task_queue", "tags": ["Thread Pool", "C++"]})
    front = frontmatter(project.read(outcome.path))
    assert (front["module"], front["tags"]) == ("TaskQueue", ["thread-pools", "cpp"])


def test_what_is_over_a_lists_limit_stays_in_the_body(project):
    many = {"tags": [f"tag{n}" for n in range(10)], "symptoms": [f"Sign {n}" for n in range(7)]}
    text = project.read(capture(project, DEADLOCK | many).path)
    assert (len(frontmatter(text)["tags"]), len(frontmatter(text)["symptoms"])) == (8, 5)
    assert "- Sign 6\n" in text
    assert "Also tagged tag8, tag9" in text


def test_no_placeholder_remains(project):
    unfilled = {"prevention": "N/A", "tried": "- [What you tried first]\n- TODO", "tags": ["keyword-one", "pool"]}
    text = project.read(capture(project, DEADLOCK | unfilled).path)
    assert headings(text) == ["Problem", "Symptoms", "Solution", "Why This Works"]
    assert frontmatter(text)["tags"] == ["pool"]
    assert project.notes == ["left out the placeholder in tags, tried, prevention"]
    assert capture(project, GUIDANCE | {"solution": "TBD"}).missing == ["solution"]


def test_a_symptom_that_only_looks_like_a_placeholder_is_kept(project):
    outcome = capture(project, DEADLOCK | {"symptoms": ["[object Object]"]})
    assert frontmatter(project.read(outcome.path))["symptoms"] == ["`[object Object]`"]


def test_files_commits_and_lessons_become_references(project):
    project.write("src/pool.py", "")
    project.lesson("toast-burns-at-breakfast")
    commit = project.commit()
    cited = {"files": [str(project.root / "src/pool.py")], "commits": "HEAD", "related": ["toast-burns-at-breakfast"]}
    related = project.read(capture(project, DEADLOCK | cited).path).partition("## Related\n\n")[2]
    assert related.splitlines() == [
        "- [Toast burns at breakfast](toast-burns-at-breakfast.md)",
        "- `src/pool.py`",
        f"- Commit `{commit[:7]}`",
    ]


def test_a_drafts_own_headings_and_open_fence_stay_in_their_section(project):
    outcome = capture(project, DEADLOCK | {"problem": "# Steps\n\nRun it.\n\n```sh\n## Solution"})
    text = project.read(outcome.path)
    assert "### Steps\n\nRun it.\n\n```sh\n## Solution\n```\n\n## Symptoms" in text


@pytest.mark.parametrize("title", ["../../x", "CON", "nul.txt", "word " * 100, "é" * 500, "🐘🔥", "README", "a\\b:c*?"])
def test_any_title_gives_a_usable_file_name_in_its_category(project, title):
    outcome = capture(project, DEADLOCK | {"title": title})
    folder, _, name = outcome.path.rpartition("/")
    assert folder == "docs/solutions/runtime-errors"
    assert re.fullmatch(r"\w[\w-]*\.md", name)
    assert len(name.encode()) < 100
    assert name not in ("con.md", "nul.md", "readme.md")
    assert frontmatter(project.read(outcome.path))["title"] == title.strip()


def test_a_clash_of_names_is_numbered_whatever_their_case(project):
    project.write("docs/solutions/runtime-errors/IT-BROKE.md", "# Toast\n\nThe toaster burns bread.\n")
    project.write("docs/solutions/runtime-errors/it-broke-2.md", "# Kettle\n\nThe kettle leaks.\n")
    assert capture(project, DEADLOCK | {"title": "It broke"}).path.endswith("/it-broke-3.md")


@pytest.mark.parametrize("linked", ["docs", "docs/solutions", "docs/solutions/runtime-errors"])
def test_nothing_is_written_through_a_link_out_of_the_repository(project, tmp_path, linked):
    (tmp_path / "outside").mkdir()
    (project.root / linked).parent.mkdir(parents=True, exist_ok=True)
    (project.root / linked).symlink_to(tmp_path / "outside")
    with pytest.raises(HardwonError, match="outside the repository"):
        capture(project, DEADLOCK)
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize("folder", ["../outside", ".git/hooks"])
def test_the_settings_cannot_send_a_lesson_out_of_the_work_tree(project, tmp_path, folder):
    project.write("hardwon.toml", f'folder = "{folder}"\n')
    with pytest.raises(HardwonError, match="not a path inside the repository"):
        capture(project, DEADLOCK)
    assert list(tmp_path.rglob("*.md")) == []


def test_a_category_cannot_climb_out_of_the_lessons(project, tmp_path):
    use_dialect(project, "compound")
    assert capture(project, DEADLOCK | {"category": "../../../elsewhere"}).action == "refused"
    assert list(tmp_path.rglob("*.md")) == []


def test_a_dry_run_shows_the_diff_and_writes_nothing(project):
    outcome = capture(project, DEADLOCK, dry_run=True)
    assert f"+# {DEADLOCK['title']}\n" in outcome.diff
    assert list(project.root.iterdir()) == [project.root / ".git"]


@pytest.mark.parametrize(
    ("draft", "said"),
    [
        (DEADLOCK | {"soluton": "x"}, "Did you mean solution"),
        (DEADLOCK | {"problem": "x" * 2_000_000}, "over the limit of 1 MB"),
        (DEADLOCK | {"symptoms": [f"Error {n}" for n in range(20_000)]}, "20,000 items in symptoms, over the limit"),
        (DEADLOCK | {"tags": ",".join(f"t{n}" for n in range(501))}, "501 items in tags, over the limit of 500"),
        (DEADLOCK | {"route": "elsewhere"}, "route"),
        (["a list"], "a draft is a mapping"),
    ],
)
def test_an_unusable_draft_is_an_error_that_names_the_cause(project, draft, said):
    with pytest.raises(HardwonError, match=said):
        capture(project, draft)
