"""Guards on a file that an agent has just edited. Nothing heavy is imported until a guard's paths cover it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hardwon.guards.guard import OFF, Guard, usable_guards

if TYPE_CHECKING:
    from hardwon.documents.findings import Finding
    from hardwon.search.entries import Card
    from hardwon.workspace.workspace import Workspace


def check_edited(workspace: "Workspace", path: str, cards: Iterable["Card"]) -> list["Finding"]:
    """The violations in `path` that its last commit did not have. A library's guards never run."""
    ours = (card for card in cards if not card.origin and card.status not in OFF)
    guards = [guard for card in ours for guard in usable_guards(card.guards, card.path) if guard.covered([path])]
    return _check(workspace, path, guards) if guards else []


def _check(workspace: "Workspace", path: str, guards: list[Guard]) -> list["Finding"]:
    from hardwon.guards import regression
    from hardwon.guards.scanner import Scanner, introduced
    from hardwon.guards.trees import Tree, without_lessons

    if not without_lessons(workspace, [path]):
        return []
    tree = Tree(workspace)
    text = dict(tree.texts([path])).get(path, "")
    guards = list(filter(_compiles, guards))
    scanner = Scanner(guards)
    now = scanner.violations(path, text, guards)
    absent = [guard for guard in guards if guard.kind == "test" and not regression.defines(text, guard.test_name)]
    if not now and not absent:
        return []
    before = _committed(workspace, path)
    if before is None and path not in tree.files:  # git ignores it
        return []
    found = introduced(now, scanner.violations(path, before or "", guards), before or "", text)
    if lost := [each for each in absent if each.test_file == path or regression.defines(before or "", each.test_name)]:
        from hardwon.guards.run import missing_tests

        found += missing_tests(tree, lost)
    return sorted({each.finding() for each in found})


def _compiles(guard: Guard) -> bool:
    from hardwon.guards.scanner import require_usable
    from hardwon.workspace.errors import HardwonError

    try:
        require_usable(guard)
    except HardwonError:
        return False
    return True


def _committed(workspace: "Workspace", path: str) -> str | None:
    from hardwon.workspace.source import Source

    data = workspace.git.blobs([f"HEAD:{path}"]).get(f"HEAD:{path}") if workspace.git.available else None
    return None if data is None else Source(data).text
