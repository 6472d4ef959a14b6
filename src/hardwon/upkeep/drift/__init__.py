"""Drift: references in lessons that are no longer valid, each with its evidence from git. Start at `scanner`."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.upkeep.drift.findings import Drift
    from hardwon.upkeep.drift.scanner import find_drift
else:
    __getattr__ = lazy_exports(__name__, __file__)

__all__ = ["Drift", "find_drift"]
