"""The hosts that hardwon knows. A new host is one module beside this one, one row here, and one in `senders.py`."""

from hardwon.hosts import claude_code, codex, copilot, cursor, gemini, opencode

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
