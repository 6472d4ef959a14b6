"""The audit: how well the catalog still matches the docs. It writes only its own report and history."""

import contextlib
import datetime
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hardwon.documents.catalog import CONFIRMED, Catalog, CatalogEntry, docs_folder, read_catalog
from hardwon.documents.json_lines import read_lines
from hardwon.documents.locations import logs_folder
from hardwon.documents.markdown import code_span
from hardwon.upkeep.catalog import moves_of, orphans, uncovered
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import to_json
from hardwon.workspace.limits import MB
from hardwon.workspace.source import Source
from hardwon.workspace.text import plural, printable
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_STALE_DAYS, _VERY_STALE_DAYS = 180, 365
_REBUILD_UNDER = 70
_MANY_UNCOVERED = 5
_MAX_LOG_BYTES = 64 * MB


class AuditFinding(NamedTuple):
    """One finding: `template`, with a `{}` for each of the `names`, which come from the repository."""

    template: str
    names: Sequence[str]

    def text(self, shown: Callable[[str], str]) -> str:
        return self.template.format(*(shown(name.replace("\n", "\\n")) for name in self.names))


class FindingGroup(NamedTuple):
    """All the findings of one kind. Each costs `points`."""

    name: str
    severity: str
    points: int
    items: list[AuditFinding]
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
    def groups(self) -> list[FindingGroup]:
        """The findings by kind, most severe first."""
        orphans = [self._describe_orphan(each) for each in self.orphans]
        duplicates = [AuditFinding(", ".join(["{}"] * len(group)), group) for group in self.duplicates]
        uncovered = [AuditFinding("{}", [path]) for path in self.uncovered]
        reread = "Read each doc against the code, then set its last_verified."
        return [
            FindingGroup("Orphans", "high", 10, orphans, "Point each entry at its file, or remove it."),
            FindingGroup("Duplicate groups", "medium", 5, duplicates, "Merge each group, or say how the docs differ."),
            FindingGroup("Very stale", "medium", 3, _with_dates(self.very_stale), reread),
            FindingGroup("Stale", "low", 1, _with_dates(self.stale), reread),
            FindingGroup(
                "Uncovered", "low", 2, uncovered, "Add them all with `hardwon catalog init`, or one with `add`."
            ),
            FindingGroup("Unknown age", "low", 0, _with_dates(self.unknown_age), "Set last_verified, as YYYY-MM-DD."),
        ]

    def _describe_orphan(self, orphan: CatalogEntry) -> AuditFinding:
        if orphan.file in self.moved:
            return AuditFinding("{}: {} moved to {}", [orphan.concept, orphan.file, self.moved[orphan.file]])
        return AuditFinding("{}: {} is missing", [orphan.concept, orphan.file])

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


def _with_dates(entries: list[CatalogEntry]) -> list[AuditFinding]:
    templates = ((each, "{}: last verified {}" if each.last_verified else "{}: never verified") for each in entries)
    return [AuditFinding(template, [each.concept, each.last_verified]) for each, template in templates]


def _examine(workspace: Workspace, catalog: Catalog, now: datetime.datetime) -> Audit:
    folder, missing = docs_folder(workspace, catalog), orphans(workspace, catalog)
    if not workspace.exists(folder):
        workspace.reporter.note(f"the docs folder {folder} does not exist, so no doc counts as uncovered")
    by_trigger: defaultdict[object, list[str]] = defaultdict(list)
    for entry in catalog.entries:
        if entry.read_when:
            by_trigger[entry.duplicate_key].append(entry.concept)
    ages = [(entry, (now.date() - day).days) for entry in catalog.entries if (day := entry.verified_on)]
    return Audit(
        at=now,
        catalog=catalog.path,
        folder=folder,
        total_entries=len(catalog.entries),
        unconfirmed=sum(entry.confidence != CONFIRMED for entry in catalog.entries),
        orphans=missing,
        moved=moves_of(workspace, catalog, missing),
        duplicates=[group for group in by_trigger.values() if len(group) > 1],
        very_stale=[entry for entry, days in ages if days > _VERY_STALE_DAYS],
        stale=[entry for entry, days in ages if _STALE_DAYS < days <= _VERY_STALE_DAYS],
        uncovered=uncovered(workspace, catalog, folder),
        unknown_age=[entry for entry in catalog.entries if entry.verified_on is None],
    )


@dataclass(frozen=True)
class AuditResult:
    """`report` is the page's path, or empty if it could not be written. `previous` is the score before this one."""

    audit: Audit
    previous: int | None
    report: str = ""
    diff: str = ""  # of the page
    was_dry_run: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The line of the history, and what to do about it."""
        return self.audit.to_dict() | {
            "previous_score": self.previous,
            "advice": [self.audit.verdict, *self.audit.suggestions],
            "report": None if self.was_dry_run else self.report or None,
        }


def run_audit(workspace: Workspace, *, dry_run: bool = False) -> AuditResult:
    catalog = read_catalog(workspace)
    if catalog.source is None:
        raise HardwonError(f"there is no catalog at {catalog.path}", fix="Make one with `hardwon catalog init [DIR]`.")
    audit = _examine(workspace, catalog, datetime.datetime.now().astimezone())
    history = audit_history(workspace)
    previous = history[-1]["health_score"] if history else None
    report = f"{logs_folder(workspace)}/last-audit.md"
    with _noting_failure(workspace, "history"), Transaction(workspace, WriteMode(dry_run)) as transaction:
        log = _read_own_file(workspace, history_path(workspace))
        earlier = log.text.removesuffix("\n") + "\n" if log and log.text else ""
        transaction.write([Change(history_path(workspace), log, f"{earlier}{json.dumps(to_json(audit))}\n")])
    with _noting_failure(workspace, "report"), Transaction(workspace, WriteMode(dry_run)) as transaction:
        page = Change(report, _read_own_file(workspace, report), _render_page(audit))
        transaction.write([page], generated=True)
        return AuditResult(audit, previous, report, page.diff(), dry_run)
    return AuditResult(audit, previous)


@contextlib.contextmanager
def _noting_failure(workspace: Workspace, what: str) -> Iterator[None]:
    """The score is still worth having in a checkout that cannot be written."""
    try:
        yield
    except HardwonError as error:
        workspace.reporter.note(f"the audit's {what} is not written: {error}")


def _read_own_file(workspace: Workspace, path: str) -> Source | None:
    """A log that is a link would have the audit write into whatever it leads to."""
    if workspace.locate(path).is_symlink():
        raise HardwonError("is a link", path=path)
    return workspace.read(path, _MAX_LOG_BYTES) if workspace.exists(path) else None


def history_path(workspace: Workspace) -> str:
    return f"{logs_folder(workspace)}/audit-history.jsonl"


def audit_history(workspace: Workspace) -> list[dict[str, Any]]:
    """The earlier audits, oldest first, each with `ts` and an integer `health_score`.

    Any other line is skipped with a note.
    """
    path = history_path(workspace)
    try:
        lines = read_lines(workspace, path) if workspace.exists(path) else []
    except HardwonError as error:
        workspace.reporter.note(f"skipped {error}")
        return []
    records = []
    for number, record in lines:
        score = record.get("health_score") if record else None
        if record and isinstance(record.get("ts"), str) and isinstance(score, int | float) and 0 <= score <= 100:
            records.append(record | {"health_score": round(score)})
        else:
            workspace.reporter.note(f"{path}:{number}: not the record of an audit, and skipped")
    return records


def _render_page(audit: Audit) -> str:
    """`last-audit.md`. Names are in code spans, so that whatever they hold stays text."""
    groups = audit.groups
    size = plural(audit.total_entries, "entry", "entries")
    rows = (f"| {g.name} | {g.severity} | {len(g.items)} | {g.points * len(g.items)} |" for g in groups)
    parts = [
        f"# Knowledge Index Audit — {audit.at.date()}",
        f"**Health score: {audit.health_score}/100.** {audit.verdict}",
        f"{_text(audit.catalog)} has {size}, for the docs under {_text(audit.folder)}.",
        "\n".join(["| Finding | Severity | Count | Points |", "|---|---|---|---|", *rows]),
        "## Suggested actions",
        "\n".join(f"- {text}" for text in audit.suggestions),
    ]
    for severity in ("high", "medium", "low"):
        found = [group for group in groups if group.severity == severity and group.items]
        parts += [f"### {severity.capitalize()} severity"] if found else []
        for group in found:
            parts += [f"**{group.name}.** {group.action}", "\n".join(f"- {item.text(_text)}" for item in group.items)]
    parts += [] if any(group.items for group in groups) else ["None."]
    return "\n\n".join(filter(None, parts)) + "\n"


def _text(text: str) -> str:
    return code_span(printable(text).replace("\n", "\\n"))
