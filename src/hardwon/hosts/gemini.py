"""Gemini CLI."""

import re

from hardwon.hosts.hook_events import (
    HookEvent,
    Payload,
    Reply,
    as_object,
    go_on,
    headline_of,
    nested_reply,
    read_event,
    respelled,
    text_at,
)
from hardwon.hosts.host import HOOK_COMMAND, HOOK_HANDLER, SERVER, HookSettings, Host, McpSettings

_EVENTS = {
    "beforeagent": "prompt",
    "aftertool": "tool",
    "precompress": "compaction",
    "afteragent": "stop",
    "beforetool": "ignored",
}
_TOOLS = {"run_shell_command": "command", "write_file": "edit", "replace": "edit"}
_UNFINISHED = (
    "Command was cancelled",
    "Command was automatically cancelled",
    "Command moved to background",
    "Command is running in background",
)
# It shows stderr when stdout is empty: "command not found" at every step. PowerShell fails the `exec`, and goes on.
_QUIET_COMMAND = f"exec 2>/dev/null; {HOOK_COMMAND}"


def _read_event(payload: Payload) -> HookEvent:
    event = read_event(respelled(payload, tool_use_id="timestamp"), _read_result, _EVENTS, _TOOLS)
    # The automatic event comes every turn, before it has looked whether there is a need to compress.
    is_routine = event.kind == "compaction" and payload.get("trigger") == "auto"
    return event._replace(kind="ignored") if is_routine else event


def _reply(event: HookEvent, reply: Reply) -> Payload:
    return go_on(reply, "deny") | headline_of(reply) if event.kind == "stop" else nested_reply(event, reply) or {}


def _read_result(result: object) -> tuple[str, int] | None:
    """`Output: ...`, then a labelled line for each other fact. A success has no `Exit Code`."""
    text = result if isinstance(result, str) else text_at(as_object(result), "llmContent")
    text = text.strip().removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    if text.startswith(_UNFINISHED):
        return None
    failed = re.search(r"(?m)^(?:Exit Code: -?[1-9]|Signal: (?!\(none|0$))", text[-400:])
    labels = r"(?m)^(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|^Output: (?:\(empty\))?"
    labels += r"|\ACommand: (?s:.*?)^Directory: .*|^Error: \(none\)"  # older versions give every label, even if empty
    return re.sub(labels, "", text), 1 if failed else 0


HOST = Host(
    "gemini",
    "Gemini CLI",
    folder=".gemini",
    markers=(".gemini", "GEMINI.md"),
    home_folders=(".gemini",),
    instructions=("GEMINI.md",),
    own_instructions="GEMINI.md",
    servers=(McpSettings(".gemini/settings.json", "mcpServers", SERVER),),
    hooks=HookSettings(
        ".gemini/settings.json",
        {"name": "hardwon", **HOOK_HANDLER, "command": _QUIET_COMMAND, "timeout": 10_000},
        {
            "SessionStart": "",
            "BeforeAgent": "",
            "AfterTool": "run_shell_command|write_file|replace",
            "PreCompress": "manual",
            "AfterAgent": "",
        },
    ),
    next_step="trust this folder.",
    read_event=_read_event,
    reply=_reply,
)
