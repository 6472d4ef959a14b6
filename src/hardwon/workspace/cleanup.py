"""Removing the caches and state of work trees that are gone. The hook imports this."""

import contextlib
import os
import time
from pathlib import Path

from hardwon.workspace import places
from hardwon.workspace.workspace import Workspace

_DAY = 86_400
IDLE_SECONDS = 14 * _DAY
BACKUP_SECONDS = 30 * _DAY
_ROOTS = "work-trees"  # in the state folder: a file for each work tree, named by its key and holding its path
_EXPIRING = ("conversations", "runs", "backups")  # these go in time even if the work tree is still there


def clean_up(workspace: Workspace) -> None:
    """Note where this work tree is and, once a day, look at the others. It never fails."""
    roots = places.state_home() / _ROOTS
    with contextlib.suppress(OSError):
        if not (roots / workspace.key).exists():
            roots.mkdir(parents=True, exist_ok=True)
            (roots / workspace.key).write_bytes(os.fsencode(workspace.root))
        last_look = roots / ".looked"
        if last_look.exists() and abs(time.time() - last_look.stat().st_mtime) < _DAY:
            return
        last_look.touch()
        caches, states = places.cache_home() / "repos", places.state_home() / "repos"
        for key in {entry.name for folder in (caches, states, roots) for entry in folder.glob("*-*")}:
            with contextlib.suppress(OSError):
                _clean(roots / key, caches / key, states / key)


def _clean(note: Path, cache: Path, state: Path) -> None:
    """With no `note` the work tree's place is unknown, so only what expires or can be rebuilt is removed."""
    is_known = note.exists()
    is_gone = is_known and not os.path.exists(os.fsdecode(note.read_bytes()))
    if is_gone or not is_known:
        _remove_if_idle(cache, IDLE_SECONDS)
    for part in state.glob("*"):
        if is_gone or part.name in _EXPIRING:
            _remove_if_idle(part, BACKUP_SECONDS if part.name == "backups" else IDLE_SECONDS)
    if is_gone and not cache.exists():
        with contextlib.suppress(FileNotFoundError):
            state.rmdir()  # it raises while anything is left, and then the note stays
        note.unlink()


def _remove_if_idle(path: Path, seconds: int) -> None:
    if not path.exists() or any(time.time() - each.lstat().st_mtime < seconds for each in (path, *path.rglob("*"))):
        return
    if path.is_dir():
        import shutil

        shutil.rmtree(path)
    else:
        path.unlink()
