"""The `hardwon` command: its options, its list of commands and its one error boundary."""

import importlib
import os
from typing import Any

import click

from hardwon.cli import output
from hardwon.workspace import HardwonError, did_you_mean, os_reason

_GROUPS = {
    "Every day": ("recall", "review", "brief", "capture", "run", "show", "list", "feedback"),
    "Finding lessons that nobody wrote down": ("candidates", "workarounds", "collect"),
    "Keeping lessons true": ("check", "refresh", "guard", "proposals", "stats", "report"),
    "A glossary, and an index of your other docs (optional)": ("concept", "catalog", "audit"),
    "Set-up": ("init", "doctor", "library", "mcp", "hook"),
}
_SYNONYMS = {"search": "recall", "find": "recall", "add": "capture", "new": "capture", "lint": "check"}


class _Main(click.Group):
    """Imports a command only when it is called, so that each pays for its own dependencies alone."""

    def main(self, *args: Any, **options: Any) -> Any:
        output.use_utf8()
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _GROUPS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"hardwon.cli.commands.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            hint = did_you_mean(args[0], names)
            hint = f"Did you mean {_SYNONYMS[args[0]]}?" if args[0] in _SYNONYMS else hint
            ctx.fail(f"No such command {args[0]!r}. {hint}".strip())
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _GROUPS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", c.get_short_help_str(100)) for name, c in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """A command returns its exit status, or None for 0. If a part of it was refused, such as --commit, it is 1."""
        reporter = ctx.ensure_object(output.TerminalReporter)
        try:
            ctx.exit(super().invoke(ctx) or int(reporter.refused))
        except BrokenPipeError:
            raise  # click ends quietly on it
        except HardwonError as error:
            output.error(str(error))
        except OSError as error:
            output.error(f"{error.filename}: {os_reason(error)}" if error.filename else os_reason(error))
        ctx.exit(2)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Run as if started in DIR.",
)
@click.version_option(package_name="hardwon", message="%(package)s %(version)s")
def cli(folder: str | None) -> None:
    """Capture a solved problem as a lesson, and get it back when the problem returns.

    \b
    Examples:
      pytest 2>&1 | hardwon recall -   has this failure been solved before?
      hardwon review                   does my change bring a known mistake back?
      hardwon capture                  write down what I just solved
      hardwon init                     have my coding agents do all three unasked
    """
    if folder:
        os.chdir(folder)
