"""Codex CLI."""

from hardwon.hosts.hook_events import (
    HookEvent,
    Payload,
    Reply,
    go_on,
    headline_of,
    nested_reply,
    read_event,
)
from hardwon.hosts.host import HOOK_HANDLER, HookSettings, Host, McpSettings

# Codex hands a server only the variables that are named here. Without them it would ignore the user's choices.
_SERVER = """\
command = "hardwon"
args = ["mcp"]
startup_timeout_sec = 30
env_vars = [
  "HARDWON_EMBEDDINGS", "HARDWON_CACHE_DIR", "HARDWON_CONFIG_DIR", "HARDWON_STATE_DIR",
  "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT",
]"""


def _read_event(payload: Payload) -> HookEvent:
    event = read_event(payload)
    return event._replace(prompt=request_in(event.prompt))


def _reply(event: HookEvent, reply: Reply) -> Payload | None:
    return (go_on(reply) | headline_of(reply) or None) if event.kind == "stop" else nested_reply(event, reply)


def request_in(prompt: str) -> str:
    """An IDE, or an attached file, puts its context first and the request under a heading."""
    context, heading, request = prompt.partition("## My request for Codex:")
    return request.strip() if heading and context.lstrip().startswith("# ") else prompt


HOST = Host(
    "codex",
    "Codex",
    folder=".codex",
    markers=(".codex",),
    home_folders=(".codex",),
    instructions=("AGENTS.md",),
    servers=(McpSettings(".codex/config.toml", "mcp_servers", _SERVER),),
    hooks=HookSettings(
        ".codex/hooks.json",
        {**HOOK_HANDLER, "commandWindows": "hardwon hook"},
        {
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Bash|Edit|Write|apply_patch",
            "SubagentStart": "",
            "Stop": "",
        },
    ),
    next_step="trust this folder, then trust the new hooks under /hooks.",
    read_event=_read_event,
    reply=_reply,
)
