"""`hardwon review`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Literal

import click

from hardwon import documents
from hardwon.cli import findings, hits, options, output
from hardwon.review import KINDS
from hardwon.workspace import did_you_mean, one_line, plural

if TYPE_CHECKING:
    from hardwon.documents import Finding
    from hardwon.review import Review, ReviewFinding

_COLOURS = {"guard": "red", "undone": "red", "repeated": "red", "drift": "yellow", "related": "blue"}
_MAX_IN_MARKDOWN = 40  # a comment on GitHub holds 65,536 characters


def _kinds(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> set[str]:
    kinds = {kind for value in values for kind in value.lower().replace(",", " ").split()}
    for kind in sorted(kinds.difference(KINDS)):
        raise click.BadParameter(f"{kind!r} is not one of {', '.join(KINDS)}. {did_you_mean(kind, KINDS)}".strip())
    return kinds | {"guard"}


@click.command("review")
@click.argument("base", default="", metavar="[BASE | A..B]")
@click.option("--staged", is_flag=True, help="Read only what the next commit would hold.")
@click.option(
    "--fail-on",
    "failing",
    multiple=True,
    metavar="KIND,...",
    callback=_kinds,
    help="Exit 1 for these kinds too, besides guard: undone, repeated, drift, related.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice([*findings.FORMATS, "markdown"]),
    default="text",
    help="github prints annotations for Actions, and markdown a job summary or a comment.",
)
@options.as_json
def command(base: str, staged: bool, failing: set[str], form: str, as_json: bool) -> int:
    """Catch a known mistake in a change.

    It reads the uncommitted change, or with BASE all since the branch left it, and reports where that breaks a guard,
    undoes a fix, repeats a mistake, moves what a lesson cites, or touches what a lesson is about. The comment
    `hardwon: ignore`, on the line or above it, silences one place.

    \b
    Examples:
      hardwon review
      hardwon review main --fail-on undone,repeated
      hardwon review HEAD~3..HEAD --format markdown
    """
    form = findings.chosen_format(form, as_json)
    review = options.open_repo("review").review(base, staged=staged)
    for limit in review.limits:
        output.note(limit)
    if form == "json":
        output.say_json(review)
    elif form == "text":
        _show_text(review)
    elif form == "markdown":
        output.say(_markdown(review))
    else:
        findings.show([_annotation(each, failing) for each in review.findings], form)
    return int(any(each.kind in failing for each in review.findings))


def _show_text(review: Review) -> None:
    shown = set()
    for each in review.findings:
        kind = output.styled(each.kind, fg=_COLOURS[each.kind], bold=True)
        output.say(output.path(f"{each.path}:{each.line}"), ": ", kind, ": ", output.bold(one_line(each.title)))
        if each.lesson:
            output.say("  ", output.path(each.source))
        if each.why:
            output.say("  ", output.dim(one_line(f"{each.why}.")))
        if (each.source, each.remedy) not in shown:
            shown.add((each.source, each.remedy))
            hits.show_excerpt(each.remedy)
        output.say()
    output.say(_summary(review))
    if any(each.kind in ("guard", "undone", "repeated") for each in review.findings):
        output.note("if a finding is intended, put the comment `hardwon: ignore` on its line")


def _summary(review: Review) -> str:
    if not review.files:
        return "Nothing has changed."
    counts = Counter(each.kind for each in review.findings)
    found = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no findings"
    return f"{plural(review.files, 'changed file')}: {found}."


def _annotation(finding: ReviewFinding, failing: set[str]) -> Finding:
    severity: Literal["error", "warning"] = "error" if finding.kind in failing else "warning"
    code, lesson = f"review-{finding.kind}", finding.source if finding.lesson else ""
    return documents.Finding(finding.path, finding.line, code, severity, finding.message, finding.remedy, lesson=lesson)


def _markdown(review: Review) -> str:
    """A remedy is shown as code, so that nothing in a lesson can mention people or load an image."""
    parts = ["### hardwon review", _summary(review)]
    for each in review.findings[:_MAX_IN_MARKDOWN]:
        place, source = (documents.code_span(one_line(text)) for text in (f"{each.path}:{each.line}", each.source))
        parts.append(f"**{each.kind}** at {place}: {_as_text(each.title)}")
        parts.append(f"{_as_text(each.why)}. See {source}." if each.why else f"See {source}.")
        parts += [documents.code_block(each.remedy)] if each.remedy else []
    if more := len(review.findings[_MAX_IN_MARKDOWN:]):
        parts.append(f"… and {more:,} more. `hardwon review` lists them all.")
    return "\n\n".join([*parts, *(f"> Note: {documents.escape(limit)}." for limit in review.limits)])


def _as_text(text: str) -> str:
    return documents.escape(one_line(text).replace("`", "")).replace("@", "@<!---->")
