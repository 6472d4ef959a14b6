"""The lessons in a library's copy."""

from pathlib import Path

from hardwon.documents import discovery
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.libraries import ledger
from hardwon.search.entries import Entry
from hardwon.search.standing import slug_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.settings import Settings
from hardwon.workspace.workspace import Workspace


class Shelf(Workspace):
    """A library's files, rooted exactly here. Nothing outside is read, and its faults are not this user's to mend."""

    def __init__(self, root: Path, folder: str | None = None) -> None:
        super().__init__(root, Reporter(lambda note: None))
        self.root = self.start
        self._folder = folder

    @property
    def settings(self) -> Settings:
        return super().settings if self._folder is None else Settings(folder=self._folder)


def folder_named_in(root: Path) -> str:
    """The lessons' folder that a library's own settings name. Broken settings leave the usual ones."""
    try:
        return discovery.chosen_folder(Shelf(root))
    except HardwonError:
        return ""


def entries_of(workspace: Workspace, library: str) -> list[Entry]:
    """What a lesson says of files, symbols, guards and other lessons is about its own repository, and is left out."""
    from hardwon.search.lesson_entry import entry_of

    own = [entry_of(lesson) for lesson in _lessons_of(workspace, library)]
    replaced = {slug for entry in own for slug in entry.supersedes if slug != slug_of(entry.card.path)}
    found = []
    for entry in own:
        card = entry.card
        status = card.status or ("superseded" if slug_of(card.path) in replaced else "")
        card = card._replace(path=f"{library}:{card.path}", origin=library, status=status, guards=())
        found.append(entry._replace(card=card, paths=(), symbols=(), supersedes=()))
    return found


def open_lesson(workspace: Workspace, library: str, name: str) -> Lesson:
    lessons = _lessons_of(workspace, library)
    try:
        lesson = lessons.find(name)
    except HardwonError as error:
        fix = "`hardwon recall` finds one by its words." if "hardwon list" in error.fix else error.fix
        raise HardwonError(
            f"{error.cause} in the library {library}", fix=fix.replace("\n  ", f"\n  {library}:")
        ) from None
    return Lesson(Document(f"{library}:{lesson.path}", lesson.document.source), f"{library}:{lesson.folder}")


def _lessons_of(workspace: Workspace, library: str) -> Lessons:
    named = {name: given for name, given in workspace.settings.libraries.items() if name == library}
    copy = ledger.copies_in_use(workspace, named).get(library)
    if copy is None or not copy.root.is_dir():
        raise HardwonError(f"the library {library} is not in use here", fix="`hardwon library list` says why.")
    return Lessons(Shelf(copy.root, copy.folder))
