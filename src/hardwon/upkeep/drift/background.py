"""Read the diffs of a long history into the cache, so that no recall has to wait for them."""

import contextlib

from hardwon.upkeep.drift.removals import Removals
from hardwon.upkeep.drift.survey import Survey
from hardwon.workspace.errors import BusyError
from hardwon.workspace.locks import named_lock
from hardwon.workspace.workspace import Workspace

if __name__ == "__main__":
    workspace = Workspace()
    with contextlib.suppress(BusyError), named_lock(workspace, "drift", "the history cache", 0):
        Removals(Survey(workspace).history).read()
