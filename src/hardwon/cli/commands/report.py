"""`hardwon report`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hardwon.cli import options, output
from hardwon.cli.no_lessons import show_no_lessons
from hardwon.workspace import MB, plural

if TYPE_CHECKING:
    from hardwon.report import ReportResult


@click.command("report")
@click.option("--out", metavar="FILE", type=click.Path(), help="Where to write it (hardwon-report.html).")
@click.option("--open", "then_open", is_flag=True, help="Open it in your browser.")
@click.option("--dry-run", is_flag=True, help="Say what it would hold, and write nothing.")
@options.as_json
def command(out: str | None, then_open: bool, dry_run: bool, as_json: bool) -> None:
    """Make one web page of the lessons, to browse or to publish.

    \b
    Examples:
      hardwon report --open
      hardwon report --out site/index.html
    """
    from hardwon.report import DEFAULT_NAME, write_report

    workspace = options.open_workspace()
    report = write_report(workspace, out or DEFAULT_NAME, dry_run=dry_run)
    if as_json:
        output.say_json(report)
    else:
        _show(report, dry_run)
        if not report.lessons:
            show_no_lessons(workspace)
    if then_open and not dry_run:
        _open_in_browser(report)


def _show(report: ReportResult, dry_run: bool) -> None:
    size = f"{report.size / MB:.1f} MB" if report.size >= MB else f"{report.size // 1024} KB"
    lessons = plural(report.lessons, "lesson") + (f" ({report.drifted:,} with drift)" if report.drifted else "")
    others = (
        (report.guards, "guard", ""),
        (report.candidates, "undocumented fix", "undocumented fixes"),
        (report.concepts, "concept", ""),
        (report.proposals, "proposal", ""),
    )
    output.say("Would write " if dry_run else "Wrote ", output.path(report.path), output.dim(f" ({size})"))
    output.say("  ", ", ".join([lessons, *(plural(*each) for each in others if each[0])]))


def _open_in_browser(report: ReportResult) -> None:
    import webbrowser

    if not webbrowser.open(report.url):
        output.note(f"no browser could be started: open {report.url} in one")
