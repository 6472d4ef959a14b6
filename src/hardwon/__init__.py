"""Capture a solved problem as a Markdown lesson, and get it back when the problem returns."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.capture import Match, Outcome
    from hardwon.documents import Draft, Finding, Lesson
    from hardwon.guards import GuardRun, Proof
    from hardwon.mining import Candidate, PastFix
    from hardwon.repo import OpenedLesson, Repo, SuggestedGuards
    from hardwon.review import Brief, Review, ReviewFinding
    from hardwon.search import Hit
    from hardwon.upkeep import Assessment, CheckReport, Drift, RefreshReport, RefreshResult
    from hardwon.workspace import HardwonError, Reporter
else:
    __getattr__ = lazy_exports(__name__, __file__)

__all__ = [
    "Assessment", "Brief", "Candidate", "CheckReport", "Draft", "Drift", "Finding", "GuardRun", "HardwonError", "Hit",
    "Lesson", "Match", "OpenedLesson", "Outcome", "PastFix", "Proof", "RefreshReport", "RefreshResult", "Repo",
    "Reporter", "Review", "ReviewFinding", "SuggestedGuards",
]  # fmt: skip


def __dir__() -> list[str]:
    return list(__all__)
