"""The real executable on a real terminal."""

import os
import pty
import select
import subprocess

from tests.project import HARDWON


def converse(project, args, dialogue, env=None):
    """Answer each `(prompt, reply)` in turn. Returns the exit status and all that was on the screen."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [HARDWON, *args],
        cwd=project.root,
        env=os.environ | {"NO_COLOR": "1"} | (env or {}),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    )
    os.close(theirs)
    screen, seen, pending = b"", 0, list(dialogue)
    try:
        while select.select([ours], [], [], 90)[0] and (chunk := _read(ours)):
            screen += chunk
            while pending and (at := screen.find(pending[0][0].encode(), seen)) >= 0:
                prompt, reply = pending.pop(0)
                seen = at + len(prompt.encode())
                os.write(ours, reply.encode() + b"\n")
        shown = screen.decode().replace("\r\n", "\n")
        assert not pending, f"never asked {pending[0][0]!r}:\n{shown}"
        return process.wait(10), shown
    finally:
        process.kill()
        os.close(ours)


def _read(terminal):
    try:
        return os.read(terminal, 4096)
    except OSError:  # the other side has closed
        return b""
