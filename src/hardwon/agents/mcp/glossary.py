"""Tools for the glossary."""

from typing import Annotated, Literal

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Call, Commit, DryRun, Limit, Offset, Page, Record, Result, Texts, require_none
from hardwon.documents import read_glossary
from hardwon.workspace import HardwonError, WriteMode, to_json


class Concepts(Page):
    concepts: list[Record]
    findings: list[Record] | None = None


class Edited(Result):
    action: str
    concept: Record | None
    reason: str
    faults: list[Record]
    diff: str


def concepts(
    call: Call,
    term: Annotated[str, Field(description="Only this concept, by its name or a retired synonym.")] = "",
    check: Annotated[bool, Field(description="Also find faulty entries, and retired synonyms in lessons.")] = False,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Concepts:
    """Read the project's glossary, CONCEPTS.md. Use its terms in what you write, never a synonym under `avoid`."""
    from hardwon.upkeep import check_concepts

    glossary = read_glossary(call.workspace)
    chosen = [glossary.require(term)] if term else glossary.concepts
    beside = {} if offset else {key: value for key, value in to_json(glossary).items() if key != "concepts"}
    if check:
        beside["findings"] = to_json(check_concepts(call.workspace))
    return Concepts(**page("concepts", to_json(chosen), offset, limit, **beside))


def edit_concept(
    call: Call,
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
) -> Edited:
    """Change the glossary: add, update, merge or remove a term, or note an ambiguity or a relationship.

    Only words with a meaning of their own in this project belong, defined with no paths, identifiers, dates or numbers.
    The answer `exists` shows the entry that is there already; `refused` lists `faults`, each with its fix.
    """
    from hardwon.upkeep import add_concept, add_note, merge_concepts, remove_concept

    workspace, how, misfit = call.workspace, WriteMode(dry_run, commit), f"with the action {action}"
    if action != "merge":
        require_none(misfit, into=into)
    if action in ("add", "update"):
        update = action == "update"
        done = add_concept(
            workspace, term, text, avoid=avoid, cluster=cluster, rules=rules, update=update, force=force, how=how
        )
    elif action in ("ambiguity", "relationship"):
        require_none(misfit, term=term, avoid=avoid, rules=rules, cluster=cluster)
        done = add_note(workspace, action, text, force=force, how=how)
    else:
        require_none(misfit, text=text, avoid=avoid, rules=rules, cluster=cluster)
        if action == "remove":
            done = remove_concept(workspace, term, how=how)
        elif into:
            done = merge_concepts(workspace, term, into, how=how)
        else:
            raise HardwonError("merge needs into, the concept that stays")
    return Edited(**to_json(done))
