"""One writer to a category at a time, in a way that Harness also sees."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from hardwon.documents.dialects import HARNESS, Dialect
from hardwon.documents.slug import slug_of
from hardwon.workspace.errors import BusyError, HardwonError, os_reason
from hardwon.workspace.locks import named_lock
from hardwon.workspace.processes import is_alive
from hardwon.workspace.workspace import Workspace

_POLL_SECONDS = 0.05
_ABANDONED_SECONDS = 10  # a lock with no id in it is being made, or its maker died at that moment


@contextlib.contextmanager
def category_lock(workspace: Workspace, dialect: Dialect, category: str, wait: float) -> Iterator[None]:
    deadline, name, what = time.monotonic() + wait, slug_of(category), f"the category {category}"
    with named_lock(workspace, f"category-{name}", what, wait), contextlib.ExitStack() as stack:
        if dialect.name == HARNESS.name or workspace.exists(".harness"):
            path = f".harness/locks/compound-{name}.lock"
            if _is_committed(workspace, path):
                workspace.reporter.note(f"ignored {path}, a lock that was committed. Remove it with `git rm {path}`.")
            else:
                try:
                    stack.enter_context(_harness_lock(workspace.locate(path), path, what, deadline))
                except OSError as error:
                    cause = f"cannot be written: {os_reason(error)}"
                    raise HardwonError(cause, path=path, fix="Remove whatever is in the way of this lock.") from error
        yield


def _is_committed(workspace: Workspace, path: str) -> bool:
    """The process id in a lock that git checked out is from another time or machine, whatever has that id now."""
    git = workspace.git
    if not workspace.exists(path) or not git.available or not git.resolve("HEAD"):
        return False
    return bool(git.paths("ls-files", "-z", "--", path)) and not git.paths(
        "diff", "--name-only", "-z", "HEAD", "--", path
    )


@contextlib.contextmanager
def _harness_lock(file: Path, path: str, what: str, deadline: float) -> Iterator[None]:
    """Take Harness's lock file. hardwon's own lock is held by now, so only Harness can compete for it."""
    made = [folder for folder in file.parents if not folder.exists()]
    try:
        while not _create(file):
            holder = _holder(file)
            if holder is None:
                file.unlink(missing_ok=True)
            elif time.monotonic() >= deadline:
                raise BusyError(
                    f"{what} is locked by {holder}, in {path}", fix="If no capture is running, delete that file."
                )
            else:
                time.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            file.unlink(missing_ok=True)
    finally:
        for folder in made:
            with contextlib.suppress(OSError):
                folder.rmdir()


def _create(file: Path) -> bool:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644)
    except (FileExistsError, FileNotFoundError):  # the second: another category's writer just removed the folder
        return False
    try:
        os.write(descriptor, str(os.getpid()).encode())
    except OSError:
        file.unlink()
        raise
    finally:
        os.close(descriptor)
    return True


def _holder(file: Path) -> str | None:
    """Who holds the lock, or None if nobody does any more."""
    deadline = time.monotonic() + 1
    with contextlib.suppress(FileNotFoundError):
        while not (pid := file.read_text(errors="replace")[:20].strip()).isdecimal():
            if time.monotonic() > deadline:
                is_abandoned = not pid or time.time() - file.stat().st_mtime > _ABANDONED_SECONDS
                return None if is_abandoned else "another process"
            time.sleep(_POLL_SECONDS)
        return f"process {pid}" if is_alive(int(pid)) else None
    return None
