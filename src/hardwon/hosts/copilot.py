"""GitHub Copilot. Its own hooks get camelCase payloads; those that it takes from Claude Code's settings, snake_case."""

import re

from hardwon.hosts.hook_events import (
    HookEvent,
    Payload,
    Reply,
    as_object,
    go_on,
    read_event,
    read_result,
    respelled,
    text_at,
)
from hardwon.hosts.host import HOOK_COMMAND, STDIO_SERVER, HookSettings, Host, McpSettings

_EVENTS = {"userpromptsubmitted": "prompt", "agentstop": "stop"}
_TOOLS = {
    **dict.fromkeys(("create", "str_replace_editor"), "edit"),
    **dict.fromkeys(("read_bash", "read_powershell"), "command"),  # these fetch a slow command's result
}
_ANSWERED = ("sessionstart", "subagentstart", "posttooluse", "agentstop", "stop")  # a failed tool's would take exit 2
_RUNNING = r"<command (?:started in [^<>\n]*)?with shellId: ([\w-]+)"


def _read_event(payload: Payload) -> HookEvent:
    name = text_at(payload, "hook_event_name") or _event_name(payload)
    payload = respelled(
        payload, session_id="sessionId", agent_id="agentId", tool_name="toolName", tool_input="toolArgs"
    )
    payload = respelled(respelled(payload, tool_response="tool_result"), tool_response="toolResult")
    event = read_event(payload | {"hook_event_name": name}, _read_result, _EVENTS, _TOOLS)
    if name.lower() == "subagentstart":  # some versions give it no id
        event = event._replace(subagent=event.subagent or str(payload.get("timestamp")))
    if event.kind == "command" and not (event.run.finished and event.run.line):
        running = re.search(_RUNNING, _text_of(payload.get("tool_response"))[-600:])
        event = event._replace(
            shell=running[1] if running else text_at(as_object(payload.get("tool_input")), "shellId")
        )
    return event._replace(reaches_model=name.lower() in _ANSWERED)


def _reply(event: HookEvent, reply: Reply) -> Payload:
    return go_on(reply) if event.kind == "stop" or not reply.context else {"additionalContext": reply.context}


def _event_name(payload: Payload) -> str:
    """The camelCase payloads do not name their event, but each has a key of its own."""
    names = {
        "toolResult": "postToolUse",
        "toolName": "postToolUseFailure" if "error" in payload else "preToolUse",
        "prompt": "userPromptSubmitted",
        "source": "sessionStart",
        "trigger": "preCompact",
        "stopReason": "agentStop",
        "agentName": "subagentStart",
        "reason": "sessionEnd",
    }
    return next((name for key, name in names.items() if key in payload), "") if "sessionId" in payload else ""


def _read_result(result: object) -> tuple[str, int | None] | None:
    """The output ends with a line such as `<exited with exit code 1>`."""
    text = _text_of(result)
    if ending := re.search(r"<[^<>\n]*with exit code (-?\d+)>\s*$", text[-200:]):
        return text[: -len(ending[0])], int(ending[1])
    if re.search(_RUNNING, text[-600:]):
        return None
    return (text, None) if text else read_result(result)


def _text_of(result: object) -> str:
    return result if isinstance(result, str) else text_at(as_object(result), "textResultForLlm", "text_result_for_llm")


HOST = Host(
    "copilot",
    "GitHub Copilot",
    folder=".github",
    markers=(
        ".github/copilot-instructions.md",
        ".github/copilot",
        ".github/instructions",
        ".github/hooks",
        ".vscode/mcp.json",
    ),
    home_folders=(".copilot", ".github"),
    instructions=("AGENTS.md", "CLAUDE.md"),
    own_instructions=".github/copilot-instructions.md",
    servers=(
        McpSettings(".mcp.json", "mcpServers", STDIO_SERVER),
        McpSettings(".vscode/mcp.json", "servers", STDIO_SERVER),
    ),
    hooks=HookSettings(
        ".github/hooks/hardwon.json",
        {"type": "command", "command": HOOK_COMMAND, "timeoutSec": 10},
        {
            "sessionStart": "",
            "userPromptSubmitted": "",
            "postToolUse": "bash|powershell|edit|create|str_replace_editor|apply_patch",
            "preCompact": "",
            "subagentStart": "",
            "agentStop": "",
        },
        grouped=False,
        seed={"version": 1},
        extra=[("postToolUse", "read_bash|read_powershell", {})],
    ),
    next_step="trust this folder.",
    read_event=_read_event,
    reply=_reply,
)
