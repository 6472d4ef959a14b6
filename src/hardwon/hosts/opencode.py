"""opencode. Its hooks are JavaScript, so a small plugin sends its events to the hook in Claude Code's form."""

from pathlib import Path

from hardwon.hosts.hook_events import HookEvent, Payload, as_object, read_event, text_at
from hardwon.hosts.host import Host, McpSettings

_SERVER = {"type": "local", "command": ["hardwon", "mcp"]}


def _read_event(payload: Payload) -> HookEvent:
    event = read_event(payload, _read_result, tools={"patch": "edit"})
    if folder := text_at(as_object(payload.get("tool_input")), "workdir"):
        event = event._replace(folders=(str(Path(*event.folders[:1], folder)), *event.folders))
    # The plugin can add text only to a prompt or to a tool's result.
    return event._replace(reaches_model=False) if event.kind in ("commit", "stop") else event


def _read_result(result: object) -> tuple[str, int] | None:
    """A command that timed out, was stopped or went to the background has no exit status."""
    status = as_object(result).get("exit")
    output = text_at(as_object(result), "output").removesuffix(f"Exited with code {status}")
    return (output, status) if isinstance(status, int) else None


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
            {**_SERVER, "timeout": 30_000},
            seed={"$schema": "https://opencode.ai/config.json"},
            other_path="opencode.jsonc",
            newer=("servers", _SERVER),
        ),
    ),
    plugin=".opencode/plugins/hardwon.js",
    plugin_source=lambda: Path(__file__).with_name("opencode_plugin.js").read_text("utf-8"),
    read_event=_read_event,
    reply=lambda event, reply: reply._asdict(),
)
