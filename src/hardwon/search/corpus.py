"""Everything that recall searches, as sources that can be stamped cheaply and read when they change."""

from hardwon.documents import discovery
from hardwon.documents.discovery import Stamp
from hardwon.libraries import sources as libraries
from hardwon.search import knowledge_files
from hardwon.search.entries import Entry
from hardwon.search.schema import Row, row_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def sources(workspace: Workspace) -> dict[str, Stamp]:
    """Each source by name. A lesson's name is its path. Every call of the hook runs this."""
    found = discovery.scan(workspace)
    found.update(knowledge_files.sources(workspace))
    found.update(libraries.sources(workspace))
    return found


def is_large(source: str) -> bool:
    return source.startswith(libraries.PREFIX)


class Reader:
    """Gives what a source holds now. For one that cannot be read, it gives the reason."""

    def __init__(self, workspace: Workspace) -> None:
        from hardwon.documents.lessons import Lessons

        self._workspace = workspace
        self._lessons = Lessons(workspace)

    def __call__(self, source: str) -> list[Row] | str:
        try:
            return [row_of(entry) for entry in self._entries(source)]
        except HardwonError as error:
            return str(error)

    def _entries(self, source: str) -> list[Entry]:
        from hardwon.search.lesson_entry import entry_of

        if source.startswith(libraries.PREFIX):
            return libraries.entries(self._workspace, source)
        if source.startswith(knowledge_files.PREFIXES):
            from hardwon.search import knowledge

            return knowledge.entries(self._workspace, source)
        lesson = self._lessons.load(source)
        return [entry_of(lesson)] if lesson else []
