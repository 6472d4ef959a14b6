import json
import os
from pathlib import Path

import pytest

from hardwon.agents.doctor import examine
from hardwon.agents.install.installer import install
from hardwon.hosts import HOSTS
from tests.project import HARDWON


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(HARDWON).parent), os.environ["PATH"]]))


def said(project, status=None):
    checks = examine(project.root)
    return "\n".join(f"{each.area}: {each.message}. {each.fix}" for each in checks if status in (None, each.status))


@pytest.mark.parametrize("host", HOSTS)
def test_a_fresh_set_up_has_no_fault_and_says_that_the_hook_has_not_run(project, host):
    install(project.workspace, [host])
    assert said(project, "fault") == ""
    assert f"{host}: the hook is wired in" in said(project, "ok")
    assert f"{host}: the MCP server is wired in" in said(project, "ok")
    assert f"{host}: the hook has not run yet" in said(project, "note")


def test_it_says_where_the_lessons_are_and_when_the_hook_ran(project):
    project.lesson("queue-stalls")
    project.run("init", "--agent", "claude")
    project.run("hook", stdin=json.dumps({"hook_event_name": "SessionStart", "session_id": "1"}))
    before, shown = project.snapshot(), project.run("doctor").stdout
    for fact in ("1 in docs/solutions", "ready, with 1 lesson", "switched off", "the hook last ran just now"):
        assert fact in shown
    assert project.snapshot() == before


def test_each_fault_comes_with_a_remedy_that_mends_it(project):
    install(project.workspace, ["claude"])
    settings = json.loads(project.read(".claude/settings.json"))
    del settings["hooks"]["PostToolUseFailure"]
    project.write(".claude/settings.json", json.dumps(settings))
    (project.root / ".mcp.json").unlink()
    faults = [each for each in project.json("doctor", code=1)["checks"] if each["status"] == "fault"]
    assert [each["message"] for each in faults] == [
        "the MCP server is not wired in .mcp.json",
        "the hook in .claude/settings.json is incomplete or out of date",
    ]
    project.run(*faults[0]["fix"].split("`")[1].split()[1:])
    assert said(project, "fault") == ""


def test_a_broken_file_is_named_and_the_rest_is_still_examined(project):
    project.write("hardwon.toml", "dialect = \n")
    project.write(".claude/settings.json", "{")
    faults = said(project, "fault")
    assert faults.count("hardwon.toml: not valid TOML") == 1
    assert ".claude/settings.json" in faults
    assert "git: there are no commits yet" in said(project, "note")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "safe.directory"),
        ({"HARDWON_HOOK": "off"}, "Unset HARDWON_HOOK"),
        ({"HARDWON_EMBEDDINGS": "made-up/model"}, "made-up/model is not downloaded"),
        ({"PATH": ""}, "hardwon is not on PATH"),
    ],
)
def test_what_the_environment_takes_away_is_named(project, monkeypatch, variables, expected):
    install(project.workspace, ["claude"])
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert said(project).count(expected) == 1


def test_a_hook_that_fails_silently_shows(project):
    install(project.workspace, ["claude"])
    project.run("hook", stdin="not JSON")
    assert "the hook logged 1 problem in the last day, lastly: the event is not JSON" in said(project, "note")


@pytest.mark.parametrize(
    ("path", "text", "status", "expected"),
    [
        (".claude/settings.local.json", '{"disableAllHooks": true}', "fault", "switches all hooks off"),
        (".claude/settings.local.json", '{"disabledMcpjsonServers": ["hardwon"]}', "fault", "the MCP server off"),
        ("hardwon.toml", 'folder = "docs/lesons"\n', "note", "folder names docs/lesons, which is not there"),
        ("hardwon.toml", "folder = [", "fault", "Mend that file."),
        (".claude/skills/hardwon-recall/SKILL.md", None, "note", ".claude/skills lacks hardwon-recall"),
    ],
)
def test_a_set_up_that_is_wired_and_still_does_not_work(project, path, text, status, expected):
    install(project.workspace, ["claude"])
    assert expected not in said(project)
    project.write(path, text) if text else (project.root / path).unlink()
    assert expected in said(project, status)


def test_a_host_that_was_never_set_up_is_no_fault(project):
    project.write(".cursor/rules/style.mdc", "Be brief.\n")
    assert said(project, "fault") == ""
    assert said(project, "note").count("hardwon init --agent cursor") == 1
    install(project.workspace, ["claude"])
    assert said(project, "fault") == ""
    assert "hardwon init --agent cursor" in said(project, "note")


def test_a_repository_without_commits_is_not_said_to_have_a_history(project):
    assert "git: there are no commits yet" in said(project, "note")
    project.lesson("queue-stalls")
    project.commit()
    assert "git: the whole history is here" in said(project, "ok")
