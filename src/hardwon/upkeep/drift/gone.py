"""Warnings for recall: what a lesson cites that has gone. A warm call starts no process and imports little."""

import contextlib
import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardwon.documents.discovery import stamp_of
from hardwon.upkeep.drift import store
from hardwon.upkeep.drift.kept import KEPT_FILE
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import start_detached
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.upkeep.drift.survey import Survey

_STORE = "warnings"
_MOST_WARNINGS = 3


def gone_from(workspace: Workspace, paths: Sequence[str]) -> dict[str, list[str]]:
    """A few warnings for each of the lessons at `paths` that needs any. Whatever fails, recall goes on."""
    with contextlib.suppress(HardwonError, OSError):
        kept = store.load(workspace, _STORE)
        known = kept["lessons"] if kept.get("state") == _state(workspace) else {}
        lessons = [path for path in dict.fromkeys(paths) if workspace.exists(path)]
        if unknown := [path for path in lessons if not _still_true(workspace, known.get(path))]:
            found, partial = _look(workspace, unknown)
            known |= found
            if store.save(workspace, _STORE, {"state": _state(workspace), "lessons": known}) and partial:
                start_detached("hardwon.upkeep.drift.background", cwd=workspace.root)
        return {path: known[path]["warnings"] for path in lessons if known[path]["warnings"]}
    return {}


def _look(workspace: Workspace, paths: list[str]) -> tuple[dict[str, Any], bool]:
    """An entry for each lesson, and whether symbols had to be left out."""
    reused = _survey.cache_info().hits
    found, partial = _entries(workspace, paths)
    if _survey.cache_info().hits > reused and not all(_still_true(workspace, entry) for entry in found.values()):
        _survey.cache_clear()  # a file has gone since git listed it
        return _entries(workspace, paths)
    return found, partial


@functools.lru_cache(maxsize=1)
def _survey(root: Path, _state: str) -> "Survey":
    """A server keeps it until the next commit: reading the history takes far longer than a recall."""
    from hardwon.upkeep.drift.survey import Survey

    quiet = Workspace(root, Reporter(lambda _: None))  # a lack of history is for `check --drift` to say
    return Survey(quiet, brief=True)


def _entries(workspace: Workspace, paths: list[str]) -> tuple[dict[str, Any], bool]:
    survey = _survey(workspace.root, repr(_state(workspace)))
    survey.partial = False
    survey.tree.on_disk.cache_clear()
    found: dict[str, Any] = {
        path: {"stamps": {path: _stamp(workspace.root / path)}, "present": [], "warnings": []} for path in paths
    }
    for path, standing in survey.unanswered(survey.lessons.each(paths)).items():
        drifts = {each.drift.reference: each.drift for each in standing.lapses if each.drift.was}.values()
        warnings = [f"cites {drift.reference}, which {drift.fate}" for drift in drifts]
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS - 1 :] = [
                f"cites {len(warnings) - _MOST_WARNINGS + 1} more things that have moved or gone"
            ]
        found[path] |= {"present": sorted(set(standing.paths.values())), "warnings": warnings}
        found[path]["stamps"] |= {drift.was: _stamp(workspace.root / drift.was) for drift in drifts}
    return found, survey.partial


def _still_true(workspace: Workspace, entry: dict[str, Any] | None) -> bool:
    return (
        entry is not None
        and all(_stamp(workspace.root / path) == stamp for path, stamp in entry["stamps"].items())
        and all(os.path.lexists(workspace.root / path) for path in entry["present"])
    )


def _state(workspace: Workspace) -> list[Any]:
    """Something that changes whenever HEAD does, or the history that is known, or a Keep. git is not asked."""
    own = workspace.root / ".git"
    if own.is_file():  # a linked work tree, or a submodule
        own = workspace.root / _first_line(own).removeprefix("gitdir: ")
    common = own / _first_line(own / "commondir")
    head = _first_line(own / "HEAD")
    tables = (folder / "reftable" / "tables.list" for folder in (own, common))
    files = (common / head.removeprefix("ref: "), common / "packed-refs", common / "shallow", *tables)
    return [
        head,
        *map(_stamp, files),
        *map(_stamp, (store.file_of(workspace, store.REMOVALS), workspace.root / KEPT_FILE)),
    ]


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
