"""What a conversation has been told and has gone through.

A hook that is registered twice runs twice at once, and neither copy may wait. So there is no lock: a claim is a
file that only one of them can create, a held message is taken by renaming it, and the journal is only appended to.
"""

import contextlib
import json
import os
import time
import zlib
from pathlib import Path
from typing import Any

from hardwon.workspace import Workspace, append_record, why

TWIN_SECONDS = 10  # copies of one event arrive within a host's timeout
_KEPT_SECONDS = 14 * 86_400
_JOURNAL_BYTES = 128_000


class Memory:
    """Where the state folder cannot be written, nothing is remembered and every claim is granted."""

    def __init__(self, workspace: Workspace, conversation: str, subagent: str = "") -> None:
        self._reporter = workspace.reporter
        self._folder = workspace.state_dir / "conversations" / _name(conversation or time.strftime("%Y-%m-%d"))
        self._told = f"told-{_name(subagent)}-"  # a subagent has a context of its own

    def tell(self, key: str) -> bool:
        """Claim the right to say something, which is had once until the conversation is compacted."""
        return self._create(self._told + _name(key))

    def once(self, key: str) -> bool:
        """Claim the right to do something, which is had once in the whole conversation."""
        return self._create(f"once-{_name(key)}")

    def forget(self, *, unless_just_told: str = "") -> None:
        """The model no longer has what it was told."""
        spared = self._told + _name(unless_just_told)
        for file in self._folder.glob(f"{self._told}*"):
            with contextlib.suppress(OSError):
                if file.name != spared or time.time() - file.stat().st_mtime > TWIN_SECONDS:
                    file.unlink()

    def hold(self, slot: str, value: object) -> None:
        """Keep a value until it is taken, in place of the slot's last."""
        from hardwon.workspace import write_atomic

        try:
            self._make_folder()
            write_atomic(self._folder / f"held-{slot}", json.dumps(value).encode(), durable=False)
        except OSError as error:
            self._cannot_write(error)

    def take(self, slot: str) -> Any:
        """What the slot held, or None."""
        mine = self._folder / f"taken-{os.getpid()}"
        try:
            (self._folder / f"held-{slot}").replace(mine)
            data = mine.read_bytes()
            mine.unlink()
            return json.loads(data)
        except (OSError, ValueError):
            return None

    def append(self, record: dict[str, Any]) -> None:
        with contextlib.suppress(OSError):  # appending reports it
            self._make_folder()
        append_record(self._folder / "journal.jsonl", record, self._reporter)

    def records(self) -> list[Any]:
        """The journal's latest records, oldest first. A torn line is passed over."""
        try:
            with (self._folder / "journal.jsonl").open("rb") as journal:
                journal.seek(max(journal.seek(0, os.SEEK_END) - _JOURNAL_BYTES, 0))
                lines = journal.read().decode(errors="replace").splitlines()
        except OSError:
            return []
        found = []
        for line in lines:
            with contextlib.suppress(ValueError):
                found.append(json.loads(line))
        return found

    def sweep(self) -> None:
        """Remove the conversations that have long been idle."""
        for folder in self._folder.parent.glob("*"):
            with contextlib.suppress(OSError):
                if folder != self._folder and _is_idle(folder) and all(map(_is_idle, folder.iterdir())):
                    for file in folder.iterdir():
                        file.unlink()
                    folder.rmdir()

    def _create(self, name: str) -> bool:
        file = self._folder / name
        try:
            self._make_folder()
            file.touch(exist_ok=False)
        except OSError as error:
            if os.path.exists(file):
                return False
            self._cannot_write(error)
        return True

    def _make_folder(self) -> None:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)

    def _cannot_write(self, error: OSError) -> None:
        self._reporter.note(f"{self._folder} cannot be written, so lessons may be repeated: {why(error)}")


def _is_idle(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _KEPT_SECONDS


def _name(text: str) -> str:
    """A file name for any text. Two checksums, because hashlib is slow to import."""
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
