"""Concepts, catalogued docs and accepted decisions as entries of the index."""

import os
from collections.abc import Iterator

from hardwon.documents import discovery, markdown
from hardwon.documents.catalog import CatalogEntry, read_catalog
from hardwon.documents.citations import citations
from hardwon.documents.decision import Decision
from hardwon.documents.document import Document
from hardwon.documents.glossary import Concept, read_glossary
from hardwon.documents.locations import GLOSSARY, decision_folders
from hardwon.documents.summary import opening_of
from hardwon.search.entries import Card, Entry
from hardwon.search.knowledge_files import CATALOG, CONCEPTS, DECISION
from hardwon.search.lesson_entry import passage
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import shorten
from hardwon.workspace.workspace import Workspace


def entries(workspace: Workspace, name: str) -> list[Entry]:
    """What one of `knowledge_files.sources` holds now. A file that cannot be read raises `HardwonError`."""
    if name.startswith(CONCEPTS):
        return [_of_concept(concept) for concept in read_glossary(workspace).concepts]
    if name.startswith(CATALOG):
        return [_of_doc(workspace, doc) for doc in _findable_docs(workspace)]
    path = name.removeprefix(DECISION)
    decision = Decision(Document(path, workspace.read(path)))
    return [_of_decision(decision)] if decision.is_accepted else []


def _findable_docs(workspace: Workspace) -> Iterator[CatalogEntry]:
    """Lessons are indexed by themselves, and the catalog does not lend weight to a decision that is not in force."""
    lessons = tuple(f"{folder}/" for folder in discovery.lesson_folders(workspace))
    decisions = discovery.scan_folders(workspace, decision_folders(workspace))
    for doc in read_catalog(workspace).entries:
        if os.path.isabs(doc.file) or not workspace.exists(doc.file) or doc.file.startswith(lessons):
            continue
        if doc.file not in decisions or not _is_unaccepted(workspace, doc.file):
            yield doc


def _is_unaccepted(workspace: Workspace, path: str) -> bool:
    try:
        decision = Decision(Document(path, workspace.read(path)))
    except HardwonError:  # it is reported as a source of its own
        return False
    return bool(decision.status) and not decision.is_accepted


def _of_concept(concept: Concept) -> Entry:
    definition = shorten(markdown.plain(concept.definition), 360)
    retired = f"Say {concept.term}, not {' or '.join(concept.avoid)}." if concept.avoid else ""
    head = "\n".join([concept.term, *concept.avoid])
    return Entry(
        Card(GLOSSARY, concept.term, f"{definition}\n{retired}".strip(), kind="concept"),
        head=head,
        body="\n".join([head, concept.definition, concept.rules]),
        passages=[passage(", ".join([concept.term, *concept.avoid]), concept.definition)],
    )


def _of_doc(workspace: Workspace, doc: CatalogEntry) -> Entry:
    words = doc.concept.replace("-", " ")
    title = words[:1].upper() + words[1:]
    head = "\n".join([title, doc.read_when, *doc.tags])
    advice = f"Read when: {doc.read_when}" if doc.read_when else ""
    return Entry(
        Card(doc.file, title, shorten(advice, 420), kind="doc", status="superseded" if doc.superseded_by else ""),
        head=head,
        body="\n".join([head, doc.file.rpartition("/")[2], *doc.related_code]),
        passages=[passage(title, doc.read_when or ", ".join(doc.tags))],
        paths=[_as_cited(workspace, path) for path in doc.related_code],
    )


def _as_cited(workspace: Workspace, path: str) -> str:
    """A folder stands for everything in it."""
    path = path.replace("\\", "/").removeprefix("./")
    is_folder = path.endswith("/") or (workspace.exists(path) and workspace.locate(path).is_dir())
    return f"{path.rstrip('/')}/**" if is_folder else path


def _of_decision(decision: Decision) -> Entry:
    document, title = decision.document, decision.title
    context, decided = decision.part("context"), decision.part("decision")
    cited = citations(document)
    return Entry(
        Card(decision.path, title, opening_of(decided or context or document.front.body), kind="decision"),
        head="\n".join([title, *document.front.texts("tags")]),
        body=f"{title}\n{document.front.body}",
        passages=[passage(title, text) for text in (context, decided) if text] or [title],
        paths=[each.text for each in cited if each.kind == "path"],
        symbols=[each.text for each in cited if each.kind == "symbol"],
    )
