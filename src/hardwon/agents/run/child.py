"""Running a command in this process's place: the same streams, the same signals, the same exit status."""

import contextlib
import errno
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from hardwon.agents.run.channels import Channel, open_channels
from hardwon.agents.run.excerpt import Excerpt
from hardwon.workspace import HardwonError, os_reason

_FROM_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_TERMINATING = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGPIPE")
_FORWARDED = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGWINCH")
# A pager would look for the keyboard on the terminal that stands in for the real one, and never find it.
_NO_PAGER = {"PAGER": "cat", "GIT_PAGER": "cat"}


class Ending(NamedTuple):
    status: int  # negative where a signal ended it
    output: str  # an excerpt
    stopped: bool  # somebody ended it, so it neither failed nor passed
    ends_a_line: bool  # of stdout and stderr alike


class StartError(HardwonError):
    """The command could not be started. `status` is what a shell would exit with."""

    def __init__(self, program: str, error: OSError) -> None:
        missing = isinstance(error, FileNotFoundError) or not program
        needs_a_shell = missing and any(char in program for char in " =")
        fix = "For a whole command line, use: hardwon run -- sh -c '...'" if needs_a_shell else ""
        super().__init__("command not found" if missing else os_reason(error), path=program, fix=fix)
        self.status = 127 if missing else 126


def run(command: Sequence[str]) -> Ending:
    excerpt = Excerpt()
    channels = open_channels(excerpt.add)
    relay = _SignalRelay(channels)
    with relay.installed():
        child = _start(command, channels)
        relay.attach(child)
        for channel in channels:
            channel.start()
        status = child.wait()
    for channel in channels:
        channel.finish()
    errors = [channel.error for channel in channels if channel.error]
    if lost := [error for error in errors if not isinstance(error, BrokenPipeError)]:
        raise HardwonError(f"the command's output could not be written: {os_reason(lost[0])}")
    stopped = bool(errors) or any(_is_one_of(number, _TERMINATING) for number in (*relay.received, -status))
    return Ending(status, excerpt.text(), stopped, all(channel.ends_a_line for channel in channels))


def end_like(status: int) -> NoReturn:
    """Exit with the command's status, or die of its signal: a shell tells the two apart, and stops a loop on one."""
    if status < 0 and sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the command's own core dump must not be overwritten
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status if status >= 0 else 128 - status)


def _start(command: Sequence[str], channels: Sequence[Channel]) -> subprocess.Popen[bytes]:
    program = (shutil.which(command[0]) if sys.platform == "win32" else None) or command[0]  # npm is npm.cmd there
    try:
        return subprocess.Popen(
            [program, *command[1:]],
            stdout=channels[0].write_end,
            stderr=channels[-1].write_end,
            env=os.environ | _NO_PAGER if channels[0].is_terminal else None,
            close_fds=False,  # make's job server and `<(...)` are inherited descriptors
        )
    except OSError as error:
        if error.errno == errno.ENOEXEC and sys.platform != "win32":  # a script with no #! line, which a shell runs
            return _start(["/bin/sh", "-c", 'exec "$0" "$@"', *command], channels)
        raise StartError(command[0], error) from None


class _SignalRelay:
    """Passes on the signals that this process gets, even those that come before there is a child."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self._channels = channels
        self._child: subprocess.Popen[bytes] | None = None
        self.received: set[int] = set()

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        numbers = [getattr(signal, name) for name in _FORWARDED if hasattr(signal, name)]
        handled = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # nohup ignores some
        before = {number: signal.signal(number, self._on_signal) for number in handled}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def attach(self, child: subprocess.Popen[bytes]) -> None:
        early, self._child = list(self.received), child
        for number in early:
            child.send_signal(number)

    def _on_signal(self, number: int, _: object) -> None:
        self.received.add(number)
        for channel in self._channels:
            channel.resize()
        # The terminal sends Ctrl-C to the command too, and many take a second one as "quit without cleaning up".
        if self._child and not (_is_one_of(number, _FROM_KEYBOARD) and _has_keyboard()):
            self._child.send_signal(number)


def _is_one_of(number: int, names: Sequence[str]) -> bool:
    return any(getattr(signal, name, None) == number for name in names)


def _has_keyboard() -> bool:
    if sys.platform == "win32":
        return True
    for stream in (0, 1, 2):
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(stream) == os.getpgrp()
    return False
