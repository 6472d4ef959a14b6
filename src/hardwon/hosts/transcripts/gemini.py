"""Gemini CLI's transcripts: lines of JSON, or in older versions one object."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hardwon.analysis.conversation import Action, Event
from hardwon.hosts.gemini import HOST
from hardwon.hosts.transcripts.reading import BoundedDict, Transcript, edit_of, home_of, messages_in, records_of


def find(root: Path) -> Iterator[Transcript]:
    """A project's folder names its root in a file, or in older versions is named by the root's hash."""
    for project in home_of("GEMINI_CLI_HOME", "").glob(".gemini/tmp/*"):
        with contextlib.suppress(OSError):
            is_old = project.name == hashlib.sha256(os.fsencode(root)).hexdigest()
            folder = str(root) if is_old else os.fsdecode((project / ".project_root").read_bytes()).strip()
            for file in project.glob("chats/**/*.json*") if Path(folder).is_relative_to(root) else ():
                match next(records_of(file), None):
                    case {"sessionId": str(conversation)}:
                        yield Transcript(file, conversation, folder)


class Reader:
    def __init__(self) -> None:
        self._seen: BoundedDict[None] = BoundedDict()  # a message is written again each time that it grows

    def read(self, record: dict[str, Any]) -> Iterator[Event]:
        for message in record.get("messages") or [record]:
            if message["type"] in ("user", "gemini") and message["content"] and self._is_new(message["id"]):
                yield from messages_in(message["content"], by_user=message["type"] == "user")
            for call in message.get("toolCalls") or ():
                if call.get("result") and self._is_new(call["id"]):
                    yield from _actions(call)

    def _is_new(self, name: str) -> bool:
        is_new = name not in self._seen
        self._seen[name] = None
        return is_new


def _actions(call: dict[str, Any]) -> Iterator[Action]:
    if call["status"] != "success":  # a command that ran counts as a success, whatever its exit status
        return
    if call["name"] in ("replace", "write_file"):
        yield edit_of(call["args"])
    elif call["name"] == "run_shell_command":
        output = call["result"][0]["functionResponse"]["response"]["output"]
        payload = {"tool_name": call["name"], "tool_input": call["args"], "tool_response": output}
        yield HOST.read_event(payload | {"hook_event_name": "AfterTool"}).run
