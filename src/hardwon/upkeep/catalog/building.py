"""`catalog init` and `catalog add`. Neither confirms nor verifies an entry that is already there."""

import datetime
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hardwon.analysis import secrets
from hardwon.documents import discovery, proposal
from hardwon.documents.catalog import CONFIRMED, Catalog, CatalogEntry, clean_path, docs_folder, read_catalog
from hardwon.documents.catalog_edit import edited, new_catalog
from hardwon.documents.slug import kebab
from hardwon.upkeep.catalog import coverage
from hardwon.upkeep.catalog.describe import describe
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, plural, printable, shorten
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class Catalogued:
    """`path` is the catalog, or the proposal's file. `moved` maps a file's old path to its new one.

    `exists` means that the doc has an entry which says something else.
    """

    action: Literal["created", "updated", "unchanged", "exists", "proposed"]
    path: str
    reason: str = ""
    added: list[CatalogEntry] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    diff: str = ""
    commit: str = ""


def init_catalog(workspace: Workspace, folder: str = "", *, prune: bool = False, how: WriteMode = WRITE) -> Catalogued:
    """Give every doc under `folder` an entry, and follow those that moved.

    `prune` also drops the unconfirmed entries whose file is gone.
    """
    today = datetime.date.today()
    with how.lock(workspace):
        catalog = read_catalog(workspace)
        folder = workspace.relative(folder) if folder else docs_folder(workspace, catalog)
        if not workspace.locate(folder).is_dir():
            raise HardwonError("is not a folder", path=folder, fix="Name the docs folder: `hardwon catalog init DIR`.")
        missing = coverage.orphans(workspace, catalog)
        moved = coverage.moves_of(workspace, catalog, missing)
        dropped = [each for each in missing if prune and each.file not in moved and each.confidence != CONFIRMED]
        paths = sorted(set(coverage.uncovered(workspace, catalog, folder)) - set(moved.values()))
        described = [describe(workspace, path, folder) for path in workspace.reporter.progress(paths, "Reading docs")]
        added = _distinct(catalog, [each for each in described if _is_nameable(workspace, each.file)], today)
        _note_orphans(workspace, [each for each in missing if each.file not in moved and each not in dropped])
        if catalog.source and not (added or moved or dropped):
            return Catalogued("unchanged", catalog.path, f"every doc under {folder} has an entry")
        base = catalog if catalog.source else new_catalog(catalog.path, folder, today)
        change = Change(catalog.path, catalog.source, edited(base, added, moved, set(dropped), today))
        subject = f"Catalog {plural(len(added), 'doc')}" if added else "Bring the catalog up to date"
        commit = how.make(workspace, [change], subject, "extend" if added else "correct")
    gone = [entry.concept for entry in dropped]
    return Catalogued(_action(catalog), catalog.path, "", added, moved, gone, change.diff(), commit)


def add_to_catalog(
    workspace: Workspace,
    file: str,
    *,
    concept: str = "",
    read_when: str = "",
    tags: Sequence[str] = (),
    related_code: Sequence[str] = (),
    propose: bool = False,
    how: WriteMode = WRITE,
) -> Catalogued:
    """Add one doc. What is not given is taken from the doc. With `propose`, the entry waits for approval."""
    path, today = _doc_path(workspace, file), datetime.date.today()
    with how.lock(workspace):
        catalog = read_catalog(workspace)
        if known := next((entry for entry in catalog.entries if entry.file == path), None):
            if _differs(known, concept, read_when, tags, related_code):
                reason = f"{path} is already there, as {known.concept}, and only a person's own edit changes an entry"
                return Catalogued("exists", catalog.path, reason)
            return Catalogued("unchanged", catalog.path, f"{path} is already there, as {known.concept}")
        if taken := next((entry for entry in catalog.entries if entry.concept == kebab(concept)), None):
            raise HardwonError(f"the concept {taken.concept} already names {taken.file}", fix="Choose another.")
        folder = docs_folder(workspace, catalog)
        folder = folder if catalog.source or workspace.exists(folder) else posixpath.dirname(path) or "."
        drafted = describe(workspace, path, folder)
        entry = replace(
            drafted,
            concept=kebab(concept) or drafted.concept,
            read_when=_clean(workspace, read_when) or drafted.read_when,
            tags=tuple(dict.fromkeys(filter(None, map(kebab, tags)))) or drafted.tags,
            related_code=tuple(_clean(workspace, each) for each in related_code if each.strip())
            or drafted.related_code,
        )
        added = _distinct(catalog, [entry], today, reword=not read_when)
        base = catalog if catalog.source else new_catalog(catalog.path, folder, today)
        change = Change(catalog.path, catalog.source, edited(base, added, today=None if propose else today))
        if propose:
            why = f"So that recall finds it when {added[0].read_when}"
            change = proposal.propose(workspace, "catalog", change, why, [path], title=f"Catalog {path}")
        commit = how.make(workspace, [change], f"{'Propose to catalog' if propose else 'Catalog'} {path}", "extend")
    return Catalogued(
        "proposed" if propose else _action(catalog), change.path, "", added, {}, [], change.diff(), commit
    )


def _note_orphans(workspace: Workspace, left: Sequence[CatalogEntry]) -> None:
    confirmed = [each.concept for each in left if each.confidence == CONFIRMED]
    drafted = [each.concept for each in left if each.confidence != CONFIRMED]
    for concepts, advice in ((drafted, "--prune drops such entries"), (confirmed, "Confirmed entries go only by hand")):
        if concepts:
            workspace.reporter.note(f"the file is gone for {shorten(', '.join(concepts), 200)}. {advice}.")


def _differs(known: CatalogEntry, concept: str, read_when: str, tags: Sequence[str], code: Sequence[str]) -> bool:
    """Whether a call asks for anything that the entry does not say."""
    says = kebab(concept) in ("", known.concept) and one_line(read_when) in ("", known.read_when)
    lists = {*map(kebab, tags)} <= {"", *map(kebab, known.tags)} and {*code} <= {"", *known.related_code}
    return not (says and lists)


def _action(catalog: Catalog) -> Literal["created", "updated"]:
    return "updated" if catalog.source else "created"


def _clean(workspace: Workspace, text: str) -> str:
    return secrets.redact(printable(one_line(text)), workspace.settings.allow)[0]


def _doc_path(workspace: Workspace, file: str) -> str:
    path = workspace.relative(file)
    if not workspace.locate(path).is_file():
        fix = "`hardwon catalog init DIR` adds a whole folder." if workspace.exists(path) else ""
        raise HardwonError("is not a file", path=path, fix=fix)
    if path.startswith(tuple(f"{folder}/" for folder in discovery.lesson_folders(workspace))):
        raise HardwonError("is a lesson, and recall finds those without the catalog", path=path)
    if not _is_nameable(workspace, path):
        raise HardwonError("has a name that the catalog cannot hold", path=path, fix="Rename it.")
    return path


def _is_nameable(workspace: Workspace, path: str) -> bool:
    nameable = clean_path(path) == path and not any("\ud800" <= char <= "\udfff" for char in path)
    if not nameable:
        workspace.reporter.note(f"{path}: its name has a backslash or is not UTF-8, so it is left out")
    return nameable


def _distinct(
    catalog: Catalog, new: Sequence[CatalogEntry], today: datetime.date, *, reword: bool = True
) -> list[CatalogEntry]:
    """The entries with concepts of their own, and triggers that tell docs with like titles apart."""
    concepts = {entry.concept for entry in catalog.entries}
    openings = {entry.likeness for entry in catalog.entries}
    clashes: dict[str, int] = {}
    distinct = []
    for entry in new:
        name = entry.concept
        if name in concepts and (parent := kebab(posixpath.basename(posixpath.dirname(entry.file)))):
            name = name if name.startswith(parent) else f"{parent}-{name}"
        stem = name
        while name in concepts:
            clashes[stem] = clashes.get(stem, 1) + 1
            name = f"{stem}-{clashes[stem]}"
        entry = replace(entry, concept=name, last_verified=today.isoformat())
        if reword and entry.likeness in openings:
            entry = replace(entry, read_when=f"({name}) {entry.read_when}")
        concepts.add(name)
        openings.add(entry.likeness)
        distinct.append(entry)
    return distinct
