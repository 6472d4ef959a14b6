import click

from hardwon.cli import options, output
from hardwon.cli.views import proposals as view
from hardwon.upkeep import Waiting, approve_proposal, find_waiting, reject_proposal, waiting
from hardwon.workspace import WriteMode


@click.group("proposals")
def command() -> None:
    """Review the changes that wait for a person's approval.

    A proposal is named by its id, or by any part of it that no other has.

    \b
    Examples:
      hardwon proposals list
      hardwon proposals approve 3fa9c1
    """


@command.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the proposals that wait.

    \b
    Example:
      hardwon proposals list
    """
    view.show_all(waiting(options.open_workspace()), as_json)


@command.command()
@click.argument("name", metavar="ID")
@options.as_json
def show(name: str, as_json: bool) -> None:
    """Show a proposal's rationale, sources and diff.

    \b
    Example:
      hardwon proposals show 3fa9c1
    """
    view.show_one(find_waiting(options.open_workspace(), name), as_json)


@command.command()
@click.argument("name", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask: a person has already approved this very diff.")
@options.dry_run
@options.commit
@options.as_json
def approve(name: str, yes: bool, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Show the diff, ask for a yes, and apply it.

    It is refused if the target has changed since the proposal was made, or lies outside the repository.

    \b
    Example:
      hardwon proposals approve 3fa9c1
    """

    def agrees(shown: Waiting) -> bool:
        asks = not (yes or dry_run) and output.on_terminal()
        if asks or not as_json:
            view.show_for_approval(shown, err=asks)
        if not (yes or dry_run or asks):
            output.note("there is no terminal to ask at. Once a person has approved this diff, add --yes")
        return click.confirm("Apply this change?", err=True) if asks else yes or dry_run

    verdict = approve_proposal(options.open_workspace(), name, agrees, WriteMode(dry_run, commit))
    view.show_verdict(verdict, dry_run, as_json)
    raise click.exceptions.Exit(int(verdict.action == "refused"))


@command.command()
@click.argument("name", metavar="ID")
@options.dry_run
@options.commit
@options.as_json
def reject(name: str, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Remove a proposal, and leave its target as it is.

    \b
    Example:
      hardwon proposals reject 3fa9c1
    """
    view.show_verdict(reject_proposal(options.open_workspace(), name, WriteMode(dry_run, commit)), dry_run, as_json)
