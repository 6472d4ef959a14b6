"""Everything that the page holds, redacted."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.analysis import COMMON_WORDS, STOPWORDS, kind_of, substance
from hardwon.documents import Document, Lesson, plain, problem_of, without_fences
from hardwon.repo import Repo
from hardwon.report.evidence import CodeEvidence
from hardwon.report.markdown import HtmlRenderer, LessonIds
from hardwon.report.privacy import Origin, Redactor
from hardwon.report.related import LessonTraits, relate
from hardwon.upkeep import audit_history
from hardwon.workspace import HardwonError, Workspace, one_line, plural, shorten, to_json

_MAX_AUDITS = 120  # the latest, of a history that may have one for every commit

Record = dict[str, Any]
_SUMMARY_CHARACTERS = 220


@dataclass(frozen=True)
class PageContent:
    """`facts` holds plain text alone, and `html` all that was rendered: the page treats them apart."""

    facts: dict[str, Any]
    html: dict[str, Any]


def gather(workspace: Workspace) -> PageContent:
    redactor, origin = Redactor(workspace), Origin(workspace)
    repo = Repo(workspace.root, reporter=workspace.reporter)
    lessons = _lessons(repo)
    evidence = CodeEvidence(repo, lessons)
    lesson_ids = LessonIds({lesson.key: lesson.slug for lesson in lessons})
    lesson_ids.ids = redactor.data(lesson_ids.ids)
    renderer = HtmlRenderer(lesson_ids, origin)
    described = [
        _describe(lesson, _redacted(lesson, redactor), evidence, lesson_ids, renderer)
        for lesson in workspace.reporter.progress(lessons, "Rendering")
    ]
    _add_related([each[0] for each in described], {each[0]["key"]: each[2] for each in described})
    facts: dict[str, Any] = {
        "name": origin.name,
        "commit": origin.commit[:10],
        "links": {"files": origin.files, "commits": origin.commits},
        "date": datetime.date.today().isoformat(),
        "lessons": [each[0] for each in described],
        "fixes": evidence.fixes,
        "unknown": evidence.unknown,
        "shallow": evidence.is_shallow,
        "stopwords": sorted(STOPWORDS),
        "common_words": sorted(COMMON_WORDS),
        "outcomes": None,
        "audits": [],
        "concepts": [],
        "proposals": [],
    }
    html: dict[str, Any] = {"lessons": [each[1] for each in described], "concepts": [], "notes": [], "proposals": []}

    def render(text: str, source: str) -> str:
        return renderer.render(redactor.text(text), source)[0]

    with evidence.optional("outcomes"):
        facts["outcomes"] = {key: value for key, value in repo.outcomes().items() if key != "by_lesson"}
    with evidence.optional("audits"):
        facts["audits"] = [_audit(record) for record in audit_history(workspace)[-_MAX_AUDITS:]]
    with evidence.optional("glossary"):
        glossary = repo.glossary()
        facts["concepts"] = [{"term": c.term, "cluster": c.cluster, "avoid": c.avoid} for c in glossary.concepts]
        html["concepts"] = [render(f"{c.definition}\n\n{c.rules}", glossary.path) for c in glossary.concepts]
        notes = ("\n".join(f"- {note}" for note in glossary.notes(kind)) for kind in ("relationship", "ambiguity"))
        html["notes"] = [render(text, glossary.path) for text in notes]
    with evidence.optional("proposals"):
        for each in repo.proposals():
            shown = {name: getattr(each.proposal, name) for name in ("id", "kind", "target", "title")}
            facts["proposals"].append(shown | {"diff": each.diff, "problem": each.problem})
            html["proposals"].append(render(each.proposal.rationale, each.proposal.path))
    return PageContent(redactor.data(facts), html)


def _lessons(repo: Repo) -> list[Lesson]:
    """The lessons, newest first. One that git ignores is private and left out, unless git ignores them all."""
    lessons, git = repo.lessons(), repo.workspace.git
    if lessons and git.available:
        folders = sorted({lesson.folder or lesson.path for lesson in lessons})
        ignored = set(git.paths("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *folders))
        shared = [lesson for lesson in lessons if lesson.path not in ignored]
        if 0 < len(shared) < len(lessons):
            left_out = plural(len(lessons) - len(shared), "lesson")
            repo.workspace.reporter.note(f"the report leaves out {left_out} that git ignores")
            lessons = shared
    return sorted(lessons, key=lambda lesson: lesson.date or datetime.date.min, reverse=True)


def _audit(record: dict[str, Any]) -> dict[str, Any]:
    """An audit's counts. Other tools write this history too, so any key may be missing."""

    def count(value: object) -> int:
        return (
            sum(map(count, value.values())) if isinstance(value, dict) else len(value) if isinstance(value, list) else 0
        )

    counts = {name: count(record.get(name)) for name in ("orphans", "duplicates", "stale", "uncovered")}
    return {"date": record["ts"][:10], "score": record["health_score"], **counts}


def _redacted(lesson: Lesson, redactor: Redactor) -> Lesson:
    """Redact the whole file before anything is shortened, because half a secret would not be recognised."""
    text = redactor.text(lesson.text)
    try:
        return lesson if text == lesson.text else Lesson(Document(lesson.path, text), lesson.folder)
    except HardwonError:  # its frontmatter was just within a limit
        return Lesson(Document(lesson.path, redactor.text(lesson.document.front.body)), lesson.folder)


def _describe(
    original: Lesson, lesson: Lesson, evidence: CodeEvidence, lesson_ids: LessonIds, renderer: HtmlRenderer
) -> tuple[Record, str, LessonTraits]:
    """A lesson's facts, its body as HTML, and what relates it to others. `lesson` is `original`, redacted."""
    key, path, front = original.key, lesson.path, lesson.document.front
    files = evidence.files.get(key, [])
    body, linked = renderer.render(lesson.document.untitled(), path)
    # An entry's title may have been cut in the middle of a secret.
    title = re.sub(r"\S+…$", "…", original.title) if original.is_entry and lesson is not original else lesson.title
    record = to_json(lesson) | {
        "key": key,
        "line": original.line,
        "title": title,
        "id": lesson_ids.ids[key],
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
        "drift": evidence.drift.get(key, []),
        "guards": evidence.guards.get(key, []),
    }

    def named(names: Sequence[str]) -> list[str]:
        return [found for name in names if (found := lesson_ids.lesson_at(name, path))]

    listed = [name for key in ("related", "related_docs", "see_also", "superseded_by") for name in front.texts(key)]
    traits = LessonTraits(lesson.title, lesson.tags, files, [*linked, *named(listed)], named(lesson.supersedes))
    return record, body, traits


def _add_related(records: Sequence[Record], traits: Mapping[str, LessonTraits]) -> None:
    """Give each record its related lessons as `[position, reason]`.

    A lesson that another supersedes is marked so, whatever its own file says.
    """
    positions = {record["key"]: position for position, record in enumerate(records)}
    replaced = {old for path, each in traits.items() for old in each.replaces if old != path}
    for path, others in relate(traits).items():
        record = records[positions[path]]
        record["related"] = [[positions[other], reason] for other, reason in others.items()]
        record["status"] = "superseded" if path in replaced else record["status"]


def _summary(lesson: Lesson) -> str:
    prose = re.sub(r"(?m)^\s*[#|].*", " ", without_fences(problem_of(lesson)[:4000]))
    unmarked = re.sub(r"(?m)^\s*(?:[-*+>]|\d+\.) ", "", plain(prose)).replace("`", "")
    texts = (one_line(unmarked), *lesson.symptoms[:1])
    return shorten(next((text for text in texts if text and text != lesson.title), ""), _SUMMARY_CHARACTERS)
