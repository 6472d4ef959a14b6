"""Which files may be lessons. The hook runs this on every call, so it reads none of them and imports little."""

import os
import posixpath
import re
from collections.abc import Iterator

from hardwon.documents import survey, usual_places
from hardwon.documents.usual_places import C31_FOLDER, SHARED_FOLDER, is_markdown
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.workspace import Workspace

_COMPOUND_CONFIG = ".compound-engineering/config.yaml"
_SKIPPED = ("_archived", "assets", "references", "node_modules")
_SKIPPED_ELSEWHERE = (*_SKIPPED, "archive", "templates", "FEATURE_REQUESTS.md", "TEMPLATE.md", "template.md")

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
    folder = _inside(workspace, folder, origin) if folder else ""
    return "" if is_markdown(folder) else folder


def lesson_folders(workspace: Workspace) -> list[str]:
    """The folders of lessons that hardwon keeps: the root's whether or not they exist, and then the packages'."""
    near = (f"{package}/{SHARED_FOLDER}" for package in _packages_above_start(workspace))
    far = (place for place in survey.last_found(workspace) if usual_places.package_of(place))
    packages = [folder for folder in sorted({*near, *far}) if os.path.isdir(f"{workspace.root}/{folder}")]
    own = filter(None, (chosen_folder(workspace), SHARED_FOLDER, C31_FOLDER))
    return list(dict.fromkeys([*own, *not_excluded(workspace, packages)]))


def entry_places(workspace: Workspace) -> list[str]:
    """The other folders and files that are read, and never written: the usual ones and those that the settings name."""
    settings = workspace.settings
    named = [_inside(workspace, each, "the setting include") for each in settings.include]
    named += [_inside(workspace, settings.folder, "the setting folder")] if is_markdown(settings.folder) else []
    far = (place for place in survey.last_found(workspace) if usual_places.package_of(place) is None)
    places = sorted({*named, *_near_places(workspace), *far})
    return not_excluded(workspace, [place for place in places if os.path.exists(f"{workspace.root}/{place}")])


def has_places(workspace: Workspace) -> bool:
    """Whether there is anywhere that may hold a lesson."""
    return any(map(workspace.exists, lesson_folders(workspace))) or bool(entry_places(workspace))


class Places:
    """Tells hardwon's own lessons from files of entries, by their paths."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.folders, self.others = lesson_folders(workspace), entry_places(workspace)
        self._chosen = chosen_folder(workspace)

    def folder_of(self, path: str) -> str:
        """The innermost lessons' folder that holds `path`, if one does."""
        return max((folder for folder in self.folders if _is_within(path, folder)), key=len, default="")

    def is_entry_file(self, path: str) -> bool:
        if folder := self.folder_of(path):
            is_top_log = folder == self._chosen == (posixpath.dirname(path) or ".") and usual_places.is_log(path)
            return is_top_log or (path in self.others and path in self._workspace.settings.include)
        return any(_is_within(path, place) for place in self.others)

    def base_of(self, path: str) -> str:
        """The package that a file's lessons belong to."""
        if folder := self.folder_of(path):
            return "" if folder == self._chosen else usual_places.package_of(folder) or ""
        return usual_places.base_of(usual_places.place_of(path))

    def scan(self) -> dict[str, Stamp]:
        """The Markdown files in all the places. Some will turn out to be index pages."""
        workspace = self._workspace
        found = scan_folders(workspace, self.folders, _SKIPPED)
        others = [place for place in self.others if not self.folder_of(place)]
        # The lessons' folders come along, so that a link to one of them is not read a second time.
        linked = [folder for folder in self.folders if others and os.path.islink(f"{workspace.root}/{folder}")]
        found |= scan_folders(workspace, linked + others, _SKIPPED_ELSEWHERE)
        for path in filter(is_markdown, others):
            if os.path.isfile(f"{workspace.root}/{path}") and _is_inside(workspace, path):
                found[path] = stamp_of(os.stat(f"{workspace.root}/{path}"))
        return (
            {path: found[path] for path in not_excluded(workspace, list(found))}
            if workspace.settings.exclude
            else found
        )


def scan(workspace: Workspace) -> dict[str, Stamp]:
    return Places(workspace).scan()


def is_entry_file(workspace: Workspace, path: str) -> bool:
    """Whether lessons are read from this file, but it is not hardwon's to change."""
    survey.run(workspace)
    return Places(workspace).is_entry_file(path)


def _inside(workspace: Workspace, path: str, origin: str) -> str:
    if not path.isprintable() or "`" in path:  # it is quoted in the agents' instructions, and must add nothing to them
        raise HardwonError(f"{origin} puts lessons in {path!r}", fix="Give a path on one line, with no backtick.")
    path = posixpath.normpath(path.replace("\\", "/"))
    if not workspace.holds(path) or os.path.isabs(path) or path.startswith("../"):
        raise HardwonError(f"{origin} puts lessons in {path}, which is not a path inside the repository")
    return path


def _is_within(path: str, place: str) -> bool:
    return place in (path, ".") or path.startswith(f"{place}/")


def not_excluded(workspace: Workspace, paths: list[str]) -> list[str]:
    """Those of `paths` that the setting `exclude` does not cover."""
    if not (paths and workspace.settings.exclude):
        return paths
    from hardwon.documents import globs

    excluded = globs.select(workspace.settings.exclude, paths)
    return [path for path in paths if path not in excluded]


def _packages_above_start(workspace: Workspace) -> list[str]:
    """The folders from the root down to the working folder, which need no survey to be found."""
    parts = workspace.start.parts[len(workspace.root.parts) :]
    return list(filter(usual_places.is_the_teams, ("/".join(parts[: depth + 1]) for depth in range(len(parts)))))


def _near_places(workspace: Workspace) -> Iterator[str]:
    at_root: list[str] = []
    for parent in usual_places.NEAR_FOLDERS:
        if parent and parent not in at_root:
            continue
        try:
            names = os.listdir(f"{workspace.root}/{parent}")
        except OSError:
            continue
        at_root = at_root or names
        yield from (posixpath.join(parent, name) for name in names if usual_places.is_usual_place(parent, name))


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
        elif is_markdown(link) and os.path.isfile(real) and os.path.dirname(real) not in seen:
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
            elif name.endswith(".md") or is_markdown(name):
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
