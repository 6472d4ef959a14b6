"""The result of `hardwon check`."""

from hardwon.cli import output
from hardwon.cli.views import findings as findings_view
from hardwon.upkeep import CheckReport
from hardwon.workspace import plural

_NAMED = 5  # more repaired files than this are only counted


def show(report: CheckReport, form: str, *, grouped: bool, dry_run: bool, narrowed: bool) -> None:
    if form == "json":
        output.say_json(report)
    elif form != "text":
        findings_view.show(report.findings, form)
        if form == "github":
            output.say(_summary(report))
    elif not report.lessons:
        output.say("No lessons to check", " there." if narrowed else ". `hardwon capture` writes one.")
    elif dry_run:
        output.say_diff(report.diff)
        output.note(f"would repair {plural(len(report.fixed), 'lesson')}" if report.fixed else "nothing to repair")
    else:
        _show_text(report, grouped and findings_view.is_long(report.findings))


def _show_text(report: CheckReport, folded: bool) -> None:
    findings_view.show(report.findings, grouped=folded)
    if len(report.fixed) > _NAMED:
        output.say(f"Repaired {plural(len(report.fixed), 'lesson')}.")
    else:
        for path in report.fixed:
            output.say("Repaired ", output.path(path))
    output.say(output.bold(_summary(report)))
    if fixable := sum(finding.fixable for finding in report.findings):
        output.say(f"`hardwon check --fix` repairs {fixable:,} of them.")
    if folded:
        output.say(output.dim("`--only CODE` lists one kind with its fixes, and `--all` lists everything."))


def _summary(report: CheckReport) -> str:
    flawed = len({finding.path for finding in report.findings})
    lessons = plural(report.lessons, "lesson")
    where = f"{flawed:,} of {lessons}" if 0 < flawed < report.lessons else lessons
    rules = f" ({', '.join(report.dialects)})" if report.dialects else ""
    return f"{findings_view.counts(report.findings).capitalize()} in {where}{rules}."
