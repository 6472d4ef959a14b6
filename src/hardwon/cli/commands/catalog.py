import click

from hardwon.cli import options
from hardwon.cli.views import catalog as view
from hardwon.upkeep import add_to_catalog, init_catalog
from hardwon.workspace import WriteMode


@click.group("catalog")
def command() -> None:
    """Index the repository's other docs, so that recall finds them.

    \b
    Examples:
      hardwon catalog init docs
      hardwon catalog add docs/refunds.md --read-when "changing how refunds are paid"
    """


@command.command()
@click.argument("folder", metavar="[DIR]", default="", type=click.Path())
@click.option("--prune", is_flag=True, help="Also drop unconfirmed entries whose file is gone.")
@options.dry_run
@options.commit
@options.as_json
def init(folder: str, prune: bool, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Give every doc under DIR an entry.

    Run it again at any time: entries that exist are kept, and follow a file that git saw move.

    \b
    Example:
      hardwon catalog init docs
    """
    view.show(
        init_catalog(options.open_workspace(), folder, prune=prune, how=WriteMode(dry_run, commit)), dry_run, as_json
    )


@command.command()
@click.argument("file", type=click.Path())
@click.option("--concept", default="", metavar="SLUG", help="The entry's name.")
@click.option("--read-when", default="", metavar="TEXT", help="When the doc is worth reading, in one line.")
@click.option("--tags", default="", metavar="A,B", help="Tags, separated by commas.")
@click.option("--related-code", multiple=True, metavar="PATH", help="A path or glob that it is about. Repeatable.")
@click.option("--propose", is_flag=True, help="File the entry as a proposal instead.")
@options.dry_run
@options.commit
@options.as_json
def add(
    file: str,
    concept: str,
    read_when: str,
    tags: str,
    related_code: tuple[str, ...],
    propose: bool,
    dry_run: bool,
    commit: bool,
    as_json: bool,
) -> None:
    """Add one doc. What you leave out is taken from the doc itself.

    \b
    Example:
      hardwon catalog add docs/refunds.md --tags billing --related-code 'src/refunds/**'
    """
    result = add_to_catalog(
        options.open_workspace(),
        file,
        concept=concept,
        read_when=read_when,
        tags=tags.split(","),
        related_code=related_code,
        propose=propose,
        how=WriteMode(dry_run, commit),
    )
    view.show(result, dry_run, as_json)
    raise click.exceptions.Exit(int(result.action == "exists"))
