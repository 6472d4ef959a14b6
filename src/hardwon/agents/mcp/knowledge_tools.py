"""Tools for the glossary and the catalog, and those that sum the repository up."""

from typing import Annotated, Literal

from pydantic import Field

from hardwon import report as html_report
from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Commit, DryRun, Limit, Offset, Record, Texts, record, require_none
from hardwon.repo import Repo
from hardwon.workspace import HardwonError


def concepts(
    repo: Repo,
    term: Annotated[str, Field(description="Only this concept, by its name or a retired synonym.")] = "",
    check: Annotated[bool, Field(description="Also find faulty entries, and retired synonyms in lessons.")] = False,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Record:
    """Read the project's glossary, CONCEPTS.md. Use its terms in what you write, never a synonym under `avoid`."""
    glossary = repo.glossary()
    chosen = [glossary.require(term)] if term else glossary.concepts
    beside = {} if offset else {key: value for key, value in record(glossary).items() if key != "concepts"}
    return page("concepts", chosen, offset, limit, **beside, findings=repo.check_concepts() if check else None)


def edit_concept(
    repo: Repo,
    action: Literal["add", "update", "merge", "remove", "ambiguity", "relationship"],
    term: str = "",
    text: Annotated[str, Field(description="One sentence: the definition, the ambiguity or the relationship.")] = "",
    avoid: Annotated[Texts, Field(description="Synonyms to retire.")] = (),
    rules: Annotated[str, Field(description="One paragraph of behavioural rules.")] = "",
    cluster: Annotated[str, Field(description="The heading to add it under. By default the likeliest.")] = "",
    into: Annotated[str, Field(description="With merge: the concept that stays.")] = "",
    force: Annotated[bool, Field(description="Write it in spite of its faults, because the user asked.")] = False,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Record:
    """Change the glossary: add, update, merge or remove a term, or note an ambiguity or a relationship.

    Only words with a meaning of their own in this project belong, defined with no paths, identifiers, dates or numbers.
    The answer `exists` shows the entry that is there already; `refused` lists `faults`, each with its fix.
    """
    mode, reason = {"commit": commit, "dry_run": dry_run}, f"with the action {action}"
    if action != "merge":
        require_none(reason, into=into)
    if action in ("add", "update"):
        update = action == "update"
        done = repo.add_concept(
            term, text, avoid=avoid, cluster=cluster, rules=rules, update=update, force=force, **mode
        )
    elif action in ("ambiguity", "relationship"):
        require_none(reason, term=term, avoid=avoid, rules=rules, cluster=cluster)
        done = repo.add_glossary_note(action, text, force=force, **mode)
    else:
        require_none(reason, text=text, avoid=avoid, rules=rules, cluster=cluster)
        if action == "merge" and not into:
            raise HardwonError("merge needs into, the concept that stays")
        done = repo.merge_concepts(term, into, **mode) if into else repo.remove_concept(term, **mode)
    return record(done)


def catalog(
    repo: Repo,
    path: Annotated[str, Field(description="A doc, or a folder of docs. By default, the docs folder.")] = "",
    read_when: Annotated[str, Field(description="For one doc: when it is worth reading, in one line.")] = "",
    tags: Texts = (),
    related_code: Annotated[Texts, Field(description="For one doc: paths or globs that it is about.")] = (),
    propose: Annotated[bool, Field(description="For one doc: file its entry as a proposal instead.")] = False,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Record:
    """Give docs an entry in the catalog, so that `recall` finds them, and point entries at files that have moved. It
    makes the catalog if there is none. New entries are ai_categorized: only a person confirms or re-dates one."""
    if path and not (repo.root / repo.workspace.relative(path)).is_dir():
        done = repo.catalog_file(
            path, read_when=read_when, tags=tags, related_code=related_code, propose=propose, commit=commit,
            dry_run=dry_run,
        )  # fmt: skip
    else:
        require_none("with a folder", read_when=read_when, tags=tags, related_code=related_code, propose=propose)
        done = repo.catalog_folder(path, commit=commit, dry_run=dry_run)
    return record(done) | {"diff": done.diff if dry_run else ""}


def audit(repo: Repo, dry_run: Annotated[bool, Field(description="Write no report and no history.")] = False) -> Record:
    """Score from 0 to 100 how well the catalog matches the docs: orphans, duplicates, stale entries and uncovered docs.

    It adds a line to the audit's history and replaces its last `report`. It never changes the catalog or a doc.
    """
    return record(repo.audit(dry_run=dry_run))


def stats(repo: Repo, last: Annotated[int | None, Field(ge=1, description="Only the last N epics.")] = None) -> Record:
    """Count the lessons by category, age and status, and see which recur and which are recalled most or never.

    `builds` compares Specture's planning gate with its baseline, and is null where there are no build metrics.
    """
    return repo.stats(last)


def report(repo: Repo) -> Record:
    """Write hardwon-report.html, one offline web page of the lessons for a person to browse or publish.

    It replaces an earlier one. Give the user its `url`; do not read it yourself.
    """
    return record(html_report.write_report(repo.workspace))
