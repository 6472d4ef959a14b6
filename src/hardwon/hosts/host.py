"""What hardwon needs to know of a host. Each host's module fills in one `Host`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from hardwon.hosts.hook_events import HookEvent, Payload, Reply, nested_reply, read_event

# This succeeds even where hardwon is not installed. It means the same to sh and to PowerShell 5, which has no `||`.
HOOK_COMMAND = "hardwon hook; exit 0"
HOOK_HANDLER = {"type": "command", "command": HOOK_COMMAND, "timeout": 10}
SERVER = {"command": "hardwon", "args": ["mcp"]}
STDIO_SERVER = {"type": "stdio", **SERVER}


class McpSettings(NamedTuple):
    """Where the MCP server is registered."""

    path: str
    table: str  # the key under which the file lists its servers
    entry: Mapping[str, Any] | str  # in a TOML file, the lines of the server's table
    seed: Mapping[str, Any] = {}  # what a new file starts with
    other_path: str = ""  # another name for the file, which is used where it exists
    # A later version's table inside `table`, and the entry for it. They are used where the file has that table.
    newer: tuple[str, Mapping[str, Any]] | None = None


class HookSettings(NamedTuple):
    """Where the hook is registered."""

    path: str
    handler: Mapping[str, Any]
    events: Mapping[str, str]  # each event, with its matcher
    grouped: bool = True  # whether handlers stand in a list under their matcher, as in Claude Code
    seed: Mapping[str, Any] = {}
    # Further entries for an event: its name, the matcher, and what the handler has besides.
    extra: Sequence[tuple[str, str, Mapping[str, Any]]] = ()


class Host(NamedTuple):
    name: str  # as `--agent` takes it
    title: str

    # Set-up
    folder: str  # its own folder in a repository
    markers: tuple[str, ...]  # paths that show that a repository is used with it
    home_folders: tuple[str, ...]  # its personal settings, which hardwon never writes
    instructions: tuple[str, ...]  # the first of these that exists gets the pointer, or else the first
    servers: tuple[McpSettings, ...]
    hooks: HookSettings | None = None
    plugin: str = ""  # where its hooks are code: the path that `plugin_source` is written to
    plugin_source: Callable[[], str] = str
    skills: str = ".agents/skills"
    own_instructions: str = ""  # the instruction file that is named after it
    # The user's own instruction file. If it exists, or one of its files in a folder above, AGENTS.md goes unread.
    personal_instructions: str = ""
    next_step: str = ""  # what is left for the user to do after `init`

    # Hook events
    read_event: Callable[[Payload], HookEvent] = read_event
    reply: Callable[[HookEvent, Reply], Payload | None] = nested_reply  # also called when there is nothing to say
