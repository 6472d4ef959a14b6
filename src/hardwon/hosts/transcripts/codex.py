"""Codex's transcripts, which it calls rollouts."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hardwon.analysis.conversation import Action, CommandRun, Event, FileEdit, Message, WorkingFolder
from hardwon.hosts.codex import request_in
from hardwon.hosts.hook_events import edits_in_patch
from hardwon.hosts.transcripts.reading import BoundedDict, Transcript, home_of, messages_in, text_of

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "apply_patch", "")
_HEADER = (
    r"(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Script (?:completed|failed)"
    r"|(?:Exit code:|Process exited with code) (?P<status>-?\d+)"
    r"|(?:Process|Script) running with (?:session|cell) ID (?P<running>\w+))\b.*\n?)*(?:Output:\n*)?"
)
_STRING = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)"""
_POLLED = r"\b(?:session|cell)_id\W{1,4}(\w+)"
_ID_LENGTH = 36


def find(root: Path) -> Iterator[Transcript]:
    """They are filed by date, so only their first line tells their repository. Idle ones are compressed."""
    for file in home_of("CODEX_HOME", ".codex").glob("*sessions/**/rollout-*.jsonl*"):
        yield Transcript(file, file.name.partition(".jsonl")[0][-_ID_LENGTH:])


def _messages(content: Any, *, by_user: bool) -> Iterator[Message]:
    return (each._replace(text=request_in(each.text)) for each in messages_in(content, by_user=by_user))


class _CallResult(NamedTuple):
    output: str
    status: int | None
    running: str  # the id under which a command that has not finished is polled


class Reader:
    def __init__(self) -> None:
        self._calls: BoundedDict[list[Action]] = BoundedDict()  # those that await their result
        self._running: BoundedDict[list[Action]] = BoundedDict()
        self._reported: BoundedDict[None] = BoundedDict()  # some calls are reported twice: as a call, and as an item

    def read(self, line: dict[str, Any]) -> Iterator[Event]:
        entry = line.get("payload") or line  # the first rollouts had no envelope
        if isinstance(entry.get("cwd"), str):
            yield WorkingFolder(entry["cwd"])
        kind = entry["type"]
        if kind == "item_completed":
            yield from self._item(entry["item"])
        elif kind == "message" and entry["role"] in ("user", "assistant"):
            yield from _messages(entry["content"], by_user=entry["role"] == "user")
        elif kind.endswith("_call") and entry["call_id"] not in self._reported:
            polled = self._running and re.search(_POLLED, text_of(entry.get("arguments") or entry.get("input")))
            actions = list(_actions(entry))
            self._calls[entry["call_id"]] = actions or (self._running.pop(polled[1], []) if polled else [])
        elif kind.endswith("_call_output") and (actions := self._calls.pop(entry["call_id"], [])):
            yield from self._completed(entry["call_id"], actions, _result(entry["output"]))

    def _completed(self, call: str, actions: list[Action], result: _CallResult) -> Iterator[Action]:
        actions = [
            CommandRun(action.line, text_of(action.output + result.output), result.status)
            if isinstance(action, CommandRun)
            else action
            for action in actions
        ]
        if result.running:
            self._running[result.running] = actions
            return
        self._reported[call] = None
        was_refused = bool(result.status) or "verification failed" in result.output[:100]
        yield from (action for action in actions if isinstance(action, CommandRun) or not was_refused)

    def _item(self, item: dict[str, Any]) -> Iterator[Event]:
        kind = item["type"].lower()
        if kind in ("usermessage", "agentmessage"):
            yield from _messages(item["content"], by_user=kind == "usermessage")
        if kind not in ("commandexecution", "filechange") or item.get("id") in self._reported:
            return
        # The item says the same as the call that it belongs to, and more exactly.
        self._calls.clear()
        self._running.clear()
        if "id" in item:
            self._reported[item["id"]] = None
        if kind == "filechange" and item.get("status", "completed") == "completed":
            for path, change in item["changes"].items():
                diff = text_of(change.get("unified_diff"))
                yield FileEdit(path, diff) if diff else FileEdit.between(path, "", text_of(change.get("content")))
        elif isinstance(item.get("exit_code"), int):
            yield CommandRun(_command(item["command"]), text_of(item.get("aggregated_output")), item["exit_code"])


def _actions(call: dict[str, Any]) -> Iterator[Action]:
    texts = []
    if call.get("name") == "exec":  # a script in JavaScript, which calls the other tools
        script = text_of(call["input"])
        patches = re.findall(_STRING, script) if "*** Begin Patch" in script else []
        commands = re.findall(rf"""\bcmd["']? *: *{_STRING}""", script)
        texts = [*(each for each in patches if each[1:].lstrip().startswith("*** Begin")), *commands[-1:]]
        texts = list(map(_unquoted, texts))
    elif call.get("name", "") in _SHELLS:
        given = json.loads(call["arguments"]) if "arguments" in call else call.get("action") or {}
        texts = [_command(given.get("cmd") or given.get("command") or given.get("input") or call.get("input"))]
    for text in filter(None, texts):
        if "*** Begin Patch" in text:
            yield from edits_in_patch(text)
        else:
            yield CommandRun(text)


def _unquoted(literal: str) -> str:
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), literal[1:-1])


def _result(given: Any) -> _CallResult:
    """The status is in a header, or in a JSON object around the output, which may itself follow a header."""
    text = text_of(given)
    header = re.match(_HEADER, text)
    assert header is not None
    body = text[header.end() :]
    try:
        wrapped = json.loads(body)
        status = wrapped.get("metadata", wrapped).get("exit_code")
        if isinstance(status, int):
            return _CallResult(text_of(wrapped["output"]), status, "")
        return _CallResult(text_of(wrapped["output"]), None, str(wrapped.get("session_id") or ""))
    except (ValueError, AttributeError, KeyError):
        return _CallResult(body, int(header["status"]) if header["status"] else None, header["running"] or "")


def _command(given: Any) -> str:
    """`["bash", "-lc", "pytest"]` is `pytest`."""
    if isinstance(given, list):
        return text_of(given[2] if len(given) == 3 and given[1] in ("-c", "-lc", "-Command") else " ".join(given))
    return text_of(given)
