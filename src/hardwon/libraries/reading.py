"""The lessons in a library's copy."""

from pathlib import Path
from typing import NamedTuple

from hardwon.documents import discovery
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.usual_places import C31_FOLDER, SHARED_FOLDER, is_markdown
from hardwon.libraries import ledger
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.settings import Settings
from hardwon.workspace.workspace import Workspace


class LibraryWorkspace(Workspace):
    """A library's files. No parent folder is searched for a root, and its warnings are not shown to this user."""

    def __init__(self, root: Path, folder: str | None = None) -> None:
        super().__init__(root, Reporter(lambda note: None))
        self.root = self.start
        self._folder = folder

    @property
    def settings(self) -> Settings:
        return super().settings if self._folder is None else Settings(folder=self._folder)


class LibraryLessons(Lessons):
    """Only what is in a library's main folders. Its logs and its packages' lessons are about its own code."""

    def __init__(self, root: Path, folder: str) -> None:
        super().__init__(LibraryWorkspace(root, folder), look_around=False)

    def all_paths(self) -> list[str]:
        places = self.places
        return [path for path in super().all_paths() if not (places.is_entry_file(path) or places.base_of(path))]


def folder_to_read(root: Path) -> str:
    """As `folder_named_in`, for a folder on disk, which may be a lessons' folder itself."""
    return folder_named_in(root) or ("." if _is_a_lessons_folder(root) else "")


def _is_a_lessons_folder(root: Path) -> bool:
    """Whether it is no repository, and is called `solutions` or has Markdown files of its own."""
    if (root / ".git").exists():
        return False
    if root.name == "solutions":
        return True
    has_notes = any(is_markdown(file.name) and file.stem.lower() != "readme" for file in root.glob("*"))
    return has_notes and not any((root / folder).is_dir() for folder in (SHARED_FOLDER, C31_FOLDER))


def folder_named_in(root: Path) -> str:
    """The lessons' folder that a library's own settings name. Broken settings leave the usual ones."""
    try:
        return discovery.chosen_folder(LibraryWorkspace(root))
    except HardwonError:
        return ""


class FoundLesson(NamedTuple):
    origin: str  # the library, or empty for the repository's own
    lesson: Lesson


def open_lesson(workspace: Workspace, name: str) -> FoundLesson:
    """The repository's own lesson by path or slug, or a library's by `LIBRARY:` and either.

    The `path` of a library's lesson is the one that hits show, and is no file in this repository.
    """
    library, colon, rest = name.partition(":")
    if not colon or library not in ledger.named_libraries(workspace):
        return FoundLesson("", Lessons(workspace).find(name, entries=True))
    lessons = lessons_of(workspace, library)
    try:
        lesson = lessons.find(rest)
    except HardwonError as error:
        fix = "`hardwon recall` finds one by its words." if "hardwon list" in error.fix else error.fix
        fix = fix.replace("\n  ", f"\n  {library}:")
        raise HardwonError(f"{error.cause} in the library {library}", fix=fix) from None
    document = Document(f"{library}:{lesson.path}", lesson.document.source)
    return FoundLesson(library, Lesson(document, f"{library}:{lesson.folder}"))


def lessons_of(workspace: Workspace, library: str) -> Lessons:
    copy = ledger.copies_in_use(workspace, only=library).get(library)
    if copy is None or not copy.root.is_dir():
        raise HardwonError(f"the library {library} is not in use here", fix="`hardwon library list` says why.")
    return LibraryLessons(copy.root, copy.folder)
