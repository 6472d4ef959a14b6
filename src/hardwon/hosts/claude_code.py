"""Claude Code."""

import re
from collections.abc import Iterator
from typing import Any

from hardwon.analysis.conversation import Action, CommandRun, Event, FileEdit, WorkingFolder
from hardwon.hosts.hook_events import read_event, read_result
from hardwon.hosts.host import HOOK_HANDLER, STDIO_SERVER, HookSettings, Host, McpSettings
from hardwon.hosts.transcripts import BoundedDict, diff_of, messages_in, text_of

_STATUS = r"(?:Error: )?Exit code:? (-?\d+)"
_NEVER_RAN = (
    r"(?i)<tool_use_error>|\[Request interrupted|The user doesn't|Permission (?:to|for) |Claude requested permissions"
    r"|\w*ToolUse:|.{0,80}\b(?:hook|requires approval|was blocked)\b"
)
WENT_TO_BACKGROUND = (
    r"Command (?:[^\n]{0,80}was moved to the background|running in background|was manually backgrounded)"
)


def _read_result(result: object) -> tuple[str, int | None] | None:
    """A result gives no status. It needs none, since a command that fails fires another event."""
    ended = read_result(result)
    if ended and ended[0].startswith("Command ") and re.match(WENT_TO_BACKGROUND, ended[0]):
        return None
    return (ended[0], ended[1] or 0) if ended and result and isinstance(result, dict) else ended


class _TranscriptReader:
    def __init__(self) -> None:
        self._calls: BoundedDict[list[Action]] = BoundedDict()  # those that await their result
        self._has_main_thread = False

    def read(self, line: dict[str, Any]) -> Iterator[Event]:
        """A subagent's lines count only in a file of their own."""
        if isinstance(line.get("cwd"), str):
            yield WorkingFolder(line["cwd"])
        if line["type"] not in ("user", "assistant"):
            return
        self._has_main_thread |= not line.get("isSidechain")
        if line.get("isMeta") or line.get("isCompactSummary") or (line.get("isSidechain") and self._has_main_thread):
            return
        content = line["message"]["content"]
        blocks: list[dict[str, Any]] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for block in blocks:
            if block.get("type") == "text":
                yield from messages_in(block["text"], by_user=line["type"] == "user")
            elif block.get("type") == "tool_use":
                self._calls[block["id"]] = list(_actions(block["name"], block["input"]))
            elif block.get("type") == "tool_result":
                yield from _completed(self._calls.pop(block["tool_use_id"], []), block)


def _actions(tool: str, given: dict[str, Any]) -> Iterator[Action]:
    if tool in ("Bash", "PowerShell") and not given.get("run_in_background"):
        yield CommandRun(text_of(given["command"]))
    elif tool in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
        for edit in given.get("edits") or [given]:
            new = edit.get("new_string") or edit.get("content") or edit.get("new_source")
            yield FileEdit(
                text_of(given.get("file_path") or given["notebook_path"]), diff_of(edit.get("old_string"), new)
            )


def _completed(actions: list[Action], result: dict[str, Any]) -> Iterator[Action]:
    """A denied call is an error too. Older versions give a failed command's output without its status."""
    output = text_of(result.get("content"))
    for action in actions:
        if isinstance(action, CommandRun) and re.search(f"(?m)^{WENT_TO_BACKGROUND}", output):
            yield CommandRun(action.line, output, finished=False)
        elif not result.get("is_error"):
            yield CommandRun(action.line, output, 0) if isinstance(action, CommandRun) else action
        elif isinstance(action, CommandRun) and (status := re.match(_STATUS, output)):
            yield CommandRun(action.line, output[status.end() :], int(status[1]))
        elif isinstance(action, CommandRun) and not re.match(_NEVER_RAN, output):
            yield CommandRun(action.line, output, 1)


HOST = Host(
    "claude",
    "Claude Code",
    folder=".claude",
    markers=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    home_folders=(".claude",),
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
    own_instructions="CLAUDE.md",
    personal_instructions="CLAUDE.local.md",
    skills=".claude/skills",
    servers=(McpSettings(".mcp.json", "mcpServers", STDIO_SERVER),),
    hooks=HookSettings(
        ".claude/settings.json",
        HOOK_HANDLER,
        {
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Bash|PowerShell|Edit|Write|MultiEdit|NotebookEdit",
            "PostToolUseFailure": "Bash|PowerShell",
            "SubagentStart": "",
            "UserPromptExpansion": "",
            "PreToolUse": "ExitPlanMode",
            "Stop": "",
        },
        extra=[("PreToolUse", shell, {"if": f"{shell}(git *commit*)"}) for shell in ("Bash", "PowerShell")],
    ),
    next_step="restart it, and accept the hardwon server when it asks.",
    read_event=lambda payload: read_event(payload, _read_result),
    transcript_reader=_TranscriptReader,
)
