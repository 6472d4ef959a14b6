"""What an audit finds, what each finding costs, and what to do about it."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hardwon.documents.catalog import CONFIRMED, Catalog, CatalogEntry, docs_folder
from hardwon.upkeep.catalog import coverage
from hardwon.workspace.workspace import Workspace

_STALE_DAYS, _VERY_STALE_DAYS = 180, 365
_REBUILD_UNDER = 70
_MANY_UNCOVERED = 5


class Item(NamedTuple):
    """One finding: `words`, with a `{}` for each of the `names`, which come from the repository."""

    words: str
    names: Sequence[str]

    def text(self, shown: Callable[[str], str]) -> str:
        return self.words.format(*(shown(name.replace("\n", "\\n")) for name in self.names))


class Group(NamedTuple):
    """All the findings of one kind. Each costs `points`."""

    name: str
    severity: str
    points: int
    items: list[Item]
    action: str


@dataclass(frozen=True)
class Audit:
    at: datetime.datetime
    catalog: str
    folder: str
    total_entries: int
    unconfirmed: int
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
        orphans = [self._fate(each) for each in self.orphans]
        duplicates = [Item(", ".join(["{}"] * len(group)), group) for group in self.duplicates]
        uncovered = [Item("{}", [path]) for path in self.uncovered]
        reread = "Read each doc against the code, then set its last_verified."
        return [
            Group("Orphans", "high", 10, orphans, "Point each entry at its file, or remove it."),
            Group("Duplicate groups", "medium", 5, duplicates, "Merge each group, or say how the docs differ."),
            Group("Very stale", "medium", 3, _with_dates(self.very_stale), reread),
            Group("Stale", "low", 1, _with_dates(self.stale), reread),
            Group("Uncovered", "low", 2, uncovered, "Add them all with `hardwon catalog init`, or one with `add`."),
            Group("Unknown age", "low", 0, _with_dates(self.unknown_age), "Set last_verified, as YYYY-MM-DD."),
        ]

    def _fate(self, orphan: CatalogEntry) -> Item:
        if orphan.file in self.moved:
            return Item("{}: {} moved to {}", [orphan.concept, orphan.file, self.moved[orphan.file]])
        return Item("{}: {} is missing", [orphan.concept, orphan.file])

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


def _with_dates(entries: list[CatalogEntry]) -> list[Item]:
    said = ((each, "{}: last verified {}" if each.last_verified else "{}: never verified") for each in entries)
    return [Item(words, [each.concept, each.last_verified]) for each, words in said]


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
        unconfirmed=sum(entry.confidence != CONFIRMED for entry in catalog.entries),
        orphans=missing,
        moved=coverage.moves_of(workspace, catalog, missing),
        duplicates=[group for group in alike.values() if len(group) > 1],
        very_stale=[entry for entry, days in ages if days > _VERY_STALE_DAYS],
        stale=[entry for entry, days in ages if _STALE_DAYS < days <= _VERY_STALE_DAYS],
        uncovered=coverage.uncovered(workspace, catalog, folder),
        unknown_age=[entry for entry in catalog.entries if entry.verified_on is None],
    )
