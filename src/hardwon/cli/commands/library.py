import click

from hardwon.cli import options, output
from hardwon.cli.views import library as view
from hardwon.libraries import add_library, list_libraries, remove_library, sync_libraries


@click.group("library")
def command() -> None:
    """Search other repositories' lessons along with this one's.

    \b
    Examples:
      hardwon library add platform git@example.com:acme/platform.git
      hardwon library sync
    """


@command.command()
@click.argument("name")
@click.argument("address", metavar="URL|PATH")
@options.dry_run
@options.as_json
def add(name: str, address: str, dry_run: bool, as_json: bool) -> None:
    """Fetch a library, accept it, and name it in this repository's settings.

    \b
    Examples:
      hardwon library add platform https://example.com/acme/platform.git
      hardwon library add billing ../billing
    """
    library, change = add_library(
        options.open_workspace(), name, address, dry_run=dry_run, prompts=output.on_terminal()
    )
    if as_json:
        output.say_json({"library": library, **view.change_as_json(change)})
    else:
        view.added(library, change, dry_run)


@command.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--accept", is_flag=True, help="Accept the libraries that the settings name, without being asked.")
@click.option("--dry-run", is_flag=True, help="Show what would be fetched, and contact nobody.")
@options.as_json
def sync(names: tuple[str, ...], accept: bool, dry_run: bool, as_json: bool) -> None:
    """Bring the libraries' copies up to date. Exits 1 if one could not be.

    \b
    Examples:
      hardwon library sync
      hardwon library sync platform --accept
    """
    workspace, person = options.open_workspace(), output.on_terminal()
    if dry_run:
        libraries = list_libraries(workspace, names)
    else:
        libraries = sync_libraries(
            workspace, names, accept=lambda each: accept or (person and view.ask_about(each)), prompts=person
        )
    if as_json:
        output.say_json({"libraries": libraries})
    elif dry_run:
        view.planned(libraries, accept)
    else:
        view.synced(libraries)
    if not dry_run and any(library.status != "ready" for library in libraries):
        raise click.exceptions.Exit(1)


@command.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """Show the libraries that the settings name, and whether each is searched.

    \b
    Example:
      hardwon library list --json
    """
    libraries = list_libraries(options.open_workspace())
    if as_json:
        output.say_json({"libraries": libraries})
    else:
        view.listed(libraries)


@command.command()
@click.argument("name")
@options.dry_run
@options.as_json
def remove(name: str, dry_run: bool, as_json: bool) -> None:
    """Stop searching a library, and take it out of the settings.

    \b
    Example:
      hardwon library remove platform
    """
    change = remove_library(options.open_workspace(), name, dry_run=dry_run)
    if as_json:
        output.say_json({"name": name, **view.change_as_json(change)})
    else:
        view.removed(name, change, dry_run)
