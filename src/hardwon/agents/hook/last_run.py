"""When the hook last ran for each host, which shows whether a host really calls it. It is an empty file's time."""

import contextlib

from hardwon.workspace import Workspace

_FOLDER = "hook-ran"


def note_run(workspace: Workspace, host: str) -> None:
    folder = workspace.shared_state_dir / _FOLDER
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / host).touch()


def last_run(workspace: Workspace, host: str) -> float | None:
    """In seconds since the epoch, in any work tree of this repository. None if it never has."""
    try:
        return (workspace.shared_state_dir / _FOLDER / host).stat().st_mtime
    except OSError:
        return None
