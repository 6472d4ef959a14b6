"""Locks between processes. The system holds them, so a killed holder leaves none behind."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import filelock

from hardwon.workspace.errors import BusyError, HardwonError
from hardwon.workspace.processes import is_alive
from hardwon.workspace.workspace import Workspace

_WRITE_WAIT_SECONDS = 120


@contextlib.contextmanager
def file_lock(file: Path, what: str, wait: float) -> Iterator[None]:
    """Hold the lock at `file`, or raise `BusyError` naming its holder after `wait` seconds."""
    holder = file.with_name(f"{file.name}.pid")
    lock = filelock.FileLock(file)
    try:
        lock.acquire(timeout=wait, poll_interval=0.02)
    except filelock.Timeout:
        cause = f"{what} is locked by {_holder(holder)}, which holds {file}"
        raise BusyError(cause, fix="The lock clears when that process finishes or is ended.") from None
    try:
        with contextlib.suppress(OSError):
            holder.write_text(str(os.getpid()))
        yield
    finally:
        with contextlib.suppress(OSError):
            holder.unlink()
        lock.release()


def named_lock(workspace: Workspace, name: str, what: str, wait: float) -> contextlib.AbstractContextManager[None]:
    return file_lock(_lock_folder(workspace) / f"{quote(name, safe='')[:150]}.lock", what, wait)


def write_lock(workspace: Workspace) -> contextlib.AbstractContextManager[None]:
    """The brief repository-wide lock that every writer waits for. It is not re-entrant."""
    return named_lock(workspace, "write", "the repository", _WRITE_WAIT_SECONDS)


def _holder(file: Path) -> str:
    for _ in range(25):  # the holder notes its id just after it takes the lock
        with contextlib.suppress(OSError, ValueError):
            if is_alive(pid := int(file.read_text())):
                return f"process {pid}"
        time.sleep(0.01)
    return "another process"


def _lock_folder(workspace: Workspace) -> Path:
    """Inside git's own folder, which all writers share whatever their environment, if it can be written."""
    for folder in _lock_folders(workspace):
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    raise HardwonError("there is no writable folder for locks", fix="Set HARDWON_CACHE_DIR to one.")


def _lock_folders(workspace: Workspace) -> Iterator[Path]:
    if (workspace.root / ".git").is_dir() or workspace.git.available:
        yield workspace.git.folder / "hardwon"
    yield workspace.cache_dir / "locks"
    yield Path(tempfile.gettempdir()) / f"hardwon-{workspace.key}"
