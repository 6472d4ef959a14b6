"""The lines of a Codex rollout."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from hardwon.mining.prefill.events import Command, Edit, Event, Recent, Step, diff_of, text_of, words_in

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "apply_patch", "")
_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Script (?:completed|failed)"
    r"|(?:Exit code:|Process exited with code) (?P<status>-?\d+)"
    r"|(?:Process|Script) running with (?:session|cell) ID (?P<running>\w+))\b.*\n?)*(?:Output:\n*)?"
)
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)\n?((?:(?!\*\*\* \w+ (?:File:|Patch)).*\n)*)")
_STRING = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)"""
_POLLED = re.compile(r"""\b(?:session|cell)_id\W{1,4}(\w+)""")


class _Result(NamedTuple):
    output: str
    status: int | None
    running: str  # the id under which a command that has not finished is asked again


class Codex:
    def __init__(self) -> None:
        self._calls: Recent[list[Step]] = Recent()  # those that await their result
        self._running: Recent[list[Step]] = Recent()
        self._told: Recent[None] = Recent()  # some calls are told of twice: as a call, and as an item

    def read(self, entry: dict[str, Any]) -> Iterator[Event]:
        kind = entry["type"]
        if kind == "item_completed":
            yield from self._item(entry["item"])
        elif kind == "message" and entry["role"] in ("user", "assistant"):
            yield from words_in(entry["content"], by_user=entry["role"] == "user")
        elif kind.endswith("_call") and entry["call_id"] not in self._told:
            polled = _POLLED.search(text_of(entry.get("arguments") or entry.get("input"))) if self._running else None
            self._calls[entry["call_id"]] = list(_steps(entry)) or (self._running.pop(polled[1], []) if polled else [])
        elif kind.endswith("_call_output") and (steps := self._calls.pop(entry["call_id"], None)):
            yield from self._done(entry["call_id"], steps, _result(entry["output"]))

    def _done(self, call: str, steps: list[Step], result: _Result) -> Iterator[Step]:
        steps = [
            Command(step.text, text_of(step.output + result.output), result.status)
            if isinstance(step, Command)
            else step
            for step in steps
        ]
        if result.running:
            self._running[result.running] = steps
            return
        self._told[call] = None
        was_refused = bool(result.status) or "verification failed" in result.output[:100]
        yield from (step for step in steps if isinstance(step, Command) or not was_refused)

    def _item(self, item: dict[str, Any]) -> Iterator[Event]:
        kind = item["type"].lower()
        if kind in ("usermessage", "agentmessage"):
            yield from words_in(item["content"], by_user=kind == "usermessage")
        if kind not in ("commandexecution", "filechange") or item.get("id") in self._told:
            return
        # The item says the same as the call that it belongs to, and more exactly.
        self._calls.clear()
        self._running.clear()
        if "id" in item:
            self._told[item["id"]] = None
        if kind == "filechange" and item.get("status", "completed") == "completed":
            for path, change in item["changes"].items():
                yield Edit(path, text_of(change.get("unified_diff")) or diff_of("", change.get("content")))
        elif isinstance(item.get("exit_code"), int):
            yield Command(_command(item["command"]), text_of(item.get("aggregated_output")), item["exit_code"])


def _steps(call: dict[str, Any]) -> Iterator[Step]:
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
            yield from (Edit(path.strip(), diff) for path, diff in _PATCHED.findall(text))
        else:
            yield Command(text)


def _unquoted(literal: str) -> str:
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), literal[1:-1])


def _result(given: Any) -> _Result:
    """The status is in a header, or in a JSON object around the output, which may itself follow a header."""
    text = text_of(given)
    header = _HEADER.match(text)
    assert header is not None
    body = text[header.end() :]
    try:
        wrapped = json.loads(body)
        status = wrapped.get("metadata", wrapped).get("exit_code")
        if isinstance(status, int):
            return _Result(text_of(wrapped["output"]), status, "")
        return _Result(text_of(wrapped["output"]), None, str(wrapped.get("session_id") or ""))
    except (ValueError, AttributeError, KeyError):
        return _Result(body, int(header["status"]) if header["status"] else None, header["running"] or "")


def _command(given: Any) -> str:
    """`["bash", "-lc", "pytest"]` is `pytest`."""
    if isinstance(given, list):
        return text_of(given[2] if len(given) == 3 and given[1] in ("-c", "-lc", "-Command") else " ".join(given))
    return text_of(given)
