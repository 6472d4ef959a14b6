"""Which files guards may read, and their text on disk. The edit hook imports this, so it does not import git."""

import os
from collections.abc import Iterator, Sequence

from hardwon.documents import discovery
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def without_lessons(workspace: Workspace, paths: Sequence[str]) -> list[str]:
    """Lessons and proposals quote the very code that they warn of."""
    folders = (*(f"{folder}/".removeprefix("./") for folder in discovery.lesson_folders(workspace)), ".hardwon/")
    return [path for path in paths if not (path.startswith(folders) and path.lower().endswith(".md"))]


def texts_on_disk(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each path with its text. Binary files and links are left out; so is, with a note, what cannot be read."""
    for path in paths:
        file = os.path.join(workspace.root, path)
        if os.path.isfile(file) and not os.path.islink(file):
            try:
                if not is_binary(text := workspace.read(path).text):
                    yield path, text
            except HardwonError as error:
                workspace.reporter.note(f"skipped {error}")


def is_binary(text: str) -> bool:
    return "\0" in text[:8000]
