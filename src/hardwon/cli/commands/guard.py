"""`hardwon guard`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon import documents
from hardwon.cli import findings, options, output
from hardwon.workspace import one_line, plural

if TYPE_CHECKING:
    from hardwon.guards import Guard, GuardRun, Proof
    from hardwon.repo import SuggestedGuards


@click.command("guard")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REV]",
    help="Report only what is new since REV (HEAD by default), or in a range A..B.",
)
@click.option("--prove", metavar="LESSON", help="Show that its guards fire before its fix and are silent after it.")
@click.option("--suggest", metavar="LESSON", help="Draw guards from its fix, and file them as a proposal.")
@click.option("--against", default="", metavar="REV", help="With --prove or --suggest: the fix's commit, or A..B.")
@findings.format_option
@options.dry_run
@options.as_json
def command(
    paths: tuple[str, ...],
    diff: str | None,
    prove: str | None,
    suggest: str | None,
    against: str,
    form: str,
    dry_run: bool,
    as_json: bool,
) -> int:
    """Report code that breaks a lesson's guard.

    The comment `hardwon: ignore`, on the line or above it, suppresses one place.

    \b
    Examples:
      hardwon guard
      hardwon guard --diff main --format github
      hardwon guard --prove worker-hangs-on-a-dead-peer
      hardwon guard --suggest worker-hangs-on-a-dead-peer --against HEAD~2
    """

    form = findings.chosen_format(form, as_json)
    if sum((prove is not None, suggest is not None, bool(paths) or diff is not None)) > 1:
        raise click.UsageError("--prove and --suggest each take one lesson, and no PATH or --diff.")
    if against and prove is None and suggest is None:
        raise click.UsageError("--against needs --prove or --suggest. To run guards on a change, use --diff.")
    if suggest is not None and form not in ("text", "json"):
        raise click.UsageError(f"--suggest has no findings to print as {form}.")
    repo = options.open_repo()
    if suggest is not None:
        _show_suggestions(repo.suggest_guards(suggest, against=against, dry_run=dry_run), form, dry_run)
        return 0
    if prove is not None:
        proofs = repo.prove_guards(prove, against=against)
        _show_proofs(proofs, form)
        return int(any(proof.verdict != "proved" for proof in proofs))
    if diff and os.path.exists(diff) and not repo.workspace.git.resolve(diff):  # `--diff src` took a path as its REV
        paths, diff = (diff, *paths), "HEAD"
    done = repo.guard(paths, diff=diff)
    _show_run(done, form)
    return int(bool(done.findings))


def _show_run(done: GuardRun, form: str) -> None:
    findings.show(done.findings, form, guards=done.guards, files=done.files)
    if form != "text":
        return
    if not done.guards and not done.findings:
        output.say("No lesson has a guard that can run here. `hardwon guard --suggest LESSON` draws one from its fix.")
        return
    invalid = sum(finding.code == "guard-invalid" for finding in done.findings)
    broken = len(done.findings) - invalid
    summary = f"{plural(done.guards, 'guard')} over {plural(done.files, 'file')}: "
    summary += plural(broken, "violation") if broken else "no violations"
    output.say(summary, f", and {plural(invalid, 'guard')} that cannot run." if invalid else ".")
    if any(finding.code in ("guard-pattern", "guard-regex") for finding in done.findings):
        output.note("if a violation is intended, put the comment `hardwon: ignore` on its line")


def _show_proofs(proofs: Sequence[Proof], form: str) -> None:
    if form != "text":
        failed = [proof.finding() for proof in proofs if proof.verdict != "proved"]
        findings.show(failed, form, proofs=proofs)
        return
    for proof in proofs:
        colour = "green" if proof.verdict == "proved" else "red"
        output.say(output.styled(proof.verdict.replace("-", " "), fg=colour, bold=True), ": ", *_named(proof.guard))
        output.say(f"  I{proof.reason[1:]}." if proof.reason.startswith("it ") else f"  T{proof.reason[1:]}.")
        if proof.verdict != "proved":
            output.say(output.dim(f"  fix: {proof.finding().fix} It is at {proof.guard.lesson}:{proof.guard.line}."))


def _show_suggestions(result: SuggestedGuards, form: str, dry_run: bool) -> None:
    if form == "json":
        output.say_json(result)
    elif result.proposal is None:
        output.say("The fix suggests no new guard. That takes a call or a condition changed, or a test added.")
    elif dry_run:
        output.say_diff(result.diff)
    else:
        for each in result.suggestions:
            output.say(*_named(each.guard))
            output.say(f"  T{each.reason[1:]}. Proved: {each.proof.reason}.")
        output.say("Proposed in ", output.path(result.proposal))
        output.say(output.dim(f"$ hardwon proposals show {documents.id_of(result.proposal)}"))


def _named(guard: Guard) -> tuple[str, ...]:
    where = "" if guard.test_file else f" in {', '.join(guard.paths)}"
    return f"{guard.kind} ", output.bold(one_line(guard.rule)), output.dim(where)
