"""What drafts from every source have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from hardwon.analysis.file_kinds import module_of, resolution_of
from hardwon.analysis.secrets import redact
from hardwon.documents.markdown import code_block, code_span
from hardwon.mining.problem_types import suggest_type
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

MAX_FILES = 20
_MAX_TESTS = 8
_MAX_DIFF_LINES = 40


def finished(workspace: Workspace, fields: dict[str, Any], files: Sequence[str]) -> dict[str, Any]:
    """The draft, with gaps filled in from its files, and without empty keys or secrets."""
    words = " ".join([fields.get("title", ""), *fields.get("symptoms", ())])
    derived = {
        "problem_type": suggest_type(words, files),
        "module": module_of(files),
        "resolution_type": resolution_of(files) if fields.get("solution") else "",
        "files": list(files[:MAX_FILES]),
    }
    allow = workspace.settings.allow
    kinds: list[str] = []

    def clean(text: str) -> str:
        text, found = redact(text, allow)
        kinds.extend(found)
        return text

    filled = {
        key: value
        for key, value in (fields | {key: fields.get(key) or derived[key] for key in derived}).items()
        if value
    }
    draft = {key: clean(value) if isinstance(value, str) else list(map(clean, value)) for key, value in filled.items()}
    if kinds:
        workspace.reporter.note(f"redacted from the draft: {', '.join(dict.fromkeys(kinds))}")
    return draft


def paragraphs(*parts: str) -> str:
    return "\n\n".join(dict.fromkeys(part for part in parts if part))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in dict.fromkeys(items))


def short_diff(diff: str) -> str:
    """The diff as a code block, or nothing if it is too long to read at a glance."""
    return code_block(diff.strip("\n"), "diff") if 0 < diff.strip().count("\n") < _MAX_DIFF_LINES else ""


def tests_added(tests: Sequence[tuple[str, str]]) -> str:
    """Each test is a path and a name, which is empty where only the file is known."""
    named = [f"{code_span(name)} in {code_span(path)}" if name else code_span(path) for path, name in tests]
    more = [plural(len(named) - _MAX_TESTS, "other")] if len(named) > _MAX_TESTS else []
    return f"Tests added:\n\n{bullets(named[:_MAX_TESTS] + more)}" if tests else ""
