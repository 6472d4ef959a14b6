"""What a conversation has been shown and has gone through, kept outside it so that it survives compaction.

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

from hardwon.workspace import Workspace, append_record, os_reason

DUPLICATE_SECONDS = 10  # copies of one event arrive within a host's timeout
_MAX_IDLE_SECONDS = 14 * 86_400
_JOURNAL_BYTES = 128_000


class Memory:
    """Where the state folder cannot be written, nothing is remembered and every claim is granted."""

    def __init__(self, workspace: Workspace, conversation: str, subagent: str = "") -> None:
        self._reporter = workspace.reporter
        self.name = _file_name(conversation or time.strftime("%Y-%m-%d"))
        self._folder = workspace.state_dir / "conversations" / self.name
        self._shown_prefix = f"told-{_file_name(subagent)}-"  # a subagent has a context of its own

    def claim_message(self, key: str, strength: int = 0) -> bool:
        """True for the first caller with this key and strength, and again after the conversation is compacted.

        It claims the weaker strengths too.
        """
        is_new = self._create(self._message_file(key, strength))
        for weaker in range(strength if is_new else 0):
            self._create(self._message_file(key, weaker))
        return is_new

    def was_shown(self, key: str) -> bool:
        return os.path.exists(self._folder / self._message_file(key))

    def claim_once(self, key: str) -> bool:
        """True only for the first caller with this key in the whole conversation."""
        return self._create(f"once-{_file_name(key)}")

    def forget_messages(self, *, unless_recent: str = "") -> None:
        """After compaction. The claim `unless_recent` stays if a second copy of this event has just made it."""
        kept = self._message_file(unless_recent)
        repositories = self._folder.parents[2]  # one conversation can work in several
        for file in repositories.glob(f"*/conversations/{self.name}/{self._shown_prefix}*"):
            with contextlib.suppress(OSError):
                if file.name != kept or time.time() - file.stat().st_mtime > DUPLICATE_SECONDS:
                    file.unlink()

    def hold(self, slot: str, value: object) -> None:
        """Keep a value until it is taken, in place of the slot's last."""
        from hardwon.workspace import write_atomic

        try:
            self._make_folder()
            write_atomic(self._slot_file(slot), json.dumps(value).encode(), durable=False)
        except OSError as error:
            self._cannot_write(error)

    def has(self, slot: str) -> bool:
        return os.path.exists(self._slot_file(slot))

    def take(self, slot: str) -> Any:
        """What the slot held, or None."""
        mine = self._folder / f"taken-{os.getpid()}"
        try:
            self._slot_file(slot).replace(mine)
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

    def _slot_file(self, slot: str) -> Path:
        return self._folder / f"held-{_file_name(slot)}"

    def _message_file(self, key: str, strength: int = 0) -> str:
        return f"{self._shown_prefix}{_file_name(key)}{'+' * strength}"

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
        self._reporter.note(f"{self._folder} cannot be written, so lessons may be repeated: {os_reason(error)}")


def _is_idle(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _MAX_IDLE_SECONDS


def _file_name(text: str) -> str:
    """A file name for any text. Two checksums, because hashlib is slow to import."""
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
