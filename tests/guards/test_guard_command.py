"""`hardwon guard`, and guards that come from a repository that cannot be trusted."""

import json
import subprocess
import sys

import pytest
import yaml

from hardwon.guards.run import run_guards
from tests.guards.guarded import BAD, GOOD, TIMEOUT, guarded, places
from tests.project import HARDWON, ROOT


@pytest.fixture
def lesson(project):
    project.write("src/a.py", BAD)
    return guarded(project, TIMEOUT)


def test_a_violation_has_its_place_message_and_lesson_in_every_format(project, lesson):
    before = project.snapshot()
    for form in ("text", "github", "sarif"):
        said = project.run("guard", "--format", form, code=1).stdout
        assert all(part in said for part in ("src/a.py", "Pass a timeout.", lesson))
    assert json.loads(said)["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"] == 5
    [found] = project.json("guard", "a.py", code=1, cwd="src")["findings"]
    assert (found["path"], found["line"], found["lesson"]) == ("src/a.py", 5, lesson)
    assert project.snapshot() == before
    project.write("src/a.py", GOOD)
    assert project.run("guard").stdout == "1 guard over 1 file: no violations.\n"


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["nowhere"], "no such file"),
        (["../outside"], "outside the repository"),
        (["--diff", "nothing"], "not a commit"),
        (["--against", "HEAD"], "needs --prove"),
    ],
)
def test_a_wrong_call_names_its_cause(project, lesson, args, said):
    assert said in project.run("guard", *args, code=2).stderr


def test_diff_reports_only_what_the_change_brought(project, lesson):
    first = project.commit()
    project.git("mv", "src/a.py", "src/b.py")
    project.write("src/b.py", f"# Moved down.\n{BAD}")
    assert places(project, diff="") == []
    project.write("src/b.py", f"# Moved down.\n{BAD}    requests.get(url)\n")
    project.write("src/new.py", "\n\n\n\nrequests.get(other)\n")
    assert places(project, diff="") == ["src/b.py:7", "src/new.py:5"]
    assert project.json("guard", "--diff", "src/new.py", code=1)["files"] == 1
    project.commit()
    assert places(project, diff="") == []
    assert places(project, diff=first) == places(project, diff=f"{first}..HEAD") == ["src/b.py:7", "src/new.py:5"]


def test_diff_works_before_the_first_commit_and_sees_a_deleted_test(project):
    guarded(project, {"test": "tests/test_a.py::test_x"}, TIMEOUT)
    project.write("tests/test_a.py", "def test_x(): ...\n")
    project.write("src/a.py", BAD)
    assert places(project, diff="") == ["src/a.py:5"]
    project.commit()
    project.git("rm", "--quiet", "tests/test_a.py")
    assert [each.code for each in run_guards(project.workspace, diff="").findings] == ["guard-test"]


def test_the_pre_commit_hook_stops_a_violation_and_a_deleted_test(project, tmp_path):
    """The published hook as it is, but run from this environment and not from one of its own."""
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    [hook] = [each for each in hooks if each["id"] == "hardwon-guard"]
    hook |= {"language": "system", "entry": hook["entry"].replace("hardwon", f"'{HARDWON}'", 1)}
    project.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}))
    guarded(project, TIMEOUT, {"test": "tests/test_a.py::test_x"})
    project.write("tests/test_a.py", "def test_x(): ...\n")
    project.write("src/a.py", GOOD)
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=project.root, check=True, capture_output=True)
    project.commit()
    project.write("src/a.py", BAD)
    with pytest.raises(AssertionError, match=r"src/a\.py:5: error: Pass a timeout"):
        project.commit()
    project.write("src/a.py", GOOD)
    (project.root / "tests/test_a.py").unlink()
    with pytest.raises(AssertionError, match="test_x is gone"):
        project.commit()


@pytest.mark.parametrize(
    ("guard", "said"),
    [
        ({"regex": "a", "run": "touch ran"}, "run is not a key"),
        ({}, "no pattern, regex or test"),
        ({"regex": "a", "test": "b"}, "regex and test"),
        ({"regex": "a", "message": ""}, "no message"),
        ({"regex": "a", "paths": []}, "no paths"),
        ({"regex": "a", "paths": ["../*"]}, "outside the repository"),
        ({"regex": "a", "paths": ["{a,b}" * 20]}, "alternatives"),
        ({"test": "../x.py::test_a"}, "outside the repository"),
        ({"regex": r"(a)\1"}, "cannot be used"),
        ({"regex": ".*"}, "matches everything"),
        ({"pattern": "f($A)"}, "no language"),
        ({"pattern": "f($A)", "language": "cobol"}, "cannot be written in cobol"),
        ({"pattern": "f($A", "language": "python"}, "bracket"),
        ({"pattern": "$A", "language": "python"}, "matches everything"),
    ],
)
def test_a_guard_that_cannot_run_is_reported_at_its_line_and_the_others_run(project, lesson, guard, said):
    guarded(project, TIMEOUT, guard)
    invalid, violation = run_guards(project.workspace).findings
    assert (invalid.path, invalid.code, violation.path) == (lesson, "guard-invalid", "src/a.py")
    assert said in invalid.message
    assert project.read(lesson).split("\n")[invalid.line] == "---"


def test_check_validates_guards(project):
    guarded(project, {"regex": "("})
    assert [each["code"] for each in project.json("check", code=1)["findings"]] == ["guard-invalid"]


def test_a_test_guard_never_runs_its_test(project):
    guarded(project, {"test": "test_a.py::test_x"}, {"test": "$(touch ran); touch ran"})
    project.write("test_a.py", "open('ran', 'w')\ndef test_x(): ...\n")
    assert len(places(project)) == 1
    assert not (project.root / "ran").exists()


def test_links_do_not_lead_a_guard_outside(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/key.txt").write_text("secret\ndef test_x(): ...\n")
    lesson = guarded(project, {"regex": "secret"}, {"test": "folder/key.txt::test_x"})
    project.write("folder/key.txt", "")
    project.commit()
    (project.root / "folder/key.txt").unlink()
    (project.root / "folder").rmdir()
    (project.root / "folder").symlink_to(tmp_path / "outside")
    (project.root / "file.txt").symlink_to(tmp_path / "outside/key.txt")
    (project.root / "loop").symlink_to("loop")
    found = run_guards(project.workspace).findings
    assert [(each.code, each.lesson) for each in found] == [("guard-test", lesson)]


def test_expressions_that_would_backtrack_for_ever_still_finish(project):
    guarded(project, {"regex": "(a+)+b"}, {"regex": "a", "paths": ["*a" * 40 + "b"]})
    project.write("a" * 100, "a" * 200_000)
    assert places(project) == []


def test_a_file_name_and_a_message_stay_text(project):
    guarded(project, {"regex": "bad", "message": "\x1b[2Jgone\n::error::forged"})
    project.write("a%0A::error.txt", "bad")
    annotations = project.run("guard", "--format", "github", code=1).stdout
    assert annotations.count("\n") == 1
    assert "file=a%250A%3A%3Aerror.txt," in annotations
    assert "\x1b" not in annotations + project.run("guard", code=1).stdout
