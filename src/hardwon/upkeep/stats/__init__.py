"""Figures about the lessons and, where Specture records them, the builds. Nothing here writes."""

from typing import Any

from hardwon.upkeep.stats.builds import build_stats
from hardwon.upkeep.stats.lessons import lesson_stats
from hardwon.upkeep.stats.outcomes import outcome_stats
from hardwon.workspace.workspace import Workspace


def gather_stats(workspace: Workspace, last: int | None = None) -> dict[str, Any]:
    """What `stats --json` prints. `builds` is None where there are no metrics, and `last` limits its epics."""
    return {
        "lessons": lesson_stats(workspace),
        "outcomes": outcome_stats(workspace),
        "builds": build_stats(workspace, last),
    }
