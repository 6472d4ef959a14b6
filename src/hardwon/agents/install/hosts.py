"""Where each host keeps its settings. A new host is one more entry in `HOSTS`."""

from typing import NamedTuple

from hardwon.agents.install.json_parts import Hooks, Server
from hardwon.agents.install.part import Part
from hardwon.agents.install.text_parts import TomlServer

# Where hardwon is not installed, this still succeeds. It means the same to sh and to PowerShell 5, which has no `||`.
HOOK_COMMAND = "hardwon hook; exit 0"
# Gemini shows stderr when stdout is empty: "command not found" at every step. PowerShell fails the `exec`, and goes on.
_QUIET_COMMAND = f"exec 2>/dev/null; {HOOK_COMMAND}"

_HANDLER = {"type": "command", "command": HOOK_COMMAND, "timeout": 10}
_SERVER = {"command": "hardwon", "args": ["mcp"]}
_STDIO = {"type": "stdio", **_SERVER}
_SHARED_SKILLS = ".agents/skills"
_ROOT_SERVER = Server(".mcp.json", "mcpServers", _STDIO)


class Host(NamedTuple):
    """`signs` show that a repository is used with it. Of `instructions`, the first that exists gets the pointer."""

    title: str
    signs: tuple[str, ...]
    instructions: tuple[str, ...]
    skills: str
    parts: tuple[Part, ...]
    next_step: str = ""


HOSTS = {
    "claude": Host(
        "Claude Code",
        signs=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
        instructions=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
        skills=".claude/skills",
        parts=(
            _ROOT_SERVER,
            Hooks(
                ".claude/settings.json",
                _HANDLER,
                {
                    "SessionStart": "",
                    "UserPromptSubmit": "",
                    "PostToolUse": "Bash|PowerShell|Edit|Write|MultiEdit|NotebookEdit",
                    "PostToolUseFailure": "Bash|PowerShell",
                },
            ),
        ),
        next_step="restart it, and accept the hardwon server when it asks.",
    ),
    "codex": Host(
        "Codex",
        signs=(".codex",),
        instructions=("AGENTS.md",),
        skills=_SHARED_SKILLS,
        parts=(
            TomlServer(".codex/config.toml"),
            Hooks(
                ".codex/hooks.json",
                {**_HANDLER, "commandWindows": "hardwon hook"},
                {"SessionStart": "", "UserPromptSubmit": "", "PostToolUse": "Bash|Edit|Write|apply_patch"},
            ),
        ),
        next_step="trust this folder, then trust the new hooks under /hooks.",
    ),
    "cursor": Host(
        "Cursor",
        signs=(".cursor", ".cursorrules"),
        instructions=("AGENTS.md",),
        skills=_SHARED_SKILLS,
        parts=(
            Server(".cursor/mcp.json", "mcpServers", {**_STDIO, "env": {"HARDWON_MCP_ROOT": "${workspaceFolder}"}}),
            Hooks(
                ".cursor/hooks.json",
                {"command": HOOK_COMMAND, "timeout": 10},
                {
                    "sessionStart": "",
                    "beforeSubmitPrompt": "",
                    "postToolUse": "Shell|Write",
                    "postToolUseFailure": "Shell",
                    "preCompact": "",
                },
                grouped=False,
                seed={"version": 1},
            ),
        ),
        next_step="enable the hardwon server in its MCP settings.",
    ),
    "gemini": Host(
        "Gemini CLI",
        signs=(".gemini", "GEMINI.md"),
        instructions=("GEMINI.md",),
        skills=_SHARED_SKILLS,
        parts=(
            Server(".gemini/settings.json", "mcpServers", _SERVER),
            Hooks(
                ".gemini/settings.json",
                {"name": "hardwon", **_HANDLER, "command": _QUIET_COMMAND, "timeout": 10_000},
                {
                    "SessionStart": "",
                    "BeforeAgent": "",
                    "AfterTool": "run_shell_command|write_file|replace",
                    "PreCompress": "manual",  # the automatic one comes every turn, needed or not
                },
            ),
        ),
        next_step="trust this folder.",
    ),
    "copilot": Host(
        "GitHub Copilot",
        signs=(
            ".github/copilot-instructions.md",
            ".github/copilot",
            ".github/instructions",
            ".github/hooks",
            ".vscode/mcp.json",
        ),
        instructions=("AGENTS.md", "CLAUDE.md"),
        skills=_SHARED_SKILLS,
        parts=(
            _ROOT_SERVER,
            Server(".vscode/mcp.json", "servers", _STDIO),
            Hooks(
                ".github/hooks/hardwon.json",
                {"type": "command", "command": HOOK_COMMAND, "timeoutSec": 10},
                {
                    "sessionStart": "",
                    "userPromptSubmitted": "",
                    "postToolUse": "bash|powershell|edit|create|str_replace_editor|apply_patch",
                    "preCompact": "",
                },
                grouped=False,
                seed={"version": 1},
            ),
        ),
        next_step="trust this folder.",
    ),
    "opencode": Host(
        "opencode",
        signs=("opencode.json", "opencode.jsonc", ".opencode"),
        instructions=("AGENTS.md", "CLAUDE.md"),
        skills=_SHARED_SKILLS,
        parts=(
            Server(
                "opencode.json",
                "mcp",
                {"type": "local", "command": ["hardwon", "mcp"], "timeout": 30_000},
                seed={"$schema": "https://opencode.ai/config.json"},
            ),
        ),
    ),
}

# A file that a host reads just as well under another name, which is used where it exists.
OTHER_NAMES = {"opencode.json": "opencode.jsonc"}
