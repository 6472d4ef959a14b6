"""Drift warnings for recall's hits. They are cached, so a warm call starts no process and imports little."""

import contextlib
import functools
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardwon.documents.discovery import stamp_of
from hardwon.search import Hit
from hardwon.upkeep.drift.findings import KEPT_FILE, drift_cache
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import start_detached
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.upkeep.drift.scanner import DriftScanner

_MAX_WARNINGS = 3


def with_drift_warnings(workspace: Workspace, hits: Sequence[Hit]) -> list[Hit]:
    """The hits, each with warnings about what its lesson cites that has moved or gone."""
    own = [hit.path for hit in hits if hit.kind == "lesson" and not hit.origin]
    warnings = drift_warnings(workspace, own) if own else {}
    return [replace(hit, warnings=tuple(warnings[hit.path])) if hit.path in warnings else hit for hit in hits]


def drift_warnings(workspace: Workspace, paths: Sequence[str]) -> dict[str, list[str]]:
    """A few warnings for each lesson at `paths` that has drift. A failure gives none, so that recall goes on."""
    with contextlib.suppress(HardwonError, OSError):
        cache = drift_cache(workspace, "warnings")
        cached = cache.load()
        known = cached["lessons"] if cached.get("state") == _git_state(workspace) else {}
        lessons = [path for path in dict.fromkeys(paths) if workspace.exists(path)]
        if unknown := [path for path in lessons if not _is_current(workspace, known.get(path))]:
            found, partial = _fresh_entries(workspace, unknown)
            known |= found
            if cache.save({"state": _git_state(workspace), "lessons": known}) and partial:
                start_detached("hardwon.upkeep.drift.scanner", cwd=workspace.root)
        return {path: known[path]["warnings"] for path in lessons if known[path]["warnings"]}
    return {}


def _fresh_entries(workspace: Workspace, paths: list[str]) -> tuple[dict[str, Any], bool]:
    """A cache entry for each lesson, and whether symbols had to be left out."""
    reused = _scanner.cache_info().hits
    found, partial = _entries(workspace, paths)
    if _scanner.cache_info().hits > reused and not all(_is_current(workspace, entry) for entry in found.values()):
        _scanner.cache_clear()  # the reused scanner's list of files is out of date
        return _entries(workspace, paths)
    return found, partial


@functools.lru_cache(maxsize=1)
def _scanner(root: Path, _state: str) -> "DriftScanner":
    """Reused by a server until the next commit, because reading the history takes far longer than a recall."""
    from hardwon.upkeep.drift.scanner import DriftScanner

    quiet = Workspace(root, Reporter(lambda _: None))  # only `check --drift` reports missing history
    return DriftScanner(quiet, quick=True)


def _entries(workspace: Workspace, paths: list[str]) -> tuple[dict[str, Any], bool]:
    scanner = _scanner(workspace.root, repr(_git_state(workspace)))
    scanner.partial = False
    scanner.tree.on_disk.cache_clear()
    found: dict[str, Any] = {
        path: {"stamps": {path: _stamp(workspace.root / path)}, "present": [], "warnings": []} for path in paths
    }
    for path, scan in scanner.scan_unkept(scanner.lessons.each(paths)).items():
        drifts = {each.drift.reference: each.drift for each in scan.findings if each.drift.was}.values()
        warnings = [f"cites {drift.reference}, which {drift.fate}" for drift in drifts]
        if len(warnings) > _MAX_WARNINGS:
            rest = len(warnings) - _MAX_WARNINGS + 1
            warnings[-rest:] = [f"cites {rest} more things that have moved or gone"]
        found[path] |= {"present": sorted(set(scan.paths.values())), "warnings": warnings}
        found[path]["stamps"] |= {drift.was: _stamp(workspace.root / drift.was) for drift in drifts}
    return found, scanner.partial


def _is_current(workspace: Workspace, entry: dict[str, Any] | None) -> bool:
    return (
        entry is not None
        and all(_stamp(workspace.root / path) == stamp for path, stamp in entry["stamps"].items())
        and all(os.path.lexists(workspace.root / path) for path in entry["present"])
    )


def _git_state(workspace: Workspace) -> list[Any]:
    """A value that changes with HEAD, the available history and the kept file. It is read without running git."""
    git_dir = workspace.root / ".git"
    if git_dir.is_file():  # a linked work tree, or a submodule
        git_dir = workspace.root / _first_line(git_dir).removeprefix("gitdir: ")
    common = git_dir / _first_line(git_dir / "commondir")
    head = _first_line(git_dir / "HEAD")
    tables = (folder / "reftable" / "tables.list" for folder in (git_dir, common))
    files = (common / head.removeprefix("ref: "), common / "packed-refs", common / "shallow", *tables)
    ours = (drift_cache(workspace, "removals").file, workspace.root / KEPT_FILE)
    return [head, *map(_stamp, (*files, *ours))]


def _first_line(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return os.fsdecode(opened.readline(4096).strip())
    except OSError:
        return ""


def _stamp(file: Path) -> list[int]:
    try:
        return list(stamp_of(file.stat()))
    except (OSError, ValueError):
        return []
