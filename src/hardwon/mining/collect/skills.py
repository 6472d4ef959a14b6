"""What a learning can be relevant to: three built-in types, and the repository's own skills."""

from typing import NamedTuple

from hardwon.documents import instructions
from hardwon.documents.document import Document
from hardwon.documents.summary import opening_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

GENERAL = "general"
BUILT_IN = {
    "test-audit": "Whether tests prove anything: mocks, assertions, fixtures, coverage, test classification.",
    "code-review": "What a review of code should catch and how it is staged: security, standards, type safety.",
    GENERAL: "Skill authoring, prompts, subagents, hooks, workflow, configuration; and whatever fits nothing else.",
}


class Skill(NamedTuple):
    """A built-in type has a `path` only where the repository has a skill of that name."""

    name: str
    description: str
    path: str = ""


def find_skills(workspace: Workspace) -> dict[str, Skill]:
    """By name. hardwon's own are left out."""
    found = {name: Skill(name, description) for name, description in BUILT_IN.items()}
    for name, path in sorted(instructions.skills(workspace).items()):
        if not name or name.startswith("hardwon-"):
            continue
        try:
            document = Document(path, workspace.read(path))
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")
            continue
        description = shorten(one_line(document.front.text("description") or opening_of(document.front.body)), 1024)
        found[name] = Skill(name, f"{BUILT_IN.get(name, '')} {description}".strip(), path)
    return found
