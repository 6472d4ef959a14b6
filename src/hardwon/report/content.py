"""Everything that the page holds, redacted."""

import datetime
from dataclasses import dataclass
from typing import Any

from hardwon.documents import GLOSSARY, Lesson, Lessons, read_glossary
from hardwon.report import records
from hardwon.report.evidence import Evidence
from hardwon.report.prose import Addresses, Prose
from hardwon.report.public import Origin, Redactor
from hardwon.upkeep import audit_history, waiting
from hardwon.workspace import Workspace, plural

_AUDITS = 120  # the latest, of a history that may have one for every commit


@dataclass(frozen=True)
class Content:
    """`facts` holds plain text alone, and `html` all that was rendered: the page treats them apart."""

    facts: dict[str, Any]
    html: dict[str, Any]


def gather(workspace: Workspace) -> Content:
    redactor, origin = Redactor(workspace), Origin(workspace)
    lessons = _lessons(workspace)
    evidence = Evidence(workspace, lessons)
    addresses = Addresses({lesson.path: lesson.slug for lesson in lessons})
    addresses.ids = redactor.data(addresses.ids)
    prose = Prose(addresses, origin)
    described = [
        records.describe(records.redacted(lesson, redactor), evidence, addresses, prose)
        for lesson in workspace.reporter.progress(lessons, "Rendering")
    ]
    records.add_related([each[0] for each in described], {each[0]["path"]: each[2] for each in described})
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
    return Content(redactor.data(facts), html)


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
