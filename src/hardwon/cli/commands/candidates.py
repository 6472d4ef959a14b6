import click

from hardwon.cli import options, output


@click.command("candidates")
@click.option("--since", default="", metavar="AGE", help="Only commits this recent: 7d, 2w, 6m, 1y or a date.")
@click.option("--limit", type=click.IntRange(0), default=20, metavar="N", help="How many to give (20); 0 for all.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write a Markdown report.")
@options.dry_run
@options.as_json
def command(since: str, limit: int, out: str | None, dry_run: bool, as_json: bool) -> None:
    """Rank the fixes in git history that deserve a lesson and have none.

    \b
    Examples:
      hardwon candidates --limit 5
      hardwon candidates --since 7d --out weekly.md
    """
    from hardwon.cli.views import candidates as view
    from hardwon.mining.history.candidates import find_candidates
    from hardwon.mining.history.report import render_report
    from hardwon.mining.out_file import write_out

    workspace = options.open_workspace()
    found = find_candidates(workspace, since)
    best = found[: limit or None]
    report = write_out(workspace, out, render_report(best, len(found), since), dry_run=dry_run) if out else None
    if as_json:
        written = {"path": report.path} | ({"diff": report.diff()} if dry_run else {}) if report else {}
        output.say_json({"candidates": best, "total": len(found), **written})
    elif report:
        view.show_report(report, len(best), dry_run)
    else:
        view.show(best, len(found), since)
