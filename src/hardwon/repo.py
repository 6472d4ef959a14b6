"""The public library."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardwon.capture import Match, OnDuplicate, Options, Outcome
from hardwon.search import Hit, Search
from hardwon.upkeep import warned
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.draft import Draft
    from hardwon.upkeep import Drift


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
        """The best lessons for an error, a log or a question, best first. Heed `confident`: the best may be poor."""
        with self._turn:
            return warned(self._workspace, self._search.recall(text, limit))

    def overlap(self, draft: "Draft | Mapping[str, Any]") -> list[Match]:
        """The lessons that a draft may repeat, best first. The draft need not be complete."""
        from hardwon.capture import find_duplicates
        from hardwon.documents.draft import as_draft

        with self._turn:
            return [
                match for match in find_duplicates(self._workspace, as_draft(draft), self._search) if not match.origin
            ]

    def capture(
        self,
        draft: "Draft | Mapping[str, Any]",
        *,
        on_duplicate: OnDuplicate | None = None,
        into: str = "",
        auto: bool = False,
        force: bool = False,
        wait: float = 0,
        commit: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        """Write a draft as a lesson, or say why not. The options are those of `hardwon capture`."""
        from hardwon.capture import capture_draft

        options = Options(
            on_duplicate=on_duplicate, into=into, auto=auto, force=force, wait=wait, commit=commit, dry_run=dry_run
        )
        with self._turn:
            return capture_draft(self._workspace, draft, options, self._search)

    def drift(self) -> list["Drift"]:
        """The references in lessons that no longer hold."""
        from hardwon.upkeep import find_drift

        return find_drift(self._workspace)
