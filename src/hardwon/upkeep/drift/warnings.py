"""Drift warnings for recall's hits. They are cached, so a warm call starts no process and imports little."""

import contextlib
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hardwon.search import Hit
from hardwon.upkeep.drift.known import drift_cache, file_stamp, git_state, known_drift, shortened
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import start_detached
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

_BACKGROUND_SECONDS = 120  # how long a scan in the background is relied on to finish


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
        paths = {key if file_stamp(workspace, key) else key.rpartition("#")[0] for key in keys} - {""}
        scanned = drift_cache(workspace, "scanned").load()
        files = scanned["files"] if scanned.get("state") == git_state(workspace) else {}
        is_current = all(_is_current(workspace, files.get(path)) for path in paths)
        is_scanning = 0 <= time.time() - scanned.get("background", 0) < _BACKGROUND_SECONDS
        return known_drift(workspace, keys) if is_current or is_scanning else _scan(workspace, sorted(paths))
    return {}


def _scan(workspace: Workspace, paths: list[str]) -> dict[str, list[str]]:
    """Scan these files. Where history is long, the other lessons follow in the background, so no later query waits."""
    from hardwon.upkeep.drift.scanner import DriftScanner

    quiet = Workspace(workspace.root, Reporter(lambda _: None))  # only `check --drift` reports missing history
    scanner = DriftScanner(quiet, quick=True)
    scans = scanner.scan_files(paths)
    if scanner.needs_background_scan():
        cache = drift_cache(workspace, "scanned")
        if cache.save(cache.load() | {"background": time.time()}):
            start_detached("hardwon.upkeep.drift.scanner", cwd=workspace.root)
    return {key: shortened(list(scan.warnings.values())) for key, scan in scans.items() if scan.warnings}


def _is_current(workspace: Workspace, entry: dict[str, Any] | None) -> bool:
    return (
        entry is not None
        and all(file_stamp(workspace, path) == stamp for path, stamp in entry["stamps"].items())
        and all(os.path.lexists(workspace.root / path) for path in entry["present"])
    )
