"""Writing a file so that, whatever happens, it is whole: old or new."""

import contextlib
import os
import stat
import sys
import time
from pathlib import Path

TEMPORARY_SUFFIX = ".hardwon-tmp"
# Windows refuses to replace a file while a reader, such as an editor or a virus scanner, has it open.
_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if sys.platform == "win32" else ()


def write_atomic(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace `path`, keeping its permissions. A cache can do without `durable`, which waits for the disk."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}-{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        _replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def _replace(temporary: Path, path: Path) -> None:
    for delay in _RETRY_DELAYS:
        with contextlib.suppress(PermissionError):
            return os.replace(temporary, path)
        time.sleep(delay)
    return os.replace(temporary, path)


def sweep(folder: Path) -> None:
    """Remove the temporary files that killed writers left in `folder`."""
    from hardwon.workspace.processes import is_alive

    for leftover in folder.glob(f".*-*{TEMPORARY_SUFFIX}"):
        pid = leftover.name[1:].partition("-")[0]
        if pid.isdecimal() and not is_alive(int(pid)):
            with contextlib.suppress(OSError):
                leftover.unlink()
