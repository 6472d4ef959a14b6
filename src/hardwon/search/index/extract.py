"""Lessons, concepts, catalogued docs and accepted decisions as records. An unreadable file raises `HardwonError`."""

import os
import re
from collections.abc import Iterator

from hardwon import libraries
from hardwon.analysis.failures import mentions_failure
from hardwon.analysis.hidden import safe_text, visible_text
from hardwon.documents import discovery, markdown, yaml_text
from hardwon.documents.catalog import CatalogEntry, read_catalog
from hardwon.documents.citations import citations
from hardwon.documents.decision import Decision
from hardwon.documents.document import Document
from hardwon.documents.fields import spec_of
from hardwon.documents.glossary import Concept, read_glossary
from hardwon.documents.lesson import Lesson
from hardwon.documents.locations import decision_folders
from hardwon.documents.summary import fix_of, opening_of, problem_of, remedy_of
from hardwon.search.index.records import Card, Record
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

_MAX_PASSAGE_CHARS = 900
_MAX_SYMPTOMS = 20
_QUOTE = re.compile(r'`([^`\n]{12,300})`|"([^"\n]{12,300})"')
_PLAIN_LANGUAGES = ("", "text", "txt", "console", "log", "plain", "plaintext", "output")


def lesson_record(lesson: Lesson) -> Record:
    document = lesson.document
    cited = citations(document)
    about = [*lesson.symptoms, *lesson.applies_when]
    head = [lesson.title, *about, *lesson.tags, lesson.module]
    fields = (each for each in document.front.entries if each.key != "title" and spec_of(each.key).searchable)
    values = [yaml_text.as_text(each.value) for each in fields]
    problem, remedy = problem_of(lesson), remedy_of(lesson)
    guards = document.front.values.get("guards")
    card = Card(
        lesson.path,
        lesson.title,
        fix_of(lesson),
        status=lesson.retired,
        guards=guards if isinstance(guards, list) else (),
        line=lesson.line,
        anchor=lesson.anchor,
        base=lesson.base,
        superseded_by=lesson.superseded_by,
    )
    return Record(
        card,
        head="\n".join(head),
        body="\n".join(
            [
                lesson.title,
                lesson.category if lesson.is_entry else lesson.slug,
                *values,
                _without_link_targets(document.front.body),
            ]
        ),
        passages=[
            _passage(lesson.title, text) for text in (". ".join(about) or ", ".join(lesson.tags), problem, remedy)
        ],
        problem="\n".join([*about, problem, lesson.part("symptoms")]),
        remedy=f"{remedy}\n{lesson.part('prevention')}",
        quoted="\n".join(_quoted_errors(lesson)),
        symptoms=_symptoms(lesson, problem),
        paths=[each.text for each in cited if each.kind == "path"] + [name for name in lesson.modules if "/" in name],
        symbols=[each.text for each in cited if each.kind == "symbol"],
        supersedes=lesson.supersedes,
        field_values=_field_values(lesson),
    )


def library_records(workspace: Workspace, library: str) -> list[Record]:
    """What a library's lesson says of files, symbols and guards is about its own repository, and is left out."""
    found = []
    for record in map(lesson_record, libraries.lessons_of(workspace, library)):
        card = record.card._replace(path=f"{library}:{record.card.path}", origin=library, guards=())
        found.append(record._replace(card=card, paths=(), symbols=()))
    return found


def concept_records(workspace: Workspace) -> list[Record]:
    glossary = read_glossary(workspace)
    return [_concept_record(concept, glossary.path) for concept in glossary.concepts]


def catalog_records(workspace: Workspace) -> list[Record]:
    return [_doc_record(workspace, doc) for doc in _findable_docs(workspace)]


def decision_records(workspace: Workspace, path: str) -> list[Record]:
    decision = Decision(Document(path, workspace.read(path)))
    return [_decision_record(decision)] if decision.is_accepted else []


def _field_values(lesson: Lesson) -> list[tuple[str, str]]:
    fields = {"module": lesson.modules, "component": lesson.components, "tags": lesson.tags}
    fields |= {"root_cause": [lesson.root_cause], "folder": lesson.subfolders if len(lesson.subfolders) == 1 else []}
    return [(field, name) for field, names in fields.items() for name in names if name]


def _passage(title: str, text: str) -> str:
    """What is embedded: prose alone, since code fills the model's short window with little meaning."""
    prose = markdown.without_fences(visible_text(text[: 20 * _MAX_PASSAGE_CHARS])).strip() or text
    return one_line(f"{title}. {re.sub('[`#|]', '', markdown.plain(prose[: 2 * _MAX_PASSAGE_CHARS]))}")[
        :_MAX_PASSAGE_CHARS
    ]


def _excerpt(text: str, length: int) -> str:
    """Redacted before it is cut: half a secret would not be recognised."""
    return shorten(safe_text(text), length)


def _without_link_targets(text: str) -> str:
    """A link's folders say nothing of the lesson, so only its last part is kept."""
    return re.sub(r"\]\([^()\s]{0,400}/", "](", text)


def _symptoms(lesson: Lesson, problem: str) -> list[str]:
    symptoms = [line for symptom in lesson.symptoms for line in symptom.split("\n")]
    text = "\n".join([*symptoms, problem, lesson.part("symptoms")])
    return list(dict.fromkeys([*symptoms, *_quotes(text)]))[:_MAX_SYMPTOMS]


def _quotes(text: str) -> list[str]:
    """Quotations of several words, as opposed to names and paths."""
    return [quote for code, prose in _QUOTE.findall(text) if (quote := code or prose).count(" ") > 1]


def _quoted_errors(lesson: Lesson) -> list[str]:
    found = _quotes(lesson.text)
    for fence in lesson.document.outline.fences:
        if fence.language in _PLAIN_LANGUAGES and (mentions_failure(fence.code) or "warning" in fence.code.lower()):
            found.append(fence.code)
    return found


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


def _concept_record(concept: Concept, path: str) -> Record:
    definition = _excerpt(markdown.plain(visible_text(concept.definition)), 360)
    retired = f"Say {concept.term}, not {' or '.join(concept.avoid)}." if concept.avoid else ""
    head = "\n".join([concept.term, *concept.avoid])
    return Record(
        Card(path, concept.term, f"{definition}\n{retired}".strip(), kind="concept"),
        head=head,
        body="\n".join([head, concept.definition, concept.rules]),
        passages=[_passage(", ".join([concept.term, *concept.avoid]), concept.definition)],
    )


def _doc_record(workspace: Workspace, doc: CatalogEntry) -> Record:
    words = doc.concept.replace("-", " ")
    title = words[:1].upper() + words[1:]
    head = "\n".join([title, doc.read_when, *doc.tags])
    advice = f"Read when: {doc.read_when}" if doc.read_when else ""
    return Record(
        Card(doc.file, title, _excerpt(advice, 420), kind="doc", status="superseded" if doc.superseded_by else ""),
        head=head,
        body="\n".join([head, doc.file.rpartition("/")[2], *doc.related_code]),
        passages=[_passage(title, doc.read_when or ", ".join(doc.tags))],
        paths=[_as_cited(workspace, path) for path in doc.related_code],
    )


def _as_cited(workspace: Workspace, path: str) -> str:
    """A folder stands for everything in it."""
    path = path.replace("\\", "/").removeprefix("./")
    is_folder = path.endswith("/") or (workspace.exists(path) and (workspace.root / path).is_dir())
    return f"{path.rstrip('/')}/**" if is_folder else path


def _decision_record(decision: Decision) -> Record:
    document, title = decision.document, decision.title
    context, decided = decision.part("context"), decision.part("decision")
    cited = citations(document)
    return Record(
        Card(decision.path, title, opening_of(decided or context or document.front.body), kind="decision"),
        head="\n".join([title, *document.front.texts("tags")]),
        body=f"{title}\n{document.front.body}",
        passages=[_passage(title, text) for text in (context, decided) if text] or [title],
        paths=[each.text for each in cited if each.kind == "path"],
        symbols=[each.text for each in cited if each.kind == "symbol"],
    )
