"""Cursor."""

from hardwon.hosts.hook_events import HookEvent, Payload, as_object, read_event, respelled
from hardwon.hosts.host import HOOK_COMMAND, STDIO_SERVER, HookSettings, Host, McpSettings

_EVENTS = {"beforesubmitprompt": "prompt", "afterfileedit": "ignored"}


def _read_event(payload: Payload) -> HookEvent:
    payload = respelled(payload, session_id="conversation_id", tool_response="tool_output", error="error_message")
    payload["tool_response"] = as_object(payload.get("tool_response")) or payload.get("tool_response")
    given = payload.get("workspace_roots")
    roots = [root for root in given if isinstance(root, str)] if isinstance(given, list) else []
    roots = [root[1:] if root[2:3] == ":" else root for root in roots]  # on Windows it writes /c:/folder
    event = read_event(payload, events=_EVENTS, tools={"strreplace": "edit"}, roots=roots)
    if payload.get("failure_type") == "permission_denied":
        return event._replace(kind="ignored")
    return event._replace(reaches_model=False) if event.kind == "prompt" else event


HOST = Host(
    "cursor",
    "Cursor",
    folder=".cursor",
    markers=(".cursor", ".cursorrules"),
    home_folders=(".cursor",),
    instructions=("AGENTS.md",),
    servers=(
        McpSettings(
            ".cursor/mcp.json", "mcpServers", {**STDIO_SERVER, "env": {"HARDWON_MCP_ROOT": "${workspaceFolder}"}}
        ),
    ),
    hooks=HookSettings(
        ".cursor/hooks.json",
        {"command": HOOK_COMMAND, "timeout": 10},
        {
            "sessionStart": "",
            "beforeSubmitPrompt": "",
            "postToolUse": "Shell|Write",
            "postToolUseFailure": "Shell",
            "preCompact": "",
        },
        grouped=False,
        seed={"version": 1},
    ),
    next_step="enable the hardwon server in its MCP settings.",
    is_sender=lambda payload: bool(payload.keys() & {"cursor_version", "conversation_id", "workspace_roots"}),
    read_event=_read_event,
    reply=lambda event, context: {"additional_context": context} if context else {},
)
