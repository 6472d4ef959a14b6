"""What happens in a transcript, whichever agent wrote it."""

import difflib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

_MOST_TEXT = 40_000
_MOST_PENDING = 200
_NOTICE = re.compile(r"<(?:[a-z]+[-_]|skill>)|# AGENTS\.md|\[Request interrupted")

T = TypeVar("T")


class Folder(NamedTuple):
    """Where the agent worked."""

    path: str


class Words(NamedTuple):
    text: str
    by_user: bool


class Command(NamedTuple):
    """`status` is None where the transcript gives none."""

    text: str
    output: str = ""
    status: int | None = None


class Edit(NamedTuple):
    path: str
    diff: str


Step = Command | Edit
Event = Folder | Words | Step


class Recent(dict[str, T]):
    """Forgets its oldest entries, so that calls which never get a result do not pile up."""

    def __setitem__(self, key: str, value: T) -> None:
        super().__setitem__(key, value)
        if len(self) > _MOST_PENDING:
            del self[next(iter(self))]


def words_in(content: Any, *, by_user: bool) -> Iterator[Words]:
    """Hosts put their own notices in the user's turns, between tags or under a heading."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    texts = (re.sub(r"(?s)<(system-reminder)>.*?</\1>", "", text_of([block])).strip() for block in blocks)
    if text := "\n".join(text for text in texts if text and not (by_user and _NOTICE.match(text))):
        yield Words(text, by_user)


def text_of(content: Any) -> str:
    """A string, or the text of a list of blocks. A long one keeps its two ends."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    text = "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str)).replace("\r\n", "\n")
    return text if len(text) <= _MOST_TEXT else f"{text[: _MOST_TEXT // 4]}\n{text[-3 * _MOST_TEXT // 4 :]}"


def diff_of(old: Any, new: Any) -> str:
    lines = difflib.unified_diff(text_of(old).splitlines(), text_of(new).splitlines(), n=1, lineterm="")
    return "\n".join(list(lines)[3:])
