"""A drift finding, the file of findings that someone has chosen to keep, and drift's caches.

The kept file is in the repository, so that a decision holds for the whole team.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hardwon.workspace.cache import JsonCache
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import json_fields
from hardwon.workspace.workspace import Workspace

ReferenceKind = Literal["path", "link", "symbol", "commit"]

KEPT_FILE = ".hardwon/kept.json"
_CACHE_VERSION = 3


@dataclass(frozen=True)
class Drift:
    """A reference that is no longer valid: the lesson `doc` cites `reference`, first on `line` (from 1).

    `was` is what the reference meant: a path from the root, or for a symbol the file that defined it. `moved_to` is
    today's path from the root, name or commit id, where git can follow it. `commit`, `subject` and `date` are those of
    the commit that removed it, and are empty where no commit did.
    """

    doc: str
    reference: str
    kind: ReferenceKind
    line: int
    moved_to: str | None = None
    was: str = ""
    commit: str = ""
    subject: str = ""
    date: str = ""

    @property
    def message(self) -> str:
        """The finding in one line."""
        return f"{'commit ' if self.kind == 'commit' else ''}{self.reference} {self.fate}"

    @property
    def fate(self) -> str:
        """What became of it, such as `moved to src/pay.py in 1a2b3c4 (2026-03-14)`."""
        when = f" in {self.commit[:7]} ({self.date})" if self.commit else ""
        if self.kind == "commit":
            return f"was rewritten as {self.moved_to}" if self.moved_to else "is not in this repository's history"
        if not self.was and self.moved_to and self.reference.startswith("/"):
            return "is a path on its writer's machine"
        if not self.was:
            return f"does not exist, but {self.moved_to} does" if self.moved_to else "does not exist"
        if self.moved_to:
            return f"{'was renamed' if self.kind == 'symbol' else 'moved'} to {self.moved_to}{when}"
        if self.kind == "symbol":
            return f"was removed from {self.was}{when}"
        return f"was deleted{when}"

    def to_dict(self) -> dict[str, Any]:
        return json_fields(self)


def drift_cache(workspace: Workspace, name: Literal["removals", "warnings"]) -> JsonCache:
    return JsonCache(workspace.cache_dir / f"drift-{name}-{_CACHE_VERSION}.json")


def parse_kept(text: str) -> dict[str, list[str]]:
    """The keys of the kept findings, by lesson path. A damaged file raises."""
    fix = "Repair it, or delete it to see every finding again."
    try:
        found = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise HardwonError("is not valid JSON", path=KEPT_FILE, line=getattr(error, "lineno", 0), fix=fix) from error
    lists = found.values() if isinstance(found, dict) else [None]
    if not all(isinstance(each, list) and all(isinstance(key, str) for key in each) for each in lists):
        raise HardwonError("is not a list of findings for each lesson", path=KEPT_FILE, fix=fix)
    return dict(found)


def read_kept(workspace: Workspace) -> dict[str, list[str]]:
    """The kept findings. A damaged file is reported and read as empty."""
    try:
        return parse_kept(workspace.read(KEPT_FILE).text) if workspace.exists(KEPT_FILE) else {}
    except HardwonError as error:
        workspace.reporter.note(str(error))
        return {}


def format_kept(kept: Mapping[str, Iterable[str]]) -> str:
    """Sorted, with one finding per line, so that git can merge two branches."""
    lists = {name: sorted(set(keys)) for name, keys in kept.items()}
    return json.dumps({name: keys for name, keys in lists.items() if keys}, indent=2, sort_keys=True) + "\n"
