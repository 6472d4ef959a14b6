"""Passing a command's output on, byte for byte, while an excerpt is taken of it."""

import contextlib
import os
import select
import subprocess
import sys
import threading
from collections.abc import Callable

_CAN_POLL = sys.platform != "win32"  # there, `select` takes only sockets
_CHUNK = 1024 * 1024
_QUIET_SECONDS = 0.1
_BLOCKED_SECONDS = 0.5
_LAST_READS = 24  # more than it takes to empty a terminal's buffer


class Channel:
    """Stands in for one of this process's streams: a terminal where that is one, so that colours stay, else a pipe."""

    def __init__(self, target: int, watch: Callable[[bytes], None]) -> None:
        self._target, self._watch = target, watch
        self.is_terminal = sys.platform != "win32" and os.isatty(target)
        self._read_end, self.write_end = _open_terminal() if self.is_terminal else os.pipe()
        self.ends_a_line = True
        self.error: OSError | None = None  # why the output could not be passed on
        self._ended = threading.Event()
        self._open_read: object = None  # stands for the read that is waiting, if one is
        self._thread = threading.Thread(target=self._pump, daemon=True)
        self.resize()

    def resize(self) -> None:
        if sys.platform != "win32" and self.is_terminal and self._read_end >= 0:
            import termios

            with contextlib.suppress(termios.error):
                termios.tcsetwinsize(self._read_end, termios.tcgetwinsize(self._target))

    def start(self) -> None:
        os.close(self.write_end)
        self._thread.start()

    def finish(self) -> None:
        """The command has ended: pass on what it left."""
        self._ended.set()
        while self._thread.is_alive():
            read = self._open_read
            self._thread.join(_BLOCKED_SECONDS)
            if not _CAN_POLL and read and read == self._open_read:
                return  # a daemon has kept the pipe, so this read would never end

    def _pump(self) -> None:
        try:
            self._copy()
        except OSError as error:
            self.error = error
        finally:  # if the reader has gone, as `head` does, the command now learns of it in the usual way
            source, self._read_end = self._read_end, -1
            os.close(source)

    def _copy(self) -> None:
        reads_left = _LAST_READS
        while reads_left:
            had_ended = self._ended.is_set()
            if _CAN_POLL and not select.select([self._read_end], [], [], _QUIET_SECONDS)[0]:
                if had_ended:
                    break
                continue
            if not (data := self._read()):
                return
            self._watch(data)
            self._write(data)
            self.ends_a_line = data.endswith(b"\n")
            reads_left -= had_ended
        # The command has left a process behind, such as a server. Closing its output would kill it.
        if _CAN_POLL:
            subprocess.Popen(["cat"], stdin=self._read_end, stdout=self._target, stderr=subprocess.DEVNULL)

    def _read(self) -> bytes:
        self._open_read = object()
        try:
            return os.read(self._read_end, _CHUNK)
        except OSError:  # how a terminal says that its other side has closed
            return b""
        finally:
            self._open_read = None

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(self._target, rest) :]
            except BlockingIOError:  # Node leaves the streams that it shares non-blocking
                select.select([], [self._target], [])


def _open_terminal() -> tuple[int, int]:
    if sys.platform == "win32":
        raise NotImplementedError
    import termios

    ours, theirs = os.openpty()
    modes = termios.tcgetattr(theirs)
    modes[1] &= ~termios.OPOST  # the real terminal turns \n into \r\n, and once is enough
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    return ours, theirs


def open_channels(watch: Callable[[bytes], None]) -> list[Channel]:
    """For stdout and stderr. Where both lead to one place there is one channel, which keeps their order."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # takes the place of a closed stream, as after `2>&-`
        os.set_inheritable(spare, True)
    os.close(spare)
    one, other = os.fstat(1), os.fstat(2)
    shared = one.st_ino and os.path.samestat(one, other)
    return [Channel(target, watch) for target in ((1,) if shared else (1, 2))]
