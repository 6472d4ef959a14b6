"""Reading a hook's payload. Most hosts copy Claude Code's, so a host's module says only how its own differs."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from hardwon.analysis.conversation import CommandRun, FileEdit
from hardwon.workspace.errors import HardwonError

Payload = dict[str, Any]
# `start` is also a subagent's. `plan` and `commit` come before their tool runs, `command` and `edit` after it.
Kind = Literal["start", "compaction", "prompt", "plan", "command", "edit", "commit", "stop", "ignored"]
# From a shell tool's result: the output and the exit status, or None if the command has not ended.
ResultReader = Callable[[object], tuple[str, int | None] | None]

# Events and tools are in lower case, since several hosts differ in nothing else.
_EVENTS = {
    "sessionstart": "start",
    "precompact": "compaction",
    "postcompact": "compaction",
    "userpromptsubmit": "prompt",
    "posttooluse": "tool",
    "posttoolusefailure": "tool failure",
    "pretooluse": "before tool",
    "subagentstart": "start",
    "userpromptexpansion": "slash command",
    "stop": "stop",
    **dict.fromkeys(("subagentstop", "sessionend", "notification", "permissionrequest"), "ignored"),
}
_TOOLS = {
    **dict.fromkeys(("bash", "powershell", "shell"), "command"),
    **dict.fromkeys(("edit", "write", "multiedit", "notebookedit", "apply_patch"), "edit"),
    "exitplanmode": "plan",
}
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_PATCHED_FILE = r"(?m)^\*\*\* (Update|Add|Delete) File: (.+)\n?((?:(?!\*\*\* \w+ (?:File:|Patch)).*\n)*)"


class Reply(NamedTuple):
    context: str = ""  # for the model
    headline: str = ""  # one line for the person, where the host has a way to show it


class HookEvent(NamedTuple):
    name: str  # as the host spells it
    kind: Kind
    conversation: str = ""
    subagent: str = ""
    folders: tuple[str, ...] = ()  # where the agent works, then the roots that the host has open
    call: str = ""  # the same in each copy of an event, where a hook is registered twice
    reaches_model: bool = True  # whether the host passes a reply to this event on
    source: str = ""  # why a conversation starts
    prompt: str = ""  # or the text of a plan
    run: CommandRun = CommandRun("")
    shell: str = ""  # the id under which a slow command's result is fetched later, in an event without its line
    edits: tuple[FileEdit, ...] = ()


def read_result(result: object) -> tuple[str, int | None] | None:
    """An object with the two streams, or plain text that may begin with the exit status."""
    if isinstance(result, str):
        if "running with session ID" in result[:200]:
            return None
        heading = re.search(r"(?m)^(?:Process exited with code|Exit code:?) (-?\d+)$", result[:200])
        return (result[heading.end() :], int(heading[1])) if heading else (result, None)
    fields = as_object(result)
    if fields.get("interrupted") or fields.get("backgroundTaskId"):
        return None
    status = fields.get("exitCode", fields.get("exit_code"))
    output = f"{text_at(fields, 'stdout', 'output')}\n{text_at(fields, 'stderr')}".strip()
    return output, status if isinstance(status, int) else None


def read_event(
    payload: Payload,
    read_result: ResultReader = read_result,
    events: Mapping[str, str] = {},
    tools: Mapping[str, str] = {},
    roots: Sequence[str] = (),
) -> HookEvent:
    """`payload` has Claude Code's keys. `events` and `tools` add the host's own names to the usual ones."""
    name = text_at(payload, "hook_event_name", "hookEventName")
    moment = {**_EVENTS, **events}.get(name.lower())
    if not moment:
        raise HardwonError(f"the event {name[:40]!r} is unknown" if name else "the event has no name")
    # Other hosts set Claude Code's variable too, for the hooks that they take from its settings.
    folders = (text_at(payload, "cwd"), *roots, os.environ.get("CLAUDE_PROJECT_DIR", ""))
    event = HookEvent(
        name,
        "ignored",
        conversation=text_at(payload, "session_id", "transcript_path"),
        subagent=text_at(payload, "agent_id"),
        folders=tuple(filter(None, folders)),
        call=text_at(payload, "tool_use_id"),
    )
    if moment == "start":
        return event._replace(kind="start", source=text_at(payload, "source"))
    if moment == "prompt":
        return event._replace(kind="prompt", prompt=text_at(payload, "prompt"))
    if moment == "slash command":
        return event._replace(kind="prompt", prompt=text_at(payload, "command_args"))
    if moment == "compaction":
        return event._replace(kind="compaction", reaches_model=False)
    if moment == "stop":  # an answer makes the agent go on, so one to that second stop could make a loop
        return event if payload.get("stop_hook_active") or event.subagent else event._replace(kind="stop")
    tool = {**_TOOLS, **tools}.get(text_at(payload, "tool_name").lower()) if moment != "ignored" else None
    arguments = as_object(payload.get("tool_input")) or {"command": payload.get("tool_input")}
    result = payload.get("tool_response")
    if tool == "plan" and (plan := text_at(arguments, "plan") or text_at(as_object(result), "plan")):
        return event._replace(kind="plan", prompt=plan)
    if moment == "before tool":
        line = text_at(arguments, "command") if tool == "command" else ""
        return event._replace(kind="commit", run=CommandRun(line)) if _commits(line) else event
    if tool == "edit" and moment == "tool" and not as_object(result).get("error") and (edits := _edits(arguments)):
        return event._replace(kind="edit", edits=edits)
    if tool != "command" or payload.get("is_interrupt"):
        return event
    if moment == "tool failure":
        error = text_at(payload, "error")
        output = error.partition("\n")[2] if error.startswith("Exit code ") else error
        ended: tuple[str, int | None] | None = output, 1
    else:
        ended = None if arguments.get("run_in_background") else read_result(result)
    line = text_at(arguments, "command")
    return event._replace(kind="command", run=CommandRun(line, *ended) if ended else CommandRun(line, finished=False))


def _commits(line: str) -> bool:
    from hardwon.analysis.shell import parse_command

    return "commit" in line and parse_command(line).commits


def nested_reply(event: HookEvent, reply: Reply) -> Payload | None:
    """No reply to a tool's event carries a decision, so none can grant or deny anything."""
    nested = {"hookEventName": event.name, "additionalContext": reply.context}
    return {"hookSpecificOutput": nested} | headline_of(reply) if reply.context else None


def headline_of(reply: Reply) -> Payload:
    return {"systemMessage": reply.headline} if reply.headline else {}


def go_on(reply: Reply, decision: str = "block") -> Payload:
    """The answer to a stop, for a host that takes no context there: the agent gets another turn, with this reason."""
    return {"decision": decision, "reason": reply.context} if reply.context else {}


def edits_in_patch(patch: str, *, deletions: bool = True) -> list[FileEdit]:
    """The edits of an `apply_patch` call. A file that it moves is there under both names."""
    edits = []
    for verb, path, diff in re.findall(_PATCHED_FILE, f"{patch}\n"):
        if diff.startswith("*** Move to: "):
            edits.append(FileEdit(path.strip()))
            path, _, diff = diff.removeprefix("*** Move to: ").partition("\n")
        if deletions or verb != "Delete":
            edits.append(FileEdit(path.strip(), diff))
    return edits


def _edits(arguments: Payload) -> tuple[FileEdit, ...]:
    """One replacement or several, a list of files, or a patch."""
    if arguments.get("command") == "view":
        return ()
    listed = arguments.get("edits") or arguments.get("replacements") or arguments.get("files")
    if isinstance(listed, list):
        path = text_at(arguments, *_PATH_KEYS)
        parts = ({"path": each} if isinstance(each, str) else {"path": path} | as_object(each) for each in listed)
        return tuple(_edit(part) for part in parts if text_at(part, *_PATH_KEYS))
    if text_at(arguments, *_PATH_KEYS):
        return (_edit(arguments),)
    return tuple(edits_in_patch(text_at(arguments, "command", "input", "patch", "patchText"), deletions=False))


def _edit(arguments: Payload) -> FileEdit:
    old = text_at(arguments, "old_string", "old_str", "oldString").replace("\n", "\n-")
    new = text_at(arguments, "new_string", "new_str", "newString", "new_source").replace("\n", "\n+")
    return FileEdit(text_at(arguments, *_PATH_KEYS), f"-{old}\n+{new}")


def respelled(payload: Payload, **keys: str) -> Payload:
    """`payload` with Claude Code's keys added: `respelled(payload, session_id="sessionId")`."""
    return payload | {usual: payload[own] for usual, own in keys.items() if payload.get(own) not in (None, "")}


def text_at(fields: Payload, *keys: str) -> str:
    """The first of these values that is a text and not empty."""
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def as_object(value: object) -> Payload:
    """Some hosts send an object as a string of JSON."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}
