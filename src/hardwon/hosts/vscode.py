"""VS Code's Local agent. It runs the hooks in Copilot's settings, but has tools and replies of its own."""

import re

from hardwon.hosts import copilot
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
)

_EDITORS = (
    "editfiles",
    "create_file",
    "insert_edit_into_file",
    "replace_string_in_file",
    "multi_replace_string_in_file",
)
_TOOLS = {"run_in_terminal": "command", **dict.fromkeys(_EDITORS, "edit")}
_UNFINISHED = r"running in terminal (?:with )?ID|execution was moved to the background"


def _read_event(payload: Payload) -> HookEvent:
    event = read_event(respelled(payload, session_id="sessionId"), _read_result, tools=_TOOLS)
    if event.kind == "command" and as_object(payload.get("tool_input")).get("isBackground"):
        return event._replace(run=event.run._replace(finished=False))
    return event._replace(reaches_model=False) if event.kind == "prompt" else event


def _read_result(result: object) -> tuple[str, int | None] | None:
    """Plain text. Only some terminals end it with the exit status."""
    if not isinstance(result, str) or re.search(_UNFINISHED, result[:1000]):
        return None
    ending = re.search(r"Command exited with code (-?\d+)\s*$", result[-200:])
    return (result[: -len(ending[0])], int(ending[1])) if ending else (result, None)


def _reply(event: HookEvent, reply: Reply) -> Payload:
    if event.kind == "stop" and reply.context:
        return {"hookSpecificOutput": {"hookEventName": event.name, **go_on(reply)}} | headline_of(reply)
    return nested_reply(event, reply) or {}


HOST = copilot.HOST._replace(read_event=_read_event, reply=_reply)
