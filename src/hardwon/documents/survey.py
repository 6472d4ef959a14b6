"""The search of the whole tree for places that hold lessons. It is saved, because the hook has no time for it."""

import time
from pathlib import Path

from hardwon.documents import usual_places
from hardwon.workspace.cache import JsonCache
from hardwon.workspace.workspace import Workspace

_REUSE_SECONDS = 5  # one job asks many times, and a server goes on asking
_DUE_SECONDS = 3600

# For each root: the workspace that surveyed it last in this process, when it did, and what it found.
_latest: dict[Path, tuple[Workspace, float, list[str]]] = {}


def last_found(workspace: Workspace) -> list[str]:
    """The folders and files of the last survey. Some may be gone by now."""
    latest = _latest.get(workspace.root)
    return latest[2] if latest else list(_cache(workspace).load().get("places", []))


def is_due(workspace: Workspace) -> bool:
    try:
        return time.time() - _cache(workspace).file.stat().st_mtime > _DUE_SECONDS
    except OSError:
        return True


def run(workspace: Workspace) -> None:
    """Look through the files that git tracks or would track. Without git, only the `include` globs are looked for."""
    latest = _latest.get(workspace.root)
    if latest and latest[0] is workspace and time.monotonic() - latest[1] < _REUSE_SECONDS:
        return
    from hardwon.documents import globs

    wanted = [each for each in workspace.settings.include if not workspace.exists(each)]
    has_git = workspace.git.available
    files = list(filter(usual_places.is_markdown, workspace.git.files() if has_git else _on_disk(workspace, wanted)))
    usual = map(usual_places.place_of, files) if has_git else ()
    found = sorted({*usual, *globs.select(wanted, files)} - {"", usual_places.SHARED_FOLDER})
    _latest[workspace.root] = workspace, time.monotonic(), found
    if (has_git or wanted) and (is_due(workspace) or found != _cache(workspace).load().get("places")):
        _cache(workspace).save({"places": found})


def _on_disk(workspace: Workspace, wanted: list[str]) -> list[str]:
    return [file.relative_to(workspace.root).as_posix() for file in workspace.root.rglob("*")] if wanted else []


def _cache(workspace: Workspace) -> JsonCache:
    return JsonCache(workspace.cache_dir / "places.json")
