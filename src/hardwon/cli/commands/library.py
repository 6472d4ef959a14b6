"""`hardwon library`."""

from collections.abc import Callable, Sequence

import click

from hardwon.cli import options, output
from hardwon.cli.output import bold, dim, say, styled
from hardwon.libraries import Library, add_library, list_libraries, remove_library, sync_libraries
from hardwon.workspace import Change, one_line, plural, printable

_global = click.option("--global", "is_global", is_flag=True, help="Your own library, searched in every repository.")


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
@_global
@options.dry_run
@options.as_json
def add(name: str, address: str, is_global: bool, dry_run: bool, as_json: bool) -> None:
    """Fetch a library, accept it, and name it in this repository's settings.

    \b
    Examples:
      hardwon library add platform https://example.com/acme/platform.git
      hardwon library add billing ../billing
      hardwon library add --global mine ~/lessons
    """
    library, change = add_library(
        options.open_workspace(), name, address, is_global=is_global, dry_run=dry_run, prompts=output.on_terminal()
    )
    if as_json:
        output.say_json({"library": library, **_change_as_json(change)})
    else:
        _show_added(library, change, dry_run)


@command.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--accept", is_flag=True, help="Accept the libraries that the settings name, without being asked.")
@click.option("--dry-run", is_flag=True, help="Show what would be fetched, and contact nobody.")
@options.as_json
def sync(names: tuple[str, ...], accept: bool, dry_run: bool, as_json: bool) -> int:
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
            workspace, names, accept=lambda each: accept or (person and _ask_about(each)), prompts=person
        )
    if as_json:
        output.say_json({"libraries": libraries})
    elif dry_run:
        _show_planned(libraries, accept)
    else:
        _show_synced(libraries)
    return int(not dry_run and any(library.status != "ready" for library in libraries))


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
        _show_listed(libraries)


@command.command()
@click.argument("name")
@_global
@options.dry_run
@options.as_json
def remove(name: str, is_global: bool, dry_run: bool, as_json: bool) -> None:
    """Stop searching a library, and take it out of the settings.

    \b
    Example:
      hardwon library remove platform
    """
    change = remove_library(options.open_workspace(), name, is_global=is_global, dry_run=dry_run)
    if as_json:
        output.say_json({"name": name, **_change_as_json(change)})
    else:
        _show_removed(name, change, dry_run)


def _change_as_json(change: Change) -> dict[str, object]:
    return {"path": change.path, "diff": change.diff()}


def _show_added(library: Library, change: Change, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(change.diff())
        output.note(f"would fetch and accept {library.url}")
        return
    say("Accepted " if change.is_empty else "Added ", bold(library.name), f": {plural(library.lessons, 'lesson')}.")
    if library.is_global:
        say(dim("It is searched in every repository that you work in."))
    elif not change.is_empty:
        say(dim("Commit "), output.path(change.path), dim(" to offer it to your team. Each person accepts it once."))


def _show_removed(name: str, change: Change, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(change.diff())
    else:
        say("Removed ", bold(name), " from ", output.path(change.path), ".")


def _ask_about(library: Library) -> bool:
    say("This repository names the library ", bold(library.name), " at ", output.path(library.url), err=True)
    return click.confirm("Fetch it, and show its lessons to you and your agents?", err=True)


def _show_listed(libraries: Sequence[Library]) -> None:
    _show_table(libraries, lambda each: f"{plural(each.lessons, 'lesson')}, synced {_day(each)}")


def _show_synced(libraries: Sequence[Library]) -> None:
    _show_table(
        libraries, lambda each: f"{plural(each.lessons, 'lesson')}, {'updated' if each.changed else 'no change'}"
    )


def _show_planned(libraries: Sequence[Library], accept: bool) -> None:
    for library in libraries:
        if library.status == "invalid" or (library.status == "not_accepted" and not accept):
            say("Would skip ", bold(library.name), f": {_problem(library)}")
        else:
            say("Would fetch ", bold(library.name), " from ", output.path(library.url))


def _show_table(libraries: Sequence[Library], describe: Callable[[Library], str]) -> None:
    if not libraries:
        say("No libraries. Add one with `hardwon library add NAME URL`.")
        return
    names = [one_line(printable(library.name)) for library in libraries]
    states = [describe(library) if library.status == "ready" else _problem(library) for library in libraries]
    name_width, state_width = max(map(len, names)), max(map(len, states))
    for library, name, state in zip(libraries, names, states, strict=True):
        colour = None if library.status == "ready" else "yellow"
        columns = bold(name.ljust(name_width)), styled(state.ljust(state_width), fg=colour), output.path(library.url)
        say(columns[0], "  ", columns[1], "  ", columns[2], dim("  global") if library.is_global else "")
        if library.error:
            say(dim(f"  {library.error}"))
    statuses = {library.status for library in libraries}
    if "not_accepted" in statuses:
        output.note("if you trust an address, `hardwon library sync NAME --accept` fetches it and has it searched")
    if "not_synced" in statuses:
        output.note("`hardwon library sync` fetches what is not synced")


def _problem(library: Library) -> str:
    if library.status == "unreachable" and library.synced:
        return f"unreachable, keeps its copy of {_day(library)}"
    return library.status.replace("_", " ")


def _day(library: Library) -> str:
    return (library.synced or "")[:10]
