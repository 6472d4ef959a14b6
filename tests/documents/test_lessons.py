import datetime
import os

import pytest

from hardwon.documents import markdown
from hardwon.documents.document import Document
from hardwon.documents.layout import dialect_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import slug_of
from hardwon.workspace.errors import HardwonError
from tests.documents.saved import SAVED

FRONT = "---\ntitle: Conexión lost\nmodule: café\ndate: 2025-10-24\ntags: [a, b]\n---\n"
BODY = "\n## Problem\n\nIt “drops”.\n\n## Solution\n\nRetry.\n"
HOME = "docs/solutions"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


def parsed(text, path=f"{HOME}/one.md"):
    return Lesson(Document(path, text), HOME)


def paths(project):
    return [lesson.path for lesson in Lessons(project.workspace)]


def facts(lesson):
    return lesson.to_dict(), lesson.part("problem"), lesson.part("solution")


@pytest.mark.parametrize(
    "data",
    [
        *(save(FRONT + BODY) for save in SAVED.values()),
        (FRONT + BODY).encode().replace("é".encode(), b"\xe9"),
        f"\n\n{FRONT}{BODY}",
        f"# Conexión lost\n\n{FRONT}{BODY}",
    ],
    ids=[*SAVED, "stray-byte", "blank-lines", "title-first"],
)
def test_a_lesson_reads_the_same_however_it_was_saved(project, data):
    path = project.write(f"{HOME}/one.md", data)
    assert facts(Lessons(project.workspace).load(path)) == facts(parsed(FRONT + BODY))


def test_other_names_for_fields_are_understood():
    front = "modules: [a, b]\nsymptom: Slow\ntype: ui_bug\ndate_solved: Oct 24, 2025\nseverity: P1\ntags: x, y\n"
    lesson = parsed(f"---\n{front}---\n")
    assert (lesson.modules, lesson.symptoms, lesson.tags) == (["a", "b"], ["Slow"], ["x", "y"])
    assert (lesson.track, lesson.severity, lesson.date) == ("bug", "high", datetime.date(2025, 10, 24))


@pytest.mark.parametrize(
    "headings",
    [
        ("## What Happened", "## Root Cause", "## What Fixed It"),
        ("## 问题", "## 根因", "## 解决方案"),
        ("## 問題", "## 原因", "## 解決策"),
        ("## 문제", "## 원인", "## 해결"),
        ("## 🐛 Problema", "## Causa raíz", "## Solución"),
        ("# Problem", "# Root cause", "# Fix"),
    ],
)
def test_sections_are_known_by_other_headings(headings):
    lesson = parsed("{}\n\none\n\n{}\n\ntwo\n\n{}\n\nthree\n".format(*headings))
    assert [lesson.part(role) for role in ("problem", "cause", "solution")] == ["one", "two", "three"]


def test_a_heading_in_a_code_fence_is_code():
    lesson = parsed("# Title\n\n## Solution\n\n```md\n## Problem\n```\n")
    assert (lesson.part("problem"), lesson.part("solution")) == ("", "```md\n## Problem\n```")


@pytest.mark.parametrize(
    ("text", "path", "title"),
    [
        ("---\ntitle: Given\n---\n# Heading\n", "a.md", "Given"),
        ("# Pass **all** the **kwargs\n\n# Fix\n", "a.md", "Pass all the **kwargs"),
        ("# Flaky fix\n\n## Problem\n", "a.md", "Flaky fix"),
        ("# Problem\n\n# Fix\n", "2025-01-02-slow_start.md", "Slow start"),
        ("", "slow-start/README.md", "Slow start"),
    ],
)
def test_the_title_is_the_field_else_the_heading_else_the_name(text, path, title):
    assert parsed(text, f"{HOME}/{path}").title == title


@pytest.mark.parametrize("text", ["f(**a, **b)", "src/**/*.py or lib/**/*.py", "2**10 and 3**4", "`**code**`"])
def test_stars_that_are_not_emphasis_stay(text):
    assert markdown.plain(f"**See `x`** [here](a.md): {text}") == f"See `x` here: {text}"


def test_every_layout_and_odd_name_is_read_under_its_real_path(project):
    names = ["🐘.md", "my file.md", "my-file.md", "UPPER.MD", "bug-track/ui-bugs/a.md", "ui-bugs/slug/README.md"]
    written = [project.write(f"{HOME}/{name}", FRONT + BODY) for name in names]
    written.append(project.write("memory/solutions/2025-01-02-a.md", BODY))
    assert paths(project) == sorted(written)


def test_archives_assets_and_index_pages_are_not_lessons(project):
    kept = project.lesson("kept")
    for name in ("_archived/a.md", ".drafts/a.md", "assets/a.md", "references/a.md", "README.md", "a.txt"):
        project.write(f"{HOME}/{name}", FRONT + BODY)
    project.write(f"{HOME}/runtime-errors/INDEX.md", "# Errors\n\n- [Kept](kept.md)\n")
    project.write(f"{HOME}/ui-bugs/README.md", "# UI bugs\n\nWhat went wrong on screen.\n")
    assert paths(project) == [kept]


@pytest.mark.parametrize(
    ("front", "cause"),
    [
        (BOMB, "aliases expand"),
        (f"tags: {'[' * 10_000}{']' * 10_000}\n", "nested over 32"),
        (f"tags:\n  {'- ' * 10_000}x\n", "nested over 32"),
        ("a: b\n" * 3_000, "over 2,000 lines"),
        (None, "50.0 MB, over the limit of 2 MB"),
    ],
    ids=["aliases", "brackets", "dashes", "lines", "size"],
)
def test_an_outsize_file_is_refused_by_name_and_the_rest_is_read(project, front, cause):
    good, bad = project.lesson("good"), project.write(f"{HOME}/bad.md", f"---\n{front}---\n")
    if front is None:
        os.truncate(project.root / bad, 50 * 1024 * 1024)
    assert paths(project) == [good]
    [note] = project.notes
    assert bad in note
    assert cause in note


def test_links_out_of_the_repository_are_not_followed_and_loops_end(project, tmp_path):
    good, home = project.lesson("good"), project.root / HOME
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.md").write_text(FRONT)
    targets = {
        "out": tmp_path / "outside",
        "out.md": tmp_path / "outside/private.md",
        "loop": ".",
        "self.md": "self.md",
    }
    for name, target in targets.items():
        (home / name).symlink_to(target)
    assert paths(project) == [good]
    assert sum("leads outside the repository" in note for note in project.notes) == 2


@pytest.mark.parametrize(
    ("file", "setting"),
    [("hardwon.toml", 'folder = "{}/solutions"'), (".compound-engineering/config.yaml", "docs_root: {}")],
)
def test_the_folder_can_be_moved_but_not_out_of_the_repository(project, file, setting):
    path = project.write("notes/solutions/a.md", FRONT)
    project.write(file, setting.format("notes"))
    assert paths(project) == [path]
    project.write(file, setting.format("../notes"))
    with pytest.raises(HardwonError, match="not a path inside the repository"):
        paths(project)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({}, "autolearn"),
        ({".harness/a": ""}, "harness"),
        ({f"{HOME}/a.md": "", ".compound-engineering/config.yaml": ""}, "compound"),
        ({f"{HOME}/{n}.md": "---\nproblem_type: ui_bug\nroot_cause: own words\n---\n" for n in "ab"}, "compound"),
        ({f"{HOME}/bug-track/ui-bugs/{n}.md": "" for n in "ab"} | {f"{HOME}/a.md": ""}, "harness"),
        ({"memory/solutions/a.md": ""}, "c31"),
        ({"memory/solutions/a.md": "", "hardwon.toml": 'dialect = "harness"'}, "harness"),
    ],
)
def test_the_dialect_is_the_settings_else_that_of_most_lessons(project, files, name):
    for path, text in files.items():
        project.write(path, text)
    assert dialect_of(project.workspace).name == name


def test_a_harness_schema_gives_the_categories(project):
    project.write(f"{HOME}/references/schema.yaml", "tracks:\n  bug-track:\n    categories: [outages]\n")
    assert dialect_of(project.workspace, "harness").categories["bug"] == ("outages",)


def test_a_lesson_is_found_by_path_slug_or_a_part_that_no_other_has(project):
    path, _ = project.lesson("slow-start"), project.lesson("slow-stop")
    lessons = Lessons(project.workspace)
    assert [lessons.find(name).path for name in (path, "slow-start", "Start")] == [path] * 3
    for name, said in (("slow", "2 lessons match"), ("slow-strat", "Did you mean slow-start")):
        with pytest.raises(HardwonError, match=said):
            lessons.find(name)


@pytest.mark.parametrize(
    ("title", "slug"),
    [("../../x", "x"), ("CON", "con-lesson"), ("🐘🐘", "lesson"), ("Can't 连接!", "cant-连接"), ("a" * 500, "a" * 80)],
)
def test_an_awkward_title_gives_a_usable_name(title, slug):
    assert slug_of(title) == slug
