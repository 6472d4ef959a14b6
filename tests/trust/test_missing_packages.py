"""Systems for which a compiled package has no wheel."""

import json

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from packaging.requirements import Requirement

from tests.project import ROOT

COMPILED = {"onnxruntime", "ast-grep-py", "google-re2"}
GUARDS = [
    {"pattern": "eval($X)", "language": "python", "paths": ["*.py"], "message": "No eval."},
    {"regex": "sleep", "paths": ["*.py"], "message": "No sleep."},
]


@pytest.mark.parametrize(
    ("tag", "system", "machine", "python", "left_out"),
    [
        ("manylinux_2_28_x86_64", "linux", "x86_64", "3.14", set()),
        ("musllinux_1_2_x86_64", "linux", "x86_64", "3.12", COMPILED),
        ("macosx_15_0_arm64", "darwin", "arm64", "3.14", set()),
        ("macosx_15_0_x86_64", "darwin", "x86_64", "3.13", set()),
        ("macosx_15_0_x86_64", "darwin", "x86_64", "3.14", {"onnxruntime"}),
        ("win_amd64", "win32", "AMD64", "3.12", set()),
        ("win_arm64", "win32", "ARM64", "3.12", {"ast-grep-py"}),
    ],
)
def test_a_package_is_required_only_where_it_has_a_wheel(monkeypatch, tag, system, machine, python, left_out):
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: [tag])
    requirements = map(Requirement, ProjectMetadata(str(ROOT), PluginManager()).core.dependencies)
    environment = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    required = {each.name for each in requirements if not each.marker or each.marker.evaluate(environment)}
    assert COMPILED - required == left_out
    assert "tantivy" in required


@pytest.fixture
def without(tmp_path):
    def environment(*modules):
        (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({modules!r}))")
        return {"PYTHONPATH": str(tmp_path)}

    return environment


@pytest.mark.usefixtures("embeddings")
def test_recall_goes_by_words_without_onnxruntime(project, without):
    path = project.lesson("pool-deadlocks")
    done = project.run("recall", "pool deadlocks", env=without("onnxruntime"))
    assert path in done.stdout
    assert "does without search by meaning" in done.stderr


@pytest.mark.parametrize(("modules", "found"), [(["ast_grep_py"], ["No sleep."]), (["ast_grep_py", "re2"], [])])
def test_guards_that_cannot_run_are_skipped_with_a_note_and_stay_valid(project, without, modules, found):
    project.lesson("no-eval", front=f"guards: {json.dumps(GUARDS)}\n")
    project.commit()
    project.write("job.py", "eval(text)\nsleep(1)\n")
    env = without(*modules)
    for flags in ([], ["--diff", "HEAD"]):
        done = project.run("guard", *flags, "--json", env=env, code=len(found))
        assert [each["message"] for each in json.loads(done.stdout)["findings"]] == found
        assert "is not installed, so hardwon does without" in done.stderr
    project.run("check", env=env)
    assert (
        "is not installed"
        in project.run("guard", "--prove", "no-eval", "--against", project.commit(), env=env, code=2).stderr
    )


def test_the_other_jobs_go_on_without_any_of_them(project, without):
    project.lesson("no-eval", problem="`job.py` ran any text.", front=f"guards: {json.dumps(GUARDS)}\n")
    project.write("job.py", "run(text)\n")
    project.commit()
    project.write("job.py", "eval(text)\nsleep(1)\n")
    env = without("onnxruntime", "ast_grep_py", "re2")
    for command in (["review"], ["brief", "job.py"], ["refresh"], ["doctor"]):
        project.run(*command, env=env)
    assert "does without" in project.run("report", env=env).stderr


def test_guard_says_why_when_every_guard_was_skipped(project, without):
    project.lesson("no-eval", front='guards: [{regex: eval, paths: ["*.py"], message: No eval.}]\n')
    done = project.run("guard", env=without("re2"))
    assert "No lesson has a guard that can run here" in done.stdout
    assert "re2" in done.stderr
