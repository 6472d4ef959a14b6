"""The agent skills: one folder each, which `init` copies and the Claude Code plugin points at."""

from functools import cache
from pathlib import Path

from hardwon.documents import Lessons, catalog_path, uses_specture
from hardwon.mining import find_sources
from hardwon.workspace import Workspace


@cache
def shipped_skills() -> dict[str, str]:
    """Each skill's text, by name."""
    files = sorted(Path(__file__).parent.glob("*/SKILL.md"))
    return {file.parent.name: file.read_text(encoding="utf-8") for file in files}


def useful_skills(workspace: Workspace) -> list[str]:
    """Those that this repository has a use for. Every conversation pays for each one's description."""
    has_lessons = bool(Lessons(workspace).paths())
    needs = {
        "hardwon-recall": True,
        "hardwon-capture": True,
        "hardwon-refresh": has_lessons,
        "hardwon-learn": not has_lessons or bool(find_sources(workspace, (), None)),
        "hardwon-audit": uses_specture(workspace) or workspace.exists(catalog_path(workspace)),
    }
    return [name for name, is_needed in needs.items() if is_needed]
