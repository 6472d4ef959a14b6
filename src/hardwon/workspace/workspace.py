"""A repository's root, and the only way to a file inside it."""

import os
import stat
import time
import zlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hardwon.workspace import limits, places
from hardwon.workspace.access import Access, is_inside
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.settings import FILES, Settings, parse_settings
from hardwon.workspace.source import Source

if TYPE_CHECKING:
    from hardwon.workspace.git import Git

_ROOT_MARKERS = ("hardwon.toml", "docs/solutions", "memory/solutions", ".compound-engineering", ".harness")
_CLOCK_TICK_NS = 20_000_000


class Workspace:
    """Paths given to and by a workspace are strings, relative to the root, with forward slashes."""

    def __init__(self, path: str | os.PathLike[str] = ".", reporter: Reporter | None = None) -> None:
        start = Path(os.path.realpath(path))
        if not start.exists():
            raise HardwonError("no such folder", path=os.fspath(path))
        self.start = start if start.is_dir() else start.parent
        self.root = _find_root(self.start)
        self.reporter = reporter or Reporter()
        self._access = Access(self)
        self._known_settings: tuple[object, Settings] = (None, Settings())

    @property
    def settings(self) -> Settings:
        """Read again whenever a file's stamp has changed, so that a long-lived server follows an edit."""
        stamps = [_stamp(self.root / name) for name in FILES]
        known_at, settings = self._known_settings
        if stamps != known_at:
            # A file written again within the clock's same tick would keep its stamp.
            is_settled = all(abs(time.time_ns() - stamp[0]) > _CLOCK_TICK_NS for stamp in stamps if stamp)
            settings = self.find_settings()[1]
            self._known_settings = stamps if is_settled else None, settings
        return settings

    def find_settings(self) -> tuple[str, Settings]:
        """The file whose settings count, or "" if none has any, and those settings."""
        for name in FILES:
            if self.exists(name):
                found = parse_settings(name, self.read(name).text, self.reporter.note)
                if found is not None:
                    return name, found
        return "", Settings()

    @cached_property
    def git(self) -> "Git":
        from hardwon.workspace.git import Git

        return Git(self.root, lambda message: self.reporter.note(message))

    @cached_property
    def cache_dir(self) -> Path:
        """This work tree's part of the cache. It may not exist, and may not be writable."""
        return places.cache_home() / "repos" / self.key

    @cached_property
    def state_dir(self) -> Path:
        """This work tree's part of the user's state folder."""
        return places.state_home() / "repos" / self.key

    @cached_property
    def shared_state_dir(self) -> Path:
        """The part of the user's state folder that all of this repository's work trees share."""
        return places.state_home() / "shared" / _folder_name(_common_git_folder(self.root))

    @property
    def key(self) -> str:
        """A folder name for this work tree."""
        return _folder_name(self.root)

    def holds(self, path: str | Path) -> bool:
        """Whether `path` stays in the work tree, and out of `.git`, once `..` and links are followed."""
        try:
            return is_inside(self.root, os.path.realpath(os.path.join(self.root, path)))
        except ValueError:
            return False

    def locate(self, path: str) -> Path:
        """Where `path` is on disk, whether or not it exists. It raises for a file that may not be read or written."""
        if refusal := self._access.refusal(path):
            raise HardwonError(refusal, path=path)
        return self.root / path

    def exists(self, path: str) -> bool:
        return os.path.exists(self.root / path) and self.holds(path)

    def relative(self, typed: str | os.PathLike[str]) -> str:
        """A path as a user typed it: absolute, from the working folder or, failing that, from the root."""
        text = os.fspath(typed).replace("\\", "/")
        from_root = not os.path.lexists(self.start / text) and os.path.lexists(self.root / text)
        full = Path(os.path.normpath((self.root if from_root else self.start) / text))
        if not self.holds(full):
            raise HardwonError("is outside the repository", path=text)
        if not full.is_relative_to(self.root):  # reached through a link to the root
            full = Path(os.path.realpath(full))
        return full.relative_to(self.root).as_posix()

    def read(self, path: str, limit: int = limits.DOCUMENT_BYTES) -> Source:
        return read_file(self.locate(path), limit, name=path)


def read_file(file: Path, limit: int = limits.DOCUMENT_BYTES, *, name: str = "") -> Source:
    """A text file anywhere on disk. Only for a path that the user gave: see `Workspace.read` for the rest."""
    name = name or str(file)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise HardwonError("is not a regular file", path=name)
        if status.st_size > limit:
            size = f"{status.st_size / limits.MB:.1f} MB"
            raise HardwonError(f"is {size}, over the limit of {limit / limits.MB:g} MB", path=name)
        return Source(file.read_bytes())
    except OSError as error:
        raise HardwonError(f"cannot be read: {os_reason(error)}", path=name) from error


def _folder_name(path: Path) -> str:
    """Two checksums make it unique, because importing hashlib would slow the hook."""
    whole, name = os.fsencode(path), path.parent.name if path.name == ".git" else path.name
    return f"{name[:40]}-{zlib.crc32(whole):08x}{zlib.adler32(whole):08x}"


def _common_git_folder(root: Path) -> Path:
    """What `git rev-parse --git-common-dir` answers, without the process, which the hook has no time for."""
    try:
        own = root / os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir:").strip()
        return Path(os.path.realpath(own / os.fsdecode((own / "commondir").read_bytes()).strip()))
    except (OSError, ValueError):  # it is no linked work tree
        return root / ".git"


def _stamp(file: Path) -> tuple[int, ...]:
    try:
        status = file.stat()
    except OSError:
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _find_root(start: Path) -> Path:
    folders = (start, *start.parents)
    for markers in ((".git",), _ROOT_MARKERS):
        for folder in folders:
            if any(os.path.exists(folder / marker) for marker in markers):
                return folder
    return start
