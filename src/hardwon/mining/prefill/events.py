"""Claude Code's and Codex's transcripts as one stream of events. Neither format is stable: the unknown is skipped."""

import difflib
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hardwon.workspace.limits import MB

_LONGEST_LINE = 16 * MB
_MOST_TEXT = 40_000
_MOST_PENDING = 200
_STATUS = re.compile(r"(?m)^(?:Error: )?(?:Exit code:?|Process exited with code) (-?\d+)")
_PREAMBLE = re.compile(r"(?m)\A(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Output):.*\n?|\n)+")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)\n?((?:(?!\*\*\* \w+ (?:File:|Patch)).*\n)*)")


class Folder(NamedTuple):
    """Where the agent worked."""

    path: str


class Words(NamedTuple):
    text: str
    by_user: bool


class Command(NamedTuple):
    """`status` is None where the transcript gives none."""

    text: str
    output: str
    status: int | None


class Edit(NamedTuple):
    path: str
    diff: str


Event = Folder | Words | Command | Edit


def read_events(file: Path) -> Iterator[Event]:
    """One line is held at a time."""
    reader = _Reader()
    for line in _lines(file):
        try:
            events = list(reader.read(json.loads(line)))
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):  # not JSON, or not a known shape
            continue
        yield from events


def _lines(file: Path) -> Iterator[str]:
    with file.open("rb") as raw:
        encoding = "utf-16" if raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        text = io.TextIOWrapper(raw, encoding, errors="replace")
        yield from iter(lambda: text.readline(_LONGEST_LINE), "")


class _Reader:
    def __init__(self) -> None:
        self._calls: dict[str, list[Command | Edit]] = {}  # those that await their result
        self._items: dict[str, None] = {}  # Codex tells of some calls twice

    def read(self, line: dict[str, Any]) -> Iterator[Event]:
        payload = line.get("payload") or {}
        if isinstance(folder := line.get("cwd") or payload.get("cwd"), str):
            yield Folder(folder)
        if line["type"] in ("user", "assistant"):
            if not (line.get("isMeta") or line.get("isCompactSummary") or line.get("isSidechain")):
                yield from self._claude(line["message"]["content"], by_user=line["type"] == "user")
        elif line["type"] == "response_item":
            yield from self._codex(payload)
        elif line["type"] == "event_msg" and payload["type"] == "item_completed":
            yield from self._codex_item(payload["item"])

    def _claude(self, content: Any, *, by_user: bool) -> Iterator[Event]:
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block.get("type") == "text":
                yield from _words(_text(block["text"]), by_user=by_user)
            elif block.get("type") == "tool_use":
                self._await(block["id"], list(_claude_call(block["name"], block["input"])))
            elif block.get("type") == "tool_result":
                output = _text(block.get("content"))
                calls = self._calls.pop(block["tool_use_id"], [])
                status = _STATUS.match(output)
                if not block.get("is_error"):
                    yield from _done(calls, output, 0)
                elif status:  # without one, the call was denied or never started
                    yield from _done(calls, output[status.end() :], int(status[1]))

    def _codex(self, item: dict[str, Any]) -> Iterator[Event]:
        if item["type"] == "message" and item["role"] in ("user", "assistant"):
            yield from _words(_text(item["content"]), by_user=item["role"] == "user")
        elif item["type"].endswith("_call") and item["call_id"] not in self._items:
            self._await(item["call_id"], list(_codex_call(item)))
        elif item["type"].endswith("_call_output"):
            output, status = _codex_output(item["output"])
            if (calls := self._calls.pop(item["call_id"], None)) and "Process running with session" not in output[:300]:
                self._remember(item["call_id"])
                yield from _done(calls, output, status)

    def _codex_item(self, item: dict[str, Any]) -> Iterator[Event]:
        if item["type"] == "UserMessage":
            yield from _words(_text(item["content"]), by_user=True)
        if item["type"] not in ("CommandExecution", "FileChange") or item.get("id") in self._items:
            return
        self._calls.clear()  # the item says the same as the call that it belongs to, and more exactly
        if "id" in item:
            self._remember(item["id"])
        if item["type"] == "FileChange" and item.get("status", "completed") == "completed":
            for path, change in item["changes"].items():
                yield Edit(path, _text(change.get("unified_diff")) or _diff("", _text(change.get("content"))))
        elif isinstance(item.get("exit_code"), int):
            yield Command(_command(item["command"]), _text(item.get("aggregated_output")), item["exit_code"])

    def _await(self, name: str, calls: list[Command | Edit]) -> None:
        self._calls[name] = calls
        if len(self._calls) > _MOST_PENDING:
            del self._calls[next(iter(self._calls))]

    def _remember(self, name: str) -> None:
        self._items[name] = None
        if len(self._items) > _MOST_PENDING:
            del self._items[next(iter(self._items))]


def _done(calls: list[Command | Edit], output: str, status: int | None) -> Iterator[Event]:
    for call in calls:
        if isinstance(call, Command):
            yield Command(call.text, output, status)
        elif not status and "verification failed" not in output[:100]:
            yield call


def _words(text: str, *, by_user: bool) -> Iterator[Words]:
    """Hosts put their own notices in the user's turns, between tags or under a heading."""
    text = re.sub(r"(?s)<(system-reminder)>.*?</\1>", "", text).strip()
    if text and not (by_user and text.startswith(("<", "# AGENTS.md", "[Request interrupted"))):
        yield Words(text, by_user)


def _claude_call(name: str, given: dict[str, Any]) -> Iterator[Command | Edit]:
    if name in ("Bash", "PowerShell") and not given.get("run_in_background"):
        yield Command(_command(given["command"]), "", None)
    elif name in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
        for edit in given.get("edits") or [given]:
            new = edit.get("new_string") or edit.get("content") or edit.get("new_source")
            yield Edit(
                _text(given.get("file_path") or given["notebook_path"]),
                _diff(_text(edit.get("old_string")), _text(new)),
            )


def _codex_call(item: dict[str, Any]) -> Iterator[Command | Edit]:
    given = json.loads(item["arguments"]) if "arguments" in item else item.get("action") or {}
    text = _command(given.get("cmd") or given.get("command") or given.get("input") or item.get("input"))
    if item.get("name") == "exec" and (inner := re.search(r"""\bcmd"?: *("(?:\\.|[^"\\])*")""", text)):
        text = json.loads(inner[1])  # the command is wrapped in a line of JavaScript
    if "*** Begin Patch" in text:
        yield from (Edit(path.strip(), diff) for path, diff in _PATCHED.findall(text))
    elif text:
        yield Command(text, "", None)


def _codex_output(given: Any) -> tuple[str, int | None]:
    if isinstance(given, str) and given.startswith('{"output"'):
        wrapped = json.loads(given)
        status = wrapped.get("metadata", wrapped).get("exit_code")
        return _text(wrapped["output"]), status if isinstance(status, int) else None
    text = _text(given)
    if found := _STATUS.search(text[:300]):
        return _PREAMBLE.sub("", text[: found.start()] + text[found.end() :]), int(found[1])
    return text, None


def _command(given: Any) -> str:
    """`["bash", "-lc", "pytest"]` is `pytest`."""
    if isinstance(given, list):
        return _text(given[2] if len(given) == 3 and given[1] in ("-c", "-lc", "-Command") else " ".join(given))
    return _text(given)


def _text(content: Any) -> str:
    """A string, or the text of a list of blocks. A long one keeps its two ends."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    text = "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str)).replace("\r\n", "\n")
    return text if len(text) <= _MOST_TEXT else f"{text[: _MOST_TEXT // 4]}\n{text[-3 * _MOST_TEXT // 4 :]}"


def _diff(old: str, new: str) -> str:
    return "\n".join(list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=1, lineterm=""))[3:])
