"""Keeping the catalog: `catalog init` and `catalog add`, and which docs it lacks or has lost.

Neither command confirms or verifies an entry that is already there. Only a person's own edit does.
"""

import datetime
import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hardwon.analysis import secrets
from hardwon.documents import discovery, markdown, proposal
from hardwon.documents.catalog import CONFIRMED, Catalog, CatalogEntry, clean_path, docs_folder, read_catalog
from hardwon.documents.catalog_edit import edited, new_catalog
from hardwon.documents.citations import citations
from hardwon.documents.document import Document
from hardwon.documents.locations import glossary_path
from hardwon.documents.slug import kebab, slug_of
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.tree import WorkTree
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, plural, printable, shorten
from hardwon.workspace.transaction import WRITE, Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

_MAX_TAGS, _MAX_PATHS, _TRIGGER_CHARACTERS = 6, 5, 200
_TRIGGER_KEYS = ("read_when", "applies_when", "when_to_use")
_SUMMARY_KEYS = ("applicability", "description", "summary")
_NOT_PROSE = re.compile(r"[#|<!=\[]|[-*+] |\d+[.)] |[-*_]{3}|\*\*[^*]{1,30}(?::\*\*|\*\*:)|[A-Z][\w ]{0,20}: ")


@dataclass(frozen=True)
class CatalogResult:
    """`path` is the catalog, or the proposal's file. `moved` maps a file's old path to its new one.

    `exists` means that the doc has an entry which says something else.
    """

    action: Literal["created", "updated", "unchanged", "exists", "proposed"]
    path: str
    reason: str = ""
    added: list[CatalogEntry] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    diff: str = ""
    commit: str = ""


def init_catalog(
    workspace: Workspace, folder: str = "", *, prune: bool = False, how: WriteMode = WRITE
) -> CatalogResult:
    """Give every doc under `folder` an entry, and follow those that moved.

    `prune` also drops the unconfirmed entries whose file is gone.
    """
    today = datetime.date.today()
    with Transaction(workspace, how) as transaction:
        catalog = read_catalog(workspace)
        folder = workspace.relative(folder) if folder else docs_folder(workspace, catalog)
        if not workspace.locate(folder).is_dir():
            raise HardwonError("is not a folder", path=folder, fix="Name the docs folder: `hardwon catalog init DIR`.")
        missing = orphans(workspace, catalog)
        moved = moves_of(workspace, catalog, missing)
        dropped = [each for each in missing if prune and each.file not in moved and each.confidence != CONFIRMED]
        paths = sorted(set(uncovered(workspace, catalog, folder)) - set(moved.values()))
        described = [_describe(workspace, path, folder) for path in workspace.reporter.progress(paths, "Reading docs")]
        added = _distinct(catalog, [each for each in described if _has_usable_name(workspace, each.file)], today)
        _note_orphans(workspace, [each for each in missing if each.file not in moved and each not in dropped])
        if catalog.source and not (added or moved or dropped):
            return CatalogResult("unchanged", catalog.path, f"every doc under {folder} has an entry")
        base = catalog if catalog.source else new_catalog(catalog.path, folder, today)
        change = Change(catalog.path, catalog.source, edited(base, added, moved, set(dropped), today))
        subject = f"Catalog {plural(len(added), 'doc')}" if added else "Bring the catalog up to date"
        commit = transaction.write([change], subject, "extend" if added else "correct")
    gone = [entry.concept for entry in dropped]
    return CatalogResult(_action(catalog), catalog.path, "", added, moved, gone, change.diff(), commit)


def add_to_catalog(
    workspace: Workspace,
    file: str,
    *,
    concept: str = "",
    read_when: str = "",
    tags: Sequence[str] = (),
    related_code: Sequence[str] = (),
    propose: bool = False,
    how: WriteMode = WRITE,
) -> CatalogResult:
    """Add one doc. What is not given is taken from the doc. With `propose`, the entry waits for approval."""
    path, today = _doc_path(workspace, file), datetime.date.today()
    with Transaction(workspace, how) as transaction:
        catalog = read_catalog(workspace)
        if known := next((entry for entry in catalog.entries if entry.file == path), None):
            if _differs(known, concept, read_when, tags, related_code):
                reason = f"{path} is already there, as {known.concept}, and only a person's own edit changes an entry"
                return CatalogResult("exists", catalog.path, reason)
            return CatalogResult("unchanged", catalog.path, f"{path} is already there, as {known.concept}")
        if taken := next((entry for entry in catalog.entries if entry.concept == kebab(concept)), None):
            raise HardwonError(f"the concept {taken.concept} already names {taken.file}", fix="Choose another.")
        folder = docs_folder(workspace, catalog)
        folder = folder if catalog.source or workspace.exists(folder) else posixpath.dirname(path) or "."
        drafted = _describe(workspace, path, folder)
        entry = replace(
            drafted,
            concept=kebab(concept) or drafted.concept,
            read_when=_clean(workspace, read_when) or drafted.read_when,
            tags=tuple(dict.fromkeys(filter(None, map(kebab, tags)))) or drafted.tags,
            related_code=tuple(_clean(workspace, each) for each in related_code if each.strip())
            or drafted.related_code,
        )
        added = _distinct(catalog, [entry], today, reword=not read_when)
        base = catalog if catalog.source else new_catalog(catalog.path, folder, today)
        change = Change(catalog.path, catalog.source, edited(base, added, today=None if propose else today))
        if propose:
            why = f"So that recall finds it when {added[0].read_when}"
            change = proposal.propose(workspace, "catalog", change, why, [path], title=f"Catalog {path}")
        commit = transaction.write([change], f"{'Propose to catalog' if propose else 'Catalog'} {path}", "extend")
    return CatalogResult(
        "proposed" if propose else _action(catalog), change.path, "", added, {}, [], change.diff(), commit
    )


def _note_orphans(workspace: Workspace, left: Sequence[CatalogEntry]) -> None:
    confirmed = [each.concept for each in left if each.confidence == CONFIRMED]
    drafted = [each.concept for each in left if each.confidence != CONFIRMED]
    for concepts, advice in ((drafted, "--prune drops such entries"), (confirmed, "Confirmed entries go only by hand")):
        if concepts:
            workspace.reporter.note(f"the file is gone for {shorten(', '.join(concepts), 200)}. {advice}.")


def _differs(known: CatalogEntry, concept: str, read_when: str, tags: Sequence[str], code: Sequence[str]) -> bool:
    """Whether a call asks for anything that the entry does not say."""
    same_text = kebab(concept) in ("", known.concept) and one_line(read_when) in ("", known.read_when)
    same_lists = {*map(kebab, tags)} <= {"", *map(kebab, known.tags)} and {*code} <= {"", *known.related_code}
    return not (same_text and same_lists)


def _action(catalog: Catalog) -> Literal["created", "updated"]:
    return "updated" if catalog.source else "created"


def _clean(workspace: Workspace, text: str) -> str:
    return secrets.redact(printable(one_line(text)), workspace.settings.allow)[0]


def _doc_path(workspace: Workspace, file: str) -> str:
    path = workspace.relative(file)
    if not workspace.locate(path).is_file():
        fix = "`hardwon catalog init DIR` adds a whole folder." if workspace.exists(path) else ""
        raise HardwonError("is not a file", path=path, fix=fix)
    if path.startswith(tuple(f"{folder}/" for folder in discovery.lesson_folders(workspace))):
        raise HardwonError("is a lesson, and recall finds those without the catalog", path=path)
    if not _has_usable_name(workspace, path):
        raise HardwonError("has a name that the catalog cannot hold", path=path, fix="Rename it.")
    return path


def _has_usable_name(workspace: Workspace, path: str) -> bool:
    usable = clean_path(path) == path and not any("\ud800" <= char <= "\udfff" for char in path)
    if not usable:
        workspace.reporter.note(f"{path}: its name has a backslash or is not UTF-8, so it is left out")
    return usable


def _distinct(
    catalog: Catalog, new: Sequence[CatalogEntry], today: datetime.date, *, reword: bool = True
) -> list[CatalogEntry]:
    """The new entries, renamed and reworded so that no two share a concept or a trigger."""
    concepts = {entry.concept for entry in catalog.entries}
    openings = {entry.duplicate_key for entry in catalog.entries}
    clashes: dict[str, int] = {}
    distinct = []
    for entry in new:
        name = entry.concept
        if name in concepts and (parent := kebab(posixpath.basename(posixpath.dirname(entry.file)))):
            name = name if name.startswith(parent) else f"{parent}-{name}"
        stem = name
        while name in concepts:
            clashes[stem] = clashes.get(stem, 1) + 1
            name = f"{stem}-{clashes[stem]}"
        entry = replace(entry, concept=name, last_verified=today.isoformat())
        if reword and entry.duplicate_key in openings:
            entry = replace(entry, read_when=f"({name}) {entry.read_when}")
        concepts.add(name)
        openings.add(entry.duplicate_key)
        distinct.append(entry)
    return distinct


def uncovered(workspace: Workspace, catalog: Catalog, folder: str) -> list[str]:
    """The docs under `folder` that no entry names. Lessons and the glossary are indexed by themselves."""
    lessons = tuple(f"{each}/" for each in discovery.lesson_folders(workspace))
    named = {glossary_path(workspace), *(entry.file for entry in catalog.entries)}
    found = discovery.scan_folders(workspace, [folder], ("node_modules",))
    docs = [path for path in found if path not in named and not path.startswith(lessons)]
    return sorted(set(docs) - _ignored(workspace, folder, found))


def _ignored(workspace: Workspace, folder: str, docs: Collection[str]) -> set[str]:
    """What git ignores is built or private, unless the whole folder is kept out of git."""
    if not docs or not workspace.git.available:
        return set()
    command = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", folder)
    listed = workspace.git.run_bytes(*command, ok=(0, 128))
    prefixes = tuple(os.fsdecode(path) for path in listed.split(b"\0") if path.lower().endswith((b"/", b".md")))
    ignored = {path for path in docs if path.startswith(prefixes)}
    return ignored if len(ignored) < len(docs) else set()


def orphans(workspace: Workspace, catalog: Catalog) -> list[CatalogEntry]:
    """The entries whose file is missing. One outside the repository counts as missing."""
    return [entry for entry in catalog.entries if not workspace.exists(entry.file)]


def moves_of(workspace: Workspace, catalog: Catalog, missing: Collection[CatalogEntry]) -> dict[str, str]:
    """Today's path for each missing file that git saw move."""
    if not missing or workspace.git.resolve("HEAD") is None:
        return {}
    folders = {entry.file.partition("/")[0] for entry in missing if workspace.holds(entry.file)}
    moves = Moves(History(workspace, [catalog.path, *sorted(folders - {""})[:50]]), WorkTree(workspace))
    return moves.follow(entry.file for entry in missing)


def _describe(workspace: Workspace, path: str, folder: str) -> CatalogEntry:
    """The entry for `path`, a doc under `folder`. One that cannot be read is described by its name, with a note."""
    try:
        document = Document(path, workspace.read(path) if path.lower().endswith((".md", ".mdx", ".txt")) else "")
    except HardwonError as error:
        workspace.reporter.note(f"described by its name alone: {error}")
        document = Document(path, "")
    *folders, name = posixpath.splitext(path.removeprefix(f"{folder}/"))[0].split("/")
    if name.lower() in ("readme", "index"):
        name = f"{folders[-1] if folders else posixpath.basename(folder)} overview"
    name = re.sub(r"^\d{4}-\d\d-\d\d[-_](?:\d{3}-)?(?=.)|^\d{1,4}[-_](?=\D)", "", name)
    tags = [*(tag for given in document.front.texts("tags") for tag in given.split(",")), *folders]
    tags = [tag for each in tags if (tag := kebab(re.sub(r"^\d+[-_]", "", each)))]
    return CatalogEntry(
        concept=slug_of(name, "doc"),
        file=path,
        read_when=secrets.redact(_trigger(document, name), workspace.settings.allow)[0],
        tags=tuple(dict.fromkeys(tags))[:_MAX_TAGS],
        related_code=_related_code(workspace, document),
    )


def _trigger(document: Document, name: str) -> str:
    front, heading = document.front, document.title_heading
    if given := next(filter(None, map(front.texts, _TRIGGER_KEYS)), None):
        return shorten(one_line("; ".join(given)), 2 * _TRIGGER_CHARACTERS)
    title = front.text("title") or (heading.text if heading else "") or name.replace("-", " ").replace("_", " ")
    title = re.sub(r"^(?:feat|fix|refactor|docs|chore|test|perf)(?:\(.*?\))?: |^[^\w`\[.]+|[.:]$", "", _plain(title))
    summary = next(filter(None, map(front.texts, _SUMMARY_KEYS)), None)
    about = _plain("; ".join(summary)) if summary else _opening_sentence(document)
    title = _mid_sentence(title or name, document)
    opening = "asking" if re.match(r"(?:how|why|what|when|where) ", title) else "working on"
    trigger = shorten(f"{opening} {title}", _TRIGGER_CHARACTERS)
    room = _TRIGGER_CHARACTERS - len(trigger) - 3
    return (
        f"{trigger} ({shorten(_mid_sentence(about.rstrip('.'), document), room)})" if about and room > 60 else trigger
    )


def _mid_sentence(text: str, document: Document) -> str:
    """`text` with a small first letter, unless it is in title case or the doc writes its first word as a name."""
    first = re.match(r"[A-Z](?:[^\W\dA-Z_]+\b(?![./]\w)|(?= [a-z]))(?! [A-Z][a-z])", text)
    is_word = first and not re.search(rf"[a-z,] {first[0]}\b", document.text)
    return text[0].lower() + text[1:] if is_word else text


def _plain(text: str) -> str:
    return one_line(markdown.plain(text[:2000]).replace("`", ""))


def _opening_sentence(document: Document) -> str:
    code = document.outline.code_lines
    lines = ("" if n in code or line[:1] == "#" else line for n, line in enumerate(document.outline.lines[:150]))
    for paragraph in re.split(r"\n\s*\n", re.sub(r"(?s)<!--.*?-->", "", "\n".join(lines))):
        text = paragraph.strip()
        if len(text) >= 30 and not _NOT_PROSE.match(text) and text[0] != ">":
            text = _plain(re.split(r"\n\s*(?:[-*+]|\d+\.) ", text)[0])
            return re.split(r"(?<=[^\W\d_]{2}[.!?])\s+(?=[A-Z])|(?<=。)", text)[0].rstrip(".:。")
    return ""


def _related_code(workspace: Workspace, document: Document) -> tuple[str, ...]:
    """The existing code paths that the doc names most often."""
    beside = posixpath.dirname(document.path)
    cited = Counter(
        posixpath.normpath(posixpath.join(beside, each.text) if each.text.startswith("../") else each.text)
        for each in citations(document)
        if each.kind == "path" and "/" in each.text.rstrip("/") and not each.text.lower().endswith((".md", ".mdx"))
    )
    found: list[str] = []
    for path, _ in cited.most_common():
        if len(found) < _MAX_PATHS and "/" in path and not path.startswith("docs/") and workspace.exists(path):
            found.append(f"{path}/" if (workspace.root / path).is_dir() else path)
    return tuple(found)
