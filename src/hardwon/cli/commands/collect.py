"""`hardwon collect`."""

from typing import Any, BinaryIO

import click

from hardwon.cli import options, output
from hardwon.workspace import to_json


@click.command("collect")
@click.argument("more_sources", nargs=-1, metavar="")
@click.option("--since", default="", metavar="N", help="Only handoffs numbered N and up. Memories are read whole.")
@click.option("--sources", multiple=True, metavar="PATH...", help="Read these files or folders instead.")
@click.option("--target", default="", metavar="SKILL", help="The skill to improve.")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False), help="Write every item to a Markdown file.")
@click.option("--labels", metavar="FILE", type=click.File("rb"), help='Your own relevance: {"L001": ["general"]}.')
@click.option("--draft", default="", metavar="ID", help="Print this item as a draft for capture.")
@click.option("--propose", is_flag=True, help="Propose what is relevant as additions to the target.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="How many to show (10) or propose (5); 0 for all.")
@options.dry_run
@options.as_json
def command(
    more_sources: tuple[str, ...],
    since: str,
    sources: tuple[str, ...],
    target: str,
    out: str | None,
    labels: BinaryIO | None,
    draft: str,
    propose: bool,
    limit: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Gather what handoffs and agents' memories have learned, and see what recurs.

    \b
    Examples:
      hardwon collect --since 40 --out learnings.md
      hardwon collect --target test-audit --propose
      hardwon collect --draft L012 | hardwon capture - --module hooks --severity medium
    """
    from hardwon.cli.views import collect as view
    from hardwon.mining import (
        DEFAULT_LIMIT,
        collect_learnings,
        draft_from_item,
        load_model,
        propose_edits,
        read_labels,
        write_report,
    )

    if draft and (propose or out):
        raise click.UsageError("--draft prints one draft, so it does not go with --propose or --out.")
    if propose and not target:
        raise click.UsageError("--propose needs --target SKILL. With general, it proposes to the instruction file.")
    workspace = options.open_workspace()
    model = None if draft else load_model(workspace)
    given = read_labels(labels) if labels else None
    found = collect_learnings(
        workspace, since=since, sources=sources + more_sources, target=target, labels=given, model=model, anywhere=True
    )
    if draft:
        view.show_draft(draft_from_item(workspace, found, draft), as_json)
        return
    report = write_report(workspace, found, out, dry_run=dry_run) if out else None
    most = DEFAULT_LIMIT if limit is None else limit
    proposing = propose_edits(workspace, found, limit=most, model=model, dry_run=dry_run) if propose else None
    if as_json:
        written: dict[str, Any] = {"path": report.path} | ({"diff": report.diff()} if dry_run else {}) if report else {}
        output.say_json(to_json(found) | written | ({"proposals": proposing.proposals} if proposing else {}))
    else:
        view.show(found, report, proposing, limit, dry_run)
