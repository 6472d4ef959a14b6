"""What patterns, regexes and tests fire on."""

import pytest

from hardwon.documents import globs
from hardwon.guards.run import run_guards
from tests.guards.guarded import BAD, GOOD, TIMEOUT, guarded, places
from tests.project import Project


@pytest.mark.parametrize(
    ("language", "file", "pattern", "code", "line"),
    [
        ("python", "a.py", "requests.get($U)", "# requests.get(a)\n'requests.get(a)'\nrequests.get(\n  a\n)\n", 3),
        ("python", "a.py", "requests.get($U)", "x = (requests  # the library\n  .get(a))\n", 1),
        ("Python", "bin/tool", "eval($X)", "#!/usr/bin/env python\neval(a)\n", 2),
        ("ts", "a.tsx", "JSON.parse($X)", "const a = <b>\n{JSON\n.parse(c)}</b>\n", 2),
        ("javascript", "a.mjs", "$A == null", "a === null\na == null\n", 2),
        ("go", "a.go", "http.Get($U)", "package a\nfunc f() {\n\thttp.Get(u)\n}\n", 3),
        ("rust", "a.rs", "$X.lock().unwrap()", "fn f() {\n    m.lock().unwrap();\n}\n", 2),
        ("c", "a.c", "gets($B)", "void f() {\n  gets(b);\n}\n", 2),
        ("ruby", "a.rb", "Time.now", "Time.zone.now\nTime.now\n", 2),
        ("java", "A.java", "new Date()", "class A {\n  Date d = new Date();\n}\n", 2),
    ],
)
def test_a_pattern_matches_code_and_not_its_spelling(project, language, file, pattern, code, line):
    guarded(project, {"pattern": pattern, "language": language})
    project.write(file, code)
    assert places(project) == [f"{file}:{line}"]


def test_only_covered_files_are_read(project):
    guarded(project, TIMEOUT)
    project.write(".gitignore", "src/built/\n")
    for path in ("src/a.py", "src/deep/my 🐘.py", "src/built/a.py", "tools/a.py", "src/a.txt"):
        project.write(path, BAD)
    project.write("src/good.py", GOOD)
    assert places(project) == ["src/a.py:5", "src/deep/my 🐘.py:5"]
    assert places(project, "src/deep") == ["src/deep/my 🐘.py:5"]


def test_a_lesson_may_quote_what_it_forbids_and_binary_files_are_skipped(project):
    guarded(project, {"regex": "verify=False"})
    project.write("a.bin", b"\0verify=False")
    project.write("a.cfg", "\nverify=False\n")
    assert places(project) == ["a.cfg:2"]


@pytest.mark.parametrize(
    "saved",
    [
        BAD.replace("\n", "\r\n").encode(),
        BAD.encode("utf-8-sig"),
        BAD.encode("utf-16"),
        BAD.replace("requests\n", "requests  # café\n").encode("latin-1"),
    ],
    ids=["crlf", "bom", "utf-16", "latin-1"],
)
def test_code_is_read_however_it_was_saved(project, saved):
    guarded(project, TIMEOUT, {"regex": r"get\(url\)$"})
    project.write("src/a.py", saved)
    assert places(project) == ["src/a.py:5", "src/a.py:5"]


@pytest.mark.parametrize(
    ("glob", "covered"),
    [
        ("*.py", {"a.py", "src/a.py", "src/x/b.py"}),
        ("/*.py", {"a.py"}),
        ("src/*.py", {"src/a.py"}),
        ("./src/**/*.{py,ts}", {"src/a.py", "src/x/b.py", "src/[id]/c.ts"}),
        ("src\\x", {"src/x/b.py"}),
        ("src/[id]/*", {"src/[id]/c.ts"}),
    ],
)
def test_globs(glob, covered):
    paths = ["a.py", "src/a.py", "src/x/b.py", "src/[id]/c.ts"]
    assert globs.select([glob], paths) == covered
    assert globs.select(["**", f"!{glob}"], paths) == set(paths) - covered


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("requests.get(a)  # hardwon: ignore\nrequests.get(b)\n", [2]),
        ("# hardwon: ignore\nrequests.get(a)\nrequests.get(b)\n", [3]),
        ("requests.get(\n    a\n)  # hardwon: ignore[worker-hangs] it is local\n", []),
        ("requests.get(a)  # hardwon: ignore[another-lesson]\n", [1]),
        ("requests.get('hardwon: ignore')\n", [1]),
    ],
)
def test_a_comment_suppresses_one_place(project, code, lines):
    guarded(project, TIMEOUT)
    project.write("src/a.py", code)
    assert places(project) == [f"src/a.py:{line}" for line in lines]


@pytest.mark.parametrize(
    ("file", "name", "code"),
    [
        ("tests/test_a.py", "test_retry", "def test_retry():\n    pass\n"),
        ("tests/test_a.py", "TestPay::test_retry[slow]", "class TestPay:\n    def test_retry(self): ...\n"),
        ("a.test.ts", "retries once", "it('retries once', () => {})\n"),
        ("a_test.go", "TestRetry", "func TestRetry(t *testing.T) {}\n"),
        ("src/a.rs", "retries", "#[test]\nfn retries() {}\n"),
    ],
)
def test_a_regression_test_has_to_keep_existing(project, file, name, code):
    lesson = guarded(project, {"test": f"{file}::{name}", "paths": [file]})
    project.write(file, code)
    assert places(project) == []
    project.write(file, "".join(f"// {line}\n" for line in code.splitlines()))
    assert places(project) == [f"{file}:1"]
    (project.root / file).unlink()
    [finding] = run_guards(project.workspace).findings
    assert (finding.path, finding.code) == (lesson, "guard-test")
    assert f"{name} is gone" in finding.message


def test_a_regression_test_may_move_within_its_paths(project):
    guarded(project, {"test": "tests/test_a.py::test_retry", "paths": ["tests/"]})
    project.write("tests/test_b.py", "def test_retry(): ...\n")
    assert places(project) == []
    project.write("tests/test_b.py", "def test_retry_twice(): ...\n")
    assert len(places(project)) == 1


def test_a_superseded_lesson_enforces_nothing_and_a_stale_one_still_does(project):
    project.write("src/a.py", BAD)
    guarded(project, TIMEOUT, front="status: superseded\n")
    assert places(project) == []
    guarded(project, TIMEOUT, front="status: stale\n")
    assert places(project) == ["src/a.py:5"]


def test_guards_run_without_git(tmp_path):
    project = Project.create(tmp_path / "plain", git=False)
    guarded(project, TIMEOUT)
    project.write("src/a.py", BAD)
    project.write("src/node_modules/a.py", BAD)
    assert places(project) == ["src/a.py:5"]


def test_many_files_give_the_same_answer_from_several_processes(project):
    guarded(project, TIMEOUT)
    for number in range(900):
        project.write(f"src/m{number:03}.py", BAD if number % 299 == 0 else "")
    assert places(project) == [f"src/m{number:03}.py:5" for number in (0, 299, 598, 897)]
