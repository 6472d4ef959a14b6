import click

from hardwon.cli import options
from hardwon.cli.views import concept as view
from hardwon.cli.views import findings
from hardwon.documents import read_glossary
from hardwon.upkeep import add_concept, add_note, merge_concepts, remove_concept
from hardwon.workspace import WriteMode


@click.group("concept")
def command() -> None:
    """Keep the project's glossary, CONCEPTS.md.

    \b
    Examples:
      hardwon concept add Hold "Stock set aside for a basket until it is paid for." --avoid Reservation
      hardwon concept check
    """


@command.command()
@click.argument("term", default="")
@click.argument("definition", default="")
@click.option("--avoid", multiple=True, metavar="A,B", help="Synonyms to retire, separated by commas.")
@click.option("--cluster", default="", metavar="NAME", help="The heading to put it under. By default the likeliest.")
@click.option("--rules", default="", metavar="TEXT", help="One paragraph of behavioural rules.")
@click.option("--ambiguity", metavar="TEXT", help="Add a flagged ambiguity instead of a term.")
@click.option("--relationship", metavar="TEXT", help="Add a relationship instead of a term.")
@click.option("--update", is_flag=True, help="Change the entry if the term exists. What you leave out stays.")
@click.option("--force", is_flag=True, help="Write it in spite of its faults.")
@options.dry_run
@options.commit
@options.as_json
def add(
    term: str,
    definition: str,
    avoid: tuple[str, ...],
    cluster: str,
    rules: str,
    ambiguity: str | None,
    relationship: str | None,
    update: bool,
    force: bool,
    dry_run: bool,
    commit: bool,
    as_json: bool,
) -> None:
    """Define a term in one sentence.

    A term that is there in any case or plural, or as a retired synonym, is reported and not added again.

    \b
    Examples:
      hardwon concept add Hold "Stock set aside for a basket until it is paid for." --avoid Reservation
      hardwon concept add --ambiguity '"Hold" has meant both stock and a card authorisation: only stock is one.'
    """
    if [bool(term), ambiguity is not None, relationship is not None].count(True) != 1:
        raise click.UsageError("Give TERM and DEFINITION, or --ambiguity, or --relationship.")
    workspace, how = options.open_workspace(), WriteMode(dry_run, commit)
    if ambiguity is not None:
        result = add_note(workspace, "ambiguity", ambiguity, force=force, how=how)
    elif relationship is not None:
        result = add_note(workspace, "relationship", relationship, force=force, how=how)
    else:
        names = ",".join(avoid).split(",")
        result = add_concept(
            workspace, term, definition, avoid=names, cluster=cluster, rules=rules, update=update, force=force, how=how
        )
    view.show_edit(result, dry_run, as_json)
    raise click.exceptions.Exit(int(result.declined))


@command.command("list")
@click.argument("term", default="")
@options.as_json
def list_(term: str, as_json: bool) -> None:
    """List the concepts, or show one by its name or a retired synonym.

    \b
    Example:
      hardwon concept list reservations
    """
    glossary = read_glossary(options.open_workspace())
    view.show_glossary(glossary, glossary.require(term) if term else None, as_json)


@command.command()
@click.option("--ignore", multiple=True, metavar="CODE,...", help="Leave out findings with these codes.")
@findings.format_option
@options.as_json
def check(ignore: tuple[str, ...], form: str, as_json: bool) -> None:
    """Find faulty entries, undefined terms, and retired synonyms in lessons. Any finding exits 1.

    \b
    Example:
      hardwon concept check --ignore everyday-word
    """
    from hardwon.upkeep import check_concepts

    form, workspace = findings.chosen_format(form, as_json), options.open_workspace()
    found = check_concepts(workspace, [code.strip() for code in ",".join(ignore).split(",") if code.strip()])
    view.show_findings(read_glossary(workspace), found, form)
    raise click.exceptions.Exit(int(bool(found)))


@command.command()
@click.argument("term")
@click.option("--into", required=True, metavar="TERM", help="The concept that stays.")
@options.dry_run
@options.commit
@options.as_json
def merge(term: str, into: str, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Retire TERM as a synonym of another concept, which gains its rules.

    \b
    Example:
      hardwon concept merge Reservation --into Hold
    """
    result = merge_concepts(options.open_workspace(), term, into, how=WriteMode(dry_run, commit))
    view.show_edit(result, dry_run, as_json)


@command.command()
@click.argument("term")
@options.dry_run
@options.commit
@options.as_json
def remove(term: str, dry_run: bool, commit: bool, as_json: bool) -> None:
    """Remove a concept.

    \b
    Example:
      hardwon concept remove Hold
    """
    result = remove_concept(options.open_workspace(), term, how=WriteMode(dry_run, commit))
    view.show_edit(result, dry_run, as_json)
