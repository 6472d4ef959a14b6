"""Capture a solved problem as a Markdown lesson, and get it back when the problem returns."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.capture.outcome import Match, Outcome
    from hardwon.documents.draft import Draft
    from hardwon.repo import Repo
    from hardwon.search.hit import Hit
    from hardwon.upkeep.drift import Drift
    from hardwon.workspace.errors import HardwonError
else:
    __getattr__ = lazy_exports(__name__, __file__)

__all__ = ["Draft", "Drift", "HardwonError", "Hit", "Match", "Outcome", "Repo"]


def __dir__() -> list[str]:
    return list(__all__)
