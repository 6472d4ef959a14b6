"""The lines of a Claude Code transcript."""

import re
from collections.abc import Iterator
from typing import Any

from hardwon.mining.prefill.events import Command, Edit, Event, Recent, Step, diff_of, text_of, words_in

_STATUS = re.compile(r"(?:Error: )?Exit code:? (-?\d+)")
_NEVER_RAN = re.compile(
    r"(?i)<tool_use_error>|\[Request interrupted|The user doesn't|Permission (?:to|for) |Claude requested permissions"
    r"|\w*ToolUse:|.{0,80}\b(?:hook|requires approval|was blocked)\b"
)


class ClaudeCode:
    def __init__(self) -> None:
        self._calls: Recent[list[Step]] = Recent()  # those that await their result
        self._has_main_thread = False

    def read(self, line: dict[str, Any]) -> Iterator[Event]:
        """A subagent's lines count only in a file of their own."""
        self._has_main_thread |= not line.get("isSidechain")
        if line.get("isMeta") or line.get("isCompactSummary") or (line.get("isSidechain") and self._has_main_thread):
            return
        content = line["message"]["content"]
        blocks: list[dict[str, Any]] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for block in blocks:
            if block.get("type") == "text":
                yield from words_in(block["text"], by_user=line["type"] == "user")
            elif block.get("type") == "tool_use":
                self._calls[block["id"]] = list(_steps(block["name"], block["input"]))
            elif block.get("type") == "tool_result":
                yield from _done(self._calls.pop(block["tool_use_id"], []), block)


def _steps(tool: str, given: dict[str, Any]) -> Iterator[Step]:
    if tool in ("Bash", "PowerShell") and not given.get("run_in_background"):
        yield Command(text_of(given["command"]))
    elif tool in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
        for edit in given.get("edits") or [given]:
            new = edit.get("new_string") or edit.get("content") or edit.get("new_source")
            yield Edit(text_of(given.get("file_path") or given["notebook_path"]), diff_of(edit.get("old_string"), new))


def _done(steps: list[Step], result: dict[str, Any]) -> Iterator[Step]:
    """A denied call is an error too. Older versions give a failed command's output without its status."""
    output = text_of(result.get("content"))
    for step in steps:
        if not result.get("is_error"):
            yield Command(step.text, output, 0) if isinstance(step, Command) else step
        elif isinstance(step, Command) and (status := _STATUS.match(output)):
            yield Command(step.text, output[status.end() :], int(status[1]))
        elif isinstance(step, Command) and not _NEVER_RAN.match(output):
            yield Command(step.text, output, 1)
