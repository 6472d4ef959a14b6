"""What the hosts' transcript readers share."""

import contextlib
import importlib
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hardwon.analysis.conversation import FileEdit, Message
from hardwon.hosts.hook_events import text_at
from hardwon.workspace.limits import MB

_MAX_LINE = 16 * MB
_MAX_OBJECT = 200 * MB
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


class Transcript(NamedTuple):
    file: Path
    conversation: str  # the id that the host gives its hooks
    folder: str = ""  # where it took place, if the file itself does not say
    modified: float = 0


def home_of(variable: str, usual: str) -> Path:
    """A host's own folder."""
    return Path(os.environ.get(variable) or Path.home() / usual)


def records_of(file: Path, damaged: list[int] | None = None) -> Iterator[Any]:
    """Each line of a JSONL file that is valid JSON, or the one object of a JSON file.

    `damaged` collects the numbers of the lines that are not.
    """
    with _opened(file) as raw:
        text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), "")):
            is_one_object = number == 0 and line.strip() == "{"
            try:
                yield json.loads(line + text.read(_MAX_OBJECT) if is_one_object else line)
            except (ValueError, RecursionError):
                if damaged is not None and line.strip():
                    damaged.append(number + 1)


@contextlib.contextmanager
def _opened(file: Path) -> Iterator[Any]:
    if file.suffix != ".zst":
        with file.open("rb") as raw:
            yield raw
        return
    zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    try:
        with zstd.open(file) as unpacked:
            yield unpacked
    except (zstd.ZstdError, EOFError) as error:
        raise OSError(f"it is damaged: {error}") from error


def messages_in(content: Any, *, by_user: bool) -> Iterator[Message]:
    """Leaves out the notices that hosts put in the user's turns, between tags or under a heading."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    texts = (_typed(text_of([block])) for block in blocks)
    if text := "\n".join(text for text in texts if text and not (by_user and re.match(_NOTICE, text))):
        yield Message(text, by_user)


def _typed(text: str) -> str:
    """Without what a host adds to a message. Of a slash command, its arguments."""
    if arguments := re.match(r"(?s)<command-.*<command-args>(.{20,})</command-args>", text):
        return arguments[1].strip()
    return re.sub(r"(?s)<(system[-_](?:reminder|instruction))>.*?</\1>", "", text).strip()


def text_of(content: Any) -> str:
    """A string, or the text of a list of blocks. Of a long one, the two ends."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    text = "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str)).replace("\r\n", "\n")
    return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT // 4]}\n{text[-3 * _MAX_TEXT // 4 :]}"


def edit_of(arguments: dict[str, Any]) -> FileEdit:
    """From the arguments of a tool that replaces text or writes a file, under any host's names for them."""
    old = text_at(arguments, "old_string", "old_str")
    new = text_at(arguments, "new_string", "new_str", "new_source", "content", "contents", "file_text")
    return FileEdit.between(text_at(arguments, "file_path", "path", "notebook_path"), text_of(old), text_of(new))
