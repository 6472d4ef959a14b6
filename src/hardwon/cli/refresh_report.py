"""What `hardwon refresh` found, in the form that fits its size, and what it did."""

from __future__ import annotations

import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.cli import output
from hardwon.cli.output import bold, dim, say
from hardwon.upkeep import OUTCOMES
from hardwon.workspace import plural, to_json

if TYPE_CHECKING:
    from hardwon.upkeep import Assessment, ConceptAssessment, RefreshAction, RefreshReport, RefreshResult

_MAX_IN_DETAIL, _MAX_GROUPED = 2, 8  # lessons; more than these are shown in a shorter form
_MAX_AREAS, _MAX_EVIDENCE = 12, 3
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
_CONFIDENCE_ORDER = {"high": 0, "medium": 1, "low": 2}
_COLUMN = len("consolidate ")


def _label(outcome: str, width: int = 0) -> output.Styled:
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


def show_report(report: RefreshReport, as_json: bool, *, in_full: bool) -> None:
    if as_json:
        output.say_json(report)
        return
    lessons = report.lessons
    if report.message:
        say(report.message)
    if len(lessons) <= _MAX_IN_DETAIL:
        for assessment in lessons:
            _show_in_detail(assessment)
    elif len(lessons) <= _MAX_GROUPED or in_full:
        _show_grouped(lessons)
    else:
        _show_triage(lessons)
    _show_concepts([each for each in report.concepts if each.outcome != "keep"])
    _show_entries(report, in_full=in_full)
    _show_summary(report)


def _show_entries(report: RefreshReport, *, in_full: bool) -> None:
    shown = report.entries if in_full else report.entries[:_MAX_GROUPED]
    if shown:
        say(bold("In files of entries, to mend by hand"))
    for drift in shown:
        say("  ", output.path(f"{drift.doc}:{drift.line}"), f"  {drift.message}")
    if rest := len(report.entries) - len(shown):
        say(dim(f"  and {rest:,} more, which `--all` lists"))


def _show_in_detail(assessment: Assessment) -> None:
    say(_label(assessment.outcome), " ", output.path(assessment.path), dim(f"  {assessment.confidence} confidence"))
    say(bold(wrapped(assessment.title, 2)))
    say(wrapped(assessment.reason, 2))
    for each in assessment.evidence:
        say(wrapped(f"- {f'line {each.line}: ' if each.line else ''}{each.message}", 2))
        if each.subject:
            say(dim(wrapped(f"{each.commit[:7]} {each.subject}", 4)))
    with_code = next((each for each in assessment.evidence if each.old_code), None)
    for when, code in (("Then", with_code.old_code), ("Now", with_code.current_code)) if with_code else ():
        if code:
            place, *lines = code.split("\n")
            say(f"  {when}, ", output.path(place))
            say(dim(textwrap.indent("\n".join(lines[:10]).rstrip(), "    | ", lambda _: True)))
    for question in assessment.questions:
        say(wrapped(f"Open question: {question}", 2))
    if assessment.split:
        say(
            wrapped(
                f"It could be split, as it covers {len(assessment.split)} problems: {'; '.join(assessment.split)}", 2
            )
        )
    if assessment.outcome != "keep":
        needs = " --successor DRAFT" if assessment.outcome == "replace" and not assessment.into else ""
        say(dim(f"  hardwon refresh {shlex.quote(assessment.path)} --outcome {assessment.outcome}{needs}"))
    say()


def _show_grouped(lessons: Sequence[Assessment], *, chosen_from: Sequence[Assessment] = ()) -> None:
    """Lessons that were `chosen_from` more are the pressing ones, so those to keep are not listed."""
    totals = Counter(each.outcome for each in chosen_from)
    for outcome in sorted(OUTCOMES, key=_URGENCY.__getitem__):
        group = [each for each in lessons if each.outcome == outcome and not (chosen_from and outcome == "keep")]
        if group:
            out_of = f" of {totals[outcome]:,}" if totals[outcome] > len(group) else ""
            say(_label(outcome), f" ({len(group):,}{out_of})")
            for assessment in sorted(group, key=lambda each: _CONFIDENCE_ORDER[each.confidence]):
                _show_briefly(assessment)
            say()
    if split := [each for each in lessons if each.split]:
        say(bold("Candidates for splitting"))
        for assessment in split:
            say("  ", output.path(assessment.path), f"  {len(assessment.split)} problems")
        say()


def _show_briefly(assessment: Assessment) -> None:
    if assessment.outcome == "keep":
        say("  ", output.path(assessment.path), dim("  marked stale" if assessment.status == "stale" else ""))
        return
    say("  ", output.path(assessment.path), dim(f"  {assessment.confidence} confidence"))
    say(wrapped(assessment.reason, 4))
    facts = [each.message for each in assessment.evidence if each.kind not in ("overlap", "superseded", "inbound")]
    if len(facts) > _MAX_EVIDENCE:
        facts[_MAX_EVIDENCE - 1 :] = [f"and {len(facts) - _MAX_EVIDENCE + 1} more"]
    for fact in facts:
        say(dim(wrapped(f"- {fact}", 4)))


def _show_triage(lessons: Sequence[Assessment]) -> None:
    """The areas that need most first, then the most urgent lessons."""
    areas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for assessment in lessons:
        areas[assessment.area][assessment.outcome] += 1
    worst = sorted(
        (area for area, counts in areas.items() if counts.total() > counts["keep"]),
        key=lambda area: (areas[area]["keep"] - areas[area].total(), area),
    )[:_MAX_AREAS]
    rows = {area: areas[area] for area in worst}
    if others := [counts for area, counts in areas.items() if area not in rows]:
        rows[plural(len(others), "other area")] = sum(others, Counter())
    if worst:
        column = max(len(area) for area in ("Area", *rows))
        say(bold(f"{'Area':{column}}  " + "  ".join(outcome.capitalize() for outcome in OUTCOMES)))
        for area, counts in rows.items():
            say(f"{area:{column}}  ", "  ".join(f"{counts[each] or '·':>{len(each)}}" for each in OUTCOMES))
        say()
    urgent = [each for each in lessons if each.outcome != "keep" or each.split]
    urgent.sort(key=lambda each: (each.outcome == "keep", _CONFIDENCE_ORDER[each.confidence], _URGENCY[each.outcome]))
    _show_grouped(urgent[:_MAX_GROUPED], chosen_from=lessons)
    if len(urgent) > _MAX_GROUPED:
        area = f"`hardwon refresh {shlex.quote(worst[0])}` takes one area, and " if len(areas) > 1 and worst else ""
        say(dim(f"{len(urgent) - _MAX_GROUPED:,} more need attention. {area}`--all` lists everything.\n"))


def _show_concepts(assessments: Sequence[ConceptAssessment]) -> None:
    if assessments:
        say(bold("Concepts"))
        for each in assessments:
            say("  ", _label(each.outcome), f" {each.term}  ", output.path(f"{each.path}:{each.line}"))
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


def show_result(result: RefreshResult, dry_run: bool, as_json: bool, report: RefreshReport | None = None) -> None:
    """With no `report`, the result is that of one decision, and needs no counts."""
    if as_json:
        output.say_json((to_json(report) if report else {}) | to_json(result))
        return
    if report and report.message:
        say(report.message)
        if not (report.concepts or report.entries):
            return
    if dry_run and result.diff:
        output.say_diff(result.diff)
        say()
    if report:
        _show_actions("Would apply" if dry_run else "Applied", result.applied)
        _show_actions("Recommended", result.recommended)
        kept = sum(each.outcome == "keep" for each in report.lessons)
        say(f"{plural(len(report.lessons), 'lesson')} reviewed; {kept:,} needed no change.")
    else:
        for action in (*result.applied, *result.recommended):
            _show_action(action, "")
        if not (result.applied or result.recommended):
            say("Nothing to change.")
    if dry_run:
        output.note("this was a dry run: nothing was written")
    output.say_commit(*result.commits)


def _show_actions(heading: str, actions: Sequence[RefreshAction]) -> None:
    counts = ", ".join(f"{count:,} {name}" for name, count in Counter(each.outcome for each in actions).items())
    say(bold(f"{heading}: {len(actions):,}"), f" ({counts})" if counts else "")
    for action in actions:
        _show_action(action, "  ")
    say()


def _show_action(action: RefreshAction, margin: str) -> None:
    say(margin, _label(action.outcome, _COLUMN), output.path(action.path), f" {action.term}" if action.term else "")
    say(dim(wrapped(action.detail, len(margin) + _COLUMN)))
