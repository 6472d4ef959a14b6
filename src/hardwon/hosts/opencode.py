"""opencode. Its hooks are JavaScript plugins, so it gets only the MCP server and the skills."""

from hardwon.hosts.host import Host, McpSettings

HOST = Host(
    "opencode",
    "opencode",
    folder=".opencode",
    markers=("opencode.json", "opencode.jsonc", ".opencode"),
    home_folders=(".opencode", ".config/opencode"),
    instructions=("AGENTS.md", "CLAUDE.md"),
    servers=(
        McpSettings(
            "opencode.json",
            "mcp",
            {"type": "local", "command": ["hardwon", "mcp"], "timeout": 30_000},
            seed={"$schema": "https://opencode.ai/config.json"},
            other_path="opencode.jsonc",
        ),
    ),
)
