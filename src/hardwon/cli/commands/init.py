import click

from hardwon.agents.install.hosts import HOSTS
from hardwon.cli import options, output
from hardwon.cli.views import init as view


@click.command("init")
@click.option(
    "--agent",
    "agents",
    multiple=True,
    metavar="NAME",
    type=click.Choice(list(HOSTS), case_sensitive=False),
    help=f"{', '.join(HOSTS)}. May be repeated. By default, those that the repository shows signs of.",
)
@click.option("--remove", is_flag=True, help="Take out what init added. The lessons stay.")
@options.dry_run
@options.as_json
def command(agents: tuple[str, ...], remove: bool, dry_run: bool, as_json: bool) -> None:
    """Set up this repository's agents to recall and capture lessons by themselves.

    Pins the dialect, adds a pointer to the agents' instructions, installs the skills, registers the MCP server and
    the hooks, and builds the index. Exits 1 if a file had to be left alone.

    \b
    Examples:
      hardwon init
      hardwon init --agent claude --agent codex
      hardwon init --remove
    """
    from hardwon.agents.install.installer import install, uninstall

    setup = (uninstall if remove else install)(options.open_workspace(), agents, dry_run=dry_run)
    if as_json:
        output.say_json(setup)
    else:
        view.show(setup, remove=remove, dry_run=dry_run)
    if any(file.action == "skipped" for file in setup.files):
        raise click.exceptions.Exit(1)
