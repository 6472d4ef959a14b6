"""Cursor's transcripts. They have the calls of tools and no results, so no command is known to have passed."""

import re
from collections.abc import Iterator
from typing import Any

from hardwon.analysis.conversation import CommandRun, Event
from hardwon.hosts.hook_events import edits_in_patch
from hardwon.hosts.transcripts.reading import edit_of, messages_in, text_of


class Reader:
    def read(self, record: dict[str, Any]) -> Iterator[Event]:
        by_user = record["role"] == "user"
        for block in record["message"]["content"]:
            if block["type"] == "text":
                query = re.search(r"(?s)<user_query>(.*)</user_query>", block["text"])
                yield from messages_in(query[1] if query else block["text"], by_user=by_user)
            elif block.get("name") in ("StrReplace", "Write"):
                yield edit_of(block["input"])
            elif block.get("name") == "ApplyPatch":
                yield from edits_in_patch(text_of(block["input"]))
            elif block.get("name") == "Shell":
                yield CommandRun(text_of(block["input"]["command"]), finished=False)
