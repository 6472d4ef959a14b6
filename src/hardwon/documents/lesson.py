"""One lesson, whichever dialect it was written in."""

import datetime
import re
from functools import cached_property
from typing import Any, NamedTuple

from hardwon.documents import dates, fields, markdown
from hardwon.documents.dialects import BUG_FOLDERS, FOLDERS, Track
from hardwon.documents.document import Document
from hardwon.documents.headings import Role, role_of
from hardwon.documents.names import key_of, location_of
from hardwon.documents.slug import slug_of_path
from hardwon.documents.status import Status, retired_as, status_of, superseded_in_body
from hardwon.workspace.text import one_line, shorten

_DATE_PREFIX = re.compile(r"\d{4}-\d\d-\d\d")


class Section(NamedTuple):
    """A heading on `line` and the `text` under it, which ends before `end`. Lines count from 0."""

    role: Role | None
    heading: str
    level: int
    line: int
    end: int
    text: str


class Lesson:
    """A solved problem. Whatever the file does not say is empty, and other names for a field are understood."""

    line = 0  # where an entry starts in its file, from 1; 0 for a lesson that has a file of hardwon's to itself
    anchor = ""  # an entry's name within its file

    def __init__(self, document: Document, folder: str = "", base: str = "") -> None:
        self.document = document
        self.path = document.path
        self.folder = folder  # the lessons' folder that it was found under
        self.base = base  # the package that it belongs to, from which its paths resolve; empty for the root
        front = document.front
        self.modules = _names(front.texts("module"))
        self.module = ", ".join(self.modules)
        self.components = _names(front.texts("component"))
        self.problem_type = front.text("problem_type")
        self.severity = fields.severity_of(front.text("severity"))
        self.root_cause = front.text("root_cause")
        self.tags = [tag.lstrip("#") for tag in _names(front.texts("tags"))]
        self.applies_when = front.texts("applies_when")

    def __repr__(self) -> str:
        return f"Lesson({self.key!r})"

    @property
    def is_entry(self) -> bool:
        """Whether it stands in a file that is somebody else's to edit, such as a log of lessons. Never write to one."""
        return self.line > 0

    @property
    def key(self) -> str:
        """What tells it from every other lesson, also after lines are added above it: its path, or `path#anchor`."""
        return key_of(self.path, self.anchor)

    @property
    def location(self) -> str:
        """Where a reader finds it: its path, or `path:line`."""
        return location_of(self.path, self.line)

    @property
    def text(self) -> str:
        return self.document.text

    @cached_property
    def title(self) -> str:
        front = self.document.front
        given = front.text("title")
        if not given and (heading := self.document.title_heading):
            given = markdown.plain(heading.text)
        # An agent's memory file has a `name`, which may be no more than a slug, and a `description`.
        name = front.text("name")
        given = given or (name if " " in name else front.text("description") or name)
        words = _DATE_PREFIX.sub("", self.slug).replace("-", " ").replace("_", " ").strip() or self.slug
        return shorten(one_line(given) or words[:1].upper() + words[1:], 600)

    @property
    def slug(self) -> str:
        """The file's name, or its folder's where the file is that folder's README."""
        return slug_of_path(self.path)

    @property
    def subfolders(self) -> list[str]:
        """The folders between the lessons' folder and the lesson."""
        *folders, name = self.path.removeprefix(f"{self.folder}/").split("/")
        return folders[:-1] if name.lower() in ("readme.md", "index.md") else folders

    @property
    def category(self) -> str:
        given = self.document.front.text("category").rstrip("/").rpartition("/")[2]
        return given or (self.subfolders[-1] if self.subfolders else "")

    @cached_property
    def track(self) -> Track:
        given = self.document.front.text("track").lower() or "".join(self.subfolders[:1])
        if given in ("bug", "bug-track", "knowledge", "knowledge-track"):
            return "bug" if given.startswith("bug") else "knowledge"
        kind = self.problem_type.lower().replace("-", "_").replace(" ", "_")
        if kind in FOLDERS:
            return "bug" if kind in BUG_FOLDERS else "knowledge"
        if self.category in FOLDERS.values():
            return "bug" if self.category in BUG_FOLDERS.values() else "knowledge"
        return "bug" if self.symptoms else "knowledge"

    @property
    def date(self) -> datetime.date | None:
        """When it was written: from the frontmatter, else from the file's name."""
        named = _DATE_PREFIX.search(self.slug)
        given = dates.parse_date(self.document.front.text("date"))
        return given or (dates.parse_date(named[0]) if named else None) or self.last_updated

    @property
    def last_updated(self) -> datetime.date | None:
        return dates.parse_date(self.document.front.text("last_updated"))

    @property
    def status(self) -> str:
        """As it is written, in lower case. It is `active` where nothing is said."""
        return self._status.name

    @property
    def superseded_by(self) -> str:
        """The successor's path or name, if the lesson gives one."""
        return self._status.successor

    @cached_property
    def supersedes(self) -> list[str]:
        return self.document.front.texts("supersedes") or superseded_in_body(self.document)

    @cached_property
    def _status(self) -> Status:
        heading = self.document.title_heading
        return status_of(self.document, heading.text if heading else self.document.front.text("title"))

    @property
    def retired(self) -> str:
        """`stale`, `deprecated` or `superseded` for a lesson that is not to be trusted; else empty."""
        return retired_as(self.status)

    @cached_property
    def symptoms(self) -> list[str]:
        """From the frontmatter, else the bullets of the Symptoms section."""
        bullets = (m[1] for m in re.finditer(r"(?m)^[-*+] +(.+(?:\n {2,}\S.*)*)", self.part("symptoms")))
        return self.document.front.texts("symptoms") or [one_line(bullet) for bullet in bullets]

    @cached_property
    def sections(self) -> list[Section]:
        """The parts of the body under its highest headings, the title apart."""
        top: list[Section] = []
        for section in self._all_sections:
            if not top or section.line >= top[-1].end:
                top.append(section)
        return top

    @cached_property
    def _all_sections(self) -> list[Section]:
        outline = self.document.outline
        return [
            Section(role_of(each.text), each.text, each.level, each.line, each.end, outline.under(each))
            for each in outline.headings[bool(self.document.title_heading) :]
        ]

    @property
    def lead(self) -> str:
        """The text between the title and the first section."""
        return self.document.untitled(self.sections[0].line if self.sections else None).strip()

    def sections_for(self, role: Role) -> list[Section]:
        """The sections with this role, or failing those the subsections."""
        own = [section for section in self.sections if section.role == role]
        return own or [section for section in self._all_sections if section.role == role]

    def part(self, role: Role) -> str:
        """What the lesson says in one role, such as `problem`, `cause` or `solution`."""
        return "\n\n".join(section.text for section in self.sections_for(role) if section.text)

    def to_dict(self) -> dict[str, Any]:
        """The facts that `list --json` prints."""
        return {
            "path": self.path,
            "line": self.line,
            "title": self.title,
            "date": self.date.isoformat() if self.date else None,
            "category": self.category,
            "track": self.track,
            "module": self.module,
            "problem_type": self.problem_type,
            "severity": self.severity,
            "tags": self.tags,
            "status": self.status,
        }


def whole_file(document: Document, base: str) -> Lesson:
    """All of a file that hardwon does not keep, as one entry."""
    lesson = Lesson(document, base=base)
    lesson.line = 1
    return lesson


def _names(values: list[str]) -> list[str]:
    """A list of names, also where it was typed as one value with commas."""
    return [name for part in values[0].split(",") if (name := part.strip())] if len(values) == 1 else values
