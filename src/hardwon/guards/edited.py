"""Guards on a file that an agent has just edited. This is on the hook's path, so heavy imports wait until needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hardwon.guards import regression
from hardwon.guards.guard import Guard, Guarded, guards_covering
from hardwon.guards.scanner import (
    Violation,
    committed_text,
    compiles,
    introduced,
    required_words,
    scan,
    texts_on_disk,
    without_lessons,
)

if TYPE_CHECKING:
    from hardwon.documents.findings import Finding
    from hardwon.workspace.workspace import Workspace


def check_edited(workspace: "Workspace", path: str, lessons: Iterable[Guarded]) -> list["Finding"]:
    """The violations in `path` that its last commit did not have."""
    guards = guards_covering([path], lessons)
    return _check(workspace, path, guards) if guards else []


def _check(workspace: "Workspace", path: str, guards: list[Guard]) -> list["Finding"]:
    if not without_lessons(workspace, [path]):
        return []
    text = dict(texts_on_disk(workspace, [path])).get(path, "")
    now, absent = _violations(path, text, guards), _absent_tests(text, guards)
    if not now and not absent:
        return []
    before = committed_text(workspace, path)
    if before is None and workspace.git.available and path not in workspace.git.files():  # git ignores it
        return []
    found = introduced(now, _violations(path, before or "", guards), before or "", text)
    never_here = _absent_tests(before or "", absent)
    if lost := [guard for guard in absent if guard.test_file == path or guard not in never_here]:
        from hardwon.guards.run import missing_tests
        from hardwon.guards.trees import Tree

        found += missing_tests(Tree(workspace), lost)
    return sorted({each.finding() for each in found})


def _violations(path: str, text: str, guards: list[Guard]) -> list[Violation]:
    lowered = text.lower()
    likely = [
        guard
        for guard in guards
        if guard.kind == "regex"
        or (guard.kind == "pattern" and all(word in lowered for word in required_words(guard.rule)))
    ]
    return scan(path, text, list(filter(compiles, likely)))


def _absent_tests(text: str, guards: list[Guard]) -> list[Guard]:
    return [guard for guard in guards if guard.kind == "test" and not regression.defines(text, guard.test_name)]
