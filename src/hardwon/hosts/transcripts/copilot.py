"""GitHub Copilot CLI's transcripts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hardwon.analysis.conversation import Action, Event, WorkingFolder
from hardwon.hosts.copilot import HOST
from hardwon.hosts.transcripts.reading import BoundedDict, Transcript, edit_of, home_of, messages_in, text_of


def find(root: Path) -> Iterator[Transcript]:
    """Only their first line tells their repository."""
    for file in home_of("COPILOT_HOME", ".copilot").glob("session-state/*/events.jsonl"):
        yield Transcript(file, file.parent.name)


class Reader:
    def __init__(self) -> None:
        self._calls: BoundedDict[dict[str, Any]] = BoundedDict()  # those that await their result
        self._running: BoundedDict[str] = BoundedDict()  # the line of each slow command, by the id of its shell

    def read(self, record: dict[str, Any]) -> Iterator[Event]:
        kind, data = record["type"], record["data"]
        if kind == "session.start":
            yield WorkingFolder(text_of(data["context"]["cwd"]))
        elif kind in ("user.message", "assistant.message") and not data.get("parentToolCallId"):
            yield from messages_in(data["content"], by_user=kind == "user.message")
        elif kind == "tool.execution_start":
            self._calls[data["toolCallId"]] = data
        elif kind == "tool.execution_complete" and data["success"]:
            yield from self._actions(self._calls.pop(data["toolCallId"]), data.get("result", {}).get("content", ""))

    def _actions(self, call: dict[str, Any], output: str) -> Iterator[Action]:
        payload = {"toolName": call["toolName"], "toolArgs": call["arguments"], "toolResult": output}
        event = HOST.read_event(payload | {"hook_event_name": "postToolUse"})
        if event.kind == "edit":
            yield from [edit_of(call["arguments"])] if call["toolName"] in ("edit", "create") else event.edits
        elif event.shell and event.run.line:
            self._running[event.shell] = event.run.line
        elif event.kind == "command" and event.run.finished:
            yield event.run._replace(line=event.run.line or self._running.pop(event.shell))
