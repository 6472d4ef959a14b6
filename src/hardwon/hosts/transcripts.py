"""What the hosts' transcript readers share."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from hardwon.analysis.conversation import Message
from hardwon.workspace.limits import MB

_MAX_LINE = 16 * MB
_MAX_TEXT = 40_000
_MAX_PENDING = 200
_NOTICE = r"<(?:[a-z]+[-_]|skill>)|# AGENTS\.md|\[Request interrupted"

T = TypeVar("T")


class BoundedDict(dict[str, T]):
    """Forgets its oldest entries, so that calls which never get a result do not pile up."""

    def __setitem__(self, key: str, value: T) -> None:
        super().__setitem__(key, value)
        if len(self) > _MAX_PENDING:
            del self[next(iter(self))]


def lines_of(file: Path) -> Iterator[Any]:
    """Each line of a JSONL file that is valid JSON. A transcript can be too large to read whole."""
    with file.open("rb") as raw:
        text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")
        for line in iter(lambda: text.readline(_MAX_LINE), ""):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                continue


def messages_in(content: Any, *, by_user: bool) -> Iterator[Message]:
    """Leaves out the notices that hosts put in the user's turns, between tags or under a heading."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    texts = (re.sub(r"(?s)<(system-reminder)>.*?</\1>", "", text_of([block])).strip() for block in blocks)
    if text := "\n".join(text for text in texts if text and not (by_user and re.match(_NOTICE, text))):
        yield Message(text, by_user)


def text_of(content: Any) -> str:
    """A string, or the text of a list of blocks. Of a long one, the two ends."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    text = "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str)).replace("\r\n", "\n")
    return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT // 4]}\n{text[-3 * _MAX_TEXT // 4 :]}"


def diff_of(old: Any, new: Any) -> str:
    from difflib import unified_diff  # the hook imports this module, and reads no transcript

    return "\n".join(list(unified_diff(text_of(old).splitlines(), text_of(new).splitlines(), n=1, lineterm=""))[3:])
