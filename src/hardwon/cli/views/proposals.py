"""Proposals, and what became of one."""

import contextlib
import sys
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.upkeep import Verdict, Waiting
from hardwon.workspace import one_line, plural, to_json


def show_all(found: Sequence[Waiting], as_json: bool) -> None:
    if as_json:
        output.say_json({"proposals": to_json(found)})
        return
    for each in found:
        _show_head(each)
        _show_problem(each, "  ")
        output.say()
    hint = " Read one with `hardwon proposals show ID`." if found else ""
    output.say(f"{plural(len(found), 'proposal')} waiting." if found else "No proposals are waiting.", output.dim(hint))


def show_one(found: Waiting, as_json: bool) -> None:
    if as_json:
        output.say_json(found)
        return
    show_for_approval(found)
    _show_problem(found)
    if not found.problem:
        output.say(output.dim(f"Apply it with `hardwon proposals approve {found.proposal.id}`."))


def show_for_approval(found: Waiting, *, err: bool = False) -> None:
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


def show_verdict(verdict: Verdict, dry_run: bool, as_json: bool) -> None:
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
    if verdict.commit and not as_json:
        output.say(output.dim(f"Committed as {verdict.commit[:7]}"))


def _show_head(found: Waiting) -> None:
    proposal = found.proposal
    output.say(output.bold(proposal.title))
    output.say("  ", proposal.id, output.dim(f"  {proposal.kind} for "), output.path(proposal.target))


def _show_problem(found: Waiting, indent: str = "") -> None:
    if found.problem:
        output.say(indent, output.styled("Cannot be approved: ", fg="yellow"), one_line(found.problem))
