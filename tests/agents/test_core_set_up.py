"""What a first `init` sets up, and what that costs a conversation."""

import json
import re

import pytest
import yaml

from hardwon.agents.install.installer import install, uninstall
from hardwon.agents.skills import shipped_skills
from hardwon.hosts import HOSTS
from tests.agents.mcp_client import DRAFT, connected

BUDGET = 2_000  # tokens
CHARACTERS_PER_TOKEN = 4  # the hosts' tokenizers differ, and not all are public


def skills_in(project):
    return {file.parent.name.removeprefix("hardwon-") for file in project.root.glob(".claude/skills/*/SKILL.md")}


def test_the_costliest_first_set_up_is_within_the_budget_and_can_capture(project):
    project.lesson("queue-stalls")
    project.write("MEMORY.md", "- Restart the queue first.\n")
    project.write(".specture/conventions.md", "# Conventions\n")
    install(project.workspace, ["claude"])
    assert len(skills_in(project)) == len(shipped_skills())
    arguments = json.loads(project.read(".mcp.json"))["mcpServers"]["hardwon"]["args"]
    with connected(project.root, arguments=arguments) as agent:
        tools, texts = agent.tools(), [agent.client.instructions]
        assert agent.call("capture", draft=DRAFT | {"tags": ["labels"]}, dry_run=True)["action"] == "created"
        assert "The tools are recall, show" in agent.error("audit")
    assert set(tools) == {"recall", "show", "capture", "review", "feedback"}
    texts += [tool.model_dump_json(exclude_none=True) for tool in tools.values()]
    texts += [
        json.dumps(yaml.safe_load(text.split("---")[1]), ensure_ascii=False) for text in shipped_skills().values()
    ]
    greeting = project.run("hook", stdin=json.dumps({"hook_event_name": "SessionStart", "session_id": "1"})).stdout
    texts += [project.read("CLAUDE.md"), json.loads(greeting)["hookSpecificOutput"]["additionalContext"]]
    tokens = sum(map(len, texts)) // CHARACTERS_PER_TOKEN
    print(f"{tokens} tokens")
    assert tokens <= BUDGET


def test_skills_come_as_the_repository_gets_a_use_for_them_and_then_stay(project):
    install(project.workspace, ["claude"])
    assert skills_in(project) == {"recall", "capture", "learn"}
    project.lesson("queue-stalls")
    install(project.workspace)
    assert skills_in(project) == {"recall", "capture", "learn", "refresh"}


@pytest.mark.parametrize("host", HOSTS)
def test_full_widens_a_core_set_up_and_either_is_removed_whole(project, host):
    def is_core():
        return ["--core" in project.read(server.path) for server in HOSTS[host].servers]

    install(project.workspace, [host], full=True)
    everything = project.snapshot()
    assert not any(is_core())
    uninstall(project.workspace)
    install(project.workspace, [host])
    assert all(is_core())
    uninstall(project.workspace)
    assert project.snapshot() == {}
    install(project.workspace, [host])
    install(project.workspace, full=True)
    assert project.snapshot() == everything
    assert not project.notes


def test_a_repository_that_has_everything_keeps_it(project):
    install(project.workspace, ["claude"], full=True)
    assert set(json.loads(project.read(".hardwon/init.json"))) == {"agents", "skills"}  # as the first release wrote it
    install(project.workspace, ["cursor"])
    assert len(skills_in(project)) == len(shipped_skills())
    assert "--core" not in project.read(".mcp.json") + project.read(".cursor/mcp.json")


@pytest.mark.parametrize("settings", [None, "[tool.hardwon]\nallow = []\n"])
def test_places_that_only_a_search_finds_are_pinned_and_unpinned(project, settings):
    entry = "## {} hangs\n\n### Problem\n\nIt waits for ever.\n\n### Solution\n\nGive it a timeout.\n\n"
    project.write(
        "docs/ops/debugging-notes.md", "# Incidents\n\n" + "".join(map(entry.format, ("Mail", "Sync", "Export")))
    )
    if settings:
        project.write("pyproject.toml", settings)
    before = project.snapshot()
    assert install(project.workspace, ["claude"]).lessons == 3
    assert re.match("docs/ops", project.workspace.settings.include[0])
    uninstall(project.workspace)
    assert project.snapshot() == before
