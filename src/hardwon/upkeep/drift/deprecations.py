"""Names that a lesson's solution relies on, and that the code has marked deprecated since."""

import re
from collections.abc import Mapping
from itertools import islice

from hardwon.analysis.definitions import defined_in, is_comment
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.findings import Drift, DriftFinding, ScanResult
from hardwon.upkeep.drift.history import FileVersion, History
from hardwon.upkeep.drift.references import Mention, Reference
from hardwon.upkeep.drift.symbols import names_in
from hardwon.upkeep.drift.tree import WorkTree, as_utf8

# `@deprecated`, `#[deprecated]`, `[Obsolete]`, or a comment that opens with the word, as in Go.
_MARK = re.compile(
    r"(?m)^[ \t]*(?:[/*#!]+ *)?(?:@(?:\w+\.)?[Dd]eprecated|\[(?:deprecated|Obsolete)|Deprecated|DEPRECATED)\b"
)
_MAX_LINES_TO_DEFINITION = 12


def relied_on(lesson: Lesson, symbols: list[Reference]) -> dict[str, Mention]:
    """The names in the solution, each with its first mention there. A lesson that speaks of deprecation has none."""
    if not symbols or "deprecat" in lesson.text.lower():
        return {}
    sections = lesson.sections_for("solution")
    mentions = (each for symbol in symbols for each in symbol.mentions)
    inside = [each for each in mentions if any(part.line <= each.line < part.end for part in sections)]
    return {name: each for each in reversed(inside) for name in names_in(each.text)[-1:]}


def add_deprecations(
    history: History,
    tree: WorkTree,
    relied: Mapping[tuple[str, str], dict[str, Mention]],
    scans: Mapping[str, ScanResult],
) -> None:
    """`relied` is by each lesson's key and path. Marks are looked for in the files that have what the lesson cites."""
    files = {
        key: {*scans[key].paths.values(), *(scans[key].symbols.get(name, "") for name in names)} & tree.files
        for (key, _), names in relied.items()
        if names
    }
    marked = {path: _deprecated_in(path, data) for path, data in tree.texts_of(set().union(*files.values()))}
    for (key, doc), names in relied.items():
        scans[key].watched_files |= files.get(key, set())
        homes = {name: path for path in sorted(files.get(key, ())) for name in marked.get(path, ()) if name in names}
        for name, path in homes.items():
            if edit := _marking_edit(history, doc, path, name):
                commit = edit.commit
                when = (commit.id, commit.subject, commit.date.isoformat()) if commit.id else ("", "", "")
                drift = Drift(doc, name, "reworked", names[name].line + 1, None, path, *when, is_deprecated=True)
                scans[key].findings.append(DriftFinding(drift, f"{name} -> deprecated", path_today=path))


def _marking_edit(history: History, doc: str, path: str, name: str) -> FileVersion | None:
    """The edit that added the mark, if the file had the name without it when the lesson was last edited."""
    versions, edits = history.versions(doc), history.edits.get(path, [])
    later = [each for each in edits if versions and history.age(each.commit) < history.age(versions[-1].commit)]
    if not later:
        return None
    then = f"{versions[-1].commit.id}:{path}"
    blobs = {name: as_utf8(data) for name, data in history.git.blobs([then, *(each.blob for each in later)]).items()}
    if name.encode() not in blobs.get(then, b"") or name in _deprecated_in(path, blobs[then]):
        return None
    return next((each for each in reversed(later) if name in _deprecated_in(path, blobs.get(each.blob, b""))), later[0])


def _deprecated_in(path: str, data: bytes) -> set[str]:
    """The names that the first line of code after each mark defines."""
    text = data.decode() if any(word in data for word in (b"eprecated", b"DEPRECATED", b"[Obsolete")) else ""
    found: set[str] = set()
    for mark in _MARK.finditer(text):
        lines = islice(text[mark.end() : mark.end() + 2000].split("\n"), 1, _MAX_LINES_TO_DEFINITION)
        code = (line for line in lines if not is_comment(line) and not line.lstrip().startswith(("@", "#[", "[", "*")))
        found.update(name for name, _ in defined_in(path, next(code, "")))
    return found
