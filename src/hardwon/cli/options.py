"""What every command shares: its repository, and the flags that mean the same everywhere."""

from typing import TYPE_CHECKING

import click

from hardwon.cli.output import TerminalReporter
from hardwon.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.repo import Repo

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
commit = click.option("--commit", is_flag=True, help="Commit what was written, and nothing else.")


def open_repo(via: str = "", patience: int | None = None) -> "Repo":
    from hardwon.repo import Repo

    return Repo(".", reporter=reporter(), via=via, patience=patience)


def open_workspace() -> Workspace:
    """For the commands that are no job on lessons: setting up, libraries and the report."""
    return Workspace(".", reporter())


def reporter() -> TerminalReporter:
    """There is one for the whole call, so that `main` can see whether anything was refused."""
    return click.get_current_context().find_root().ensure_object(TerminalReporter)
