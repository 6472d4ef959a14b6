"""Drift warnings for recall's hits. They are cached, so a warm call starts no process and imports little."""

import contextlib
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hardwon.search import Hit
from hardwon.upkeep.drift.known import LONG_HISTORY, drift_cache, file_stamp, git_state, known_drift, shortened
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import start_detached
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

_BACKGROUND_SECONDS = 120  # how long a scan in the background is relied on to finish
_WAIT_SECONDS = 2  # and how long the recall that starts it waits for it
_MAX_FIRST = 20  # lessons that it scans before the others
_FEW_LESSONS = 100  # files, which a few queries get through by themselves


def with_drift_warnings(workspace: Workspace, hits: Sequence[Hit]) -> list[Hit]:
    """The hits, each with warnings about what its lesson cites that has moved or gone."""
    own = [hit for hit in hits if hit.kind == "lesson" and not hit.origin]
    warnings = drift_warnings(workspace, [hit.key for hit in own]) if own else {}
    return [
        replace(hit, warnings=tuple(warnings[hit.key])) if hit in own and hit.key in warnings else hit for hit in hits
    ]


def drift_warnings(workspace: Workspace, keys: Sequence[str]) -> dict[str, list[str]]:
    """A few warnings for each of these lessons that has drift. A failure gives none, so that recall goes on."""
    with contextlib.suppress(HardwonError, OSError):
        paths = sorted({key if file_stamp(workspace, key) else key.rpartition("#")[0] for key in keys} - {""})
        if not _are_current(workspace, paths):
            quiet = Workspace(workspace.root, Reporter(lambda _: None))  # only `check --drift` reports missing history
            if quiet.git.resolve(f"HEAD~{LONG_HISTORY}") is None:
                return _scan(quiet, paths)
            _wait_for_background(workspace, paths)
        return known_drift(workspace, keys)
    return {}


def _scan(workspace: Workspace, paths: list[str]) -> dict[str, list[str]]:
    from hardwon.upkeep.drift.scanner import DriftScanner

    scanner = DriftScanner(workspace)
    scans = scanner.scan_files(paths)
    if len(scanner.lessons.all_paths()) > _FEW_LESSONS:
        _start_background(workspace, [])
    return {key: shortened(list(scan.warnings.values())) for key, scan in scans.items() if scan.warnings}


def _wait_for_background(workspace: Workspace, paths: list[str]) -> None:
    """Only the recall that starts the scan waits, and only for a moment."""
    results = drift_cache(workspace, "scanned").file
    before, deadline = file_stamp(workspace, results), time.monotonic() + _WAIT_SECONDS
    if not _start_background(workspace, paths[:_MAX_FIRST]):
        return
    while time.monotonic() < deadline and file_stamp(workspace, results) == before and _is_being_scanned(workspace):
        time.sleep(0.02)


def _start_background(workspace: Workspace, first: list[str]) -> bool:
    """Have these files scanned, and then all others so that no later query waits. False if it did not start."""
    if _is_being_scanned(workspace) or not drift_cache(workspace, "background").save({"started": time.time()}):
        return False
    start_detached("hardwon.upkeep.drift.background", *first, cwd=workspace.root)
    return True


def _is_being_scanned(workspace: Workspace) -> bool:
    return bool(0 <= time.time() - drift_cache(workspace, "background").load().get("started", 0) < _BACKGROUND_SECONDS)


def _are_current(workspace: Workspace, paths: list[str]) -> bool:
    scanned = drift_cache(workspace, "scanned").load()
    files = scanned["files"] if scanned.get("state") == git_state(workspace) else {}
    return all(_is_current(workspace, files.get(path)) for path in paths)


def _is_current(workspace: Workspace, entry: dict[str, Any] | None) -> bool:
    return (
        entry is not None
        and all(file_stamp(workspace, path) == stamp for path, stamp in entry["stamps"].items())
        and all(os.path.lexists(workspace.root / path) for path in entry["present"])
    )
