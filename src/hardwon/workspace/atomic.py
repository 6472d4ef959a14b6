"""Writing a file so that, whatever happens, it is whole: old or new."""

import contextlib
import os
import stat
from pathlib import Path

TEMPORARY_SUFFIX = ".hardwon-tmp"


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
        temporary.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def sweep(folder: Path) -> None:
    """Remove the temporary files that killed writers left in `folder`."""
    from hardwon.workspace.processes import is_alive

    for leftover in folder.glob(f".*-*{TEMPORARY_SUFFIX}"):
        pid = leftover.name[1:].partition("-")[0]
        if pid.isdecimal() and not is_alive(int(pid)):
            with contextlib.suppress(OSError):
                leftover.unlink()
