"""Which files may be lessons. The hook runs this on every call, so it reads none of them and imports little."""

import os
import posixpath
import re
from collections.abc import Iterator

from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.workspace import Workspace

SHARED_FOLDER = "docs/solutions"
C31_FOLDER = "memory/solutions"
_COMPOUND_CONFIG = ".compound-engineering/config.yaml"
_SKIPPED = ("_archived", "assets", "references", "node_modules")

Stamp = tuple[int, int, int]  # differs whenever a file's content may


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def chosen_folder(workspace: Workspace) -> str:
    """The lessons' folder that the repository's settings name, if they name one."""
    folder, origin = workspace.settings.folder, "the setting folder"
    if not folder and workspace.exists(_COMPOUND_CONFIG):
        config = workspace.read(_COMPOUND_CONFIG).text
        root = re.search(r"""(?m)^docs_root:[ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s#]+))""", config)
        folder, origin = f"{root[root.lastindex or 0]}/solutions" if root else "", _COMPOUND_CONFIG
    if not folder:
        return ""
    folder = posixpath.normpath(folder.replace("\\", "/"))
    if not workspace.holds(folder) or os.path.isabs(folder) or folder.startswith("../"):
        raise HardwonError(f"{origin} puts lessons in {folder}, which is not a path inside the repository")
    return folder


def lesson_folders(workspace: Workspace) -> list[str]:
    """Every folder that is read, whether or not it exists."""
    return list(dict.fromkeys(filter(None, (chosen_folder(workspace), SHARED_FOLDER, C31_FOLDER))))


def scan(workspace: Workspace) -> dict[str, Stamp]:
    """The Markdown files in the lessons' folders. Some will turn out to be index pages."""
    return scan_folders(workspace, lesson_folders(workspace), _SKIPPED)


def scan_folders(workspace: Workspace, folders: list[str], skipped: tuple[str, ...] = ()) -> dict[str, Stamp]:
    """The Markdown files under `folders`, each once, less dot folders and those named in `skipped`."""
    found: dict[str, Stamp] = {}
    seen: set[str] = set()
    links: list[str] = []  # followed last, so that a file is known by its own path where it has one
    for folder in folders:
        if os.path.isdir(workspace.root / folder) and _is_inside(workspace, folder):
            found.update(_walk(workspace, folder, skipped, seen, links))
    for link in links:
        real = os.path.realpath(workspace.root / link)
        if not _is_inside(workspace, link) or real in seen:
            continue
        if os.path.isdir(real):
            found.update(_walk(workspace, link, skipped, seen, links))
        elif link.lower().endswith(".md") and os.path.isfile(real) and os.path.dirname(real) not in seen:
            seen.add(real)
            found[link] = stamp_of(os.stat(real))
    return found


def _is_inside(workspace: Workspace, path: str) -> bool:
    inside = workspace.holds(path)
    if not inside:
        workspace.reporter.note(f"{path}: leads outside the repository, and is not read")
    return inside


def _walk(
    workspace: Workspace, top: str, skipped: tuple[str, ...], seen: set[str], links: list[str]
) -> Iterator[tuple[str, Stamp]]:
    pending = [(top, os.path.realpath(workspace.root / top))]
    while pending:
        folder, real = pending.pop()
        if real in seen:
            continue
        seen.add(real)
        prefix = "" if folder == "." else f"{folder}/"
        for entry in _entries(workspace, folder, real):
            name = entry.name
            if name[0] == "." or name in skipped:
                continue
            if entry.is_symlink():
                links.append(prefix + name)
            elif entry.is_dir():
                pending.append((prefix + name, entry.path))
            elif name[-3:].lower() == ".md":
                try:
                    yield prefix + name, stamp_of(entry.stat())
                except OSError:  # deleted since it was listed
                    continue


def _entries(workspace: Workspace, folder: str, real: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(real) as entries:
            return list(entries)
    except FileNotFoundError:
        return []
    except OSError as error:
        workspace.reporter.note(f"{folder}: cannot be read: {os_reason(error)}")
        return []
