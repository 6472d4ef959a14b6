"""Other repositories' lessons, as sources of the index. The hook imports this, so it imports little.

Nothing here contacts a remote or writes: that is `manage`'s job.
"""

from typing import TYPE_CHECKING

from hardwon.documents.discovery import Stamp
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.lesson import Lesson
    from hardwon.search.entries import Entry

PREFIX = "library:"  # of a source's name


def sources(workspace: Workspace) -> dict[str, Stamp]:
    """One source for each library that the settings name, this user has accepted, and the cache holds."""
    named = workspace.settings.libraries
    if not named:
        return {}
    from hardwon.libraries.ledger import copies_in_use

    return {PREFIX + name: (copy.made, 0, copy.lessons) for name, copy in copies_in_use(workspace, named).items()}


def entries(workspace: Workspace, source: str) -> "list[Entry]":
    """The lessons of one of `sources`. Their paths read `NAME:PATH`."""
    from hardwon.libraries.reading import entries_of

    return entries_of(workspace, source.removeprefix(PREFIX))


def find_lesson(workspace: Workspace, name: str) -> "tuple[str, Lesson] | None":
    """The library and the lesson that `LIBRARY:PATH` or `LIBRARY:SLUG` means; None if `name` is not of that form.

    The lesson's `path` is the one that hits show, and is no file in this repository.
    """
    library, colon, rest = name.partition(":")
    if not colon or library not in workspace.settings.libraries:
        return None
    from hardwon.libraries.reading import open_lesson

    return library, open_lesson(workspace, library, rest)


def note_unused(workspace: Workspace) -> None:
    """Tell a person who searches which of the settings' libraries are left out."""
    named = workspace.settings.libraries
    used = sources(workspace)
    if unused := [name for name in named if PREFIX + name not in used]:
        from hardwon.workspace.text import shorten

        which = "the library" if len(unused) == 1 else "the libraries"
        listed = shorten(", ".join(unused), 80)
        workspace.reporter.note(f"searched without {which} {listed}: `hardwon library list` says why")
