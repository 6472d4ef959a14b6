"""Drift findings, and the file of those that someone has chosen to keep.

The kept file is in the repository, so that a decision holds for the whole team.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from hardwon.analysis.hidden import safe_text
from hardwon.upkeep.drift.known import KEPT_FILE
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import json_fields
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace

ReferenceKind = Literal["path", "link", "symbol", "commit", "reworked"]


@dataclass(frozen=True)
class Drift:
    """A reference that is no longer valid: the lesson `doc` cites `reference`, first on `line` (from 1).

    `was` is what the reference meant: a path from the root, or for a symbol the file that defined it. `moved_to` is
    today's path from the root, name or commit id, where git can follow it. `commit`, `subject` and `date` are those of
    the commit that removed it, and are empty where no commit did. With the kind `reworked`, `reference` is code of the
    lesson's fix, and `was` the file that had it.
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
    is_deprecated: bool = False  # the fix's code is still there, and marked so

    @property
    def message(self) -> str:
        """The finding in one line."""
        if self.kind == "reworked":
            return f"the fix's `{shorten(self.reference, 80)}` {self.fate}"
        return f"{'commit ' if self.kind == 'commit' else ''}{self.reference} {self.fate}"

    @property
    def fate(self) -> str:
        """What became of it, such as `moved to src/pay.py in 1a2b3c4 (2026-03-14)`."""
        when = f" in {self.commit[:7]} ({self.date})" if self.commit else ""
        if self.kind == "commit":
            return f"was rewritten as {self.moved_to}" if self.moved_to else "is not in this repository's history"
        if not self.was and self.moved_to and re.match(r"/|~/|[A-Za-z]:", self.reference):
            return "is a path on its writer's machine"
        if not self.was:
            return f"does not exist, but {self.moved_to} does" if self.moved_to else "does not exist"
        if self.moved_to:
            return f"{'was renamed' if self.kind == 'symbol' else 'moved'} to {self.moved_to}{when}"
        if self.is_deprecated:
            return f"was marked deprecated in {self.was}{when}"
        if self.kind in ("symbol", "reworked"):
            return f"was removed from {self.was}{when}"
        return f"was deleted{when}"

    def to_dict(self) -> dict[str, Any]:
        return json_fields(self)


@dataclass(frozen=True)
class DriftFinding:
    """Drift, with what a refresh needs to weigh it."""

    drift: Drift
    key: str  # identifies it in the kept file; it holds no commit id, because a rebase would change that
    usages: Sequence[str] = ()  # how the lesson uses the reference
    doubt: str = ""  # why `moved_to` should not be written unasked
    is_central: bool = False  # a file, a function or a type, or most of a fix; and not a constant, field or detail
    is_exact: bool = True  # the lesson gave the whole path, and not just its end
    is_undone: bool = False  # the code from before the fix is back
    is_quoted: bool = True  # the lesson has the code; else only the commit that is taken for its fix does
    folder_is_gone: bool = False  # and none of its files moved elsewhere
    path_today: str = ""  # of the file that `was`
    extent: str = ""  # how much of a fix has gone

    def is_among(self, kept: Collection[str]) -> bool:
        # The first release made its key for a changed fix in another way, and that decision still stands.
        return self.key in kept or (self.drift.kind == "reworked" and any(" -> reworked " in key for key in kept))


@dataclass
class ScanResult:
    """One lesson's drift, and the `paths` and `symbols` that it cites and that still exist."""

    findings: list[DriftFinding] = field(default_factory=list)
    paths: dict[str, str] = field(default_factory=dict)  # path as cited -> path from the root
    ambiguous: list[str] = field(default_factory=list)  # cited paths that several files end in
    symbols: dict[str, str] = field(default_factory=dict)  # name -> a file that uses it
    intact_lines: int = 0  # of its fix, if the code still has all that it had
    code_was_edited: bool = False  # since the lesson last was
    watched_files: set[str] = field(default_factory=set)  # see `ScanCache`
    watched_words: set[str] = field(default_factory=set)

    @property
    def warnings(self) -> dict[str, str]:
        """What a reader of the lesson should know, by the finding's key. A changed fix comes first."""
        found = {}
        for each in sorted(self.findings, key=lambda each: each.drift.kind != "reworked"):
            if each.drift.kind == "reworked":
                found[each.key] = safe_text(each.drift.message)
            elif each.drift.was:
                found[each.key] = safe_text(f"cites {each.drift.reference}, which {each.drift.fate}")
        return found

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"findings": list(map(asdict, self.findings)), "watched_files": [], "watched_words": []}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "ScanResult":
        findings = [DriftFinding(**each | {"drift": Drift(**each["drift"])}) for each in stored["findings"]]
        return replace(cls(**stored), findings=findings)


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
