"""Which hosts a repository is used with, and which parts they need."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hardwon.agents.install.hosts import HOSTS, OTHER_NAMES, Host
from hardwon.agents.install.json_parts import Server
from hardwon.agents.install.part import Part
from hardwon.agents.install.record import Record
from hardwon.agents.install.skill_part import Skill
from hardwon.agents.install.text_parts import Pin, Pointer, is_only_a_pointer
from hardwon.agents.skills import shipped_skills
from hardwon.documents import Dialect
from hardwon.workspace import FILES, HardwonError, Workspace

_COMMON = "AGENTS.md"


def detect(workspace: Workspace, record: Record) -> list[str]:
    """The hosts that the repository shows signs of. AGENTS.md means Codex unless another host accounts for it."""
    seen = [name for name, host in HOSTS.items() if any(os.path.lexists(workspace.root / s) for s in host.signs)]
    accounted_for = any(HOSTS[name].instructions[0] == _COMMON for name in (*seen, *record.agents))
    if not accounted_for and _has_own_instructions(workspace):
        seen.append("codex")
    return seen


def parts_to_add(workspace: Workspace, agents: Sequence[str], dialect: Dialect, record: Record) -> list[Part]:
    hosts = [HOSTS[name] for name in agents]
    parts: list[Part] = [] if workspace.settings.dialect else [Pin(_settings_file(workspace), dialect.name)]
    for names in [host.instructions for host in hosts] or [(_COMMON,)]:
        parts.append(Pointer(_first_there(workspace, names) or names[0], dialect.folder))
    for host in hosts:
        parts += _skills(host, record)
        for part in host.parts:
            other = _under_other_name(part)
            parts.append(other if other and workspace.exists(other.path) else part)
    return parts


def parts_to_remove(agents: Sequence[str], record: Record) -> list[Part]:
    """Whatever may have been added for these hosts, whichever files existed then."""
    parts: list[Part] = []
    for host in (HOSTS[name] for name in agents):
        parts += map(Pointer, host.instructions)
        parts += _skills(host, record)
        parts += [*host.parts, *filter(None, map(_under_other_name, host.parts))]
    return parts


def _skills(host: Host, record: Record) -> Iterator[Skill]:
    for name, text in shipped_skills().items():
        yield Skill(f"{host.skills}/{name}/SKILL.md", text, record.skills.get(name, ""))


def _under_other_name(part: Part) -> Part | None:
    return replace(part, path=OTHER_NAMES[part.path]) if isinstance(part, Server) and part.path in OTHER_NAMES else None


def _first_there(workspace: Workspace, paths: Sequence[str]) -> str:
    return next((path for path in paths if os.path.lexists(workspace.root / path)), "")


def _settings_file(workspace: Workspace) -> str:
    """A new hardwon.toml would hide the settings in pyproject.toml."""
    return workspace.find_settings()[0] or FILES[0]


def _has_own_instructions(workspace: Workspace) -> bool:
    """Whether AGENTS.md is there for another reason than that `init` made it."""
    try:
        return not is_only_a_pointer(workspace.read(_COMMON).text)
    except HardwonError:
        return False
