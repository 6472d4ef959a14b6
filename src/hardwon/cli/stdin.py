"""Text piped to a command."""

import sys

from hardwon.workspace import Source

_CHUNK = 1 << 20
_MARK = 4  # bytes, so that a cut never falls inside a UTF-16 or UTF-32 unit


def read_start(limit: int) -> str:
    """Up to `limit` bytes."""
    return Source(sys.stdin.buffer.read(limit) if sys.stdin else b"").text


def read_end(limit: int) -> tuple[str, bool]:
    """The last `limit` bytes, in bounded memory, and whether there were more."""
    kept, cut = bytearray(), False
    while sys.stdin and (chunk := sys.stdin.buffer.read(_CHUNK)):
        kept += chunk
        if len(kept) > limit:
            del kept[: -((limit - len(kept)) // _MARK) * _MARK]
            cut = True
    return Source(bytes(kept)).text, cut
