import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

from tests import faults
from tests.project import ROOT

CUT = "related_pr: PR #685\n"


def test_errors_fail_and_warnings_only_with_strict(project):
    assert "No lessons to check" in project.run("check").stdout
    project.lesson("one", front="tags: [CSS]\n")
    assert "1 warning in 1 lesson (autolearn)" in project.run("check").stdout
    project.run("check", "--strict", code=1)
    path = project.lesson("two", front=CUT)
    said = project.run("check", code=1).stdout
    assert f"{path}:13: error: related_pr is cut at ' #'" in said
    assert "[value-cut]\n  fix: Put the value in quotes." in said
    assert "No findings" in project.run("check", "--fix", "--strict").stdout


@pytest.mark.parametrize(
    ("args", "said"),
    [(["gone.md"], "gone.md: no such file"), ([".."], "outside the repository"), (["--dry-run"], "Give both")],
)
def test_a_wrong_call_exits_2(project, args, said):
    assert said in project.run("check", *args, code=2).stderr


def test_a_dry_run_shows_the_diff_and_writes_nothing(project):
    project.lesson("one", front=CUT)
    before = project.snapshot()
    assert f'-{CUT}+related_pr: "PR #685"\n' in project.run("check", "--fix", "--dry-run", code=1).stdout
    assert project.snapshot() == before


def test_hundreds_of_findings_fit_on_a_screen_and_can_all_be_listed(project):
    for number in range(60):
        project.lesson(f"n{number}", front=f"{CUT}tags: [A{number}, b_c]\nlast_updated: soon\n", body="\nTODO\n")
    folded = project.run("check", code=1).stdout
    assert len(folded.splitlines()) <= 20
    assert "120 warning tag-form" in folded
    assert "57 more: `--only error` lists them" in folded
    assert project.run("check", "--only", "error", code=1).stdout.count("[value-cut]") == 60
    assert project.run("check", "--all", code=1).stdout.count(": warning: ") == 240


def test_json_gives_each_finding_from_the_root(project):
    path = project.lesson("one", front=CUT)
    [finding] = project.json("check", "runtime-errors", code=1, cwd="docs/solutions")["findings"]
    assert finding.keys() == {"path", "line", "code", "severity", "message", "fix", "fixable"}
    assert [finding[key] for key in ("path", "line", "code", "severity")] == [path, 13, "value-cut", "error"]


def test_sarif_has_a_rule_and_a_place_for_each_result(project):
    path = project.lesson("my 🐘#1", front=f"{CUT}tags: [CSS]\n")
    sarif = json.loads(project.run("check", "--format", "sarif", code=1).stdout)
    [run] = sarif["runs"]
    assert (sarif["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "hardwon")
    levels = {rule["id"]: rule["defaultConfiguration"]["level"] for rule in run["tool"]["driver"]["rules"]}
    assert levels == {each["ruleId"]: each["level"] for each in run["results"]}
    assert levels == {"value-cut": "error", "tag-form": "warning"}
    place = run["results"][0]["locations"][0]["physicalLocation"]
    uri = place["artifactLocation"]["uri"]
    assert (unquote(uri), place["region"]) == (path, {"startLine": 13})
    assert not set(uri) & set(" #🐘")


def test_a_name_or_a_value_stays_text_in_annotations_and_on_the_terminal(project):
    project.lesson("a,b%0A::error\n::stop", "Title", front='tags: ["A\\e[2J\\n::error::x"]\n')
    annotation, summary = project.run("check", "--format", "github").stdout.splitlines()
    file = "docs/solutions/runtime-errors/a%2Cb%250A%3A%3Aerror%0A%3A%3Astop.md"
    assert annotation.startswith(f"::warning file={file},line=13,title=tag-form::the tag ")
    assert summary.startswith("1 warning")
    text = project.run("check").stdout
    assert "\x1b" not in annotation + text
    assert "\n::" not in text


def test_pre_commit_runs_the_hook_on_lessons_alone(project):
    """With the installed hardwon: building the hook's own environment would need the network."""
    pre_commit = [sys.executable, "-m", "pre_commit"]
    subprocess.run([*pre_commit, "validate-manifest", ROOT / ".pre-commit-hooks.yaml"], check=True)
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    hook |= {"language": "system", "entry": f"{shlex.quote(str(Path(sys.executable).parent))}{os.sep}{hook['entry']}"}
    project.write(".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    for skipped in ("notes.md", "docs/solutions/_archived/old.md"):
        project.write(skipped, f"---\n{CUT}---\n")
    path = project.lesson("one", front=CUT)
    project.git("add", "--all")
    done = subprocess.run([*pre_commit, "run"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("[value-cut]")) == (1, 1)
    assert f"{path}:13" in done.stdout


@pytest.fixture
def states(project):
    """Three flawed lessons, before and after their repair."""
    for slug in "abc":
        project.lesson(slug, front=CUT, body="Words.\n" * 300 * "abc".index(slug))
    old = project.snapshot()
    return old, {path: data.replace(b"PR #685", b'"PR #685"') for path, data in old.items()}


def test_a_killed_fix_leaves_whole_files_and_the_next_finishes(project, states):
    killed = []
    for step in faults.kill_steps(project, "check", "--fix", count=6):
        killed.append(faults.run_killed(project, "check", "--fix", step=step))
        faults.assert_whole(project, *states)
        project.run("check", "--fix")
        assert project.snapshot() == states[1]
    assert any(killed)


def test_a_full_disk_is_named_and_loses_nothing(project, states):
    project.commit()  # or the backup of uncommitted text is what meets the full disk
    done = faults.run_on_full_disk(project, "check", "--fix", room=1_000)
    assert done.returncode == 2
    assert "b.md: cannot be written" in done.stderr
    faults.assert_whole(project, *states)
    assert project.snapshot().keys() == states[0].keys()
    project.run("check", "--fix")
    assert project.snapshot() == states[1]


def test_a_read_only_repository_is_checked_but_not_repaired(project, states):
    assert "3 errors" in faults.run_read_only(project, "check").stdout
    done = faults.run_read_only(project, "check", "--fix")
    assert (done.returncode, project.snapshot()) == (2, states[0])
    assert "a.md: cannot be written: permission denied" in done.stderr


def test_a_lesson_that_may_not_be_read_is_an_error(project):
    (project.root / project.lesson("one")).chmod(0)
    done = faults.run_unprivileged(project, "check")
    assert done.returncode == 1
    assert "permission denied [unreadable]" in done.stdout


def test_drift_is_shown_however_many_errors_there_are(project):
    project.write("src/pay.py", "def pay(): ...\n")
    project.lesson("cites", solution="Mend `src/pay.py`.")
    for number in range(12):
        project.lesson(f"n{number}", front=CUT)
    project.commit()
    project.git("rm", "--quiet", "src/pay.py")
    project.commit()
    assert "[drift-path]" in project.run("check", "--drift", code=1).stdout


def test_a_secret_is_named_but_not_repeated_and_a_place_without_lessons_says_so(project):
    project.lesson("leak", solution="export GH_TOKEN=q7Zk3b9Xw2Lr5T")
    project.write("src/pay.py", "")
    shown = project.run("check").stdout
    assert ("the value of GH_TOKEN" in shown, "q7Zk" in shown) == (True, False)
    assert project.run("check", "src").stdout == "No lessons to check there.\n"
