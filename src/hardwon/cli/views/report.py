"""A report that has been made."""

from typing import TYPE_CHECKING

from hardwon.cli import output
from hardwon.workspace import MB, plural

if TYPE_CHECKING:
    from hardwon.report import Report


def show(report: "Report", dry_run: bool) -> None:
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


def open_in_browser(report: "Report") -> None:
    import webbrowser

    if not webbrowser.open(report.url):
        output.note(f"no browser could be started: open {report.url} in one")
