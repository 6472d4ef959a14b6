"""The skills and the plugin: valid, and true to the commands and tools that they name."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import click
import pytest
import yaml

from hardwon.agents.install.installer import install
from hardwon.agents.mcp.core import CORE
from hardwon.agents.mcp.tools import TOOLS
from hardwon.agents.skills import shipped_skills
from hardwon.cli.main import cli
from tests.agents.mcp_client import in_process
from tests.project import HARDWON, ROOT

SKILLS = shipped_skills()
ARGUMENTS = {tool.name: tool.arguments for tool in TOOLS}
PLUGIN = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())


def spans(text):
    return re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text))


def calls(text):
    found = (re.fullmatch(r"(\w+)\((.*)\)", span) for span in spans(text))
    return [(each[1], re.findall(r"\w+", each[2])) for each in found if each]


def unknown_in(text):
    """The commands, flags, tools, arguments and skills that `text` names and that do not exist."""
    for words in (span.split()[1:] for span in spans(text) if span.startswith("hardwon ")):
        command = cli
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), name := words.pop(0))
        if command is None:
            yield name
            continue
        flags = {flag for parameter in command.params for flag in parameter.opts}
        yield from (word for word in words if word.startswith("--") and word not in flags)
    for tool, arguments in calls(text):
        yield from [each for each in arguments if each not in ARGUMENTS[tool]] if tool in ARGUMENTS else [tool]
    yield from (span for span in spans(text) if span.startswith("--"))  # a flag that no command vouches for
    yield from (name for name in re.findall(r"hardwon-[a-z]+", text) if name not in SKILLS)


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_is_valid_short_and_names_only_what_exists(name):
    validator = shutil.which("agentskills", path=Path(HARDWON).parent)
    done = subprocess.run([validator, "validate", ROOT / PLUGIN["skills"] / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(SKILLS[name].split()) < 900
    assert list(unknown_in(SKILLS[name])) == []


def test_a_name_that_does_not_exist_would_be_noticed():
    text = "`hardwon recal`, `hardwon concept ad`, `hardwon show --raw`, `approve(id)`, `show(path)`, hardwon-fix"
    assert list(unknown_in(text)) == ["recal", "ad", "--raw", "approve", "path", "hardwon-fix"]


def test_the_skills_teach_the_core_tools_as_they_are_listed_and_call_no_other():
    taught = [call for text in SKILLS.values() for call in calls(text)]
    assert {tool for tool, _ in taught} == set(CORE)
    assert all(set(arguments) <= set(CORE[tool].arguments) for tool, arguments in taught)


def test_every_tool_and_skill_is_listed_in_the_manual():
    manual = (ROOT / "docs/agents.md").read_text(encoding="utf-8")
    assert dict(calls(manual)) == ARGUMENTS
    assert all(name in manual for name in SKILLS)


def test_a_skill_allows_yes_only_after_the_users_approval():
    uses = [after for text in SKILLS.values() for after in " ".join(text.split()).split("--yes`")[1:]]
    assert uses
    assert all(after.startswith(" only once the user has approved that very diff") for after in uses)


def test_the_audit_skill_answers_to_spectures_phrases():
    description = yaml.safe_load(SKILLS["hardwon-audit"].split("---")[1])["description"]
    for phrase in ("audita el índice", "métricas del build", "¿cómo viene el gate?", "reconcile", "characterize"):
        assert phrase in description


def test_the_capture_skills_draft_is_accepted_and_expanded_as_it_says(project):
    draft = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", SKILLS["hardwon-capture"])[1])
    with in_process(project) as agent:
        assert agent.call("capture", draft=draft, auto=True, dry_run=True)["action"] == "created"
        weighty = draft | {"route": "lesson", "score": draft["score"] | {"scope": 4}}
        saved = agent.call("capture", draft=weighty, auto=True)
        assert (saved["action"], saved["tier"]) == ("created", "full")
        more = {"prevention": "Use one client that always sets a timeout."}
        assert agent.call("capture", draft=more, into=saved["path"], on_duplicate="overwrite")["action"] == "updated"
        project.write("tax.py", "requests.get(address)\n")
        assert agent.call("guard")["total"] == 1
    assert all(text in project.read(saved["path"]) for text in (more["prevention"], draft["tried"]))


def test_the_plugin_gives_claude_code_what_init_does(project):
    install(project.workspace, ["claude"], full=True)
    assert PLUGIN["hooks"] == json.loads(project.read(".claude/settings.json"))["hooks"]
    assert PLUGIN["mcpServers"] == json.loads(project.read(".mcp.json"))["mcpServers"]
    skills = {file.parent.name: file.read_text("utf-8") for file in (ROOT / PLUGIN["skills"]).glob("*/SKILL.md")}
    assert skills == {name: project.read(f".claude/skills/{name}/SKILL.md") for name in SKILLS}
    [listed] = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    assert (listed["name"], (ROOT / listed["source"]).resolve()) == (PLUGIN["name"], ROOT.resolve())
