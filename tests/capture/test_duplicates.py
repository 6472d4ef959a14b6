import codecs
import difflib

import pytest

from hardwon.capture.outcome import Match
from hardwon.workspace.errors import HardwonError
from tests.capture.drafts import (
    AGAIN,
    DEADLOCK,
    DIALECTS,
    GUIDANCE,
    TODAY,
    capture,
    frontmatter,
    headings,
    lesson_files,
    use_dialect,
)


@pytest.fixture
def first(project):
    return capture(project, DEADLOCK).path


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("choice", [None, "append", "overwrite", "create"])
def test_the_same_draft_twice_is_one_unchanged_file(project, dialect, choice):
    use_dialect(project, dialect)
    path = capture(project, DEADLOCK).path
    before = project.snapshot()
    outcome = capture(project, DEADLOCK, on_duplicate=choice)
    assert (outcome.action, outcome.path) == ("unchanged", path)
    assert project.snapshot() == before


@pytest.mark.parametrize(("choice", "action"), [(None, "duplicate"), ("skip", "skipped")])
def test_a_duplicate_in_any_category_is_not_written_unasked(project, first, choice, action):
    before = project.snapshot()
    outcome = capture(project, AGAIN | {"problem_type": "logic_error"}, on_duplicate=choice, force=True)
    assert (outcome.action, outcome.path) == (action, first)
    assert (outcome.matches[0].path, outcome.matches[0].level) == (first, "high")
    assert project.snapshot() == before


def test_append_adds_a_dated_case_and_merges_the_lists(project, first):
    assert capture(project, AGAIN, on_duplicate="append").action == "updated"
    text = project.read(first)
    front, case = frontmatter(text), text.partition(f"## Further cases\n\n### Further case, {TODAY}\n")[2]
    assert front["symptoms"] == DEADLOCK["symptoms"] + AGAIN["symptoms"]
    assert (front["tags"], front["last_updated"]) == (["concurrency", "export"], TODAY)
    assert AGAIN["solution"] in case
    assert text.count(DEADLOCK["cause"]) == 1
    assert capture(project, AGAIN, on_duplicate="append").action == "unchanged"


def test_append_keeps_the_lists_within_their_limits(project, first):
    many = {"tags": [f"tag{n}" for n in range(9)], "symptoms": [f"Sign {n}" for n in range(7)]}
    capture(project, AGAIN | many, into=first)
    text = project.read(first)
    assert (len(frontmatter(text)["tags"]), len(frontmatter(text)["symptoms"])) == (8, 5)
    assert "- Sign 6" in text
    assert capture(project, AGAIN | many, into=first).action == "unchanged"


@pytest.mark.parametrize(("draft", "section"), [(DEADLOCK, "Solution"), (GUIDANCE, "Guidance")])
def test_harness_appends_unasked_as_a_bullet_under_the_solution(project, draft, section):
    use_dialect(project, "harness")
    path = capture(project, draft | {"verified": "It ran."}).path
    assert capture(project, draft | {"problem": draft["problem"] + " Twice."}).action == "updated"
    own = project.read(path).partition(f"## {section}\n")[2].partition("\n#")[0]
    assert f"\n- Further case, {TODAY}" in own
    assert "Twice." in own
    assert frontmatter(project.read(path))["last_updated"] == str(TODAY)


def test_overwrite_revises_the_drafted_sections_and_keeps_the_rest(project, first):
    project.commit()
    assert capture(project, AGAIN | {"prevention": ""}, on_duplicate="overwrite").action == "updated"
    text = project.read(first)
    assert f"## Solution\n\n{AGAIN['solution']}\n" in text
    assert DEADLOCK["solution"] not in text
    assert DEADLOCK["prevention"] in text
    assert frontmatter(text)["last_updated"] == TODAY


def test_overwritten_text_that_git_does_not_hold_moves_to_the_end(project, first):
    project.commit()
    project.write(first, project.read(first).replace(DEADLOCK["solution"], "A note typed today."))
    capture(project, AGAIN, into=first, on_duplicate="overwrite")
    text = project.read(first)
    assert headings(text)[-1] == f"Replaced on {TODAY}"
    assert text.endswith("A note typed today.\n")
    assert DEADLOCK["problem"] not in text
    assert capture(project, AGAIN, into=first, on_duplicate="overwrite").action == "unchanged"


def test_create_makes_a_second_lesson_that_links_to_the_first(project, first):
    outcome = capture(project, AGAIN, on_duplicate="create")
    assert outcome.path == first.replace(".md", "-2.md")
    assert f"]({first.rpartition('/')[2]})" in project.read(outcome.path)


def test_a_moderate_match_is_linked_and_told(project, first, monkeypatch):
    near = Match(path=first, title=DEADLOCK["title"], score=0.5, level="moderate")
    monkeypatch.setattr("hardwon.capture.write.writer.find_duplicates", lambda *_: [near])
    outcome = capture(project, GUIDANCE)
    assert (outcome.action, outcome.matches) == ("created", [near])
    assert first in outcome.notes[0]
    assert f"](../runtime-errors/{first.rpartition('/')[2]})" in project.read(outcome.path).partition("## Related")[2]


def test_into_names_the_target_and_needs_no_whole_draft(project, first):
    outcome = capture(project, {"solution": "Or use asyncio."}, into="deadlocks-when")
    assert (outcome.action, outcome.path) == ("updated", first)
    assert "**Solution:** Or use asyncio." in project.read(first)


@pytest.mark.parametrize("target", ["no-such-lesson", "../outside.md", "README.md", "docs/solutions/link.md"])
def test_into_takes_only_a_lesson_of_this_repository(project, first, tmp_path, target):
    outside = tmp_path / "outside.md"
    outside.write_text("# Outside\n")
    project.write("README.md", "# Readme\n")
    (project.root / "docs/solutions/link.md").symlink_to(outside)
    before = project.snapshot()
    with pytest.raises(HardwonError, match="no lesson is called"):
        capture(project, AGAIN, into=target)
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("bom", "encoding", "end"),
    [(b"", "utf-8", "\n"), (codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n")],
)
def test_an_update_changes_only_its_own_lines_and_keeps_the_encoding(project, bom, encoding, end):
    old = project.read(project.lesson("hang", front="# Ask José first\nowner:   'ops'  # since May\n"))
    path = project.write("docs/solutions/runtime-errors/hang.md", bom + old.replace("\n", end).encode(encoding))
    capture(project, AGAIN, into=path)
    data = (project.root / path).read_bytes()
    assert data.startswith(bom)
    new = data.removeprefix(bom).decode(encoding)
    assert new.count("\n") == new.count(end)
    assert [line for line in difflib.ndiff(old.splitlines(), new.splitlines()) if line[0] == "-"] == []
    assert new.splitlines().count("---") == 2
    assert AGAIN["solution"] in new


@pytest.mark.parametrize("how", ["append", "overwrite"])
@pytest.mark.parametrize(
    "old",
    [
        "# Hang\n\nIt hung, and nobody wrote frontmatter.",
        "---\ntitle: TypeError: bad operand\n---\n\n## Fix\n\n```\nleft open",
        "---\ntitle: Hang\n---\n\n# Problem\n\nIt hung.\n\n# Fix\n\nWait.\n\n# Rule\n\nBe patient.\n",
    ],
)
def test_a_lesson_of_any_shape_takes_an_update_once_and_loses_nothing(project, old, how):
    path = project.write("docs/solutions/hang.md", old)
    assert capture(project, AGAIN, into=path, on_duplicate=how).action == "updated"
    new = project.read(path)
    assert [line for line in [*old.split("\n"), AGAIN["solution"]] if line not in new] == []
    assert capture(project, AGAIN, into=path, on_duplicate=how).action == "unchanged"


def test_commit_takes_only_the_lesson_and_names_the_operation(project):
    project.commit()
    project.git("add", project.write("mine.py", "x = 1\n"))
    created = capture(project, DEADLOCK, commit=True)
    assert created.commit == project.git("rev-parse", "HEAD")
    assert project.git("show", "--format=%b", "--name-only").split() == ["Op:", "extend", created.path]
    capture(project, AGAIN, on_duplicate="append", commit=True)
    assert project.git("log", "-1", "--format=%b") == "Op: correct"
    assert project.git("status", "--short") == "A  mine.py"


def test_a_commit_that_git_refuses_leaves_the_lesson_and_says_so(project):
    project.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n")
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(HardwonError, match=r"is written, but not committed.*not today"):
        capture(project, DEADLOCK, commit=True)
    assert len(lesson_files(project)) == 1
    assert project.git("ls-files") == ""


@pytest.mark.parametrize("options", [{"on_duplicate": "merge"}, {"into": "worker-pool", "on_duplicate": "create"}])
def test_options_that_make_no_sense_are_an_error(project, first, options):
    with pytest.raises(HardwonError, match=r"on.duplicate"):
        capture(project, AGAIN, **options)


def test_overwrite_in_c31_replaces_nothing_and_adds_the_new_observations_at_the_end(project):
    use_dialect(project, "c31")
    path = capture(project, DEADLOCK).path
    project.write(path, project.read(path).replace("\n---\n", "\nlast_updated: 2020-01-01\n---\n", 1))
    body = project.read(path).partition("\n---\n")[2]
    revised = DEADLOCK | {"solution": "Run the children inline when the pool is full."}
    assert capture(project, revised, on_duplicate="overwrite").action == "updated"
    added = f"\n## Observations, {TODAY}\n\n**Solution:** {revised['solution']}\n"
    assert project.read(path).partition("\n---\n")[2] == body + added
    assert str(frontmatter(project.read(path))["last_updated"]) == str(TODAY)
    assert capture(project, revised, on_duplicate="overwrite").action == "unchanged"
