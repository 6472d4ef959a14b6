"""Each host's payload as one kind of event, and one answer in each host's form."""

import json
import re
from typing import Any, Literal, NamedTuple

from hardwon.workspace import HardwonError

Kind = Literal["start", "compaction", "prompt", "command", "edit", "ignored"]
Payload = dict[str, Any]

_EVENTS = {  # in lower case, since hosts differ in little else
    "sessionstart": "start",
    **dict.fromkeys(("precompact", "postcompact", "precompress"), "compaction"),
    **dict.fromkeys(("userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt", "beforeagent"), "prompt"),
    **dict.fromkeys(("posttooluse", "aftertool"), "tool"),
    "posttoolusefailure": "failure",
}
_UNUSED = (
    "stop", "agentstop", "afteragent", "subagentstart", "subagentstop", "sessionend", "notification",
    "pretooluse", "beforetool", "permissionrequest", "afterfileedit",
)  # fmt: skip
_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")
_SHELLS = ("bash", "powershell", "shell", "run_shell_command")
_EDITORS = (
    "edit", "write", "multiedit", "notebookedit", "apply_patch", "write_file", "replace", "create",
    "str_replace_editor", "strreplace",
)  # fmt: skip


class Event(NamedTuple):
    host: str
    name: str  # as the host spells it
    kind: Kind
    conversation: str = ""
    subagent: str = ""
    folders: tuple[str, ...] = ()  # where the agent works, then the roots that the host has open
    call: str = ""  # the same in each copy of an event, where a hook is registered twice
    source: str = ""  # why a conversation starts
    text: str = ""  # the prompt, the command's output, or what an edit wrote
    replaced: str = ""  # what an edit wrote over
    command: str = ""
    failed: bool | None = None  # None where the host does not say
    files: tuple[str, ...] = ()

    @property
    def is_heard(self) -> bool:
        """Whether the host passes an answer to this event on to the model."""
        if self.host == "copilot" and self.name.lower() == "posttoolusefailure":
            return False  # it would take exit 2
        return self.kind != "compaction" and not (self.kind == "prompt" and self.host in ("cursor", "copilot"))


def read(payload: object) -> Event:
    if not isinstance(payload, dict):
        raise HardwonError("the event is not a JSON object")
    name = _text(payload, "hook_event_name", "hookEventName") or _copilot_event(payload)
    moment = _EVENTS.get(name.lower(), "")
    if not moment and name.lower() not in _UNUSED:
        raise HardwonError(f"the event {name[:40]!r} is unknown" if name else "the event has no name")
    host = _host(payload, name)
    event = Event(
        host,
        name,
        "ignored",
        conversation=_text(payload, "conversation_id", "session_id", "sessionId", "transcript_path"),
        subagent=_text(payload, "agent_id"),
        folders=tuple(filter(None, (_text(payload, "cwd"), *_roots(payload)))),
        call=_text(payload, "tool_use_id") or (_text(payload, "timestamp") if host == "gemini" else ""),
    )
    if moment == "start":
        return event._replace(kind="start", source=_text(payload, "source"))
    if moment == "prompt":
        return event._replace(kind="prompt", text=_text(payload, "prompt"))
    if moment == "compaction":
        # Gemini sends an automatic one every turn, before it looks whether there is a need to compress.
        return event if host == "gemini" and payload.get("trigger") == "auto" else event._replace(kind="compaction")
    return _tool_event(event, payload, failed=moment == "failure") if moment else event


def write(event: Event, context: str) -> str:
    """Context alone: no answer carries a decision, so none can grant or deny anything."""
    if not context:
        return "" if event.host in ("claude", "codex") else "{}\n"
    forms = {"cursor": {"additional_context": context}, "copilot": {"additionalContext": context}}
    nested = {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}
    return json.dumps(forms.get(event.host, nested)) + "\n"


def _host(payload: Payload, name: str) -> str:
    """Cursor and Copilot also run the hooks in Claude Code's settings, so only the payload can tell."""
    if payload.keys() & {"cursor_version", "conversation_id", "workspace_roots"}:
        return "cursor"
    if name in _GEMINI_EVENTS:
        return "gemini"
    if payload.keys() & {"sessionId", "toolName", "tool_result"}:
        return "copilot"
    if "timestamp" in payload:
        return "gemini" if name == "SessionStart" and "transcript_path" in payload else "copilot"
    return "codex" if "turn_id" in payload else "claude"


def _copilot_event(payload: Payload) -> str:
    """Copilot's own payloads do not name their event."""
    signs = {
        "toolResult": "postToolUse",
        "toolName": "postToolUseFailure" if "error" in payload else "preToolUse",
        "prompt": "userPromptSubmitted",
        "source": "sessionStart",
        "trigger": "preCompact",
        "stopReason": "agentStop",
        "reason": "sessionEnd",
    }
    return next((name for key, name in signs.items() if key in payload), "") if "sessionId" in payload else ""


def _roots(payload: Payload) -> list[str]:
    given = payload.get("workspace_roots")
    roots = [root for root in given if isinstance(root, str)] if isinstance(given, list) else []
    return [root[1:] if root[2:3] == ":" else root for root in roots]  # Cursor on Windows writes /c:/folder


def _tool_event(event: Event, payload: Payload, *, failed: bool) -> Event:
    tool = _text(payload, "tool_name", "toolName").lower()
    given = _first(payload, "tool_input", "toolArgs")
    arguments = _object(given) or {"command": given}
    result = _first(payload, "tool_response", "tool_output", "toolResult", "tool_result")
    if tool in _EDITORS and not failed and not _object(result).get("error"):
        return _edit(event, arguments)
    stopped = payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
    if tool not in _SHELLS or stopped:
        return event
    event = event._replace(kind="command", command=_text(arguments, "command"))
    if failed:
        return event._replace(text=_text(payload, "error", "error_message"), failed=True)
    return _finished(event, arguments, result)


def _finished(event: Event, arguments: Payload, result: object) -> Event:
    # Codex gives what the command printed, which may itself be JSON.
    fields = _object(result) if event.host == "cursor" or not isinstance(result, str) else {}
    if fields.get("interrupted") or fields.get("backgroundTaskId") or arguments.get("run_in_background"):
        return event._replace(kind="ignored")
    printed = _text(fields, "llmContent", "textResultForLlm", "text_result_for_llm", "stdout", "output")
    text = result if isinstance(result, str) and not fields else f"{printed}\n{_text(fields, 'stderr')}".strip()
    if event.host == "gemini":
        return _gemini_result(event, text)
    status = _first(fields, "exitCode", "exit_code")
    if isinstance(status, int):
        return event._replace(text=text, failed=status != 0)
    if event.host == "copilot":
        if ending := re.search(r"<[^<>\n]*with exit code (-?\d+)>\s*$", text[-200:]):
            return event._replace(text=text[: -len(ending[0])], failed=ending[1] != "0")
    elif not fields and (heading := re.search(r"(?m)^(?:Process exited with code|Exit code:?) (-?\d+)$", text[:200])):
        return event._replace(text=text[heading.end() :], failed=heading[1] != "0")
    return event._replace(text=text, failed=False if event.host == "claude" and fields else None)


def _gemini_result(event: Event, text: str) -> Event:
    """`Output: ...`, then a labelled line for each other fact. Success has no `Exit Code`."""
    text = text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    if text.startswith(("Command was cancelled", "Command moved to background")):
        return event._replace(kind="ignored")
    failed = bool(re.search(r"(?m)^(?:Exit Code: -?[1-9]|Signal: (?!\(none))", text[-400:]))
    labels = r"(?m)^(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|^Output: (?:\(empty\))?"
    return event._replace(text=re.sub(labels, "", text), failed=failed)


def _edit(event: Event, arguments: Payload) -> Event:
    if file := _text(arguments, "file_path", "path", "notebook_path"):
        if arguments.get("command") == "view":
            return event
        written = _text(arguments, "new_string", "new_str", "new_source")
        replaced = _text(arguments, "old_string", "old_str")
        return event._replace(kind="edit", files=(file,), text=written, replaced=replaced)
    patch = _text(arguments, "command", "input", "patch")
    files = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update) File|Move to): (.*\S)", patch)
    added = "\n".join(re.findall(r"(?m)^\+(.*)", patch)) if len(files) == 1 else ""
    return event._replace(kind="edit", files=tuple(files), text=added) if files else event


def _first(fields: Payload, *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _text(fields: Payload, *names: str) -> str:
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")


def _object(value: object) -> Payload:
    """Some hosts send an object as a string of JSON."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}
