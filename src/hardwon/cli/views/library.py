"""Libraries in the terminal."""

from collections.abc import Callable, Sequence

import click

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say, styled
from hardwon.libraries import Library
from hardwon.workspace import Change, one_line, plural, printable


def change_as_json(change: Change) -> dict[str, object]:
    return {"path": change.path, "diff": change.diff()}


def added(library: Library, change: Change, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(change.diff())
        output.note(f"would fetch and accept {library.url}")
        return
    say("Accepted " if change.is_empty else "Added ", bold(library.name), f": {plural(library.lessons, 'lesson')}.")
    if not change.is_empty:
        say(dim("Commit "), output.path(change.path), dim(" to offer it to your team. Each person accepts it once."))


def removed(name: str, change: Change, dry_run: bool) -> None:
    if dry_run:
        output.say_diff(change.diff())
    else:
        say("Removed ", bold(name), " from ", output.path(change.path), ".")


def ask_about(library: Library) -> bool:
    say("This repository names the library ", bold(library.name), " at ", output.path(library.url), err=True)
    return click.confirm("Fetch it, and show its lessons to you and your agents?", err=True)


def listed(libraries: Sequence[Library]) -> None:
    _table(libraries, lambda each: f"{plural(each.lessons, 'lesson')}, synced {_day(each)}")


def synced(libraries: Sequence[Library]) -> None:
    _table(libraries, lambda each: f"{plural(each.lessons, 'lesson')}, {'updated' if each.changed else 'no change'}")


def planned(libraries: Sequence[Library], accept: bool) -> None:
    for library in libraries:
        if library.status == "invalid" or (library.status == "not_accepted" and not accept):
            say("Would skip ", bold(library.name), f": {_trouble(library)}")
        else:
            say("Would fetch ", bold(library.name), " from ", output.path(library.url))


def _table(libraries: Sequence[Library], describe: Callable[[Library], str]) -> None:
    if not libraries:
        say("No libraries. Add one with `hardwon library add NAME URL`.")
        return
    names = [one_line(printable(library.name)) for library in libraries]
    states = [describe(library) if library.status == "ready" else _trouble(library) for library in libraries]
    name_width, state_width = max(map(len, names)), max(map(len, states))
    for library, name, state in zip(libraries, names, states, strict=True):
        colour = None if library.status == "ready" else "yellow"
        columns = bold(name.ljust(name_width)), styled(state.ljust(state_width), fg=colour), output.path(library.url)
        say(columns[0], "  ", columns[1], "  ", columns[2])
        if library.error:
            say(dim(f"  {library.error}"))
    statuses = {library.status for library in libraries}
    if "not_accepted" in statuses:
        output.note("if you trust an address, `hardwon library sync NAME --accept` fetches it and has it searched")
    if "not_synced" in statuses:
        output.note("`hardwon library sync` fetches what is not synced")


def _trouble(library: Library) -> str:
    if library.status == "unreachable" and library.synced:
        return f"unreachable, keeps its copy of {_day(library)}"
    return library.status.replace("_", " ")


def _day(library: Library) -> str:
    return (library.synced or "")[:10]
