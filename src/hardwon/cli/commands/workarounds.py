"""`hardwon workarounds`."""

from collections.abc import Sequence

import click

from hardwon.cli import options, output
from hardwon.cli.output import bold, dim, say
from hardwon.repo import Repo
from hardwon.workarounds import RECURRING, Workaround
from hardwon.workspace import plural, shorten


@click.command("workarounds")
@click.option("--import", "importing", is_flag=True, help="Learn from this repository's past transcripts first.")
@click.option("--forget", metavar="ID", help="Drop one for good.")
@click.option("--propose", metavar="ID", help="Propose one as a line of AGENTS.md.")
@options.dry_run
@options.as_json
def command(importing: bool, forget: str | None, propose: str | None, dry_run: bool, as_json: bool) -> None:
    """List the commands that failed, and what worked with no edit to the code.

    The hook and `hardwon run` learn them, and tell the next agent. They are kept outside the repository.

    \b
    Examples:
      hardwon workarounds --import
      hardwon capture --from-workaround 3f9a
    """
    if importing + (forget is not None) + (propose is not None) > 1:
        raise click.UsageError("Give only one of --import, --forget and --propose.")
    repo = options.open_repo()
    if forget is not None:
        _forget(repo, forget, dry_run=dry_run, as_json=as_json)
    elif propose is not None:
        _propose(repo, propose, dry_run=dry_run, as_json=as_json)
    elif importing:
        _import(repo, dry_run=dry_run, as_json=as_json)
    elif as_json:
        output.say_json({"workarounds": repo.workarounds()})
    else:
        _show(repo.workarounds(), "No workarounds yet. `hardwon workarounds --import` learns from past conversations.")


def _forget(repo: Repo, name: str, *, dry_run: bool, as_json: bool) -> None:
    workaround = repo.forget_workaround(name, dry_run=dry_run)
    if as_json:
        output.say_json({"forgotten": workaround})
    else:
        say("Would forget " if dry_run else "Forgot ", bold(workaround.id), f": {workaround.advice}")


def _propose(repo: Repo, name: str, *, dry_run: bool, as_json: bool) -> None:
    proposed = repo.propose_workaround(name, dry_run=dry_run)
    if as_json:
        output.say_json({"proposal": proposed})
        return
    output.say_diff(proposed.diff)
    say("Would propose it in " if dry_run else "Proposed in ", output.path(proposed.path))
    if not dry_run:
        say(dim(f"To apply it: hardwon proposals approve {proposed.id}"))


def _import(repo: Repo, *, dry_run: bool, as_json: bool) -> None:
    imported = repo.import_workarounds(dry_run=dry_run)
    if as_json:
        output.say_json(imported)
        return
    kept = ", and kept nothing" * dry_run
    output.note(f"read {imported.read:,} new of {plural(imported.found, 'transcript')} of this repository{kept}")
    _show(imported.workarounds, "No workarounds.")


def _show(workarounds: Sequence[Workaround], if_none: str) -> None:
    if not workarounds:
        say(if_none)
    for each in workarounds:
        say(bold(each.id), "  ", each.advice)
        cost = f"{plural(each.conversations, 'conversation')}: {each.error}"
        say(" " * (len(each.id) + 2), dim(shorten(cost, output.width() - len(each.id) - 2)))
    if workarounds and workarounds[0].conversations >= RECURRING:
        say(dim("\nTo tell the team of one: hardwon capture --from-workaround ID, or hardwon workarounds --propose ID"))
