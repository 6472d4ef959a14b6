"""Which docs the catalog lacks, and which of its files are gone."""

import os
from collections.abc import Collection

from hardwon.documents import discovery
from hardwon.documents.catalog import Catalog, CatalogEntry
from hardwon.documents.locations import GLOSSARY
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.tree import Tree
from hardwon.workspace.workspace import Workspace


def uncovered(workspace: Workspace, catalog: Catalog, folder: str) -> list[str]:
    """The docs under `folder` that no entry names. Lessons and the glossary are indexed by themselves."""
    lessons = tuple(f"{each}/" for each in discovery.lesson_folders(workspace))
    named = {GLOSSARY, *(entry.file for entry in catalog.entries)}
    found = discovery.scan_folders(workspace, [folder], ("node_modules",))
    docs = [path for path in found if path not in named and not path.startswith(lessons)]
    return sorted(set(docs) - _ignored(workspace, folder, found))


def _ignored(workspace: Workspace, folder: str, docs: Collection[str]) -> set[str]:
    """What git ignores is built or private, unless the whole folder is kept out of git."""
    if not docs or not workspace.git.available:
        return set()
    command = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", folder)
    listed = workspace.git.run_bytes(*command, ok=(0, 128))
    prefixes = tuple(os.fsdecode(path) for path in listed.split(b"\0") if path.lower().endswith((b"/", b".md")))
    ignored = {path for path in docs if path.startswith(prefixes)}
    return ignored if len(ignored) < len(docs) else set()


def orphans(workspace: Workspace, catalog: Catalog) -> list[CatalogEntry]:
    """The entries whose file is missing. One outside the repository counts as missing."""
    return [entry for entry in catalog.entries if not workspace.exists(entry.file)]


def moves_of(workspace: Workspace, catalog: Catalog, missing: Collection[CatalogEntry]) -> dict[str, str]:
    """Today's path for each missing file that git saw move."""
    if not missing or workspace.git.resolve("HEAD") is None:
        return {}
    folders = {entry.file.partition("/")[0] for entry in missing if workspace.holds(entry.file)}
    moves = Moves(History(workspace, [catalog.path, *sorted(folders - {""})[:50]]), Tree(workspace))
    return moves.follow(entry.file for entry in missing)
