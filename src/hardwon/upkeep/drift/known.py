"""The warnings from the last scan for drift. The hook reads them, so this runs no git and imports little."""

import os
from collections.abc import Iterable
from typing import Any, Literal

from hardwon.workspace.cache import JsonCache
from hardwon.workspace.workspace import Workspace

KEPT_FILE = ".hardwon/kept.json"
LONG_HISTORY = 100  # commits: more than a recall should wait for
_CACHE_VERSION = 6
_MAX_WARNINGS = 3


def drift_cache(
    workspace: Workspace, name: Literal["background", "removals", "scans", "scanned", "warnings"]
) -> JsonCache:
    return JsonCache(workspace.cache_dir / f"drift-{name}-{_CACHE_VERSION}.json")


def known_drift(workspace: Workspace, keys: Iterable[str]) -> dict[str, list[str]]:
    """A few warnings for each of these lessons that had drift when last scanned, and has not been edited since."""
    cached, found = drift_cache(workspace, "warnings").load(), {}
    for key in keys:
        entry = cached.get(key)
        if isinstance(entry, dict) and entry["stamp"] == file_stamp(workspace, entry["path"]):
            kept: Any = JsonCache(workspace.root / KEPT_FILE).load().get(key) or ()
            found[key] = shortened([text for finding, text in entry["warnings"].items() if finding not in kept])
    return {key: warnings for key, warnings in found.items() if warnings}


def shortened(warnings: list[str]) -> list[str]:
    rest = len(warnings) - _MAX_WARNINGS + 1
    return warnings if rest < 2 else [*warnings[:-rest], f"cites {rest} more things that have moved or gone"]


def file_stamp(workspace: Workspace, path: str | os.PathLike[str]) -> int:
    """A number that changes whenever the file may have; 0 if there is none."""
    try:
        status = os.stat(os.path.join(workspace.root, path))
    except (OSError, ValueError):
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def git_state(workspace: Workspace) -> list[Any]:
    """A value that changes with HEAD and with the depth of a shallow clone."""
    git_dir = workspace.root / ".git"
    if git_dir.is_file():  # a linked work tree, or a submodule
        git_dir = workspace.root / _first_line(git_dir).removeprefix("gitdir: ")
    common = git_dir / _first_line(git_dir / "commondir")
    head = _first_line(git_dir / "HEAD")
    tables = (folder / "reftable" / "tables.list" for folder in (git_dir, common))
    files = (common / "shallow", common / head.removeprefix("ref: "), common / "packed-refs", *tables)
    return [*(file_stamp(workspace, file) for file in files), head]


def _first_line(file: os.PathLike[str]) -> str:
    try:
        with open(file, "rb") as opened:
            return os.fsdecode(opened.readline(4096).strip())
    except OSError:
        return ""
