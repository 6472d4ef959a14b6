"""Edits to a lesson's body that leave every other line as it is."""

from hardwon.capture.write.parts import LABELS, continued, joined
from hardwon.documents.dialects import Sections
from hardwon.documents.document import Document
from hardwon.documents.headings import Role
from hardwon.documents.lesson import Lesson, Section
from hardwon.documents.markdown import contained


class Body:
    def __init__(self, path: str, text: str, layout: Sections) -> None:
        self.lesson = Lesson(Document(path, text))
        self._layout = layout

    @property
    def text(self) -> str:
        return self.lesson.text

    def section(self, role: Role) -> Section | None:
        return next(iter(self.lesson.sections_for(role)), None)

    def named(self, heading: str) -> Section | None:
        return next((each for each in self.lesson.sections if each.heading.lower() == heading.lower()), None)

    def heading_for(self, role: Role) -> str:
        """The dialect's section that holds this role."""
        return next(heading for heading, roles in self._layout if role in roles)

    def rewrite(self, section: Section, text: str) -> None:
        """Put `text` under the section's heading in place of what is there."""
        start = next(each.start for each in self.lesson.document.outline.headings if each.line == section.line)
        self._splice(start, section.end, text)

    def own_part(self, section: Section) -> Section:
        """A section up to the first subsection that another role has in it."""
        outline = self.lesson.document.outline
        inside = (each for each in outline.headings if section.line < each.line < section.end)
        end = next((each.line for each in inside if each.text in LABELS.values()), section.end)
        return section._replace(end=end, text="\n".join(outline.lines[section.line + 1 : end]).strip("\n"))

    def extend(self, section: Section, text: str) -> None:
        """Add to the end of a section: to its list, where both are bullets."""
        lines = self.text.split("\n")
        end = max(number for number in range(section.line, section.end) if lines[number].strip())
        closer = contained(section.text, 0)[len(section.text) :]  # of a code block that the file leaves open
        last = lines[end] + closer
        added = continued(last, text) if text.startswith("- ") else joined(last, text)
        self._set([*lines[:end], added, *(lines[end + 1 :] or [""])])

    def add(self, heading: str, text: str, role: Role | None = None, *, last: bool = False) -> None:
        """A new section: where the dialect has it, else before the references, or `last`."""
        order = [roles[0] for _, roles in self._layout]
        later = [] if last else order[order.index(role) + 1 :] if role in order else ["related"]
        follower = next((each for each in self.lesson.sections if each.role in later), None)
        level = min((each.level for each in self.lesson.sections), default=2)
        block = f"{'#' * level} {heading}\n\n{contained(text, level)}"
        if follower:
            self._splice(follower.line, follower.line, block)
        else:
            body = self.lesson.document.front.body.rstrip()
            self._set([self.text.rstrip("\n") + contained(body, 0)[len(body) :], "", block, ""])

    def _splice(self, start: int, end: int, text: str) -> None:
        lines = self.text.split("\n")
        gap = [""] if start and lines[start - 1].strip() else []
        self._set([*lines[:start], *gap, text, "", *lines[end:]])

    def _set(self, lines: list[str]) -> None:
        self.lesson = Lesson(Document(self.lesson.path, "\n".join(lines)))
