"""The files that a refresh never edits, whatever links they hold: skills, entries, and an agent's personal memory."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hardwon.documents import proposal
from hardwon.documents.discovery import Places
from hardwon.documents.instructions import is_personal
from hardwon.upkeep.refresh.results import RefreshAction
from hardwon.workspace.changes import Change
from hardwon.workspace.workspace import Workspace


def without_protected_files(
    workspace: Workspace, changes: Iterable[Change], subject: str
) -> Iterator[tuple[Change, RefreshAction | None]]:
    """The changes that may be made. An edit to a skill becomes a proposal, with the action that reports it."""
    places = Places(workspace)
    lessons = [os.path.realpath(workspace.root / folder) for folder in places.folders]
    for change in changes:
        file = Path(os.path.realpath(workspace.root / change.path))
        if places.is_entry_file(change.path):
            workspace.reporter.note(f"{change.path} holds entries, so it is left as it is")
        elif change.after is None or change.before is None or any(map(file.is_relative_to, lessons)):
            yield change, None
        elif is_personal(workspace, change.path):
            workspace.reporter.note(f"{change.path} is an agent's own, so its links are left as they are")
        elif _is_in_a_skill(workspace, file):
            filed = proposal.propose(workspace, "skill", change, subject, title="Fix links to a removed lesson")
            detail = f"`hardwon proposals approve {proposal.short_id_of(filed.path)}` fixes this skill's links"
            yield filed, RefreshAction(change.path, "propose", detail)
        else:
            yield change, None


def _is_in_a_skill(workspace: Workspace, file: Path) -> bool:
    """A SKILL.md at the root does not count for the other files, or the whole repository would be protected."""
    folders = (folder for folder in file.parents if workspace.root in folder.parents)
    return file.name == "SKILL.md" or any((folder / "SKILL.md").exists() for folder in folders)
