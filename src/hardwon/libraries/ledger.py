"""Two small files, read by the hook: the libraries that this user has accepted, and the copies in the cache.

A damaged file reads as empty, so nothing is trusted by mistake. A failed write is an error, unlike a cache's.
"""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hardwon.documents.usual_places import SHARED_FOLDER
from hardwon.libraries.address import address_of, is_name
from hardwon.workspace import places
from hardwon.workspace.cache import JsonCache
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.settings import user_libraries
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace

_WAIT_SECONDS = 60


class LibraryCopy(NamedTuple):
    """One state of a library. It never changes: a sync that finds changes makes another beside it."""

    key: str  # the library's folder in the cache
    made: int  # in nanoseconds, and the name of this copy's folder
    revision: str  # a commit, or a digest of a folder's lessons
    folder: str  # the lessons' folder that the library's own settings name
    lessons: int
    synced: str  # when it was last known to be current

    @property
    def root(self) -> Path:
        return home() / self.key / str(self.made)


def home() -> Path:
    return places.cache_home() / "libraries"


def _accepted_file() -> Path:
    return places.config_home() / "libraries.json"


def accepted() -> dict[str, list[str]]:
    """Each address that this user has accepted, with the repositories in which they added or synced it."""
    rows = JsonCache(_accepted_file()).load().items()
    return {address: roots for address, roots in rows if isinstance(roots, list)}


def copies() -> dict[str, LibraryCopy]:
    """By address."""
    shape = [str, int, str, str, int, str]
    rows = JsonCache(home() / "copies.json").load().items()
    return {
        address: LibraryCopy(*row) for address, row in rows if isinstance(row, list) and list(map(type, row)) == shape
    }


def named_libraries(workspace: Workspace) -> dict[str, str]:
    """The repository's libraries and then the user's own. Where a name or an address is in both, the user's counts."""
    shared, root = workspace.settings.libraries, workspace.root
    if not (own := user_libraries()):
        return dict(shared)
    addresses = {name: own_address(given) for name, given in own.items()}
    others = {name: given for name, given in shared.items() if address_of(root, given) not in addresses.values()}
    itself = (str(root), str(root / SHARED_FOLDER))  # inside a library, its lessons are searched anyway
    return others | {name: address for name, address in addresses.items() if address not in itself}


def own_address(given: str) -> str:
    """A relative path in the user's settings starts from their folder, whichever repository is open."""
    return address_of(places.config_home(), given)


def trusted() -> set[str]:
    """The addresses that this user has accepted, or has named in their own settings."""
    return {*accepted(), *map(own_address, user_libraries().values())}


def copies_in_use(workspace: Workspace, only: str = "") -> dict[str, LibraryCopy]:
    """By name, each library that is named, this user has accepted, and the cache holds."""
    named = {name: given for name, given in named_libraries(workspace).items() if only in ("", name)}
    if not named:
        return {}
    allowed, cached = trusted(), copies()
    addresses = {name: address_of(workspace.root, given) for name, given in named.items() if is_name(name)}
    return {name: cached[address] for name, address in addresses.items() if address in allowed and address in cached}


def note_unused(workspace: Workspace) -> None:
    """Tell a person who searches which of the settings' libraries are left out."""
    named = named_libraries(workspace)
    used = copies_in_use(workspace) if named else {}
    if unused := [name for name in named if name not in used]:
        which = "the library" if len(unused) == 1 else "the libraries"
        listed = shorten(", ".join(unused), 80)
        workspace.reporter.note(f"searched without {which} {listed}: `hardwon library list` says why")


@contextlib.contextmanager
def editing_accepted() -> Iterator[dict[str, list[str]]]:
    with _locked(_accepted_file()):
        yield (table := accepted())
        _write(_accepted_file(), json.dumps(table, indent=2, sort_keys=True))


@contextlib.contextmanager
def editing_copies() -> Iterator[dict[str, LibraryCopy]]:
    with _locked(home() / "copies.json"):
        yield (table := copies())
        _write(home() / "copies.json", json.dumps(table))


@contextlib.contextmanager
def _locked(file: Path) -> Iterator[None]:
    from hardwon.workspace.locks import file_lock

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(file.with_suffix(".lock"), file.name, _WAIT_SECONDS):
            yield
    except OSError as error:
        raise HardwonError(f"cannot be written: {os_reason(error)}", path=str(file)) from error


def _write(file: Path, text: str) -> None:
    from hardwon.workspace.atomic import write_atomic

    write_atomic(file, f"{text}\n".encode())
