"""One reference that no longer holds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Kind = Literal["path", "link", "symbol", "commit"]


@dataclass(frozen=True)
class Drift:
    """The lesson `doc` cites `reference`, first on `line` (from 1), and it is gone.

    `was` is what the reference meant: a path from the root, or for a symbol the file that defined it.
    `moved_to` is today's path from the root, name or commit id, where git can follow it. `commit`, `subject`
    and `date` are those of the commit that removed it, and are empty where no commit did.
    """

    doc: str
    reference: str
    kind: Kind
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
        return asdict(self)
