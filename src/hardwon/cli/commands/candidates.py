import click

from hardwon.cli import options, output

_GIVEN, _DRAFTED = 20, 5


@click.command("candidates")
@click.option("--since", default="", metavar="AGE", help="Only commits this recent: 7d, 2w, 6m, 1y or a date.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="How many to give (20) or draft (5); 0 for all.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write a Markdown report.")
@click.option("--draft", is_flag=True, help="Have your model draft a lesson for each, as a proposal.")
@options.dry_run
@options.as_json
def command(since: str, limit: int | None, out: str | None, draft: bool, dry_run: bool, as_json: bool) -> None:
    """Rank the fixes in git history that deserve a lesson and have none.

    \b
    Examples:
      hardwon candidates --limit 5
      hardwon candidates --since 7d --out weekly.md
      hardwon candidates --limit 3 --draft
    """
    from hardwon.cli.views import candidates as view
    from hardwon.mining import TITLE, find_candidates, render_report, require_model, write_out

    workspace = options.open_workspace()
    model = require_model(workspace, "--draft") if draft else None
    found = find_candidates(workspace, since)
    best = found[: (_DRAFTED if draft else _GIVEN) if limit is None else limit or None]
    text = render_report(best, len(found), since)
    report = write_out(workspace, out, text, title=TITLE, dry_run=dry_run) if out else None
    drafted = []
    if model:
        from hardwon.mining import propose_lessons

        drafted = propose_lessons(workspace, model, best, dry_run=dry_run)
    if as_json:
        written = {"path": report.path} | ({"diff": report.diff()} if dry_run else {}) if report else {}
        output.say_json({"candidates": best, "total": len(found), **written} | ({"drafted": drafted} if draft else {}))
    else:
        if report:
            view.show_report(report, len(best), dry_run)
        if drafted:
            from hardwon.cli.views import drafted as drafted_view

            drafted_view.show(drafted, dry_run)
        elif not report:
            view.show(best, len(found), since)
    raise click.exceptions.Exit(int(any(each.action == "failed" for each in drafted)))
