"""The copies in the cache. A new one is made beside the last, which stays in use until the new one is complete."""

import contextlib
import hashlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from hardwon.libraries import ledger
from hardwon.libraries.address import is_path
from hardwon.libraries.checkout import Remote
from hardwon.libraries.ledger import LibraryCopy
from hardwon.libraries.reading import LibraryLessons, folder_to_read
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.locks import file_lock

_WAIT_SECONDS = 600


def update(address: str, *, prompts: bool = False) -> tuple[LibraryCopy, bool]:
    """Bring the copy up to date, and say whether it changed. On a failure the last one stays."""
    with _locked_folder(address) as folder:
        last = ledger.copies().get(address)
        last = last if last and _is_complete(last) else None
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        fresh = LibraryCopy(folder.name, time.time_ns(), "", "", 0, now)
        copy = last
        try:
            fetch = _from_folder if is_work_tree(address) else _from_git
            found = fetch(address, fresh.root, last.revision if last else None, prompts)
            if found:
                lessons = LibraryLessons(fresh.root, found[1])
                fresh = fresh._replace(revision=found[0], folder=found[1], lessons=sum(1 for _ in lessons))
            current = last._replace(synced=now) if last and not found else fresh
            with ledger.editing_copies() as copies:
                copies[address] = current
            copy = current
        finally:
            _clear(folder, keep=copy.root if copy else None)
        return current, bool(found)


def _is_complete(copy: LibraryCopy) -> bool:
    """False once something has cleaned files out of the cache."""
    return copy.root.is_dir() and len(LibraryLessons(copy.root, copy.folder).paths()) >= copy.lessons


def discard(address: str) -> None:
    with _locked_folder(address) as folder:
        with ledger.editing_copies() as copies:
            copies.pop(address, None)
        _clear(folder, keep=None)


def is_work_tree(address: str) -> bool:
    if not is_path(address):
        return False
    if not os.path.isdir(address):
        raise HardwonError(f"{address} is not a folder")
    return not all(os.path.exists(os.path.join(address, name)) for name in ("HEAD", "objects", "refs"))


def _from_git(address: str, root: Path, known: str | None, prompts: bool) -> tuple[str, str] | None:
    """The revision and the lessons' folder of what was put in `root`, or None if it would be the `known` one."""
    remote = Remote(Path(address).as_uri() if is_path(address) else address, prompts=prompts)
    return None if known is not None and remote.head(root.parent) == known else remote.check_out(root)


def _from_folder(address: str, root: Path, known: str | None, prompts: bool) -> tuple[str, str] | None:
    """The same for a folder, whose lessons are taken as they are on disk, committed or not."""
    folder = folder_to_read(Path(address))
    files = {lesson.path: lesson.document.source.data for lesson in LibraryLessons(Path(address), folder)}
    revision = hashlib.sha256(repr((folder, files)).encode()).hexdigest()[:40]
    if revision == known:
        return None
    root.mkdir()
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return revision, folder


@contextlib.contextmanager
def _locked_folder(address: str) -> Iterator[Path]:
    folder = ledger.home() / hashlib.sha256(os.fsencode(address)).hexdigest()[:16]
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a library may be private
        with file_lock(folder.with_suffix(".lock"), "this library's copy", _WAIT_SECONDS):
            folder.mkdir(exist_ok=True)
            yield folder
    except OSError as error:
        fix = "Set HARDWON_CACHE_DIR to a folder that can."
        raise HardwonError(f"cannot be written: {os_reason(error)}", path=str(folder.parent), fix=fix) from error


def _clear(folder: Path, keep: Path | None) -> None:
    for copy in folder.iterdir():
        if copy != keep:
            for pack in copy.glob(".git/objects/pack/*"):  # read-only, which stops Windows from deleting them
                pack.chmod(stat.S_IWRITE | stat.S_IREAD)
            shutil.rmtree(copy, ignore_errors=True)
    if keep is None:
        with contextlib.suppress(OSError):
            folder.rmdir()
