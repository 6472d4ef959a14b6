"""The command reference, made from the commands' own help. `make reference` writes it to docs/commands.md."""

import click

from hardwon.cli.main import cli

INTRO = """\
# Commands

`make reference` generates this page from `hardwon COMMAND --help`.

Every command takes `-C DIR` before its name. Results go to stdout, and progress and notes to stderr. Exit status 0
is done, 1 is findings or a refusal, and 2 is a wrong call or unusable input. Nothing prompts without a terminal, and
`NO_COLOR` turns colour off. For shell completion, put one of these in the shell's start-up file:

```text
eval "$(_HARDWON_COMPLETE=bash_source hardwon)"
eval "$(_HARDWON_COMPLETE=zsh_source hardwon)"
_HARDWON_COMPLETE=fish_source hardwon | source
```
"""


def contexts(context=None):
    """A context for hardwon and for each command under it."""
    context = context or click.Context(cli, info_name="hardwon", terminal_width=100, **cli.context_settings)
    yield context
    if isinstance(context.command, click.Group):
        for name in context.command.list_commands(context):
            command = context.command.get_command(context, name)
            yield from contexts(click.Context(command, context, name, **command.context_settings))


def reference():
    return "\n".join([INTRO, *(f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in contexts())])


if __name__ == "__main__":
    print(reference(), end="")
