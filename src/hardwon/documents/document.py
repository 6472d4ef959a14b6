"""Any Markdown file, parsed: its frontmatter and its outline."""

from functools import cached_property

from hardwon.documents.frontmatter import Frontmatter
from hardwon.documents.headings import role_of
from hardwon.documents.markdown import Heading, Outline
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source


class Document:
    def __init__(self, path: str, source: Source | str) -> None:
        self.path = path
        self.source = Source(source.encode(errors="replace")) if isinstance(source, str) else source
        self.text = self.source.text
        try:
            self.front = Frontmatter(self.text)
        except HardwonError as error:
            raise error.at(path) from None

    @cached_property
    def outline(self) -> Outline:
        """Its line numbers are the file's."""
        return Outline(self.front.body)

    @cached_property
    def title_heading(self) -> Heading | None:
        """The H1, if it comes before every other heading, and is not the first of sections that are all H1s."""
        headings = self.outline.headings
        if not headings or headings[0].level != 1:
            return None
        first, *others = (each for each in headings if each.level == 1)
        is_section = any(map(_names_a_section, others)) and _names_a_section(first)
        return None if is_section else first

    def untitled(self, end: int | None = None) -> str:
        """The body less its title, up to the line `end`."""
        lines, title = self.outline.lines[:end], self.title_heading
        return "\n".join(lines[: title.line] + lines[title.start :] if title else lines)


def _names_a_section(heading: Heading) -> bool:
    return len(heading.text.split()) <= 3 and role_of(heading.text) is not None
