"""The scan that a recall starts in a large repository: first of the lessons that it found, and then of all."""

import contextlib
import os
import sys

from hardwon.upkeep.drift.known import drift_cache
from hardwon.upkeep.drift.scanner import DriftScanner, find_drift
from hardwon.workspace.errors import BusyError
from hardwon.workspace.locks import named_lock
from hardwon.workspace.workspace import Workspace


def _main(first: list[str]) -> None:
    workspace = Workspace()
    with contextlib.suppress(BusyError), named_lock(workspace, "drift", "the scan for drift", 0):
        try:
            DriftScanner(workspace, quick=True).scan_files(first)
            if sys.platform != "win32":
                os.nice(10)
            find_drift(workspace)
        finally:
            drift_cache(workspace, "background").save({})


if __name__ == "__main__":
    _main(sys.argv[1:])
