"""What every command shares: its workspace, and the flags that mean the same everywhere."""

import click

from hardwon.cli.output import TerminalReporter
from hardwon.workspace import Workspace

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
commit = click.option("--commit", is_flag=True, help="Commit what was written, and nothing else.")


def open_workspace() -> Workspace:
    return Workspace(".", TerminalReporter())
