"""What `init` does differently for one host."""

import json

from hardwon.agents.install.installer import install, uninstall

PLUGIN = ".opencode/plugins/hardwon.js"


def test_claude_code_runs_the_hook_before_a_command_only_if_it_commits(project):
    install(project.workspace, ["claude"])
    entries = json.loads(project.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert {entry["matcher"]: entry["hooks"][0].get("if") for entry in entries} == {
        "ExitPlanMode": None,
        "Bash": "Bash(git *commit*)",
        "PowerShell": "PowerShell(git *commit*)",
    }


def test_an_earlier_set_up_of_copilot_gains_the_tools_that_fetch_a_result(project):
    earlier = {"type": "command", "command": "hardwon hook; exit 0", "matcher": "bash"}
    path = project.write(".github/hooks/hardwon.json", json.dumps({"version": 1, "hooks": {"postToolUse": [earlier]}}))
    for _ in range(2):
        install(project.workspace, ["copilot"])
    entries = json.loads(project.read(path))["hooks"]["postToolUse"]
    assert [entry["matcher"] for entry in entries] == ["bash", "read_bash|read_powershell"]


def test_claude_code_gets_a_pointer_of_its_own_where_it_would_not_read_the_shared_file(project):
    project.write("AGENTS.md", "Be brief.\n")
    before = project.snapshot()
    install(project.workspace, ["claude"])
    assert not (project.root / "CLAUDE.local.md").exists()
    (project.root.parent / "CLAUDE.md").write_text("For all my projects.\n")
    install(project.workspace, ["claude"])
    assert "hardwon recall" in project.read("CLAUDE.local.md")
    uninstall(project.workspace)
    assert project.snapshot() == before
    (project.root.parent / "CLAUDE.md").unlink()
    project.write("CLAUDE.local.md", "Mine.\n")
    install(project.workspace, ["claude"])
    assert all("hardwon recall" in project.read(name) for name in ("CLAUDE.local.md", "AGENTS.md"))


def test_opencode_2_gets_its_server_beside_the_others_and_loses_it_again(project):
    text = '{"mcp": {"servers": {"theirs": {"type": "local", "command": ["theirs"]}}}}'
    project.write("opencode.json", text)
    install(project.workspace, ["opencode"])
    servers = json.loads(project.read("opencode.json"))["mcp"]
    assert (list(servers), list(servers["servers"])) == (["servers"], ["theirs", "hardwon"])
    uninstall(project.workspace)
    assert project.read("opencode.json") == text
    assert not (project.root / PLUGIN).exists()


def test_an_edited_plugin_stays(project):
    install(project.workspace, ["opencode"])
    edited = project.read(PLUGIN).replace("10_000", "20_000")
    project.write(PLUGIN, edited)
    install(project.workspace)
    uninstall(project.workspace)
    assert project.read(PLUGIN) == edited
