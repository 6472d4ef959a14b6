"""The files that tell an agent or a team how to work: skills, instruction files and conventions."""

import os
import posixpath
import re
from pathlib import Path

from hardwon.documents import markdown
from hardwon.documents.locations import CONVENTIONS
from hardwon.documents.slug import kebab
from hardwon.hosts import HOSTS
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.workspace import Workspace

_SHARED_FOLDER = ".agents"
_INSTRUCTIONS = ("AGENTS.md", *(host.own_instructions for host in HOSTS.values() if host.own_instructions))
_CONVENTIONS = (CONVENTIONS, "CONVENTIONS.md", "docs/conventions.md", "docs/CONVENTIONS.md")
_INSTRUCTION_NAMES = "|".join(Path(path).stem for path in _INSTRUCTIONS)
_INSTRUCTION_PATH = re.compile(
    rf"(?i)(?:^|/)(?:(?:skill|{_INSTRUCTION_NAMES})(?:\.\w+)?\.md|\.(?:cursor|windsurf)rules"
    r"|(?:skills|rules|agents|commands|instructions|prompts)/.+\.mdc?)$"
)


def is_instructions(workspace: Workspace, path: str) -> bool:
    """Whether this is a skill, a page of one, or an instruction file."""
    in_a_skill = (workspace.exists(f"{folder.as_posix()}/SKILL.md") for folder in Path(path).parents)
    return bool(_INSTRUCTION_PATH.search(path)) or (path.lower().endswith(".md") and any(in_a_skill))


def is_conventions(path: str) -> bool:
    return bool(re.search(r"(?i)(?:^|/)(?:conventions|contributing)\.md$|(?:^|/)conventions/.+\.md$", path))


def is_personal(workspace: Workspace, path: str) -> bool:
    """Whether this is an agent's own folder in the user's home, as it is where the home folder is a repository."""
    file, home = Path(os.path.realpath(workspace.root / path)), Path(os.path.realpath(Path.home()))
    folders = (_SHARED_FOLDER, *(folder for host in HOSTS.values() for folder in host.home_folders))
    return any(file.is_relative_to(home / folder) for folder in folders)


def skills(workspace: Workspace) -> dict[str, str]:
    """The path of each skill by its folder's name. The hosts' own folders come first."""
    usual = (*(path for host in HOSTS.values() for path in (host.skills, f"{host.folder}/skills")), "skills")
    files = (file for folder in dict.fromkeys(usual) for file in sorted((workspace.root / folder).glob("*/SKILL.md")))
    paths = [file.relative_to(workspace.root).as_posix() for file in files]
    if workspace.git.available:
        paths += sorted((path for path in workspace.git.files() if path.endswith("/SKILL.md")), key=len)
    return {kebab(posixpath.basename(posixpath.dirname(path))): path for path in paths[::-1] if workspace.exists(path)}


def instructions_path(workspace: Workspace) -> str:
    """The repository's main instruction file, whether or not it exists yet."""
    return next(filter(workspace.exists, _INSTRUCTIONS), _INSTRUCTIONS[0])


def conventions_path(workspace: Workspace) -> str:
    """Where the team's conventions are: in a file of their own, else among the instructions."""
    return next(filter(workspace.exists, _CONVENTIONS), "") or instructions_path(workspace)


def find_target(workspace: Workspace, name: str) -> str:
    """The file that is meant by a skill's name, a path, or the word `conventions`."""
    known = skills(workspace)
    if kebab(name) in known and "/" not in name.strip("/"):
        return known[kebab(name)]
    if name.lower() == "conventions":
        return conventions_path(workspace)
    path = workspace.relative(name)
    path = f"{path}/SKILL.md" if workspace.exists(f"{path}/SKILL.md") else path
    is_known = is_instructions(workspace, path) or is_conventions(path)
    if is_known and (workspace.exists(path) or path in (*_INSTRUCTIONS, *_CONVENTIONS)):
        return path
    hint = did_you_mean(name, known) or f"Name one{_listed(known)}, or a file such as {instructions_path(workspace)}."
    raise HardwonError(f"{name} is neither a skill nor an instruction file of this repository", fix=hint)


def _listed(known: dict[str, str]) -> str:
    return f" ({', '.join(sorted(known)[:8])})" if known else ""


def with_bullet(text: str, heading: str, bullet: str) -> str:
    """`text` with a bullet at the end of the section `heading`, which is added if there is none."""
    if not text.strip():
        return f"## {heading}\n\n{bullet}\n"
    outline = markdown.Outline(text)
    section = next((each for each in outline.headings if kebab(each.text).endswith(kebab(heading))), None)
    if section is None:
        closed = text if text.endswith("\n") else f"{text}\n"
        return closed + ("" if closed.endswith("\n\n") else "\n") + f"## {heading}\n\n{bullet}\n"
    lines = outline.lines
    end = next((each.line for each in outline.headings if each.line > section.line), len(lines))
    # A comment before the next heading opens another tool's block, which that tool will write again.
    while end > section.start and re.fullmatch(r"\s*(?:<!--.*-->|-{3,})?\s*", lines[end - 1]):
        end -= 1
    gap = [] if re.match(r"[-*+] |  \S", lines[end - 1]) else [""]
    return "\n".join([*lines[:end], *gap, bullet, *(lines[end:] or [""])])
