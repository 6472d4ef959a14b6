"""`hardwon init`."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.cli.output import bold, dim, note, path, say, say_diff, styled
from hardwon.hosts import HOSTS
from hardwon.workspace import Workspace, find_program, plural

if TYPE_CHECKING:
    from hardwon.agents.install.installer import Setup
_COLOURS = {"created": "green", "updated": "green", "deleted": "red"}


@click.command("init")
@click.option(
    "--agent",
    "agents",
    multiple=True,
    metavar="NAME",
    type=click.Choice(list(HOSTS), case_sensitive=False),
    help=f"{', '.join(HOSTS)}. May be repeated. By default, those that the repository shows signs of.",
)
@click.option("--full", is_flag=True, help="Register every MCP tool and install every skill, not only the daily ones.")
@click.option("--remove", is_flag=True, help="Take out what init added. The lessons stay.")
@options.dry_run
@options.as_json
def command(agents: tuple[str, ...], full: bool, remove: bool, dry_run: bool, as_json: bool) -> int:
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

    if full and remove:
        raise click.UsageError("--full cannot be used with --remove, which takes out everything.")
    workspace = options.open_workspace()
    if remove:
        setup = uninstall(workspace, agents, dry_run=dry_run)
    else:
        setup = install(workspace, agents, full=full, dry_run=dry_run)
    if as_json:
        output.say_json(setup)
    else:
        _show(workspace, setup, remove=remove, dry_run=dry_run)
    return int(any(file.action == "skipped" for file in setup.files))


def _show(workspace: Workspace, setup: Setup, *, remove: bool, dry_run: bool) -> None:
    rows = list(_rows(setup))
    if dry_run and rows:
        say_diff(setup.diff)
    else:
        say(bold(_headline(setup, bool(rows), remove)))
        column = max((len(name) for _, name, _ in rows), default=0)
        for action, name, what in rows:
            say("  ", styled(action, fg=_COLOURS[action]), "  ", path(name.ljust(column)), "  ", dim(what))
    for file in setup.files:
        if file.reason:
            note(f"left alone: {file.reason}")
    if not (remove or dry_run):
        _advise(workspace, setup, bool(rows))


def _headline(setup: Setup, changed: bool, remove: bool) -> str:
    names = [HOSTS[name].title for name in setup.agents]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    whom = f" for {listed}" if listed else ""
    if remove:
        return f"Removed hardwon's set-up{whom}. The lessons stay." if changed else "Nothing was removed."
    if any(file.action == "skipped" for file in setup.files):
        return f"Partly set up{whom}."
    return f"Set up{whom}." if changed else f"Already set up{whom}."


def _rows(setup: Setup) -> Iterator[tuple[str, str, str]]:
    """A row for each changed file, but one for a whole folder of skills."""
    words = {"dialect": f"dialect: {setup.dialect}" if setup.dialect else "dialect", "record": "what init added"}
    rows: Counter[tuple[str, str, tuple[str, ...]]] = Counter()
    for file in setup.files:
        if file.action in _COLOURS:
            skills = posixpath.dirname(posixpath.dirname(file.path))
            rows[file.action, f"{skills}/" if "skills" in file.parts else file.path, file.parts] += 1
    for (action, name, parts), count in rows.items():
        yield action, name, plural(count, "skill") if "skills" in parts else ", ".join(words.get(p, p) for p in parts)


def _advise(workspace: Workspace, setup: Setup, changed: bool) -> None:
    from hardwon.documents import where_to_look

    say()
    if setup.lessons:
        say(f"{plural(setup.lessons, 'lesson')} indexed.")
    else:
        say(f"No lessons yet. {where_to_look(workspace)}")
        say("`hardwon candidates` finds the fixes in git history that deserve one.")
    if not setup.agents:
        say(f"No sign of an agent here. Name yours with `hardwon init --agent NAME`: {', '.join(HOSTS)}.")
    elif changed:
        say("Commit these files to share the set-up. Teammates without hardwon can work as before.")
        for host in (HOSTS[name] for name in setup.agents):
            if host.next_step:
                say(f"{host.title}: {host.next_step}")
        say("`hardwon workarounds --import` learns from this repository's past conversations.")
        say("`hardwon doctor` shows whether everything works.")
    if setup.agents and not find_program("hardwon"):
        note("hardwon is not on PATH, which is where the agents will look for it. Install it with pipx or uv tool.")
