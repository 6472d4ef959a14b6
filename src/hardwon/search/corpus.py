"""Everything that recall searches, as sources that can be stamped cheaply and read when they change."""

from hardwon.documents import discovery
from hardwon.documents.discovery import Stamp
from hardwon.search.entries import Entry
from hardwon.workspace.workspace import Workspace


def sources(workspace: Workspace) -> dict[str, Stamp]:
    """Each source by name. A lesson's name is its path. Every call of the hook runs this."""
    return discovery.scan(workspace)


def entries(workspace: Workspace, source: str) -> list[Entry]:
    """What one source holds now. One that cannot be read raises `HardwonError`."""
    from hardwon.documents.lessons import Lessons
    from hardwon.search.lesson_entry import entry_of

    lesson = Lessons(workspace).load(source)
    return [entry_of(lesson)] if lesson else []
