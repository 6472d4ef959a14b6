"""The file that `--out` names."""

import os
from pathlib import Path

from hardwon.workspace.atomic import write_atomic
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError, why
from hardwon.workspace.limits import MB
from hardwon.workspace.locks import write_lock
from hardwon.workspace.workspace import Workspace, read_file


def write_out(workspace: Workspace, typed: str, text: str, *, title: str, dry_run: bool = False) -> Change:
    """Only an earlier report, known by its `title`, is replaced: a slip could name a source file.

    The user may name any place, but a link that came with the repository may not lead out of it.
    """
    file = Path(os.path.normpath(workspace.start / os.path.expanduser(typed)))
    if file.is_relative_to(workspace.root):
        workspace.locate(file.relative_to(workspace.root).as_posix())
    change = Change(typed, read_file(file, 256 * MB, name=typed) if file.exists() else None, text)
    if change.before and change.before.text.strip() and f"\n{title}" not in f"\n{change.before.text}":
        raise HardwonError("exists, and is not an earlier report", path=typed, fix="Name another file, or remove it.")
    if not dry_run and not change.is_empty:
        with write_lock(workspace):
            try:
                write_atomic(file, text.encode(errors="replace"))
            except OSError as error:
                raise HardwonError(f"cannot be written: {why(error)}", path=typed) from error
    return change
