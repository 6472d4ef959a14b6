"""What an audit finds, what each finding costs, and what to do about it."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from hardwon.documents.catalog import Catalog, CatalogEntry, docs_folder
from hardwon.upkeep.catalog import coverage
from hardwon.workspace.workspace import Workspace

_STALE_DAYS, _VERY_STALE_DAYS = 180, 365
_REBUILD_UNDER = 70
_MANY_UNCOVERED = 5


class Group(NamedTuple):
    """All the findings of one kind. Each costs `points`."""

    name: str
    severity: str
    points: int
    items: list[str]
    action: str


@dataclass(frozen=True)
class Audit:
    at: datetime.datetime
    catalog: str
    folder: str
    total_entries: int
    orphans: list[CatalogEntry]
    moved: dict[str, str]
    duplicates: list[list[str]]
    very_stale: list[CatalogEntry]
    stale: list[CatalogEntry]
    uncovered: list[str]
    unknown_age: list[CatalogEntry]

    @property
    def groups(self) -> list[Group]:
        """The gravest first."""
        orphans = [f"{each.concept}: {each.file} {self._fate(each)}" for each in self.orphans]
        duplicates = [", ".join(group) for group in self.duplicates]
        reread = "Read each doc against the code, then set its last_verified."
        return [
            Group("Orphans", "high", 10, orphans, "Point each entry at its file, or remove it."),
            Group("Duplicate groups", "medium", 5, duplicates, "Merge each group, or say how the docs differ."),
            Group("Very stale", "medium", 3, _with_dates(self.very_stale), reread),
            Group("Stale", "low", 1, _with_dates(self.stale), reread),
            Group("Uncovered", "low", 2, self.uncovered, "Add one with `hardwon catalog add`, or all with `init`."),
            Group("Unknown age", "low", 0, _with_dates(self.unknown_age), "Set last_verified, as YYYY-MM-DD."),
        ]

    def _fate(self, orphan: CatalogEntry) -> str:
        return f"moved to {self.moved[orphan.file]}" if orphan.file in self.moved else "is missing"

    @property
    def health_score(self) -> int:
        return max(0, 100 - sum(group.points * len(group.items) for group in self.groups))

    @property
    def verdict(self) -> str:
        if self.health_score > 85:
            return "The catalog is healthy. Run the audit again in one to three months."
        if self.health_score >= 60:
            return "Clean up the high and medium findings."
        return "Significant drift: the catalog no longer matches the docs."

    @property
    def suggestions(self) -> list[str]:
        rebuild = "Rebuild the catalog with `hardwon catalog init --prune`, which keeps confirmed entries."
        capture = "Many docs are uncovered. Capture what they teach with `hardwon capture`, or catalog them."
        follow = "`hardwon catalog init` repoints the entries whose file moved."
        is_low = self.health_score < _REBUILD_UNDER
        wanted = {rebuild: is_low, follow: self.moved and not is_low, capture: len(self.uncovered) >= _MANY_UNCOVERED}
        return [text for text, applies in wanted.items() if applies]

    def to_dict(self) -> dict[str, Any]:
        """A line of the history. An orphan has `moved_to` only where git knows."""
        moved = {old: {"moved_to": new} for old, new in self.moved.items()}
        return {
            "ts": self.at.astimezone(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "total_entries": self.total_entries,
            "orphans": [
                {"concept": each.concept, "file": each.file, **moved.get(each.file, {})} for each in self.orphans
            ],
            "duplicates": [{"group": group} for group in self.duplicates],
            "stale": {"180d": _concepts(self.stale), "365d": _concepts(self.very_stale)},
            "uncovered": self.uncovered,
            "unknown_age": _concepts(self.unknown_age),
            "health_score": self.health_score,
        }


def _concepts(entries: list[CatalogEntry]) -> list[str]:
    return [entry.concept for entry in entries]


def _with_dates(entries: list[CatalogEntry]) -> list[str]:
    return [f"{each.concept}: last verified {each.last_verified or 'never'}" for each in entries]


def examine(workspace: Workspace, catalog: Catalog, now: datetime.datetime) -> Audit:
    folder, missing = docs_folder(workspace, catalog), coverage.orphans(workspace, catalog)
    if not workspace.exists(folder):
        workspace.reporter.note(f"the docs folder {folder} does not exist, so no doc counts as uncovered")
    alike: defaultdict[object, list[str]] = defaultdict(list)
    for entry in catalog.entries:
        if entry.read_when:
            alike[entry.likeness].append(entry.concept)
    ages = [(entry, (now.date() - day).days) for entry in catalog.entries if (day := entry.verified_on)]
    return Audit(
        at=now,
        catalog=catalog.path,
        folder=folder,
        total_entries=len(catalog.entries),
        orphans=missing,
        moved=coverage.moves_of(workspace, catalog, missing),
        duplicates=[group for group in alike.values() if len(group) > 1],
        very_stale=[entry for entry, days in ages if days > _VERY_STALE_DAYS],
        stale=[entry for entry, days in ages if _STALE_DAYS < days <= _VERY_STALE_DAYS],
        uncovered=coverage.uncovered(workspace, catalog, folder),
        unknown_age=[entry for entry in catalog.entries if entry.verified_on is None],
    )
