"""The hosts' transcripts: where each keeps them, and the events in them. A host is one module here."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from hardwon.analysis.conversation import Event, WorkingFolder
from hardwon.hosts.transcripts import claude_code, codex, copilot, cursor, gemini
from hardwon.hosts.transcripts.reading import Transcript, records_of

__all__ = ["TITLES", "Transcript", "find_transcripts", "read_transcript"]

TITLES = "Claude Code, Codex, Gemini CLI, Copilot CLI or Cursor"

_READERS = (claude_code.Reader, codex.Reader, gemini.Reader, copilot.Reader, cursor.Reader)
_FINDERS = (claude_code.find, codex.find, gemini.find, copilot.find)  # Cursor's have no results to learn from


def read_transcript(file: Path, seen: set[str] | None = None, damaged: list[int] | None = None) -> Iterator[Event]:
    """The events of any host's transcript. No format is stable, so each reader skips what it does not know.

    A resumed conversation repeats another's records. `seen` collects their ids, so that each is read once.
    `damaged` collects the numbers of the lines that are not JSON.
    """
    readers = [reader() for reader in _READERS]
    for record in records_of(file, damaged):
        if seen is not None and isinstance(record, dict) and isinstance(name := record.get("uuid"), str):
            if name in seen:
                continue
            seen.add(name)
        for reader in readers:
            with contextlib.suppress(ValueError, TypeError, AttributeError, LookupError, RecursionError):
                yield from reader.read(record)


def find_transcripts(roots: Sequence[Path]) -> list[Transcript]:
    """Those of the conversations that took place in these work trees, oldest first."""
    found = []
    for transcript in dict.fromkeys(each for find in _FINDERS for root in roots for each in find(root)):
        with contextlib.suppress(OSError):
            folders = (event.path for event in read_transcript(transcript.file) if isinstance(event, WorkingFolder))
            folder = transcript.folder or next(folders, "")
            if any(map(Path(folder).is_relative_to, roots)):
                found.append(transcript._replace(folder=folder, modified=transcript.file.stat().st_mtime))
    return sorted(found, key=lambda each: each.modified)
