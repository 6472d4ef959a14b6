"""Listing and forgetting workarounds."""

import time

from hardwon.workarounds.store import Observation, Store, Workaround, distinct
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def list_workarounds(workspace: Workspace) -> list[Workaround]:
    """Those that hold, the costliest first."""
    return distinct(Store(workspace).current())


def find_workaround(workspace: Workspace, name: str) -> Workaround:
    """By its id, or by the start of it."""
    found = [each for each in Store(workspace).current() if name and each.id.startswith(name.lower())]
    if len(found) != 1:
        cause = f"{name!r} fits {len(found)} workarounds" if found else f"there is no workaround {name!r}"
        raise HardwonError(cause, fix="`hardwon workarounds` lists their ids.")
    return found[0]


def forget_workaround(workspace: Workspace, name: str, *, dry_run: bool = False) -> Workaround:
    """It is not learned again."""
    workaround, store = find_workaround(workspace, name), Store(workspace)
    if not dry_run:
        store.add(Observation(workaround.rule, "forgotten", time=time.time()))
        if any(each.id == workaround.id for each in Store(workspace).current()):
            raise HardwonError("cannot be written, so nothing was forgotten", path=str(store.folder))
    return workaround
