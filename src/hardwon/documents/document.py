"""Any Markdown file, parsed: its frontmatter and its outline."""

from functools import cached_property

from hardwon.documents.frontmatter import Frontmatter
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
        """The H1, if it comes before every other heading."""
        headings = self.outline.headings
        return headings[0] if headings and headings[0].level == 1 else None
