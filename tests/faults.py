"""Faults for the real executable: SIGKILL, a full disk, a read-only folder.

    for step in kill_steps(project, "check", "--fix", count=4):
        run_killed(project, "check", "--fix", step=step)
        assert_whole(project, old, new)

Run as a program, this file is hardwon with a fuse: `python faults.py STEP ARGS...`.
"""

import contextlib
import ctypes
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_WRITING = {"open", "write", "flush", "fsync", "chmod", "replace", "rename", "unlink", "mkdir", "rmdir", "commit"}
_COUNTED = "steps: "
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 24, 1, 2


def kill_steps(project, *args, count, seed=0, stdin="", env=None):
    """`count` seeded steps at which the command can be killed. It runs once to count them, and is undone.

    A step is the instant after a call that writes, so that no kill is wasted on the imports. The work tree is put
    back before each step is given; git's folder and the cache are not.
    """
    before = project.snapshot()
    done = _run(project, [__file__, "0", *args], stdin, env)
    total = int(done.stderr.rpartition(_COUNTED)[2])
    assert total, f"the command wrote nothing:\n{done.stdout}\n{done.stderr}"
    for step in random.Random(seed).sample(range(1, total + 1), min(count, total)):
        restore(project, before)
        yield step


def run_killed(project, *args, step, stdin="", env=None):
    """Run the command and SIGKILL it at one of `kill_steps`. Says whether it lived long enough to be killed."""
    return _run(project, [__file__, step, *args], stdin, env).returncode == -signal.SIGKILL


def run_on_full_disk(project, *args, room=0, stdin="", env=None):
    """Run the command while the kernel refuses to let any file grow past `room` bytes."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return _run(project, ["-B", "-m", "hardwon", *args], stdin, env, limit)


def run_read_only(project, *args, folder="", stdin="", env=None):
    """Run the command while nothing under `folder` (from the root, or absolute) can be written, even by root."""
    top = project.root / folder
    modes = {path: path.stat().st_mode for path in (top, *top.rglob("*")) if not path.is_symlink()}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        return run_unprivileged(project, *args, stdin=stdin, env=env)
    finally:
        for path, mode in modes.items():
            with contextlib.suppress(FileNotFoundError):
                path.chmod(mode)


def run_unprivileged(project, *args, stdin="", env=None):
    """Run the command so that permissions bind it, as they do not bind root."""
    return _run(project, ["-m", "hardwon", *args], stdin, env, _give_up_privileges if os.geteuid() == 0 else None)


def assert_whole(project, *snapshots):
    """Every file is as it was in one of the `snapshots`. A killed writer's temporary file does not count."""
    now = {path: data for path, data in project.snapshot().items() if not path.endswith(".hardwon-tmp")}
    for path in set(now).union(*snapshots):
        assert now.get(path) in [snapshot.get(path) for snapshot in snapshots], f"{path} is neither old nor new"


def restore(project, snapshot):
    """Put the work tree's files back as they were."""
    now = project.snapshot()
    for path in now.keys() - snapshot.keys():
        (project.root / path).unlink()
    for path, data in snapshot.items():
        if now.get(path) != data:
            project.write(path, data)


def _give_up_privileges():
    for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
        if ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0):
            raise PermissionError("root cannot give up its rights over files here")


def _run(project, arguments, stdin, env, prepare=None):
    done = subprocess.run(
        [sys.executable, "-P", *map(str, arguments)],
        cwd=project.root,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        preexec_fn=prepare,
    )
    assert "Traceback (most" not in done.stderr, done.stderr
    return done


def _run_with_fuse(fatal):
    from hardwon.__main__ import main

    steps = 0
    scratch = (tempfile.gettempdir(), str(Path.cwd()), str(Path.home()))

    def count(frame, event, function):
        nonlocal steps
        writes = event == "c_return" and function.__name__ in _WRITING
        owner = getattr(function, "__self__", None)
        if writes and not isinstance(owner, str) and owner not in (sys.stdout, sys.stderr):
            steps += 1
            if steps == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

    def arm(event, details):  # a profiler is slow, so it starts with the first file that is opened for writing
        opens = event == "open" and isinstance(details[0], str | Path) and details[2] & (os.O_WRONLY | os.O_RDWR)
        if opens and os.path.abspath(details[0]).startswith(scratch) and "__pycache__" not in str(details[0]):
            sys.setprofile(count)

    sys.addaudithook(arm)
    try:
        main()
    finally:
        sys.setprofile(None)
        print(f"{_COUNTED}{steps}", file=sys.stderr)


if __name__ == "__main__":
    _run_with_fuse(int(sys.argv.pop(1)))
