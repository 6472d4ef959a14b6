"""The glossary, and what an edit did to it."""

import itertools
import textwrap
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.cli.views import findings
from hardwon.documents import GLOSSARY, NOTE_HEADINGS, Concept, Finding, Glossary, plain
from hardwon.upkeep import Edited
from hardwon.workspace import plural, shorten, to_json

_NO_GLOSSARY = "There are no concepts yet. `hardwon concept add TERM DEFINITION` defines the first."
_VERBS = {
    "created": ("Added", "Would add"),
    "updated": ("Updated", "Would update"),
    "merged": ("Merged", "Would merge"),
    "removed": ("Removed", "Would remove"),
}


def show_edit(result: Edited, dry_run: bool, as_json: bool) -> None:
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
            _show_entry(result.concept)


def _show_change(result: Edited, dry_run: bool) -> None:
    concept = result.concept
    if dry_run or result.action != "created":  # text that goes may be held nowhere else
        output.say_diff(result.diff)
    if concept is None:
        output.say(output.bold(f"{_VERBS['created'][dry_run]} "), f"{result.reason} to ", output.path(GLOSSARY))
    else:
        what = f"{result.reason} into {concept.term}" if result.action == "merged" else concept.term
        where = f" under {concept.cluster}" if concept.cluster and result.action == "created" else ""
        place = output.path(f"{GLOSSARY}:{concept.line}")
        output.say(output.bold(f"{_VERBS[result.action][dry_run]} "), f"{what}{where} at ", place)
    for fault in result.faults:
        output.note(f"written although {fault.message}")
    if result.commit:
        output.say(output.dim(f"Committed as {result.commit[:7]}"))


def show_glossary(glossary: Glossary, only: Concept | None, as_json: bool) -> None:
    if as_json:
        output.say_json(to_json(glossary) | ({"concepts": [to_json(only)]} if only else {}))
    elif only:
        _show_entry(only)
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
    output.say(f"{plural(len(glossary.concepts), 'concept')} in ", output.path(GLOSSARY))


def _show_entry(concept: Concept) -> None:
    output.say(output.bold(concept.term), "  ", output.path(f"{GLOSSARY}:{concept.line}"))
    output.say(_wrapped(concept.definition))
    if concept.avoid:
        output.say(output.dim(f"  Avoid: {', '.join(concept.avoid)}"))
    for paragraph in filter(None, concept.rules.split("\n\n")):
        output.say("\n", textwrap.indent(paragraph, "  ") if "```" in concept.rules else _wrapped(paragraph))


def _wrapped(text: str) -> str:
    return textwrap.fill(plain(text), output.width(), initial_indent="  ", subsequent_indent="  ")


def show_findings(glossary: Glossary, found: Sequence[Finding], form: str) -> None:
    findings.show(found, form, concepts=len(glossary.concepts))
    if form == "text":
        summary = f"{plural(len(glossary.concepts), 'concept')}: {findings.counts(found)}."
        output.say(summary if glossary.concepts else _NO_GLOSSARY)
