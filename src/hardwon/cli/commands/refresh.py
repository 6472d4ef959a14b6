"""`hardwon refresh`, and the questions that it asks at the terminal."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from hardwon import documents, mining
from hardwon.cli import options, output
from hardwon.cli.refresh_report import show_report, show_result, wrapped
from hardwon.cli.user_input import answer
from hardwon.upkeep import OUTCOMES

if TYPE_CHECKING:
    from hardwon.documents import Draft
    from hardwon.upkeep import Answer, Assessment, Drafter, Question
    from hardwon.workspace import Workspace


@click.command("refresh")
@click.argument("scope", default="")
@click.option("--apply", "applying", is_flag=True, help="Do what is clear, and ask about the rest.")
@click.option("--headless", is_flag=True, help="With --apply: ask nothing, and mark clearly outdated lessons stale.")
@click.option(
    "--outcome",
    type=click.Choice(OUTCOMES, case_sensitive=False),
    help="Carry out this decision for the one lesson or concept that SCOPE names.",
)
@click.option("--into", default="", metavar="LESSON", help="With consolidate: the lesson or concept that stays.")
@click.option("--successor", metavar="DRAFT", help="With replace: a JSON, YAML or Markdown file, or - for stdin.")
@click.option("--draft", "by_model", is_flag=True, help="With replace: have your model draft the successor.")
@click.option("--all", "in_full", is_flag=True, help="Give every recommendation, however many there are.")
@options.commit
@options.dry_run
@options.as_json
def command(
    scope: str,
    applying: bool,
    headless: bool,
    outcome: str | None,
    into: str,
    successor: str | None,
    by_model: bool,
    in_full: bool,
    commit: bool,
    dry_run: bool,
    as_json: bool,
) -> int:
    """Review lessons against today's code, and bring them up to date.

    Each gets one outcome: keep, update, consolidate, replace or delete. With no flag, nothing is written.
    SCOPE is matched to a folder, then a module, component or tag, then a file name, then content.

    \b
    Examples:
      hardwon refresh
      hardwon refresh payments --apply
      hardwon refresh --apply --headless --commit
      hardwon refresh old-lesson --outcome replace --successor draft.yaml
    """
    if outcome and not scope:
        raise click.UsageError("--outcome decides one lesson. Name it.")
    if not outcome and (into or successor or by_model):
        raise click.UsageError("--into, --successor and --draft go with --outcome.")
    if successor and by_model:
        raise click.UsageError("Give --successor or --draft, not both.")
    if commit and not (applying or outcome):
        raise click.UsageError("--commit goes with --apply or --outcome.")
    repo = options.open_repo()
    if outcome:
        draft = _drafter(repo.workspace) if by_model else _read_successor(successor) if successor else None
        result = repo.decide(scope, outcome, into=into, successor=draft, commit=commit, dry_run=dry_run)
        show_result(result, dry_run, as_json)
        return int(bool(result.recommended))
    report = repo.refresh(scope)
    if not (applying or dry_run):
        show_report(report, as_json, in_full=in_full)
        return 0
    attended = applying and not headless and output.on_terminal()
    if applying and not (headless or attended or dry_run):
        output.note("there is no terminal to ask at, so this is --headless")
    prompter = _TerminalPrompter(repo.workspace) if attended else None
    show_result(repo.apply_refresh(report, prompter=prompter, commit=commit, dry_run=dry_run), dry_run, as_json, report)
    return 0


def _read_successor(source: str) -> Draft:
    from hardwon.cli.draft_input import parse_form, read_text  # it imports pydantic, which few refreshes need

    return documents.as_draft(parse_form(read_text(source), source))


def _drafter(workspace: Workspace) -> Drafter:
    model = mining.require_model(workspace, "--draft")
    return lambda path, evidence: mining.draft_successor(model, path, evidence)


class _TerminalPrompter:
    """Asks the person who runs `refresh --apply`. Enter alone decides nothing, so that no slip deletes a lesson."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.has_model = mining.load_model(workspace) is not None

    def choose(self, question: Question) -> Answer:
        output.say("\n", output.path(question.about), err=True)
        for fact in question.facts:
            output.say(wrapped(fact, 2), err=True)
        for line in question.diff.splitlines():
            output.say("  ", line, err=True)
        output.say(output.bold(question.text), err=True)
        numbered = {str(number): each for number, each in enumerate(question.choices, 1)}
        for number, each in numbered.items():
            mark = output.dim(" (recommended)" if number == "1" else "")
            output.say(f"  {number}. {question.choices[each]}", mark, err=True)
        try:
            while (typed := answer(f"Choose 1 to {len(numbered)}: ").strip(" .")) not in numbered:
                pass
        except EOFError:
            print(file=sys.stderr)
            return "stop"
        return numbered[typed]

    def successor(self, assessment: Assessment, *, by_model: bool) -> Draft | None:
        if by_model:
            return _drafter(self._workspace)(assessment.path, assessment.evidence_text())
        try:
            name = answer("The draft's file (or nothing, to go back): ").strip(" '\"")
        except EOFError:
            return None
        return _read_successor(name) if name else None
