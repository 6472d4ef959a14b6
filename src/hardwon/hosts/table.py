"""The hosts that hardwon knows. A new host is one module beside this one, and one row here."""

from collections.abc import Iterator
from pathlib import Path

from hardwon.analysis.conversation import Event
from hardwon.hosts import claude_code, codex, copilot, cursor, gemini, opencode
from hardwon.hosts.hook_events import Payload
from hardwon.hosts.host import Host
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


def sender_of(payload: Payload) -> Host:
    """Only the payload can tell, since Cursor and Copilot also run the hooks in Claude Code's settings.

    The others copy Claude Code's payload and add to it, so one that no host claims is Claude Code's.
    """
    return next((host for host in HOSTS.values() if host.is_sender(payload)), claude_code.HOST)


def read_transcript(file: Path) -> Iterator[Event]:
    """The events of any host's transcript, a line at a time. No format is stable, so what is unknown is skipped."""
    readers = [host.transcript_reader() for host in HOSTS.values() if host.transcript_reader]
    for line in lines_of(file):
        for reader in readers:
            try:
                yield from reader.read(line)
            except (ValueError, TypeError, AttributeError, KeyError, RecursionError):  # not a shape that it knows
                continue
