"""`hardwon check`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hardwon.cli import findings, options, output
from hardwon.documents import fails, where_to_look
from hardwon.upkeep import run_check
from hardwon.workspace import DIALECT_NAMES, plural

if TYPE_CHECKING:
    from hardwon.upkeep import CheckReport

_MAX_NAMED = 5  # more repaired files than this are only counted


@click.command("check")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
@click.option("--fix", is_flag=True, help="Make the mechanical repairs: quotes, case, lists and dates.")
@click.option("--drift", is_flag=True, help="Also find references to code that has moved or gone.")
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[BASE]",
    help="Report only what the change since BASE (HEAD by default) brought.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--dialect", type=click.Choice(DIALECT_NAMES), help="Hold every lesson to this dialect's rules.")
@click.option("--only", multiple=True, metavar="CODE", help="List just these findings: a code, or its first word.")
@click.option("--ignore", multiple=True, metavar="CODE", help="Leave these findings out.")
@click.option("--all", "in_full", is_flag=True, help="List every finding, however many there are.")
@findings.format_option
@options.as_json
@options.dry_run
def command(
    paths: tuple[str, ...],
    fix: bool,
    drift: bool,
    diff: str | None,
    strict: bool,
    dialect: str | None,
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    in_full: bool,
    form: str,
    as_json: bool,
    dry_run: bool,
) -> int:
    """Find what is broken in the lessons, and repair what is mechanical.

    Errors lose or garble data, and exit 1. Warnings are departures from the dialect, broken links, secrets and
    drift.

    \b
    Examples:
      hardwon check
      hardwon check --fix --dry-run
      hardwon check --drift --only drift --strict
      hardwon check --drift --diff origin/main --strict
    """
    form = findings.chosen_format(form, as_json)
    if dry_run and not fix:
        raise click.UsageError("--dry-run shows what --fix would do. Give both.")
    repo = options.open_repo()
    report = run_check(
        repo.workspace,
        paths,
        dialect=dialect or "",
        drift=drift,
        fix=fix,
        dry_run=dry_run,
        only=only,
        ignore=ignore,
        diff=diff,
    )
    if diff and form == "text" and not (report.findings or report.fixed):
        output.say(f"Nothing new since {diff}.")
        return 0
    _show(report, form, grouped=not (in_full or only), dry_run=dry_run, narrowed=bool(paths))
    if not (paths or diff or report.lessons or report.entry_files) and form == "text":
        output.say(where_to_look(repo.workspace))
    return int(fails(report.findings, strict=strict))


def _show(report: CheckReport, form: str, *, grouped: bool, dry_run: bool, narrowed: bool) -> None:
    if form == "json":
        output.say_json(report)
    elif form != "text":
        findings.show(report.findings, form)
        if form == "github":
            output.say(_summary(report))
    elif report.drift_refused and not (report.findings or report.fixed):
        output.say(output.bold(_summary(report)))
    elif not report.lessons and report.entry_files and not report.findings:
        files = plural(report.entry_files, "file")
        output.say(f"Nothing found. In {files} of entries only drift is looked for, and only with `--drift`.")
    elif not report.lessons and not report.findings:
        output.say("No lessons to check", " there." if narrowed else ". `hardwon capture` writes one.")
    elif dry_run:
        output.say_diff(report.diff)
        output.note(f"would repair {plural(len(report.fixed), 'lesson')}" if report.fixed else "nothing to repair")
    else:
        _show_text(report, grouped and findings.is_long(report.findings))


def _show_text(report: CheckReport, grouped: bool) -> None:
    findings.show(report.findings, grouped=grouped)
    if len(report.fixed) > _MAX_NAMED:
        output.say(f"Repaired {plural(len(report.fixed), 'lesson')}.")
    else:
        for path in report.fixed:
            output.say("Repaired ", output.path(path))
    output.say(output.bold(_summary(report)))
    if fixable := sum(finding.fixable for finding in report.findings):
        output.say(f"`hardwon check --fix` repairs {fixable:,} of them.")
    if grouped:
        output.say(output.dim("`--only CODE` lists one kind with its fixes, and `--all` lists everything."))


def _summary(report: CheckReport) -> str:
    if report.drift_refused and not report.findings:
        return "The check is incomplete: drift was not looked for."
    with_findings = len({finding.path for finding in report.findings})
    lessons = plural(report.lessons, "lesson")
    lessons += f" and {plural(report.entry_files, 'file')} of entries" if report.entry_files and report.drift else ""
    where = f"{with_findings:,} of {lessons}" if 0 < with_findings < report.lessons else lessons
    rules = f" ({', '.join(report.dialects)})" if report.dialects else ""
    return f"{findings.counts(report.findings).capitalize()} in {where}{rules}."
