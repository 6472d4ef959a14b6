"""`hardwon concept`."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hardwon.cli import findings, options, output
from hardwon.documents import NOTE_HEADINGS, Concept, Finding, Glossary, plain
from hardwon.workspace import plural, shorten, to_json

if TYPE_CHECKING:
    from hardwon.upkeep import GlossaryResult

_NO_GLOSSARY = "There are no concepts yet. `hardwon concept add TERM DEFINITION` defines the first."
_VERBS = {
    "created": ("Added", "Would add"),
    "updated": ("Updated", "Would update"),
    "merged": ("Merged", "Would merge"),
    "removed": ("Removed", "Would remove"),
}


@click.group("concept")
def command() -> None:
    """Keep the project's glossary, CONCEPTS.md.

    \b
    Examples:
      hardwon concept add Hold "Stock set aside for a basket until it is paid for." --avoid Reservation
      hardwon concept check
    """


@command.command()
@click.argument("term", default="")
@click.argument("definition", default="")
@click.option("--avoid", multiple=True, metavar="A,B", help="Synonyms to retire, separated by commas.")
@click.option("--cluster", default="", metavar="NAME", help="The heading to put it under. By default the likeliest.")
@click.option("--rules", default="", metavar="TEXT", help="One paragraph of behavioural rules.")
@click.option("--ambiguity", metavar="TEXT", help="Add a flagged ambiguity instead of a term.")
@click.option("--relationship", metavar="TEXT", help="Add a relationship instead of a term.")
@click.option("--update", is_flag=True, help="Change the entry if the term exists. What you leave out stays.")
@click.option("--force", is_flag=True, help="Write it in spite of its faults.")
@options.dry_run
@options.commit
@options.as_json
def add(
    term: str,
    definition: str,
    avoid: tuple[str, ...],
    cluster: str,
    rules: str,
    ambiguity: str | None,
    relationship: str | None,
    update: bool,
    force: bool,
    dry_run: bool,
    commit: bool,
    as_json: bool,
) -> int:
    """Define a term in one sentence.

    A term that is there in any case or plural, or as a retired synonym, is reported and not added again.

    \b
    Examples:
      hardwon concept add Hold "Stock set aside for a basket until it is paid for." --avoid Reservation
      hardwon concept add --ambiguity '"Hold" has meant both stock and a card authorisation: only stock is one.'
    """
    if [bool(term), ambiguity is not None, relationship is not None].count(True) != 1:
        raise click.UsageError("Give TERM and DEFINITION, or --ambiguity, or --relationship.")
    repo, flags = options.open_repo(), {"force": force, "commit": commit, "dry_run": dry_run}
    if ambiguity is not None:
        result = repo.add_glossary_note("ambiguity", ambiguity, **flags)
    elif relationship is not None:
        result = repo.add_glossary_note("relationship", relationship, **flags)
    else:
        names = ",".join(avoid).split(",")
        result = repo.add_concept(term, definition, avoid=names, cluster=cluster, rules=rules, update=update, **flags)
    _show_edit(result, dry_run, as_json)
    return int(result.declined)


@command.command("list")
@click.argument("term", default="")
@options.as_json
def list_(term: str, as_json: bool) -> None:
    """List the concepts, or show one by its name or a retired synonym.

    \b
    Example:
      hardwon concept list reservations
    """
    glossary = options.open_repo().glossary()
    _show_glossary(glossary, glossary.require(term) if term else None, as_json)


@command.command()
@click.option("--ignore", multiple=True, metavar="CODE,...", help="Leave out findings with these codes.")
@findings.format_option
@options.as_json
def check(ignore: tuple[str, ...], form: str, as_json: bool) -> int:
    """Find faulty entries, undefined terms, and retired synonyms in lessons. Any finding exits 1.

    \b
    Example:
      hardwon concept check --ignore everyday-word
    """
    form, repo = findings.chosen_format(form, as_json), options.open_repo()
    found = repo.check_concepts([code.strip() for code in ",".join(ignore).split(",") if code.strip()])
    _show_findings(repo.glossary(), found, form)
    return int(bool(found))


@command.command()
@click.argument("term")
@click.option("--into", required=True, metavar="TERM", help="The concept that stays.")
@options.dry_run
@options.commit
@options.as_json
def merge(term: str, into: str, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Retire TERM as a synonym of another concept, which gains its rules.

    \b
    Example:
      hardwon concept merge Reservation --into Hold
    """
    result = options.open_repo().merge_concepts(term, into, commit=commit, dry_run=dry_run)
    _show_edit(result, dry_run, as_json)


@command.command()
@click.argument("term")
@options.dry_run
@options.commit
@options.as_json
def remove(term: str, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Remove a concept.

    \b
    Example:
      hardwon concept remove Hold
    """
    result = options.open_repo().remove_concept(term, commit=commit, dry_run=dry_run)
    _show_edit(result, dry_run, as_json)


def _show_edit(result: GlossaryResult, dry_run: bool, as_json: bool) -> None:
    if as_json:
        output.say_json(result)
    elif result.action == "refused":
        output.say(output.styled("Refused:", fg="red", bold=True))
        for fault in result.faults:
            output.say(f"  {fault.message}. ", output.dim(fault.fix))
        if result.faults[0].code != "duplicate-term":
            output.say(output.dim("--force writes it anyway."))
    elif result.action in _VERBS:
        _show_change(result, dry_run)
    else:
        output.say(f"{result.reason}. ", "--update changes it." if result.action == "exists" else "Nothing to change.")
        if result.concept:
            _show_entry(result.path, result.concept)


def _show_change(result: GlossaryResult, dry_run: bool) -> None:
    concept = result.concept
    if dry_run or result.action != "created":  # the diff may be the last copy of the text that is removed
        output.say_diff(result.diff)
    if concept is None:
        output.say(output.bold(f"{_VERBS['created'][dry_run]} "), f"{result.reason} to ", output.path(result.path))
    else:
        what = f"{result.reason} into {concept.term}" if result.action == "merged" else concept.term
        where = f" under {concept.cluster}" if concept.cluster and result.action == "created" else ""
        place = output.path(f"{result.path}:{concept.line}")
        output.say(output.bold(f"{_VERBS[result.action][dry_run]} "), f"{what}{where} at ", place)
    for fault in result.faults:
        output.note(f"written although {fault.message}")
    output.say_commit(result.commit)


def _show_glossary(glossary: Glossary, only: Concept | None, as_json: bool) -> None:
    if as_json:
        output.say_json(to_json(glossary) | ({"concepts": [to_json(only)]} if only else {}))
    elif only:
        _show_entry(glossary.path, only)
    elif glossary.concepts:
        _show_all(glossary)
    else:
        output.say(_NO_GLOSSARY)


def _show_all(glossary: Glossary) -> None:
    column = min(max(len(concept.term) for concept in glossary.concepts), 28)
    for cluster, concepts in itertools.groupby(glossary.concepts, key=lambda concept: concept.cluster):
        if cluster:
            output.say(output.bold(cluster))
        for concept in concepts:
            definition = shorten(plain(concept.definition), max(output.width() - column - 4, 20))
            output.say("  ", output.styled(f"{concept.term:{column}}", fg="cyan"), f"  {definition}")
            if concept.avoid:
                output.say(" " * (column + 4), output.dim(f"Avoid: {', '.join(concept.avoid)}"))
        output.say()
    for kind, heading in NOTE_HEADINGS.items():
        if notes := glossary.notes(kind):
            output.say(output.bold(heading), *(f"\n{_wrapped(note)}" for note in notes), "\n")
    output.say(f"{plural(len(glossary.concepts), 'concept')} in ", output.path(glossary.path))


def _show_entry(path: str, concept: Concept) -> None:
    output.say(output.bold(concept.term), "  ", output.path(f"{path}:{concept.line}"))
    output.say(_wrapped(concept.definition))
    if concept.avoid:
        output.say(output.dim(f"  Avoid: {', '.join(concept.avoid)}"))
    for paragraph in filter(None, concept.rules.split("\n\n")):
        output.say("\n", textwrap.indent(paragraph, "  ") if "```" in concept.rules else _wrapped(paragraph))


def _wrapped(text: str) -> str:
    return textwrap.fill(plain(text), output.width(), initial_indent="  ", subsequent_indent="  ")


def _show_findings(glossary: Glossary, found: Sequence[Finding], form: str) -> None:
    findings.show(found, form, concepts=len(glossary.concepts))
    if form == "text":
        summary = f"{plural(len(glossary.concepts), 'concept')}: {findings.counts(found)}."
        output.say(summary if glossary.concepts else _NO_GLOSSARY)
