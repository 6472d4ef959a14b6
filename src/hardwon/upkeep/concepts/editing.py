"""`concept add`, `merge` and `remove`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from hardwon.analysis import secrets
from hardwon.documents import glossary_edit
from hardwon.documents.glossary import AVOID, NOTE_HEADINGS, Concept, Glossary, Note, read_glossary
from hardwon.documents.glossary_names import Mentions, base_of, key_of, words_of
from hardwon.upkeep.concepts.duplicates import duplicates_of
from hardwon.upkeep.concepts.wording import EntryProblem, details_in, problems_in
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, printable
from hardwon.workspace.transaction import WRITE, Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

Action = Literal["created", "updated", "unchanged", "exists", "refused", "merged", "removed"]
_MAX_TERM, _MAX_TEXT = 100, 4000


@dataclass(frozen=True)
class GlossaryResult:
    """`exists` means that the term is there and says something else; `concept` is the entry as it stands after."""

    action: Action
    path: str
    concept: Concept | None = None
    reason: str = ""
    faults: list[EntryProblem] = field(default_factory=list)
    diff: str = ""
    commit: str = ""

    @property
    def declined(self) -> bool:
        return self.action in ("exists", "refused")


def add_concept(
    workspace: Workspace,
    term: str,
    definition: str = "",
    *,
    avoid: Sequence[str] = (),
    cluster: str = "",
    rules: str = "",
    update: bool = False,
    force: bool = False,
    how: WriteMode = WRITE,
) -> GlossaryResult:
    """Define a term, unless it is there already or badly worded. `force` overrides wording, never a duplicate."""
    term, cluster = (_clean(workspace, name, _MAX_TERM).strip("#* ") for name in (term, cluster))
    definition, rules = _clean(workspace, definition), _clean(workspace, rules)
    names = [name for each in avoid if (name := _clean(workspace, each, _MAX_TERM))]
    if not term:
        raise HardwonError("the term is empty")
    _require_writable([term, cluster], [definition, rules])
    with Transaction(workspace, how) as transaction:
        glossary = read_glossary(workspace)
        known = glossary.find(term)
        if not known and not definition:
            raise HardwonError(f"{term} is not in the glossary yet, and needs a definition")
        names = _further_names(names, [*known.names, *known.avoid] if known else [term])
        if known and definition in ("", known.definition) and rules in ("", known.rules) and not names:
            return GlossaryResult("unchanged", glossary.path, known, _as_existing(term, known))
        if known and not update:
            return GlossaryResult("exists", glossary.path, known, _as_existing(term, known))
        if taken := _taken_names(glossary, names):
            return _refusal(glossary, taken)
        if known:
            text = glossary_edit.with_changes(glossary, known, definition, names, rules)
        else:
            cluster_name = cluster or _likeliest_cluster(glossary, f"{term}. {definition} {rules}")
            text = glossary_edit.with_concept(glossary, term, definition, names, rules, cluster_name)
        after = Glossary.of_text(text)
        concept = after.require(known.term if known else term)
        faults = problems_in("" if known else term, definition, rules, keys_of(after))
        faults += [] if known else _near_duplicates(after, concept)
        if faults and not force:
            return _refusal(glossary, faults)
        if cluster and key_of(cluster) != key_of(concept.cluster):
            why = "an entry is not moved" if known else f"{glossary.path} has no clusters"
            workspace.reporter.note(f"the cluster {cluster} is not used, since {why}")
        change = Change(glossary.path, glossary.source, text)
        subject, op = (f"Redefine {concept.term}", "correct") if known else (f"Define {term}", "extend")
        commit = transaction.write([change], subject, op)
    return GlossaryResult("updated" if known else "created", glossary.path, concept, "", faults, change.diff(), commit)


def add_note(
    workspace: Workspace, kind: Note, note: str, *, force: bool = False, how: WriteMode = WRITE
) -> GlossaryResult:
    """Add a relationship or a flagged ambiguity."""
    note = _clean(workspace, note).removeprefix("- ")
    if not note:
        raise HardwonError(f"the {kind} is empty")
    with Transaction(workspace, how) as transaction:
        glossary = read_glossary(workspace)
        if not glossary.concepts:
            raise HardwonError(
                "there is no concept yet", fix="Define one first: `hardwon concept add TERM DEFINITION`."
            )
        if any(" ".join(words_of(note)) in " ".join(words_of(each)) for each in glossary.notes(kind)):
            return GlossaryResult("unchanged", glossary.path, reason=f"this {kind} is already there")
        faults = list(details_in(note, keys_of(glossary)))
        if faults and not force:
            return _refusal(glossary, faults)
        change = Change(glossary.path, glossary.source, glossary_edit.with_note(glossary, kind, note))
        commit = transaction.write([change], f"Add to the glossary: {kind}", "extend")
    return GlossaryResult("updated", glossary.path, None, f"the {kind}", faults, change.diff(), commit)


def merge_concepts(workspace: Workspace, term: str, into: str, *, how: WriteMode = WRITE) -> GlossaryResult:
    """Retire `term` as a synonym of `into`."""
    with Transaction(workspace, how) as transaction:
        glossary = read_glossary(workspace)
        other, kept = entries_to_merge(glossary, term, into)
        if other is kept:
            return GlossaryResult("unchanged", glossary.path, kept, f"{term} and {into} are one concept already")
        change = Change(glossary.path, glossary.source, merged(glossary, other, kept))
        commit = transaction.write([change], f"Merge the concept {other.term} into {kept.term}", "purge")
    after = Glossary.of_text(change.after or "")
    _note_references(workspace, after, other)
    return GlossaryResult("merged", glossary.path, after.require(kept.term), other.term, [], change.diff(), commit)


def remove_concept(workspace: Workspace, term: str, *, how: WriteMode = WRITE) -> GlossaryResult:
    with Transaction(workspace, how) as transaction:
        glossary = read_glossary(workspace)
        concept = glossary.require(term)
        if key_of(term) not in map(key_of, concept.names):
            raise HardwonError(_as_existing(term, concept), fix=f"To remove that entry, name it: {concept.term}.")
        change = Change(glossary.path, glossary.source, glossary_edit.without(glossary, concept))
        commit = transaction.write([change], f"Remove the concept {concept.term}", "purge")
    _note_references(workspace, Glossary.of_text(change.after or ""), concept)
    return GlossaryResult("removed", glossary.path, concept, "", [], change.diff(), commit)


def entries_to_merge(glossary: Glossary, term: str, into: str) -> tuple[Concept, Concept]:
    """The entry to retire and the one to keep. Of two with one name, the later goes."""
    other, kept = glossary.require(term), glossary.require(into)
    namesakes = (each for each in glossary.concepts if each is not kept and key_of(each.term) == key_of(term))
    return next(namesakes, other) if other is kept else other, kept


def merged(glossary: Glossary, other: Concept, kept: Concept) -> str:
    """`kept` gains the names and the rules of `other`, whose definition goes."""
    names = _further_names([other.term, *other.avoid], [*kept.names, *kept.avoid])
    has_rules = one_line(other.rules) in one_line(kept.rules)
    joint = " " if "\n\n" not in kept.rules + other.rules else "\n\n"
    rules = "" if has_rules else f"{kept.rules}{joint}{other.rules}".strip()
    definition = "" if kept.definition else other.definition
    grown = Glossary.of_text(glossary_edit.with_changes(glossary, kept, definition, names, rules))
    return glossary_edit.without(grown, grown.concepts[glossary.concepts.index(other)]) or ""


def keys_of(glossary: Glossary) -> set[str]:
    return {key_of(name) for concept in glossary.concepts for name in (*concept.names, *concept.avoid)}


def references_to(glossary: Glossary, concept: Concept) -> list[str]:
    """The other entries and the notes that name a concept."""
    mentions = Mentions([*concept.names, *(name for each in glossary.concepts for name in each.names)])
    texts = {each.term: f"{each.definition} {each.rules}" for each in glossary.concepts if each.term != concept.term}
    texts |= {"a relationship": ". ".join(glossary.notes("relationship"))}
    return [user for user, text in texts.items() if set(concept.names) & set(mentions.within(text))]


def _note_references(workspace: Workspace, glossary: Glossary, gone: Concept) -> None:
    if users := references_to(glossary, gone):
        workspace.reporter.note(f"{gone.term} is still named by {', '.join(users[:8])}")


def _clean(workspace: Workspace, text: str, longest: int = _MAX_TEXT) -> str:
    if len(text) > longest:
        raise HardwonError(f"{one_line(text[:30])!r}… has {len(text):,} characters, over the limit of {longest:,}")
    text, kinds = secrets.redact(printable(one_line(text)), workspace.settings.allow)
    if kinds:
        workspace.reporter.note(f"redacted: {', '.join(dict.fromkeys(kinds))}")
    return text


def _require_writable(headings: Sequence[str], texts: Sequence[str]) -> None:
    """Refuse what would be read back as another part of the glossary."""
    for kind, heading in NOTE_HEADINGS.items():
        if heading.lower() in map(str.lower, headings):
            raise HardwonError(f"{heading} is a section of the glossary's own", fix=f"Add to it with --{kind}.")
    if any(map(AVOID.search, texts)):
        raise HardwonError("the text has an Avoid line in it", fix="Give retired synonyms with --avoid.")


def _further_names(names: Sequence[str], known: Sequence[str]) -> list[str]:
    keys = set(map(key_of, known))
    return list({key_of(name): name for name in reversed(names) if key_of(name) not in keys}.values())[::-1]


def _as_existing(term: str, known: Concept) -> str:
    if key_of(term) not in map(key_of, known.names):
        return f"{term} is a retired name of {known.term}"
    return f"{term} already exists" + ("" if term == known.term else f" as {known.term}")


def _taken_names(glossary: Glossary, names: Sequence[str]) -> list[EntryProblem]:
    fix = "If they are one concept, use `hardwon concept merge`."
    owners = ((name, glossary.find(name)) for name in names)
    return [
        EntryProblem("duplicate-term", f"{name} already names {owner.term}", fix) for name, owner in owners if owner
    ]


def _near_duplicates(glossary: Glossary, new: Concept) -> list[EntryProblem]:
    pairs = duplicates_of(new, glossary.concepts)
    fix = "If it is the same concept, add this name to it with --avoid and --update."
    return [EntryProblem("near-duplicate", f"{new.term} {pair.reason}", fix) for pair in pairs]


def _refusal(glossary: Glossary, faults: list[EntryProblem]) -> GlossaryResult:
    return GlossaryResult("refused", glossary.path, None, "; ".join(problem.message for problem in faults), faults)


def _likeliest_cluster(glossary: Glossary, text: str) -> str:
    """The cluster whose terms the new entry names most, else whose name it shares a word with, else the last."""
    clusters = {name: concept.cluster for concept in glossary.concepts for name in concept.names}
    votes = Counter(clusters[name] for name in Mentions(clusters).within(text))
    words = {base_of(word) for word in words_of(text) if len(word) > 3}
    names = [each.cluster for each in glossary.concepts if each.cluster] or [each.text for each in glossary.clusters]
    return max(names[::-1], key=lambda name: (votes[name], len(words & set(map(base_of, words_of(name))))), default="")
