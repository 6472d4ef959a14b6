"""The agent skills: one folder each, which `init` copies and the Claude Code plugin points at."""

from functools import cache
from pathlib import Path


@cache
def shipped_skills() -> dict[str, str]:
    """Each skill's text, by name."""
    files = sorted(Path(__file__).parent.glob("*/SKILL.md"))
    return {file.parent.name: file.read_text(encoding="utf-8") for file in files}
