"""The files in the work tree today."""

import contextlib
import os
import posixpath
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from hardwon.documents.slug import kebab, slug_of_path
from hardwon.documents.usual_places import is_markdown
from hardwon.workspace import limits
from hardwon.workspace.atomic import TEMPORARY_SUFFIX
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import real_path
from hardwon.workspace.workspace import Workspace

# Third-party and generated code. Definitions and renames in these folders are ignored.
VENDORED = ("node_modules", "vendor", "third_party", "dist", ".yarn", ".venv", "venv", "__snapshots__")
_IN_VENDORED_FOLDER = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, VENDORED))})(?:/|$)")


def is_vendored(path: str) -> bool:
    return bool(_IN_VENDORED_FOLDER.search(path))


def is_sample(path: str) -> bool:
    """Whether the path lies among examples or test data, whose names are not the repository's own."""
    return bool(re.search(r"(?:^|/)(?:_*fixtures?_*|testdata|examples?|samples?|templates?|_*mocks?_*)/", path))


def tracked_path(workspace: Workspace, path: str) -> str:
    """The path by which git knows a file. It differs where a folder, such as the lessons', is a symbolic link."""
    folder, name = posixpath.split(path)
    return posixpath.normpath(f"{real_path(workspace, folder)}/{name}") if folder else path


def linked_folders(workspace: Workspace, folders: Iterable[str]) -> dict[str, str]:
    """The real path of each of `folders` that is reached through a symbolic link inside the repository."""
    real = {folder: real_path(workspace, folder) for folder in folders if workspace.exists(folder)}
    return {folder: path for folder, path in real.items() if path != folder}


def _is_a_report(text: bytes) -> bool:
    """Whether this is a saved hardwon report. Reports quote lessons, so every cited name would seem to be in use."""
    opening = text[:1000].lstrip()
    if opening.startswith(b"<"):
        return b'<meta name="generator" content="hardwon">' in opening
    return opening.startswith(b"{") and (b'"drift-symbol"' in text or b'"old_code":' in text)


def as_utf8(data: bytes) -> bytes:
    """A file's text, or nothing if it is binary or a saved report."""
    if b"\0\0\0" in data[:8000]:  # UTF-16 has zeros too, but not in runs
        return b""
    is_clean = b"\0" not in data[:4] and b"\r" not in data and (data.isascii() or _is_plain_utf8(data))
    text = data if is_clean else Source(data).text.encode(errors="replace")
    return b"" if _is_a_report(text) else text


def _is_plain_utf8(data: bytes) -> bool:
    try:
        return not data.decode().startswith("\ufeff")
    except UnicodeDecodeError:
        return False


def folders_of(path: str) -> Iterator[str]:
    """The folders that hold `path`, innermost first, without the root."""
    while path := path.rpartition("/")[0]:
        yield path


class PathIndex:
    """Finds paths by their last components."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_ending: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            parts = path.split("/")
            for ending in {parts[-1], "/".join(parts[-2:])}:
                self._by_ending[ending].append(path)

    def ending_in(self, tail: str) -> list[str]:
        paths = self._by_ending.get("/".join(tail.split("/")[-2:]), [])
        return paths if tail.count("/") < 2 else [path for path in paths if f"/{path}".endswith(f"/{tail}")]


class WorkTree:
    """The files that git tracks or would track; without git, those on disk."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.on_disk = cache(self._on_disk)
        self._is_plain_folder = cache(lambda folder: real_path(workspace, folder or ".") == (folder or "."))

    @cached_property
    def files(self) -> frozenset[str]:
        git = self.workspace.git
        if git.available:  # asked of git, because a sparse checkout keeps some files off the disk
            paths = set(git.files()).difference(git.paths("ls-files", "-z", "--deleted"))
        else:
            paths = set(self._walk())
        # A killed writer's temporary file quotes a lesson, and would make every name in it seem to be in use.
        return frozenset(path for path in paths if not path.endswith(TEMPORARY_SUFFIX))

    @cached_property
    def folders(self) -> frozenset[str]:
        return frozenset(folder for path in self.files for folder in folders_of(path))

    @cached_property
    def index(self) -> PathIndex:
        return PathIndex(sorted(self.files | self.folders))

    def _on_disk(self, path: str) -> bool:
        return os.path.lexists(f"{self.workspace.root}/{path}") and self.workspace.exists(path)

    def has(self, path: str) -> bool:
        """Whether `path` exists. Anything inside a submodule is assumed to."""
        if path in self.files or path in self.folders or self.on_disk(path):
            return True
        return any(map(self._is_opaque, folders_of(path)))

    def _is_opaque(self, folder: str) -> bool:
        """git lists a submodule or a linked folder as one file. A link inside the repository can be followed."""
        listed = folder in self.files or f"{folder}/" in self.files
        return listed and not ((self.workspace.root / folder).is_symlink() and self.workspace.exists(folder))

    def text_of(self, path: str) -> bytes:
        """A file's text in UTF-8, or nothing if it is binary or a saved report. One that cannot be read raises."""
        file = os.path.join(self.workspace.root, path)
        with contextlib.suppress(OSError):
            # Most are plain files in a plain folder. Resolving each one's links would triple a search's time.
            status = os.lstat(file)
            is_plain = stat.S_ISREG(status.st_mode) and self._is_plain_folder(posixpath.dirname(path))
            if is_plain and path in self.files and status.st_size <= limits.DOCUMENT_BYTES:
                with open(file, "rb") as opened:
                    return as_utf8(opened.read())
        return as_utf8(self.workspace.read(path).data)

    def texts_of(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each file that can be read, also if a sparse checkout keeps it off the disk."""
        sparse: list[str] = []
        for path in paths:
            try:
                yield path, self.text_of(path)
            except HardwonError:
                sparse += [] if os.path.lexists(self.workspace.root / path) else [f":0:{path}"]
        yield from ((name[3:], as_utf8(data)) for name, data in self.workspace.git.blobs(sparse).items())

    def pages_called(self, name: str) -> list[str]:
        """The files that the wiki link `[[name]]` may mean. Case, spaces and hyphens do not matter."""
        folder, _, page = name.removesuffix(".md").lstrip("./").rpartition("/")
        found = self._pages.get(kebab(page)) or self.index.ending_in(page)
        return [path for path in found if not folder or f"/{folder}/".lower() in f"/{path}".lower()]

    @cached_property
    def _pages(self) -> dict[str, list[str]]:
        found: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(filter(is_markdown, self.files)):
            found[kebab(slug_of_path(path))].append(path)
        return found

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that git ignores. They are made at run time, so their absence is no drift."""
        stdin = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        if not stdin or not self.workspace.git.available:
            return set()
        command = ("check-ignore", "--no-index", "-z", "--stdin")
        plain = {"GIT_LITERAL_PATHSPECS": "0"}  # check-ignore refuses the setting
        output = self.workspace.git.run_bytes(*command, stdin=stdin, ok=(0, 1, 128), env=plain)
        return {os.fsdecode(path).removeprefix("./") for path in output.split(b"\0") if path}

    def _walk(self) -> Iterator[str]:
        for folder, folders, names in os.walk(self.workspace.root):
            folders[:] = [name for name in folders if name not in (".git", *VENDORED)]
            inside = os.path.relpath(folder, self.workspace.root).replace(os.sep, "/")
            yield from (posixpath.normpath(f"{inside}/{name}") for name in names)


def possible_paths(cited: str, doc: str, *, link: bool = False, base: str = "") -> list[str]:
    """The paths from the root that `cited` may mean in `doc`, likeliest first. `base` is the doc's package."""
    from_doc, from_root = posixpath.join(posixpath.dirname(doc), cited), cited.lstrip("/")
    rooted = (from_root,) if cited.startswith("../") else (posixpath.join(base, from_root), from_root)
    is_relative = link or cited.startswith(".")
    order = rooted if cited.startswith("/") else (from_doc, *rooted) if is_relative else (*rooted, from_doc)
    plain = dict.fromkeys(map(posixpath.normpath, order))
    return [path for path in plain if path.partition("/")[0] not in ("..", ".") and "\0" not in path]
