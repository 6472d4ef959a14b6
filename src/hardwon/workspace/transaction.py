"""The last step of a command that edits the glossary, the catalog or the proposals."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hardwon.workspace.changes import Change, apply
from hardwon.workspace.locks import write_lock
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class WriteMode:
    """`--dry-run` and `--commit`."""

    dry_run: bool = False
    commit: bool = False

    def lock(self, workspace: Workspace) -> contextlib.AbstractContextManager[None]:
        """Hold this from reading a file to writing it."""
        if self.commit:
            workspace.git.require("--commit")
        return contextlib.nullcontext() if self.dry_run else write_lock(workspace)

    def make(self, workspace: Workspace, changes: Sequence[Change], subject: str, op: str) -> str:
        """Make the changes unless this is a dry run, and return the id of the commit if one was made."""
        if self.dry_run:
            return ""
        paths = apply(workspace, changes)
        if self.commit and paths:
            paths = [real_path(workspace, path) for path in paths]  # what a link leads to is what was written
            tracked = workspace.git.paths("ls-files", "-z", "--", *paths)
            paths = [path for path in paths if path in tracked or workspace.exists(path)]
        return workspace.git.commit(paths, subject, op) if self.commit and paths else ""


WRITE = WriteMode()


def real_path(workspace: Workspace, path: str) -> str:
    """`path` once its links are followed. It must lie in the repository."""
    return Path(os.path.realpath(workspace.root / path)).relative_to(workspace.root).as_posix()
