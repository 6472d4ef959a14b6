"""Everything that the page holds, redacted."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.analysis import kind_of, substance
from hardwon.documents import GLOSSARY, Document, Lesson, Lessons, plain, problem_of, read_glossary, without_fences
from hardwon.report.evidence import CodeEvidence
from hardwon.report.markdown import HtmlRenderer, LessonIds
from hardwon.report.privacy import Origin, Redactor
from hardwon.report.related import Traits, relate
from hardwon.upkeep import audit_history, waiting
from hardwon.workspace import HardwonError, Workspace, one_line, plural, shorten

_AUDITS = 120  # the latest, of a history that may have one for every commit

Record = dict[str, Any]
_SUMMARY = 220


@dataclass(frozen=True)
class PageContent:
    """`facts` holds plain text alone, and `html` all that was rendered: the page treats them apart."""

    facts: dict[str, Any]
    html: dict[str, Any]


def gather(workspace: Workspace) -> PageContent:
    redactor, origin = Redactor(workspace), Origin(workspace)
    lessons = _lessons(workspace)
    evidence = CodeEvidence(workspace, lessons)
    lesson_ids = LessonIds({lesson.path: lesson.slug for lesson in lessons})
    lesson_ids.ids = redactor.data(lesson_ids.ids)
    prose = HtmlRenderer(lesson_ids, origin)
    described = [
        describe(redacted(lesson, redactor), evidence, lesson_ids, prose)
        for lesson in workspace.reporter.progress(lessons, "Rendering")
    ]
    add_related([each[0] for each in described], {each[0]["path"]: each[2] for each in described})
    facts: dict[str, Any] = {
        "name": origin.name,
        "commit": origin.commit[:10],
        "links": {"files": origin.files, "commits": origin.commits},
        "date": datetime.date.today().isoformat(),
        "lessons": [each[0] for each in described],
        "fixes": evidence.fixes,
        "unknown": evidence.unknown,
        "audits": [],
        "concepts": [],
        "proposals": [],
    }
    html: dict[str, Any] = {"lessons": [each[1] for each in described], "concepts": [], "notes": [], "proposals": []}

    def render(text: str, source: str) -> str:
        return prose.render(redactor.text(text), source)[0]

    with evidence.optional("audits"):
        facts["audits"] = [_audit(record) for record in audit_history(workspace)[-_AUDITS:]]
    with evidence.optional("glossary"):
        glossary = read_glossary(workspace)
        facts["concepts"] = [{"term": c.term, "cluster": c.cluster, "avoid": c.avoid} for c in glossary.concepts]
        html["concepts"] = [render(f"{c.definition}\n\n{c.rules}", GLOSSARY) for c in glossary.concepts]
        notes = ("\n".join(f"- {note}" for note in glossary.notes(kind)) for kind in ("relationship", "ambiguity"))
        html["notes"] = [render(text, GLOSSARY) for text in notes]
    with evidence.optional("proposals"):
        for each in waiting(workspace):
            shown = {name: getattr(each.proposal, name) for name in ("id", "kind", "target", "title")}
            facts["proposals"].append(shown | {"diff": each.diff, "problem": each.problem})
            html["proposals"].append(render(each.proposal.rationale, each.proposal.path))
    return PageContent(redactor.data(facts), html)


def _lessons(workspace: Workspace) -> list[Lesson]:
    """Newest first. One that git ignores is somebody's own, unless the repository keeps them all out of git."""
    lessons = Lessons(workspace)
    paths = lessons.paths()
    if paths and workspace.git.available:
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *lessons.folders)
        ignored = set(workspace.git.paths(*listing)).intersection(paths)
        if 0 < len(ignored) < len(paths):
            workspace.reporter.note(f"the report leaves out {plural(len(ignored), 'lesson')} that git ignores")
            paths = [path for path in paths if path not in ignored]
    return sorted(lessons.each(paths), key=lambda lesson: lesson.date or datetime.date.min, reverse=True)


def _audit(record: dict[str, Any]) -> dict[str, Any]:
    """Counts alone. Other tools write this history too, so any key may be missing."""

    def count(value: object) -> int:
        return (
            sum(map(count, value.values())) if isinstance(value, dict) else len(value) if isinstance(value, list) else 0
        )

    counts = {name: count(record.get(name)) for name in ("orphans", "duplicates", "stale", "uncovered")}
    return {"date": record["ts"][:10], "score": record["health_score"], **counts}


def redacted(lesson: Lesson, redactor: Redactor) -> Lesson:
    """Done to the whole file, before anything is cut short: half a secret is not known for one."""
    text = redactor.text(lesson.text)
    try:
        return lesson if text == lesson.text else Lesson(Document(lesson.path, text), lesson.folder)
    except HardwonError:  # its frontmatter was just within a limit
        return Lesson(Document(lesson.path, redactor.text(lesson.document.front.body)), lesson.folder)


def describe(
    lesson: Lesson, evidence: CodeEvidence, lesson_ids: LessonIds, prose: HtmlRenderer
) -> tuple[Record, str, Traits]:
    """A lesson's facts, its body as HTML, and what relates it to others."""
    path, front = lesson.path, lesson.document.front
    files = evidence.files.get(path, [])
    body, linked = prose.render(lesson.document.untitled(), path)
    record = lesson.to_dict() | {
        "id": lesson_ids.ids[path],
        "status": lesson.retired or "active",
        "stale_reason": front.text("stale_reason"),
        "updated": lesson.last_updated.isoformat() if lesson.last_updated else None,
        "modules": lesson.modules,
        "summary": _summary(lesson),
        "symptoms": [] if lesson.part("symptoms") else lesson.symptoms,
        "applies_when": [] if lesson.part("applies") else lesson.applies_when,
        "about": " ".join([*front.texts("symptoms"), *lesson.applies_when, *lesson.components, lesson.root_cause]),
        "files": files,
        "places": substance(files) or [file for file in files if kind_of(file) != "generated"],
        "drift": evidence.drift.get(path, []),
        "guards": evidence.guards.get(path, []),
    }

    def named(names: Sequence[str]) -> list[str]:
        return [found for name in names if (found := lesson_ids.lesson_at(name, path))]

    listed = [name for key in ("related", "related_docs", "see_also", "superseded_by") for name in front.texts(key)]
    traits = Traits(lesson.title, lesson.tags, files, [*linked, *named(listed)], named(lesson.supersedes))
    return record, body, traits


def add_related(records: Sequence[Record], traits: Mapping[str, Traits]) -> None:
    """As `[position, reason]`. A lesson that another supersedes is marked so, whatever its own file says."""
    positions = {record["path"]: position for position, record in enumerate(records)}
    replaced = {old for path, each in traits.items() for old in each.replaces if old != path}
    for path, others in relate(traits).items():
        record = records[positions[path]]
        record["related"] = [[positions[other], reason] for other, reason in others.items()]
        record["status"] = "superseded" if path in replaced else record["status"]


def _summary(lesson: Lesson) -> str:
    prose = re.sub(r"(?m)^\s*[#|].*", " ", without_fences(problem_of(lesson)[:4000]))
    unmarked = re.sub(r"(?m)^\s*(?:[-*+>]|\d+\.) ", "", plain(prose)).replace("`", "")
    said = (one_line(unmarked), *lesson.symptoms[:1])
    return shorten(next((text for text in said if text and text != lesson.title), ""), _SUMMARY)
