"""Piped text, and questions at the terminal. Questions go to stderr, so that stdout holds only the result."""

import select
import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from hardwon.workspace import Source, printable

_CHUNK = 1 << 20
_CODE_UNIT = 4  # bytes, so that a cut never falls inside a UTF-16 or UTF-32 unit
T = TypeVar("T", bound=str)


def read_start(limit: int) -> str:
    """Up to `limit` bytes."""
    return Source(sys.stdin.buffer.read(limit) if sys.stdin else b"").text


def read_end(limit: int) -> tuple[str, bool]:
    """The last `limit` bytes, in bounded memory, and whether there were more."""
    kept, cut = bytearray(), False
    while sys.stdin and (chunk := sys.stdin.buffer.read(_CHUNK)):
        kept += chunk
        if len(kept) > limit:
            del kept[: -((limit - len(kept)) // _CODE_UNIT) * _CODE_UNIT]
            cut = True
    return Source(bytes(kept)).text, cut


def answer(question: str) -> str:
    """One line. The end of input raises `EOFError`."""
    _prompt(question)
    line = sys.stdin.readline()
    if not line:
        raise EOFError
    return line.rstrip()


def answer_within(question: str, seconds: float) -> str:
    """One line, or nothing if none is typed in time."""
    _prompt(question)
    if is_typed_within(seconds):
        return sys.stdin.readline().strip()
    _prompt("\n")
    return ""


def choice_of(question: str, choices: Sequence[T], ask: Callable[[str], str] = answer) -> T:
    """Ask until the answer is the start of one of `choices`. No answer is the first."""
    while True:
        typed = ask(question).strip().lower()
        for choice in choices:
            if choice.startswith(typed):
                return choice


def _prompt(question: str) -> None:
    print(printable(question), end="", file=sys.stderr, flush=True)


def is_typed_within(seconds: float) -> bool:
    if sys.platform == "win32":  # there, `select` takes sockets only
        import msvcrt

        deadline = time.monotonic() + seconds
        while not msvcrt.kbhit() and time.monotonic() < deadline:
            time.sleep(0.05)
        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], seconds)[0])
