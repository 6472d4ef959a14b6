"""What is worth keeping of output that may never end."""

import threading
from collections import deque

_HEAD = 64 * 1024
_TAIL = 512 * 1024
# The first few find a report even among lines that all say "0 errors" or "failures=0".
_SIGNS = (b"error:", b"error[", b"exception:", b"failed", b"error", b"fail", b"panic", b"fatal", b"exception")
_LOOKS = 6  # for each sign, in each stretch that leaves the tail
_FIRST, _LATEST = 50, 200
_BEFORE, _AFTER = 300, 700


class Excerpt:
    """The beginning, the end, and from between them the surroundings of each distinct sign of trouble."""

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
                leaving = bytes(self._tail[:cut])
                del self._tail[:cut]
                self._head = self._head or leaving[: leaving.rfind(b"\n", 0, _HEAD) + 1 or _HEAD]
                self._sift(leaving)

    def text(self) -> str:
        with self._lock:
            middle = [*self._first.values(), *dict(self._latest).values()]
            return b"\n".join(filter(None, [self._head, *middle, self._tail])).decode(errors="replace")

    def _sift(self, data: bytes) -> None:
        lowered = data.lower()
        for sign in _SIGNS:
            at = -1
            for _ in range(_LOOKS):
                if (at := lowered.find(sign, at + 1)) < 0:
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
