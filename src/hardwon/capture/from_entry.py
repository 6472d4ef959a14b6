"""Starting a draft from an entry. The entry stays as it is, and the new lesson supersedes it."""

from typing import Any

from hardwon.analysis.file_kinds import module_of
from hardwon.documents.citations import citations
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_span
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def draft_from_entry(workspace: Workspace, name: str) -> dict[str, Any]:
    """Its labelled parts go where their labels say. Text without a label is the problem, or else the solution."""
    entry = Lessons(workspace).find(name, entries=True)
    if not entry.is_entry:
        raise HardwonError("is a lesson already", path=entry.path, fix="`--into` adds to it.")
    parts = {role: entry.part(role) for role in ("problem", "tried", "cause", "solution", "prevention")}
    unlabelled = "problem" if parts["solution"] or parts["prevention"] else "solution"
    parts[unlabelled] = _joined(entry.lead, parts[unlabelled])
    parts["problem"] = _joined(parts["problem"], entry.part("symptoms"))
    if unlabelled == "problem" and not parts["problem"]:  # only its title says what went wrong
        parts["problem"] = entry.title
    if not parts["solution"]:
        parts["solution"], parts["prevention"] = parts["prevention"], ""
    files = _cited_files(workspace, entry)
    others = (each for each in entry.sections if each.role not in (*parts, "symptoms", "related"))
    draft = {
        "title": entry.title.removesuffix("…").removesuffix("."),
        "problem_type": entry.problem_type,
        "module": entry.module or module_of(files),
        "severity": entry.severity,
        "tags": entry.tags,
        **parts,
        "sections": {each.heading: each.text for each in others},
        "files": files,
        "related": [f"First noted in {code_span(entry.path)}"],
        "supersedes": [entry.key],
    }
    return {key: value for key, value in draft.items() if value}


def _cited_files(workspace: Workspace, entry: Lesson) -> list[str]:
    cited = (each.text for each in citations(entry.document) if each.kind == "path")
    places = (next(filter(workspace.exists, (f"{entry.base}/{path}".lstrip("/"), path)), "") for path in cited)
    return list(dict.fromkeys(filter(None, places)))


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
