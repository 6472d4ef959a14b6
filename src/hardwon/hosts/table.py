"""The hosts that hardwon knows. A new host is one module beside this one, one row here, and one in `senders.py`."""

from collections.abc import Iterator
from pathlib import Path

from hardwon.analysis.conversation import Event
from hardwon.hosts import claude_code, codex, copilot, cursor, gemini, opencode
from hardwon.hosts.transcripts import lines_of

HOSTS = {
    host.name: host
    for host in (
        claude_code.HOST,
        codex.HOST,
        cursor.HOST,
        gemini.HOST,
        copilot.HOST,
        opencode.HOST,
    )
}


def read_transcript(file: Path) -> Iterator[Event]:
    """The events of any host's transcript, a line at a time. No format is stable, so what is unknown is skipped."""
    readers = [host.transcript_reader() for host in HOSTS.values() if host.transcript_reader]
    for line in lines_of(file):
        for reader in readers:
            try:
                yield from reader.read(line)
            except (ValueError, TypeError, AttributeError, KeyError, RecursionError):  # not a shape that it knows
                continue
