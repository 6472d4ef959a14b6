"""The plugin in Node, called as each version of opencode calls it, with the real executable behind it."""

import json
import os
import shutil
import subprocess

import pytest

from hardwon.hosts import HOSTS
from tests.agents.conversation import FAILURE, stock
from tests.project import HARDWON

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="Node is not installed")

VERSION_1 = """
const tui = { showToast: async ({ body }) => seen.push(body.message) };
const session = { get: async ({ path }) => ({ data: { parentID: parents[path.id] } }) };
const hooks = await plugin.server({ directory, client: { tui, session } });
const parts = [{ id: "prt_1", type: "text", text }];
await hooks["chat.message"]({ sessionID }, { message: { id: "msg_1" }, parts });
seen.push(parts.map((part) => part.text).join("\\n"));
for (const exit of [null, 1]) {
  const result = { output, metadata: { exit } };
  await hooks["tool.execute.after"]({ sessionID, callID: "c", tool: "bash", args: { command: "pytest" } }, result);
  seen.push(result.output);
}
"""
VERSION_2 = """
const hooks = {}, hook = async (name, callback) => { hooks[name] = callback; };
const get = async ({ sessionID }) => ({ parentID: parents[sessionID] });
await plugin.setup({ location: { directory }, session: { hook, get }, tool: { hook } });
const prompt = { text };
await hooks.prompt({ sessionID, prompt });
seen.push(prompt.text);
for (const exit of [undefined, 1]) {
  const result = { content: [{ type: "text", text: output }], metadata: { exit } };
  const event = { sessionID, id: "c", tool: "shell", input: { command: "pytest" }, status: "completed", result };
  await hooks["execute.after"](event);
  seen.push(event.result.content.map((part) => part.text).join("\\n"));
}
"""


def converse(project, calls, path, prompt="Hello", session="main"):
    """What the model reads for a prompt, a command that timed out and one that failed; before that, any toast."""
    project.write("plugin.mjs", HOSTS["opencode"].plugin_source())
    given = {"directory": ".", "sessionID": session, "parents": {"child": "main"}, "text": prompt, "output": FAILURE}
    opening = f"const {{{', '.join(given)}}} = {json.dumps(given)}, seen = [];"
    project.write("host.mjs", f'import plugin from "./plugin.mjs";{opening}{calls}console.log(JSON.stringify(seen));')
    env = os.environ | {"PATH": path}
    return json.loads(subprocess.check_output([NODE, "host.mjs"], cwd=project.root, env=env))


@pytest.mark.parametrize("calls", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_answers_are_added_to_the_prompt_and_to_a_tools_result(project, calls):
    lesson = stock(project)
    prompt, unfinished, *toasts, failed = converse(project, calls, os.path.dirname(HARDWON))
    assert prompt.startswith("Hello")
    assert "3 lessons" in prompt
    assert unfinished == FAILURE
    assert failed.startswith(FAILURE)
    assert lesson in failed
    assert [lesson in toast for toast in toasts] == [True] * (calls == VERSION_1)


@pytest.mark.parametrize("calls", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_subagents_prompt_is_not_the_users(project, calls):
    stock(project)
    path = os.path.dirname(HARDWON)
    assert converse(project, calls, path, "That worked", "child")[0] == "That worked"
    assert "the problem is solved" in converse(project, calls, path, "That worked")[0]


@pytest.mark.parametrize("calls", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_without_hardwon_nothing_changes(project, calls, tmp_path):
    assert converse(project, calls, str(tmp_path)) == ["Hello", FAILURE, FAILURE]
