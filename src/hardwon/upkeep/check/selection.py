"""The files that a user's paths stand for."""

import os
from collections.abc import Sequence

from hardwon.documents import discovery
from hardwon.documents.lessons import Lessons
from hardwon.workspace.errors import HardwonError


def chosen_files(lessons: Lessons, known: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Every lesson, or those at the paths as they were `typed`. Markdown named elsewhere is taken for lessons."""
    if not typed:
        return list(known)
    workspace, listed = lessons.workspace, set(known)
    homes = tuple(f"{folder}/" for folder in lessons.folders)
    chosen: set[str] = set()
    for name in typed:
        path = workspace.relative(name)
        if not workspace.exists(path):
            raise HardwonError("no such file or folder", path=name)
        is_home = f"{path}/".startswith(homes)
        if os.path.isdir(workspace.locate(path)):
            inside = [each for each in known if path == "." or each.startswith(f"{path}/")]
            is_apart = not (inside or is_home or path == "." or any(home.startswith(f"{path}/") for home in homes))
            chosen.update(discovery.scan_folders(workspace, [path], ("node_modules",)) if is_apart else inside)
        elif path in listed or (not is_home and path.lower().endswith(".md")):
            chosen.add(path)
        else:  # pre-commit hands over templates and archived lessons too
            workspace.reporter.note(f"{path} is not a lesson, and is not checked")
    return sorted(chosen)
