"""`hardwon mcp`."""

import os

import click

from hardwon.cli import output
from hardwon.workspace import Workspace


@click.command("mcp")
@click.option("--core", is_flag=True, help="Serve only recall, show, review, feedback and capture, briefly described.")
def command(core: bool) -> None:
    """Serve the lessons to an agent over MCP. `hardwon init` registers it.

    The agent's host starts it, and speaks to it on stdin and stdout. HARDWON_MCP_ROOT names the repository, for a
    host that starts servers elsewhere.

    \b
    Example:
      hardwon -C path/to/repository mcp
    """
    from hardwon.agents.mcp.server import build_server

    named = os.environ.get("HARDWON_MCP_ROOT", "")  # may be a variable that the host did not expand
    server = build_server(Workspace(named if os.path.isdir(named) else ".").root, core)
    if output.on_terminal():
        output.note("waiting for an MCP client on stdin. `hardwon init` registers this server; Ctrl-D ends it.")
    server.run()
