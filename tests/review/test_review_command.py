import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.guards.guarded import BAD, TIMEOUT, guarded
from tests.project import HARDWON, ROOT, Project
from tests.review.shop import BUGGY, PAY, WRONG, alarms, fixed, shows

ON_PATH = {"PATH": f"{Path(HARDWON).parent}{os.pathsep}{os.environ['PATH']}"}


def test_only_a_guard_fails_unless_more_kinds_are_named(project):
    guarded(project, TIMEOUT)
    lesson = shows(project)
    project.write("src/a.py", WRONG)
    shown = project.run("review").stdout
    assert shown.split("\n")[:4] == [
        "src/a.py:1: repeated: Unsafe yaml",
        f"  {lesson}",
        "  A lesson shows code like this as wrong.",
        "  │ Use the safe loader.",
    ]
    project.run("review", "--fail-on", "undone,repeated", code=1)
    assert "Did you mean repeated" in project.run("review", "--fail-on", "repeted", code=2).stderr
    project.write("src/b.py", BAD)
    found = project.json("review", code=1)["findings"]
    assert [(each["kind"], each["path"], each["line"]) for each in found] == [
        ("guard", "src/b.py", 5),
        ("repeated", "src/a.py", 1),
    ]


def test_an_innocent_change_to_a_repository_with_old_findings_is_clean(project):
    project.write("src/a.py", f"{BAD}{WRONG}")
    guarded(project, TIMEOUT, {"test": "test_that_is_long_gone"})
    shows(project)
    project.write("src/a.py", f"LIMIT = 3\n{BAD}{WRONG}")
    assert project.run("review").stdout == "1 changed file: no findings.\n"


def test_a_base_gives_all_since_the_branch_left_it(project):
    project.write(PAY, BUGGY)
    shows(project)
    project.git("branch", "work")
    fixed(project)
    project.git("switch", "--quiet", "work")
    project.write("a.py", WRONG)
    project.commit("Read settings")
    project.write("b.py", WRONG)
    assert alarms(project, "main") == ["repeated a.py:1", "repeated b.py:1"]
    assert alarms(project, "HEAD~1..HEAD") == ["repeated a.py:1"]
    assert alarms(project, "main..work") == alarms(project, "main...work") == ["repeated a.py:1"]


def test_pull_request_formats_point_at_the_changed_line(project):
    body = f"\nWrong:\n\n```python\n{WRONG}```\n"
    project.lesson("yaml", "Ask @everyone <img src=x>", solution="Use 100% safe.\n\n::error::no", body=body)
    project.commit("Add a lesson")
    project.write("a, b.py", f"\n{WRONG}")
    (annotation,) = project.run("review", "--format", "github").stdout.splitlines()
    assert annotation.startswith("::warning file=a%2C b.py,line=2,title=review-repeated::")
    (run,) = json.loads(project.run("review", "--format", "sarif", "--fail-on", "repeated", code=1).stdout)["runs"]
    (result,) = run["results"]
    assert (result["level"], result["locations"][0]["physicalLocation"]["region"]) == ("error", {"startLine": 2})
    summary = project.run("review", "--format", "markdown").stdout
    assert "**repeated** at `a, b.py:2`" in summary
    assert "@everyone" not in summary
    assert " <img" not in summary


def test_a_shallow_clone_does_what_it_can_and_says_what_it_cannot(project, tmp_path):
    fixed(project)
    shows(project)
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    clone.write(PAY, BUGGY)
    clone.write("a.py", WRONG)
    assert "this clone is shallow" in clone.run("review").stderr
    assert alarms(clone) == ["repeated a.py:1"]
    assert "--unshallow" in clone.run("review", "HEAD~1", code=2).stderr
    clone.git("fetch", "--quiet", "--unshallow")
    assert alarms(clone) == [f"undone {PAY}:5", "repeated a.py:1"]


@pytest.mark.parametrize("fault", ["damaged", "unwritable", "no commit"])
def test_review_works_without_a_usable_cache_or_any_history(project, monkeypatch, fault):
    project.lesson("yaml", body=f"\nWrong:\n\n```python\n{WRONG}```\n")
    project.write("a.py", WRONG)
    if fault != "no commit":
        project.git("commit", "--quiet", "--allow-empty", "--message", "Start")
    if fault == "damaged":
        alarms(project)
        next(project.workspace.cache_dir.glob("review-*.sqlite")).write_bytes(b"not a database" * 500)
    elif fault == "unwritable":
        monkeypatch.setenv("HARDWON_CACHE_DIR", str(project.root / "a.py"))
    assert alarms(project) == ["repeated a.py:1"]


def test_the_pre_commit_hook_reads_what_is_being_committed(project):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    hook = next(each for each in hooks if each["id"] == "hardwon-review")
    hook |= {"language": "system", "args": ["--fail-on", "undone,repeated"]}
    project.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}))
    fixed(project)
    shows(project)
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=project.root, check=True, capture_output=True)
    project.write("untracked.py", WRONG)
    project.write(PAY, BUGGY)
    command = ["git", "commit", "--all", "--message", "Simplify"]
    done = subprocess.run(command, cwd=project.root, env=os.environ | ON_PATH, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"{PAY}:5: undone" in done.stderr
    assert "untracked.py" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the step is run by bash")
@pytest.mark.parametrize("event", ["push", "pull_request"])
def test_the_action_fetches_its_base_and_writes_every_format(project, tmp_path, event):
    shows(project)
    project.git("switch", "--quiet", "--create", "work")
    project.write("a.py", WRONG)
    project.commit("Read settings")
    given = {"BASE": "", "EVENT_BASE": project.git("rev-parse", "main").strip(), "GITHUB_REF": "refs/heads/work"}
    if event == "pull_request":
        project.git("switch", "--quiet", "main")
        project.write("theirs.py", WRONG)
        project.commit("Somebody else's mistake")
        project.git("merge", "--quiet", "--no-edit", "work")
        given |= {"GITHUB_REF": "refs/pull/1/merge", "GITHUB_SHA": project.git("rev-parse", "HEAD").strip()}
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    files = {"SARIF_FILE": str(tmp_path / "found.sarif"), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    env = os.environ | ON_PATH | files | given | {"FAIL_ON": "repeated", "RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path / "clone", env=env, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert done.stdout.startswith("::error file=a.py,line=1,")
    assert "this clone is shallow" in (tmp_path / "summary.md").read_text()
    assert len(json.loads((tmp_path / "found.sarif").read_text())["runs"][0]["results"]) == 1


def test_a_path_is_not_taken_for_a_branch(project):
    fixed(project)
    assert f"hardwon brief {PAY}" in project.run("review", PAY, code=2).stderr


def test_a_partial_clones_fixes_are_read_once_it_has_them(project, tmp_path):
    fixed(project, lesson=False)
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--quiet", "--filter=blob:none", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    clone.write(PAY, BUGGY)
    assert "partial clone" in clone.run("review").stderr
    clone.git("fetch", "--quiet", "--refetch", "--no-filter")
    assert alarms(clone) == [f"undone {PAY}:5"]
