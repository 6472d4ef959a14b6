"""`hardwon proposals`."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.workspace import one_line, plural

if TYPE_CHECKING:
    from hardwon.upkeep import PendingProposal, ProposalResult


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
    _show_all(options.open_repo().proposals(), as_json)


@command.command()
@click.argument("name", metavar="ID")
@options.as_json
def show(name: str, as_json: bool) -> None:
    """Show a proposal's rationale, sources and diff.

    \b
    Example:
      hardwon proposals show 3fa9c1
    """
    _show_one(options.open_repo().proposal(name), as_json)


@command.command()
@click.argument("name", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask: a person has already approved this very diff.")
@options.dry_run
@options.commit
@options.as_json
def approve(name: str, yes: bool, dry_run: bool, commit: bool, as_json: bool) -> int:
    """Show the diff, ask for a yes, and apply it.

    It is refused if the target has changed since the proposal was made, or lies outside the repository.

    \b
    Example:
      hardwon proposals approve 3fa9c1
    """

    def agrees(shown: PendingProposal) -> bool:
        asks = not (yes or dry_run) and output.on_terminal()
        if asks or not as_json:
            _show_for_approval(shown, err=asks)
        if not (yes or dry_run or asks):
            output.note("there is no terminal to ask at. Once a person has approved this diff, add --yes")
        return click.confirm("Apply this change?", err=True) if asks else yes or dry_run

    verdict = options.open_repo().approve(name, agrees, commit=commit, dry_run=dry_run)
    _show_verdict(verdict, dry_run, as_json)
    return int(verdict.action == "refused")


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
    _show_verdict(options.open_repo().reject(name, commit=commit, dry_run=dry_run), dry_run, as_json)


def _show_all(found: Sequence[PendingProposal], as_json: bool) -> None:
    if as_json:
        output.say_json({"proposals": found})
        return
    for each in found:
        _show_head(each)
        _show_problem(each, "  ")
        output.say()
    hint = " Read one with `hardwon proposals show ID`." if found else ""
    output.say(f"{plural(len(found), 'proposal')} waiting." if found else "No proposals are waiting.", output.dim(hint))


def _show_one(found: PendingProposal, as_json: bool) -> None:
    if as_json:
        output.say_json(found)
        return
    _show_for_approval(found)
    _show_problem(found)
    if not found.problem:
        output.say(output.dim(f"Apply it with `hardwon proposals approve {found.proposal.id}`."))


def _show_for_approval(found: PendingProposal, *, err: bool = False) -> None:
    """With `err` it goes where the question does, so that it is seen even if stdout is redirected."""
    with contextlib.redirect_stdout(sys.stderr if err else sys.stdout):
        _show_head(found)
        if found.proposal.rationale:
            output.say("\n", found.proposal.rationale)
        if found.proposal.sources:
            output.say("\n", output.dim("Sources: "), one_line(", ".join(found.proposal.sources)))
        output.say()
        output.say_diff(found.diff)
        output.say()


def _show_verdict(verdict: ProposalResult, dry_run: bool, as_json: bool) -> None:
    if as_json:
        output.say_json(verdict)
    elif verdict.action == "refused":
        output.say(output.styled("Refused ", fg="red", bold=True), f"{verdict.id}: {verdict.reason}")
    elif verdict.action == "approved":
        output.say(
            output.bold("Would apply " if dry_run else "Applied "), f"{verdict.id} to ", output.path(verdict.path)
        )
    else:
        if dry_run:
            output.say_diff(verdict.diff)
        output.say(output.bold("Would reject " if dry_run else "Rejected "), verdict.id)
    if not as_json:
        output.say_commit(verdict.commit)


def _show_head(found: PendingProposal) -> None:
    proposal = found.proposal
    output.say(output.bold(proposal.title))
    output.say("  ", proposal.id, output.dim(f"  {proposal.kind} for "), output.path(proposal.target))


def _show_problem(found: PendingProposal, indent: str = "") -> None:
    if found.problem:
        output.say(indent, output.styled("Cannot be approved: ", fg="yellow"), one_line(found.problem))
