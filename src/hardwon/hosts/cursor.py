"""Cursor."""

from hardwon.hosts.hook_events import HookEvent, Payload, Reply, as_object, read_event, respelled
from hardwon.hosts.host import HOOK_COMMAND, STDIO_SERVER, HookSettings, Host, McpSettings

_EVENTS = {"beforesubmitprompt": "prompt", "afterfileedit": "ignored", "subagentstart": "ignored"}
_ANSWERED = ("sessionstart", "posttooluse", "stop")  # a reply to any other event is dropped


def _read_event(payload: Payload) -> HookEvent:
    payload = respelled(payload, session_id="conversation_id", tool_response="tool_output", error="error_message")
    payload["tool_response"] = as_object(payload.get("tool_response")) or payload.get("tool_response")
    given = payload.get("workspace_roots")
    roots = [root for root in given if isinstance(root, str)] if isinstance(given, list) else []
    roots = [root[1:] if root[2:3] == ":" else root for root in roots]  # on Windows it writes /c:/folder
    event = read_event(payload, events=_EVENTS, tools={"strreplace": "edit"}, roots=roots)
    is_forced_stop = event.kind == "stop" and (
        payload.get("loop_count") or payload.get("status") in ("aborted", "error")
    )
    if is_forced_stop or payload.get("failure_type") == "permission_denied":
        return event._replace(kind="ignored")
    if event.kind == "command" and payload.get("failure_type") == "timeout":
        event = event._replace(run=event.run._replace(finished=False))
    return event._replace(reaches_model=event.name.lower() in _ANSWERED)


def _reply(event: HookEvent, reply: Reply) -> Payload:
    return (
        {"followup_message" if event.kind == "stop" else "additional_context": reply.context} if reply.context else {}
    )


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
            "stop": "",
        },
        grouped=False,
        seed={"version": 1},
    ),
    next_step="enable the hardwon server in its MCP settings.",
    read_event=_read_event,
    reply=_reply,
)
