"""A bounded excerpt of a command's output, however long that is."""

import threading
from collections import deque

from hardwon.analysis import FAILURE_KEYWORDS

_HEAD = 64 * 1024
_TAIL = 512 * 1024
_KEYWORDS = [keyword.encode() for keyword in FAILURE_KEYWORDS]
_MAX_MATCHES = 6  # of each keyword, in each chunk that is dropped from the tail
_FIRST, _LATEST = 50, 200  # errors that are kept from the middle
_BEFORE, _AFTER = 300, 700  # bytes around each


class Excerpt:
    """The beginning, the end, and from between them the surroundings of each distinct error."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._head = b""
        self._tail = bytearray()
        self._first: dict[bytes, bytes] = {}
        self._latest: deque[tuple[bytes, bytes]] = deque(maxlen=_LATEST)

    def add(self, data: bytes) -> None:
        with self._lock:
            self._tail += data
            if len(self._tail) > 2 * _TAIL:
                # Whole lines where possible: half a secret would not be recognised as one.
                cut = self._tail.rfind(b"\n", 0, -_TAIL) + 1 or len(self._tail) - _TAIL
                dropped = bytes(self._tail[:cut])
                del self._tail[:cut]
                self._head = self._head or dropped[: dropped.rfind(b"\n", 0, _HEAD) + 1 or _HEAD]
                self._keep_errors(dropped)

    def text(self) -> str:
        with self._lock:
            middle = [*self._first.values(), *dict(self._latest).values()]
            return b"\n".join(filter(None, [self._head, *middle, self._tail])).decode(errors="replace")

    def _keep_errors(self, data: bytes) -> None:
        lowered = data.lower()
        for keyword in _KEYWORDS:
            at = -1
            for _ in range(_MAX_MATCHES):
                if (at := lowered.find(keyword, at + 1)) < 0:
                    break
                self._keep(data, at)

    def _keep(self, data: bytes, at: int) -> None:
        start, end = max(at - _BEFORE, 0), at + _AFTER
        start = data.find(b"\n", start, at) + 1 or start
        around = data[start : max(data.rfind(b"\n", at, end), 0) or end]
        line = data[start:at].rpartition(b"\n")[2] + data[at:end].partition(b"\n")[0]
        kind = line.translate(None, b"0123456789")
        if len(self._first) < _FIRST:
            self._first.setdefault(kind, around)
        elif kind not in self._first:
            self._latest.append((kind, around))
