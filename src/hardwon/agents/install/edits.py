"""The changes that adding or removing parts comes to, file by file."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from hardwon.agents.install.part import Part
from hardwon.agents.install.record import Record
from hardwon.agents.install.skill_part import Skill
from hardwon.workspace import Change, HardwonError, Workspace, change_to, real_path

# kept: an edited skill, which is no fault. skipped: a file that could not be edited.
Action = Literal["created", "updated", "deleted", "unchanged", "kept", "skipped"]


@dataclass(frozen=True)
class FileResult:
    path: str
    action: Action
    parts: tuple[str, ...]
    reason: str = ""


Edit = tuple[FileResult, Change | None]


def resolved(workspace: Workspace, path: str) -> str:
    """Where `path` leads, if that is inside. CLAUDE.md is often a link to AGENTS.md, and must stay one."""
    return real_path(workspace, path) if workspace.holds(path) else path


def edits_for(workspace: Workspace, parts: Iterable[Part], record: Record, *, remove: bool) -> list[Edit]:
    """One edit for each file concerned. What is found empty is noted in `record`, or on removal struck from it."""
    by_file: dict[str, list[Part]] = {}
    for part in parts:
        by_file.setdefault(resolved(workspace, part.path), []).append(part)
    edits: list[Edit] = []
    for path, its_parts in by_file.items():
        labels = tuple(dict.fromkeys(part.label for part in its_parts))
        empties = dict(record.found_empty.get(path, {}))
        try:
            change = (_removal if remove else _addition)(_as_it_is(workspace, path), its_parts, empties)
        except HardwonError as error:
            edits.append((FileResult(path, "skipped", labels, str(error.at(path))), None))
            continue
        record.found_empty[path] = empties
        edits.append(_described(change, its_parts, labels))
    return edits


def _as_it_is(workspace: Workspace, path: str) -> Change:
    file = workspace.locate(path)
    for place in (file, *file.parents):
        if os.path.islink(place):  # `path` is resolved, so only a loop is left
            raise HardwonError("is behind a loop of links")
        if place != file and os.path.isfile(place):
            raise HardwonError(f"cannot be made, because {place.name} is a file")
    before = change_to(workspace, path, None).before
    return Change(path, before, before.text if before else None)


def _addition(current: Change, parts: list[Part], empties: dict[str, str]) -> Change:
    text = current.after or ""
    if current.before and parts[0].is_husk(text):
        empties[""] = text
    for part in parts:
        text = part.add(text, empties)
    return Change(current.path, current.before, text)


def _removal(current: Change, parts: list[Part], empties: dict[str, str]) -> Change:
    text = current.after or ""
    if "hardwon" not in text.lower():  # whatever is wrong with it, nothing of ours is in it
        return current
    for part in parts:
        text = part.remove(text, empties)
    if not parts[0].is_husk(text):
        return Change(current.path, current.before, text)
    original = empties.pop("", None)
    return Change(current.path, current.before, original if original is None or parts[0].is_husk(original) else None)


def action_of(change: Change) -> Action:
    if change.is_empty:
        return "unchanged"
    return "deleted" if change.after is None else "updated" if change.before else "created"


def _described(change: Change, parts: list[Part], labels: tuple[str, ...]) -> Edit:
    if any(isinstance(part, Skill) and part.is_edited(change.after or "") for part in parts):
        return FileResult(change.path, "kept", labels, f"{change.path} has been edited"), None
    return FileResult(change.path, action_of(change), labels), None if change.is_empty else change
