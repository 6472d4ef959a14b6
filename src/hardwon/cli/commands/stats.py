"""`hardwon stats`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from hardwon.cli import options, output
from hardwon.cli.no_lessons import show_no_lessons
from hardwon.documents import uses_specture
from hardwon.upkeep import METRICS
from hardwon.workspace import one_line, plural, shorten

_MAX_LISTED, _MAX_BARS, _BAR_WIDTH = 5, 10, 24
_AGES = {
    "30d": "up to a month", "90d": "1 to 3 months", "180d": "3 to 6 months", "365d": "6 to 12 months",
    "older": "over a year", "undated": "undated",
}  # fmt: skip
_FIGURES = {
    "specs": "specs", "questions": "questions", "c7_rejections": "C7", "gate_rounds": "rounds",
    "downstream_defects": "defects", "reviewer_rejected_major_spec_defect": "spec defects", "tokens": "tokens",
}  # fmt: skip


@click.command("stats")
@click.option(
    "--last", type=click.IntRange(min=1), metavar="N", help="With Specture: the last N epics against the baseline."
)
@options.as_json
def command(last: int | None, as_json: bool) -> None:
    """Count the lessons, and see what came of them.

    It shows which problems recur, which lessons get recalled, and what happened next. It writes nothing.

    Build metrics matter only if you use Specture, an agent workflow that logs the rework in each piece of work (an
    epic). Where that log exists, epics whose plan was reviewed first (the planning gate) are compared with earlier ones
    (the baseline).

    \b
    Examples:
      hardwon stats
      hardwon stats --last 10
    """
    repo = options.open_repo()
    figures = repo.stats(last)
    if as_json:
        output.say_json(figures)
        return
    if figures["lessons"]["total"]:
        _show_lessons(figures["lessons"])
    else:
        show_no_lessons(repo.workspace)
    _show_outcomes(figures["outcomes"])
    if figures["builds"]:
        _show_builds(figures["builds"])
    elif last is not None or uses_specture(repo.workspace):
        output.say("\nNo build metrics yet: ", output.path(METRICS), " does not exist.")


def _show_lessons(lessons: Mapping[str, Any]) -> None:
    output.say(output.bold(plural(lessons["total"], "lesson")))
    _show_bars("By category", lessons["by_category"])
    _show_bars("By age", {_AGES[age]: count for age, count in lessons["by_age"].items() if count})
    _show_bars("By status", lessons["by_status"])
    _show_ranking("Problems that came back", lessons["repeats"], "occurrences")
    if not lessons["recalls"]:
        output.say("\n", output.dim("No lesson has been recalled on this machine yet."))
        return
    _show_ranking(f"Most recalled here since {lessons['recalls_since'][:10]}", lessons["most_recalled"], "recalls")
    if never := lessons["never_recalled"]:
        output.say("\n", output.bold(f"Never recalled here: {len(never):,}"))
    for path in never[:_MAX_LISTED]:
        output.say("  ", output.path(path))
    _show_rest(len(never) - _MAX_LISTED)


def _show_outcomes(outcomes: Mapping[str, Any]) -> None:
    failures, findings = outcomes["failures"], outcomes["findings"]
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in outcomes["feedback"].items() if count)
    lines = []
    if failures["given"]:
        given = f"{plural(failures['given'], 'lesson')} given at a failure"
        lines.append(f"{given}; after {failures['passed']:,} the command passed")
    if findings["given"]:
        lines.append(f"{plural(findings['given'], 'finding')} given; {findings['mended']:,} then mended")
    if verdicts:
        lines.append(f"Feedback: {verdicts}")
    if outcomes["conversations"]:
        size = plural(outcomes["characters"], "character")
        lines.append(f"{size} put into {plural(outcomes['conversations'], 'conversation')}")
    if lines:
        output.say(
            "\n", output.bold(f"Outcomes here since {outcomes['since'][:10]}" if outcomes["since"] else "Outcomes")
        )
    for line in lines:
        output.say(f"  {line}")


def _show_bars(title: str, counts: Mapping[str, int]) -> None:
    output.say("\n", output.bold(title))
    for name, count in list(counts.items())[:_MAX_BARS]:
        bar = "#" * max(1, round(_BAR_WIDTH * count / max(counts.values())))
        output.say(f"  {shorten(one_line(name), 24):24} {count:>5,}  ", output.styled(bar, fg="cyan"))
    _show_rest(len(counts) - _MAX_BARS)


def _show_ranking(title: str, items: Sequence[Mapping[str, Any]], key: str) -> None:
    if items:
        output.say("\n", output.bold(title))
    for item in items[:_MAX_LISTED]:
        output.say(
            f"  {item[key]:>3,}x  {shorten(item['title'], output.width() - 8)}\n{'':8}", output.path(item["path"])
        )
    _show_rest(len(items) - _MAX_LISTED)


def _show_rest(count: int) -> None:
    if count > 0:
        output.say(output.dim(f"  and {count:,} more, in --json"))


def _show_builds(builds: Mapping[str, Any]) -> None:
    shown, total = len(builds["epics"]), builds["total_epics"]
    size = plural(total, "epic") if shown == total else f"the last {shown:,} of {total:,} epics"
    output.say("\n", output.bold(f"Build metrics: {size}"), " in ", output.path(builds["path"]))
    rows = [
        [*(shorten(one_line(epic[name]), 28) for name in ("epic", "source", "outcome")), *_cells(epic, ",")]
        for epic in builds["epics"]
    ]
    sides = [(side, builds[side]) for side in ("gate", "baseline") if builds[side]["epics"]]
    means = [[f"mean of {each['epics']:,}", side, "", *_cells(each["means"], ",.2f")] for side, each in sides]
    table = [["epic", "source", "outcome", *_FIGURES.values()], *rows, *means]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for number, row in enumerate(table if rows else []):
        line = "  ".join(f"{cell:{'<' if at < 3 else '>'}{widths[at]}}" for at, cell in enumerate(row))
        output.say("  ", output.dim(line) if number == 0 else output.bold(line) if number > len(rows) else line)
    output.say()
    for reading in builds["readings"]:
        output.say(reading["text"])


def _cells(figures: Mapping[str, Any], form: str) -> list[str]:
    return ["-" if figures[name] is None else format(figures[name], form) for name in _FIGURES]
