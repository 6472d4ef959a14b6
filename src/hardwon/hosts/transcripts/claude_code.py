"""Claude Code's transcripts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hardwon.analysis.conversation import Action, CommandRun, Event, WorkingFolder
from hardwon.hosts.claude_code import WENT_TO_BACKGROUND
from hardwon.hosts.transcripts.reading import BoundedDict, Transcript, edit_of, home_of, messages_in, text_of

_STATUS = r"(?:Error: )?Exit code:? (-?\d+)"
_NEVER_RAN = (
    r"(?i)<tool_use_error>|\[Request interrupted|The user doesn't|Permission (?:to|for) |Claude requested permissions"
    r"|\w*ToolUse:|.{0,80}\b(?:hook|requires approval|was blocked)\b"
)
_MAX_FOLDER_NAME = 200


def find(root: Path) -> Iterator[Transcript]:
    """A folder is named after the working folder, and a subagent's file lies under its conversation's id."""
    name = re.sub("[^A-Za-z0-9]", "-", str(root))[:_MAX_FOLDER_NAME]
    for folder in home_of("CLAUDE_CONFIG_DIR", ".claude").glob(f"projects/{name}*"):
        for file in folder.rglob("*.jsonl"):
            yield Transcript(file, file.relative_to(folder).parts[0].removesuffix(".jsonl"))


class Reader:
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
        yield from (edit_of(given | edit) for edit in given.get("edits") or [{}])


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
