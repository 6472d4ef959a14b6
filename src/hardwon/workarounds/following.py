"""Following a conversation that is under way, in which each event comes in a process of its own."""

import contextlib
import os
import time
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hardwon.workspace.cache import JsonCache
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.workarounds.learner import Learner

_MAX_PAUSE_SECONDS = 1_800  # in a longer one, a person may have mended anything
_MAX_IDLE_SECONDS = 7 * 86_400


class Followed:
    """A subagent's commands are followed apart, and count towards its conversation."""

    def __init__(self, workspace: Workspace, conversation: str, subagent: str = "") -> None:
        self._workspace, self._conversation = workspace, conversation or time.strftime("%Y-%m-%d")
        name = zlib.crc32(f"{self._conversation} {subagent}".encode(errors="replace"))
        self._saved = JsonCache(workspace.state_dir / "workarounds" / f"{name:08x}.json")

    @property
    def last_event(self) -> float:
        """When the last event was that left something to follow, or 0."""
        try:
            return self._saved.file.stat().st_mtime
        except OSError:
            return 0

    @property
    def is_blank(self) -> bool:
        """Whether nothing is open and nothing is known, so that only a failure can matter."""
        return not self.last_event and not os.path.exists(self._workspace.shared_state_dir / "workarounds")

    @contextlib.contextmanager
    def learner(self) -> Iterator["Learner"]:
        from hardwon.workarounds.learner import Learner
        from hardwon.workarounds.store import Store

        before = self._saved.load()
        is_stale = time.time() - self.last_event > _MAX_PAUSE_SECONDS
        learner = Learner(Store(self._workspace), self._conversation, before | ({"open": []} if is_stale else {}))
        yield learner
        with contextlib.suppress(OSError):
            if not learner.state:
                self._saved.file.unlink()
            elif learner.has_changed:
                self._saved.file.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._saved.save(learner.state)

    def remove_idle(self) -> None:
        """Remove what other conversations left long ago."""
        for file in self._saved.file.parent.glob("*.json"):
            with contextlib.suppress(OSError):
                if time.time() - file.stat().st_mtime > _MAX_IDLE_SECONDS:
                    file.unlink()
