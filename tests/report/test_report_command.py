"""The report as a file: where it goes, and what may be in one that is published."""

import json
import re
import sys

import pytest

from hardwon.report.content import gather
from hardwon.report.page import write_report
from hardwon.report.related import LessonTraits, relate
from hardwon.workspace.errors import HardwonError
from tests.faults import run_on_full_disk
from tests.project import Project

TOKEN = "ghp_" + "a1B2" * 9


def page_of(project):
    return project.read(write_report(project.workspace).path)


def facts_of(project):
    return json.loads(re.search('id="facts">(.*)</script>', page_of(project))[1])


def test_it_writes_one_file_and_says_what_is_in_it(project):
    project.lesson("locked")
    before = project.snapshot()
    assert project.run("report", "--dry-run").stdout.startswith("Would write hardwon-report.html")
    assert project.snapshot() == before
    said = project.json("report", "--out", "../site/index.html", cwd="docs")
    assert (said["path"], said["lessons"]) == ("site/index.html", 1)
    assert project.snapshot().keys() - before.keys() == {"site/index.html"}


def test_open_hands_the_page_to_the_users_browser(project, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    browser.chmod(0o755)
    project.run("report", "--open", env={"BROWSER": str(browser)})
    assert opened.read_text() == (project.root / "hardwon-report.html").as_uri()


def test_the_same_repository_gives_the_same_bytes(project):
    for slug in "abcdef":
        project.lesson(slug, front="tags: [one, two, three]\n")
    project.commit()
    pages = {
        project.run("report", env={"PYTHONHASHSEED": seed}) and project.read("hardwon-report.html") for seed in "12"
    }
    assert len(pages) == 1


@pytest.mark.parametrize(("out", "cause"), [("README.md", "is not an earlier report"), ("docs", "is not a file")])
def test_it_replaces_nothing_but_a_page(project, out, cause):
    project.lesson("locked")
    project.write("README.md", "Mine\n")
    with pytest.raises(HardwonError, match=cause):
        write_report(project.workspace, out)
    assert project.read("README.md") == "Mine\n"


def test_a_link_in_the_repository_leads_neither_the_page_out_nor_a_file_in(project, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("# Private notes\n\n## Problem\n\nMine.\n")
    project.lesson("locked")
    for link in ("docs/solutions/linked.md", "CONCEPTS.md", "page.html"):
        (project.root / link).symlink_to(outside)
    with pytest.raises(HardwonError, match="outside the repository"):
        write_report(project.workspace, "page.html")
    assert "Private notes" not in page_of(project)


def test_a_full_disk_leaves_the_last_report(project):
    last = page_of(project)
    project.lesson("locked")
    done = run_on_full_disk(project, "report", room=1000)
    assert (done.returncode, "hardwon-report.html: cannot be written" in done.stderr) == (2, True)
    assert project.read("hardwon-report.html") == last


def test_secrets_addresses_and_this_machines_paths_stay_out(project, isolated):
    private = (TOKEN, "hunter2hunter2", "ops@acme-corp.com", str(project.root), str(isolated))
    text = f"{TOKEN} postgres://app:hunter2hunter2@db/x ops@acme-corp.com {project.root}/a.py {isolated}/b.py"
    project.lesson("leak", text, problem=f"{'word ' * 40}{text}", solution=TOKEN.replace("_", "\\_"))
    project.write("CONCEPTS.md", f"# Concepts\n\n## Orders\n\n### Hold\n\n{text}\n")
    project.write("app.py", "x = 1\n")
    project.commit()
    project.write("app.py", "x = 2\n")
    project.commit(f"fix: stop parallel uploads from a race with {TOKEN}\n\nThe root cause was a shared token.")
    project.git("remote", "add", "origin", f"https://me:{TOKEN}@github.com/acme/shop.git")
    page = page_of(project)
    assert [each for each in (*private, TOKEN[:10]) if each in page] == []
    assert "race with [REDACTED]" in page
    assert "https://github.com/acme/shop/blob/HEAD/" in page


def test_a_host_of_ones_own_is_not_named(project):
    project.git("remote", "add", "origin", "git@git.acme.internal:team/shop.git")
    assert facts_of(project)["name"] == "shop"
    assert "acme.internal" not in page_of(project)


def test_a_lesson_that_git_ignores_is_left_out_with_a_note(project):
    shared = project.lesson("shared")
    project.write(".gitignore", project.lesson("mine"))
    assert [lesson["path"] for lesson in facts_of(project)["lessons"]] == [shared]
    assert "the report leaves out 1 lesson that git ignores" in project.notes


def test_without_git_the_fixes_are_unknown_and_not_none(tmp_path):
    project = Project.create(tmp_path / "plain", git=False)
    project.lesson("locked")
    facts = facts_of(project)
    assert (len(facts["lessons"]), facts["unknown"]) == (1, ["fixes"])


def test_a_lesson_that_is_refused_is_named_and_the_rest_are_shown(project):
    project.lesson("fine")
    project.write("docs/solutions/huge.md", b"x" * 50_000_000)
    assert len(facts_of(project)["lessons"]) == 1
    assert any("huge.md" in note for note in project.notes)


def test_a_superseded_lesson_is_marked_and_points_to_its_successor(project):
    project.lesson("new", front="supersedes: [old]\n")
    project.lesson("old")
    new, old = facts_of(project)["lessons"]
    assert (new["status"], old["status"], old["related"]) == ("active", "superseded", [[0, "Supersedes this lesson"]])


def test_rare_traits_relate_lessons_and_common_ones_do_not():
    lessons = {f"{n}.md": LessonTraits(f"t{n}", ["a", "b", "c"], ["app.py"], [], []) for n in range(100)}
    lessons |= {name: LessonTraits(name, ["wal"], ["src/db.py"], [], []) for name in ("x", "y")}
    assert {path: found for path, found in relate(lessons).items() if found} == {
        "x": {"y": "Also about db.py"},
        "y": {"x": "Also about db.py"},
    }


def test_a_heading_pasted_with_a_no_break_space_is_a_heading(project):
    project.lesson("pasted", body="\n##\xa0Prevention\n\nTest it.\n")
    assert "<h2>Prevention<" in page_of(project)


def test_a_summary_that_only_repeats_the_title_gives_way_to_a_symptom(project):
    front = "title: Slow start\nsummary: Slow start\nsymptoms: [It takes a minute]"
    project.write("docs/solutions/slow.md", f"---\n{front}\n---\n\n## Solution\n\nCache it.\n")
    assert gather(project.workspace).facts["lessons"][0]["summary"] == "It takes a minute"
