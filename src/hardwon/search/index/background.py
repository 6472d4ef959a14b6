"""Catching up on the index and the embeddings in a process of its own, so that no caller has to wait."""

import contextlib
import os

from hardwon.documents import survey
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.processes import is_alive, start_detached
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace


def start(workspace: Workspace) -> bool:
    """Return whether such a process is now running. None is started if the cache cannot be written."""
    with contextlib.suppress(OSError, ValueError):
        if is_alive(int((workspace.cache_dir / "background.lock.pid").read_text())):
            return True
    with contextlib.suppress(OSError):
        workspace.cache_dir.mkdir(parents=True, exist_ok=True)
        if os.access(workspace.cache_dir, os.W_OK):
            start_detached("hardwon.search.index.background", str(workspace.root), cwd=workspace.cache_dir)
            return True
    return False


def start_if_survey_is_due(workspace: Workspace) -> None:
    """For the start of a conversation: the hook learns of new places that hold lessons without looking itself."""
    if os.path.exists(workspace.root / ".git") and survey.is_due(workspace):
        start(workspace)


def _work(root: str) -> None:
    from hardwon.search.engine import Search
    from hardwon.workspace.locks import file_lock

    if hasattr(os, "nice"):
        os.nice(10)
    workspace = Workspace(root, Reporter(lambda _: None))
    with contextlib.suppress(HardwonError), file_lock(workspace.cache_dir / "background.lock", "the index", 0):
        Search(workspace, download=False).build()


if __name__ == "__main__":
    import sys

    _work(sys.argv[1])
