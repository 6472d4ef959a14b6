"""Each lesson as the page shows it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hardwon.analysis import kind_of, substance
from hardwon.documents import Document, Lesson, plain, problem_of
from hardwon.report.evidence import Evidence
from hardwon.report.prose import Addresses, Prose
from hardwon.report.public import Redactor
from hardwon.report.related import Traits, relate
from hardwon.workspace import HardwonError, one_line, shorten

Record = dict[str, Any]
_SUMMARY = 220


def redacted(lesson: Lesson, redactor: Redactor) -> Lesson:
    """Done to the whole file, before anything is cut short: half a secret is not known for one."""
    text = redactor.text(lesson.text)
    try:
        return lesson if text == lesson.text else Lesson(Document(lesson.path, text), lesson.folder)
    except HardwonError:  # its frontmatter was just within a limit
        return Lesson(Document(lesson.path, redactor.text(lesson.document.front.body)), lesson.folder)


def describe(lesson: Lesson, evidence: Evidence, addresses: Addresses, prose: Prose) -> tuple[Record, str, Traits]:
    """A lesson's facts, its body as HTML, and what relates it to others."""
    path, front = lesson.path, lesson.document.front
    files = evidence.files.get(path, [])
    body, linked = prose.render(lesson.document.untitled(), path)
    record = lesson.to_dict() | {
        "id": addresses.ids[path],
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
        return [found for name in names if (found := addresses.lesson_at(name, path))]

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
    prose = re.sub(r"(?ms)^\s*(```|~~~).*?(?:^\s*\1|\Z)|^\s*(?:#|\|)[^\n]*", " ", problem_of(lesson)[:4000])
    unmarked = re.sub(r"(?m)^\s*(?:[-*+>]|\d+\.) ", "", plain(prose)).replace("`", "")
    said = (one_line(unmarked), *lesson.symptoms[:1])
    return shorten(next((text for text in said if text and text != lesson.title), ""), _SUMMARY)
