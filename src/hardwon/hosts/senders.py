"""Telling which host sent a payload. It stands apart from the hosts' modules so that the hook imports only one."""

from hardwon.hosts.hook_events import Payload, text_at
from hardwon.hosts.host import Host

_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


def sender_of(payload: Payload) -> Host:
    """Only the payload can tell, since Cursor and Copilot also run the hooks in Claude Code's settings."""
    host: Host = __import__(f"hardwon.hosts.{_module_for(payload)}", fromlist=["HOST"]).HOST
    return host


def _module_for(payload: Payload) -> str:
    """The others copy Claude Code's payload and add to it, so one with none of their additions is Claude Code's."""
    keys, name = payload.keys(), text_at(payload, "hook_event_name")
    if payload.get("host") == "opencode":
        return "opencode"
    if "turn_id" in keys:
        return "codex"
    if keys & {"cursor_version", "conversation_id", "workspace_roots"}:
        return "cursor"
    if name in _GEMINI_EVENTS:
        return "gemini"
    if keys & {"toolName", "tool_result", "stop_reason"}:
        return "copilot"
    if not keys & {"timestamp", "sessionId"}:
        return "claude_code"
    if name == "SessionStart" and "transcript_path" in keys and payload.get("source") != "new":
        return "gemini"
    return "vscode" if keys & {"hookEventName", "transcript_path", "tool_response"} else "copilot"
