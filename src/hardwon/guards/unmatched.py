"""Guards that the code has moved away from."""

from collections.abc import Iterable

from hardwon.documents.lesson import Lesson
from hardwon.guards.guard import OFF, Guard
from hardwon.guards.trees import Tree
from hardwon.guards.validate import guards_of
from hardwon.workspace.workspace import Workspace


def unmatched_guards(workspace: Workspace, lessons: Iterable[Lesson]) -> list[Guard]:
    """The guards of these lessons whose paths cover no file any more."""
    tree = Tree(workspace)
    guards = (guard for lesson in lessons if lesson.retired not in OFF for guard in guards_of(lesson.document)[0])
    return [guard for guard in guards if not guard.covered(tree.files)]
