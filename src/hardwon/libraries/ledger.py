"""Two small files that say all the hook needs: what this user has accepted, and which copies the cache holds."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hardwon.libraries.address import address_of, is_name
from hardwon.workspace import places
from hardwon.workspace.errors import HardwonError, why
from hardwon.workspace.workspace import Workspace

_WAIT_SECONDS = 60


class Copy(NamedTuple):
    """One state of a library. It never changes: a sync that finds news makes another beside it."""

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
    return {address: roots for address, roots in _read(_accepted_file()).items() if isinstance(roots, list)}


def copies() -> dict[str, Copy]:
    """By address."""
    shape = [str, int, str, str, int, str]
    rows = _read(home() / "copies.json").items()
    return {address: Copy(*row) for address, row in rows if isinstance(row, list) and list(map(type, row)) == shape}


def copies_in_use(workspace: Workspace, named: Mapping[str, str]) -> dict[str, Copy]:
    """By name, those of `named` that may be read."""
    trusted, held = accepted(), copies()
    addresses = {name: address_of(workspace.root, given) for name, given in named.items() if is_name(name)}
    return {name: held[address] for name, address in addresses.items() if address in trusted and address in held}


@contextlib.contextmanager
def editing_accepted() -> Iterator[dict[str, list[str]]]:
    with _locked(_accepted_file()):
        yield (table := accepted())
        _write(_accepted_file(), json.dumps(table, indent=2, sort_keys=True))


@contextlib.contextmanager
def editing_copies() -> Iterator[dict[str, Copy]]:
    with _locked(home() / "copies.json"):
        yield (table := copies())
        _write(home() / "copies.json", json.dumps(table))


def _read(file: Path) -> dict[str, Any]:
    """A file that cannot be understood holds nothing, which is the safe reading of both."""
    try:
        table = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return table if isinstance(table, dict) else {}


@contextlib.contextmanager
def _locked(file: Path) -> Iterator[None]:
    from hardwon.workspace.locks import file_lock

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(file.with_suffix(".lock"), file.name, _WAIT_SECONDS):
            yield
    except OSError as error:
        raise HardwonError(f"cannot be written: {why(error)}", path=str(file)) from error


def _write(file: Path, text: str) -> None:
    from hardwon.workspace.atomic import write_atomic

    write_atomic(file, f"{text}\n".encode())
