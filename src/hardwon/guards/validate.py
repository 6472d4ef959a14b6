"""A lesson's guards, and what is wrong with those that cannot be used."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.documents.document import Document
from hardwon.documents.findings import Finding
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.guards.guard import INACTIVE_STATUSES, Guard, read_guard
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def validate_guards(document: Document) -> list[Finding]:
    """Errors for guards that cannot run, and warnings for patterns that may never match."""
    guards, findings = guards_of(document)
    for guard in guards:
        if guard.kind == "pattern" and not guard.why_skipped:
            from hardwon.guards import patterns

            if doubt := patterns.why_doubtful(guard.rule, guard.language):
                fix = "Try it with `hardwon guard --prove`, or use a regex."
                findings.append(Finding(document.path, guard.line, "guard-doubtful", "warning", doubt, fix))
    return sorted(findings)


def require_valid(items: Sequence[Any]) -> list[Guard]:
    """The guards of a draft. The first that cannot be used raises."""
    return [_compiled(item, "", 1) for item in items]


def guards_of(document: Document) -> tuple[list[Guard], list[Finding]]:
    """The guards that can run, and an error for each of the others."""
    guards, findings = [], []
    for item, line in _items(document):
        try:
            guards.append(_compiled(item, document.path, line))
        except HardwonError as error:
            findings.append(Finding(document.path, line, "guard-invalid", "error", error.cause, error.fix))
    return guards, findings


def guarded_lessons(workspace: Workspace) -> Iterator[Lesson]:
    """The lessons whose guards are in force. No other is parsed."""
    lessons = Lessons(workspace)
    for path in lessons.paths():
        try:
            source = workspace.read(path)
            if "guards" in source.text.lower():
                lesson = lessons.parse(Document(path, source))
                if lesson.document.front.entry("guards") and lesson.retired not in INACTIVE_STATUSES:
                    yield lesson
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")


def _compiled(item: Any, lesson: str, line: int) -> Guard:
    from hardwon.guards.scanner import require_usable

    guard = read_guard(item, lesson, line)
    require_usable(guard)
    return guard


def _items(document: Document) -> list[tuple[Any, int]]:
    """Each item of `guards`, with its line. One guard that is not in a list counts as a list of one."""
    entry = document.front.entry("guards")
    if entry is None or not entry.value:
        return []
    items = entry.value if isinstance(entry.value, list) else [entry.value]
    lines = enumerate(document.front.lines[entry.start : entry.end], entry.start + 1)
    dashes = [(len(dash[1]), number) for number, line in lines if (dash := re.match(r"(\s*)-(?:\s|$)", line))]
    starts = [number for indent, number in dashes if indent == dashes[0][0]]
    return list(zip(items, starts if len(starts) == len(items) else [entry.start + 1] * len(items), strict=True))
