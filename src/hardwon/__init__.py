"""Capture a solved problem as a Markdown lesson, and get it back when the problem returns."""

TYPE_CHECKING = False  # not from `typing`: every start of the hook imports this module
if TYPE_CHECKING:
    from hardwon.capture.outcome import Match, Outcome
    from hardwon.documents.draft import Draft
    from hardwon.repo import Repo
    from hardwon.search.hit import Hit
    from hardwon.upkeep.drift import Drift
    from hardwon.workspace.errors import HardwonError

__all__ = ["Draft", "Drift", "HardwonError", "Hit", "Match", "Outcome", "Repo"]

_HOMES = {
    "Draft": "documents.draft",
    "Drift": "upkeep.drift",
    "HardwonError": "workspace.errors",
    "Hit": "search.hit",
    "Match": "capture.outcome",
    "Outcome": "capture.outcome",
    "Repo": "repo",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hardwon' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"hardwon.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
