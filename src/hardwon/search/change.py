"""A change to the code, as what lessons may cite: its files, and the symbols in the lines that differ."""

import re
from typing import NamedTuple

from hardwon.search import ties
from hardwon.search.view import Answer, View
from hardwon.workspace.workspace import Workspace

_MOST_FILES = 300
_PATCH = 400_000  # characters


class CodeChange(NamedTuple):
    files: list[str]
    lines: str  # what was added or removed, and the definitions that hold it


def read_change(workspace: Workspace, revision: str) -> CodeChange:
    """From `revision`, HEAD by default, to the work tree; or the range `A..B`."""
    git = workspace.git
    files = git.diff(revision, "--name-only", "--no-renames", "-z").split("\0")[:-1]
    files += [] if ".." in revision else git.untracked()
    patch = git.diff(revision, "--unified=0")[:_PATCH]
    lines = re.findall(r"(?m)^(?:@@ .*? @@|[-+](?![-+]{2} ))(.*)", patch)
    return CodeChange([path for path in files if workspace.holds(path)][:_MOST_FILES], "\n".join(lines))


def for_change(workspace: Workspace, view: View, change: CodeChange) -> list[Answer]:
    found = [tie for path in change.files for tie in ties.ties_of_path(workspace, view, path)]
    defined = ties.defined_in(change.lines)
    found += ties.ties_of_symbols(view, defined, 0.8)
    used = (
        name for name in re.findall(r"\b[A-Za-z_]\w{5,}", change.lines) if not name.isalpha() or name != name.lower()
    )
    found += ties.ties_of_symbols(view, (name for name in used if name not in defined), 0.5)
    answers = ties.tied(view, found, "\n".join([*change.files[:30], change.lines]))
    return [answer for answer in answers if answer.card.path not in change.files]
