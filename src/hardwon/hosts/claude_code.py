"""Claude Code."""

import re

from hardwon.hosts.hook_events import read_event, read_result
from hardwon.hosts.host import HOOK_HANDLER, STDIO_SERVER, HookSettings, Host, McpSettings

WENT_TO_BACKGROUND = (
    r"Command (?:[^\n]{0,80}was moved to the background|running in background|was manually backgrounded)"
)


def _read_result(result: object) -> tuple[str, int | None] | None:
    """A result gives no status. It needs none, since a command that fails fires another event."""
    ended = read_result(result)
    if ended and ended[0].startswith("Command ") and re.match(WENT_TO_BACKGROUND, ended[0]):
        return None
    return (ended[0], ended[1] or 0) if ended and result and isinstance(result, dict) else ended


HOST = Host(
    "claude",
    "Claude Code",
    folder=".claude",
    markers=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    home_folders=(".claude",),
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
    own_instructions="CLAUDE.md",
    personal_instructions="CLAUDE.local.md",
    skills=".claude/skills",
    servers=(McpSettings(".mcp.json", "mcpServers", STDIO_SERVER),),
    hooks=HookSettings(
        ".claude/settings.json",
        HOOK_HANDLER,
        {
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Bash|PowerShell|Edit|Write|MultiEdit|NotebookEdit",
            "PostToolUseFailure": "Bash|PowerShell",
            "SubagentStart": "",
            "UserPromptExpansion": "",
            "PreToolUse": "ExitPlanMode",
            "Stop": "",
        },
        extra=[("PreToolUse", shell, {"if": f"{shell}(git *commit*)"}) for shell in ("Bash", "PowerShell")],
    ),
    next_step="restart it, and accept the hardwon server when it asks.",
    read_event=lambda payload: read_event(payload, _read_result),
)
