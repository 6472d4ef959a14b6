"""References in lessons that no longer hold, each with its evidence from git."""

from collections.abc import Sequence

from hardwon.upkeep.drift.finding import Drift
from hardwon.upkeep.drift.gone import gone_from
from hardwon.workspace.workspace import Workspace

__all__ = ["Drift", "find_drift", "gone_from"]


def find_drift(workspace: Workspace, paths: Sequence[str] | None = None) -> list[Drift]:
    """The drift in the lessons at `paths`, or in all of them, by lesson and line."""
    from hardwon.upkeep.drift.survey import Survey

    survey = Survey(workspace)
    chosen = survey.lessons.each(survey.lessons.paths() if paths is None else sorted(set(paths)))
    return [lapse.drift for standing in survey.unanswered(chosen).values() for lapse in standing.lapses]
