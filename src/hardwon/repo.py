"""The public library."""

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from hardwon.search.engine import Search
from hardwon.search.hit import Hit
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.upkeep.drift import Drift


class Repo:
    """The lessons of the repository that holds `path`. Keep one for many calls: it follows the files."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self._workspace = Workspace(path)
        self._search = Search(self._workspace)
        self._turn = threading.Lock()

    @property
    def root(self) -> Path:
        return self._workspace.root

    def recall(self, text: str, limit: int = 5) -> list[Hit]:
        """The best lessons for an error, a log or a question."""
        with self._turn:
            return self._search.recall(text, limit)

    def drift(self) -> list["Drift"]:
        """The references in lessons that no longer hold."""
        from hardwon.upkeep.drift import find_drift

        return find_drift(self._workspace)
