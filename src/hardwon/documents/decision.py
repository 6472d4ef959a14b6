"""Decision records (ADRs): reading those of the common templates, and drafting the next."""

import datetime
import posixpath
import re
from collections.abc import Mapping
from functools import cached_property

from hardwon.documents import markdown
from hardwon.documents.document import Document
from hardwon.workspace.text import one_line

PROPOSED = "Proposed — awaiting team confirmation"
SECTIONS = ("Context", "Decision", "Alternatives Considered", "Consequences")

_HEADINGS = {
    "status": r"status|estado|状态|ステータス|상태",
    "context": r"context|problem|background|背景",
    "decision": r"decisi[oó]n(?: outcome)?$|chosen|决[策定]|決定|결정",
}
_STATUS_LINE = re.compile(r"(?im)^[ \t>*+|_-]*(?:status|estado)[*_ ]*[:|：](.+)")
_ACCEPTED = re.compile(r"(?i)\W*(?:accepted|approved|adopted|aceptad[ao]|aprobad[ao]|已接受|已采纳|承認|採用|승인)")
_SUPERSEDED = re.compile(r"(?i)(?<!partially )(?<!partly )super[sc]eded\W+by|\|\W*(?:rejected|superseded|deprecated)")

_NOT_YET_ACCEPTED = re.compile(
    r"(?i)\b(?:propos|propuest|draft|borrador|pending|reject|super[sc]eded|deprecated|status)|状态"
)


class Decision:
    def __init__(self, document: Document) -> None:
        self.document, self.path = document, document.path

    @property
    def title(self) -> str:
        heading = self.document.title_heading
        given = self.document.front.text("title") or (markdown.plain(heading.text) if heading else "")
        return one_line(given) or posixpath.basename(self.path)[:-3].replace("-", " ")

    @cached_property
    def status(self) -> str:
        """From the frontmatter (MADR), the section (Nygard) or a line near the top."""
        line = _STATUS_LINE.search("\n".join(text for _, text in self.document.outline.prose(0, 40)))
        text = self.document.front.text("status") or self.part("status") or (line[1] if line else "")
        return one_line(markdown.plain(text))

    @property
    def is_accepted(self) -> bool:
        """Also one that only says which it supersedes (Specture's way), or decides with no status at all (MADR's)."""
        if self.status:
            in_force = bool(_ACCEPTED.match(self.status) or re.match(r"(?i)\W*super[sc]edes\b", self.status))
        else:
            in_force = bool(self.part("decision")) and not _NOT_YET_ACCEPTED.search(self._head)
        superseded = _SUPERSEDED.search(self.status) or self.document.front.text("superseded_by")
        return bool(in_force and not superseded and not is_template(self.path))

    @property
    def _head(self) -> str:
        """What stands above the first section, less the title, and the other headings: where a status could be."""
        outline, title = self.document.outline, self.document.title_heading
        sections = [each for each in outline.headings if each.level > 1]
        above = outline.lines[title.start if title else 0 : sections[0].line if sections else None]
        return "\n".join([*above, *(each.text for each in sections)])

    def part(self, role: str) -> str:
        """What it says under `status`, `context` or `decision`."""
        outline = self.document.outline
        pattern = re.compile(rf"(?i)[\W\d]*(?:{_HEADINGS[role]})")
        found = (each for each in outline.headings if each.level > 1 and pattern.match(each.text.rstrip(":* ")))
        return next((outline.under(heading) for heading in found), "")


def is_template(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return bool(re.fullmatch(r"(?:adr|[\W_\dxn])*(?:template|plantilla|readme|index)\.md", name))


def number_of(path: str) -> str:
    """The digits that a record's file name starts with. A date is not a number."""
    name = posixpath.basename(path)
    found = re.match(r"(?i)(?:adr[-_ ]?)?(\d{1,6})(?!\d)", name)
    return found[1] if found and not re.match(r"\d{4}-\d\d-\d\d", name) else ""


def render_decision(number: str, title: str, sections: Mapping[str, str], date: datetime.date) -> str:
    """A record that is Proposed, whatever its text says. Only a person accepts one."""
    parts = [f"# ADR-{number}: {title}", "## Status", PROPOSED]
    for heading in SECTIONS:
        parts += [f"## {heading}", markdown.contained(sections.get(heading, ""), 2) or "None recorded."]
    return "\n\n".join([*parts, "## Date", date.isoformat()]) + "\n"
