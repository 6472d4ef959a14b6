"""The report of `hardwon refresh`, in the form that fits its size."""

import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say
from hardwon.documents import GLOSSARY
from hardwon.upkeep import OUTCOMES, Assessment, ConceptAssessment, RefreshReport
from hardwon.workspace import plural

_IN_DETAIL, _GROUPED = 2, 8
_MOST_AREAS, _MOST_EVIDENCE = 12, 3
_COLOURS = {
    "keep": "green",
    "update": "cyan",
    "refresh": "cyan",
    "replace": "yellow",
    "stale": "yellow",
    "delete": "red",
}
_MATCHED = {"module": "module, component or tag", "file": "file name"}
_URGENCY = {"delete": 0, "replace": 1, "consolidate": 2, "update": 3, "keep": 4}
_SURENESS = {"high": 0, "medium": 1, "low": 2}


def label(outcome: str, width: int = 0) -> output.Styled:
    return output.styled(f"{outcome.capitalize():{width}}", fg=_COLOURS.get(outcome, "magenta"), bold=True)


def wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    first, rest = (f"{margin}- ", f"{margin}  ") if text.startswith("- ") else (margin, margin)
    return textwrap.fill(
        text.removeprefix("- "),
        output.width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def show(report: RefreshReport, as_json: bool, *, in_full: bool) -> None:
    if as_json:
        output.say_json(report)
        return
    lessons = report.lessons
    if report.message:
        say(report.message)
    if len(lessons) <= _IN_DETAIL:
        for review in lessons:
            _show_in_detail(review)
    elif len(lessons) <= _GROUPED or in_full:
        _show_grouped(lessons)
    else:
        _show_triage(lessons)
    _show_concepts([each for each in report.concepts if each.outcome != "keep"])
    _show_summary(report)


def _show_in_detail(review: Assessment) -> None:
    say(label(review.outcome), " ", output.path(review.path), dim(f"  {review.confidence} confidence"))
    say(bold(wrapped(review.title, 2)))
    say(wrapped(review.reason, 2))
    for each in review.evidence:
        say(wrapped(f"- {f'line {each.line}: ' if each.line else ''}{each.message}", 2))
        if each.subject:
            say(dim(wrapped(f"{each.commit[:7]} {each.subject}", 4)))
    coded = next((each for each in review.evidence if each.old_code), None)
    for when, code in (("Then", coded.old_code), ("Now", coded.current_code)) if coded else ():
        if code:
            place, *lines = code.split("\n")
            say(f"  {when}, ", output.path(place))
            say(dim(textwrap.indent("\n".join(lines[:10]).rstrip(), "    | ", lambda _: True)))
    for question in review.questions:
        say(wrapped(f"Open question: {question}", 2))
    if review.split:
        say(wrapped(f"It could be split, as it covers {len(review.split)} problems: {'; '.join(review.split)}", 2))
    if review.outcome != "keep":
        needs = " --successor DRAFT" if review.outcome == "replace" and not review.into else ""
        say(dim(f"  hardwon refresh {shlex.quote(review.path)} --outcome {review.outcome}{needs}"))
    say()


def _show_grouped(lessons: Sequence[Assessment], *, with_keeps: bool = True) -> None:
    for outcome in sorted(OUTCOMES, key=_URGENCY.__getitem__):
        group = [each for each in lessons if each.outcome == outcome and (with_keeps or outcome != "keep")]
        if group:
            say(label(outcome), f" ({len(group):,})")
            for review in sorted(group, key=lambda each: _SURENESS[each.confidence]):
                _show_briefly(review)
            say()
    if split := [each for each in lessons if each.split]:
        say(bold("Candidates for splitting"))
        for review in split:
            say("  ", output.path(review.path), f"  {len(review.split)} problems")
        say()


def _show_briefly(review: Assessment) -> None:
    if review.outcome == "keep":
        say("  ", output.path(review.path), dim("  marked stale" if review.status == "stale" else ""))
        return
    say("  ", output.path(review.path), dim(f"  {review.confidence} confidence"))
    say(wrapped(review.reason, 4))
    facts = [each.message for each in review.evidence if each.kind not in ("overlap", "superseded", "inbound")]
    if len(facts) > _MOST_EVIDENCE:
        facts[_MOST_EVIDENCE - 1 :] = [f"and {len(facts) - _MOST_EVIDENCE + 1} more"]
    for fact in facts:
        say(dim(wrapped(f"- {fact}", 4)))


def _show_triage(lessons: Sequence[Assessment]) -> None:
    """The areas that need most first, then the most pressing lessons."""
    areas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for review in lessons:
        areas[review.area][review.outcome] += 1
    needy = sorted(
        (area for area, counts in areas.items() if counts.total() > counts["keep"]),
        key=lambda area: (areas[area]["keep"] - areas[area].total(), area),
    )[:_MOST_AREAS]
    rows = {area: areas[area] for area in needy}
    if others := [counts for area, counts in areas.items() if area not in rows]:
        rows[plural(len(others), "other area")] = sum(others, Counter())
    if needy:
        column = max(len(area) for area in ("Area", *rows))
        say(bold(f"{'Area':{column}}  " + "  ".join(outcome.capitalize() for outcome in OUTCOMES)))
        for area, counts in rows.items():
            say(f"{area:{column}}  ", "  ".join(f"{counts[each] or '·':>{len(each)}}" for each in OUTCOMES))
        say()
    pressing = [each for each in lessons if each.outcome != "keep" or each.split]
    pressing.sort(key=lambda each: (each.outcome == "keep", _SURENESS[each.confidence], _URGENCY[each.outcome]))
    _show_grouped(pressing[:_GROUPED], with_keeps=False)
    if len(pressing) > _GROUPED:
        area = f"`hardwon refresh {shlex.quote(needy[0])}` takes one area, and " if len(areas) > 1 and needy else ""
        say(dim(f"{len(pressing) - _GROUPED:,} more need attention. {area}`--all` lists everything.\n"))


def _show_concepts(reviews: Sequence[ConceptAssessment]) -> None:
    if reviews:
        say(bold("Concepts"))
        for each in reviews:
            say("  ", label(each.outcome), f" {each.term}  ", output.path(f"{GLOSSARY}:{each.line}"))
            say(wrapped(f"{each.reason[:1].upper()}{each.reason[1:]}.", 4))
            for fact in each.evidence:
                say(dim(wrapped(f"- {fact}", 4)))
        say()


def _show_summary(report: RefreshReport) -> None:
    how = _MATCHED.get(report.matched_by, report.matched_by)
    scoped = f" matching {report.scope!r} by {how}" if report.scope.strip() else ""
    outcomes: dict[str, list[str]] = {
        "lesson": [e.outcome for e in report.lessons],
        "concept": [e.outcome for e in report.concepts],
    }
    for noun, found in outcomes.items():
        if counts := Counter(found):
            tally = ", ".join(f"{counts[each]:,} {each}" for each in (*OUTCOMES, "refresh") if counts[each])
            say(bold(f"{plural(len(found), noun)}{scoped if noun == 'lesson' else ''}: {tally}."))
    if any(each != "keep" for found in outcomes.values() for each in found):
        again = shlex.join(["hardwon", "refresh", *filter(None, [report.scope]), "--apply"])
        say(f"Nothing was changed. `{again}` does what is clear, and asks about the rest.")
