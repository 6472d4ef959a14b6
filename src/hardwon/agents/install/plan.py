"""Planning `init`: which hosts a repository uses, which parts they need, and the change to each file."""

import contextlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hardwon.agents.install.json_parts import Hooks, JsonPart, JsonServer
from hardwon.agents.install.parts import (
    DialectSetting,
    IncludeSetting,
    Part,
    Plugin,
    Pointer,
    Skill,
    TomlServer,
    is_only_a_pointer,
)
from hardwon.agents.skills import shipped_skills, useful_skills
from hardwon.documents import Dialect, places_to_pin
from hardwon.hosts import HOSTS, Host, McpSettings
from hardwon.workspace import FILES, Change, HardwonError, Transaction, Workspace, WriteMode, change_to, real_path

RECORD = ".hardwon/init.json"
_SHARED_INSTRUCTIONS = "AGENTS.md"

# kept: a skill or a pointer that the user has rewritten. skipped: a file that could not be edited.
FileAction = Literal["created", "updated", "deleted", "unchanged", "kept", "skipped"]


@dataclass(frozen=True)
class FileResult:
    path: str
    action: FileAction
    parts: tuple[str, ...]
    reason: str = ""


class PlannedEdit(NamedTuple):
    result: FileResult
    change: Change | None = None
    drops_users_text: bool = False


@dataclass
class InitRecord:
    """What `init` did that the files themselves cannot show. It is committed, so that any clone can undo it.

    Since it comes with the repository it is untrusted: no path is ever taken from it.
    """

    agents: list[str] = field(default_factory=list)
    core: bool = False  # whether only the core tools, and the skills that the repository has a use for, are set up
    skills: dict[str, str] = field(default_factory=dict)  # the fingerprint of each skill and plugin, as installed
    # By path, the empty lists and tables that were there before. The key "" is for a whole empty file or folder.
    found_empty: dict[str, dict[str, str]] = field(default_factory=dict)

    def render(self) -> str:
        found_empty = {path: empties for path, empties in self.found_empty.items() if empties}
        values = {
            "agents": self.agents,
            "core": self.core and bool(self.agents),
            "skills": self.skills,
            "found_empty": found_empty,
        }
        return json.dumps({key: value for key, value in values.items() if value}, indent=2, sort_keys=True) + "\n"


def read_record(workspace: Workspace) -> InitRecord:
    if not workspace.exists(RECORD):
        return InitRecord()
    try:
        values = json.loads(workspace.read(RECORD).text)
        return InitRecord(
            [name for name in HOSTS if name in values.get("agents", ())],
            values.get("core") is True,
            _texts(values.get("skills", {})),
            {path: _texts(empties) for path, empties in values.get("found_empty", {}).items()},
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise HardwonError("is damaged", path=RECORD, fix="Restore it from git, or delete it.") from None


def _texts(values: Any) -> dict[str, str]:
    return {key: value for key, value in values.items() if isinstance(value, str)}


def detect_hosts(workspace: Workspace, record: InitRecord) -> list[str]:
    """The hosts whose files the repository has. AGENTS.md stands for its first reader, unless another is in use."""
    found = [name for name, host in HOSTS.items() if _first_existing(workspace, host.markers)]
    readers = [name for name, host in HOSTS.items() if host.instructions[0] == _SHARED_INSTRUCTIONS]
    if {*found, *record.agents}.isdisjoint(readers) and _has_own_instructions(workspace):
        found.append(readers[0])
    return found


def parts_to_add(workspace: Workspace, agents: Sequence[str], dialect: Dialect, record: InitRecord) -> list[Part]:
    hosts = [HOSTS[name] for name in agents]
    parts: list[Part] = [] if workspace.settings.dialect else [DialectSetting(_settings_file(workspace), dialect.name)]
    if not workspace.settings.include and (places := places_to_pin(workspace)):  # a list that exists is the user's
        parts.append(IncludeSetting(_settings_file(workspace), places))
    for names in [host.instructions for host in hosts] or [(_SHARED_INSTRUCTIONS,)]:
        parts.append(Pointer(_first_existing(workspace, names) or names[0], dialect.folder))
    skills = skills_to_install(workspace, record) if hosts else []
    for host in hosts:
        if _skips_shared_instructions(workspace, host):
            parts.append(Pointer(host.personal_instructions, dialect.folder))
        parts += [*_skills(host, skills, record), *servers_of(workspace, host, record), *hooks_of(host, record)]
    return parts


def skills_to_install(workspace: Workspace, record: InitRecord) -> list[str]:
    """A skill that was installed once stays, even if the repository no longer seems to need it."""
    wanted = {*record.skills, *useful_skills(workspace)} if record.core else shipped_skills()
    return [name for name in shipped_skills() if name in wanted]


def servers_of(workspace: Workspace, host: Host, record: InitRecord) -> Iterator[Part]:
    for server in host.servers:
        has_other = server.other_path and workspace.exists(server.other_path)
        yield _server(server, server.other_path if has_other else server.path, record.core)


def parts_to_remove(agents: Sequence[str], record: InitRecord) -> list[Part]:
    """Whatever may have been added for these hosts, whichever files existed then."""
    parts: list[Part] = []
    for host in (HOSTS[name] for name in agents):
        parts += map(Pointer, filter(None, (*host.instructions, host.personal_instructions)))
        parts += _skills(host, list(shipped_skills()), record)
        parts += (
            _server(each, path, record.core) for each in host.servers for path in (each.path, each.other_path) if path
        )
        parts += hooks_of(host, record)
    return parts


def _skills(host: Host, names: Sequence[str], record: InitRecord) -> Iterator[Skill]:
    for name in names:
        yield Skill(f"{host.skills}/{name}/SKILL.md", shipped_skills()[name], record.skills.get(name, ""))


def _server(settings: McpSettings, path: str, core: bool) -> Part:
    if isinstance(settings.entry, str):
        return TomlServer(path, settings.table, settings.entry, core)
    return JsonServer(path, settings.table, settings.entry, settings.newer, core, seed=settings.seed)


def hooks_of(host: Host, record: InitRecord) -> Iterator[Part]:
    if hooks := host.hooks:
        yield Hooks(hooks.path, hooks.handler, hooks.events, hooks.grouped, hooks.extra, seed=hooks.seed)
    if host.plugin:
        yield Plugin(host.plugin, host.plugin_source(), record.skills.get(host.plugin, ""))


def _skips_shared_instructions(workspace: Workspace, host: Host) -> bool:
    """Whether the pointer is in AGENTS.md, and a file that this user alone has keeps the host from reading it."""
    personal, root = host.personal_instructions, workspace.root
    if not personal or _first_existing(workspace, host.instructions) != _SHARED_INSTRUCTIONS:
        return False
    above = (folder / name for folder in root.parents for name in (host.own_instructions, personal))
    return any(map(os.path.isfile, (root / personal, *above)))


def _first_existing(workspace: Workspace, paths: Sequence[str]) -> str:
    return next((path for path in paths if os.path.lexists(workspace.root / path)), "")


def _settings_file(workspace: Workspace) -> str:
    """A new hardwon.toml would hide the settings in pyproject.toml."""
    return workspace.find_settings()[0] or FILES[0]


def _has_own_instructions(workspace: Workspace) -> bool:
    """Whether AGENTS.md is there for another reason than that `init` made it."""
    try:
        return not is_only_a_pointer(workspace.read(_SHARED_INSTRUCTIONS).text)
    except HardwonError:
        return False


def resolved(workspace: Workspace, path: str) -> str:
    """Where `path` leads, if it may be followed. CLAUDE.md is often a link to AGENTS.md, and must stay one."""
    try:
        return real_path(workspace, path)
    except HardwonError:  # reported when the file's edit is planned
        return path


def plan_edits(workspace: Workspace, parts: Iterable[Part], record: InitRecord, *, remove: bool) -> list[PlannedEdit]:
    """One edit for each file concerned. What is found empty is noted in `record`, or on removal struck from it."""
    by_file: dict[str, list[Part]] = {}
    for part in parts:
        by_file.setdefault(resolved(workspace, part.path), []).append(part)
    edits: list[PlannedEdit] = []
    for path, its_parts in by_file.items():
        labels = tuple(dict.fromkeys(part.label for part in its_parts))
        empties = dict(record.found_empty.get(path, {}))
        try:
            change = (_removal if remove else _addition)(_unchanged(workspace, path), its_parts, empties)
            Transaction(workspace, WriteMode(dry_run=True)).write([change])  # so that a conflict skips only this file
            edits.append(_planned(change, its_parts, labels))
            record.found_empty[path] = empties
        except HardwonError as error:
            edits.append(PlannedEdit(FileResult(path, "skipped", labels, str(error.at(path)))))
    return edits


def _unchanged(workspace: Workspace, path: str) -> Change:
    file = workspace.locate(path)
    for place in (file, *file.parents):
        if os.path.islink(place):  # `path` is resolved, so only a loop is left
            raise HardwonError("is behind a loop of links")
        if place != file and os.path.isfile(place):
            raise HardwonError(f"cannot be made, because {place.name} is a file")
    before = change_to(workspace, path, None).before
    return Change(path, before, before.text if before else None)


def _addition(current: Change, parts: list[Part], empties: dict[str, str]) -> Change:
    text = current.after or ""
    if current.before and parts[0].is_blank(text):
        empties[""] = text
    for part in parts:
        text = part.add(text, empties)
    return Change(current.path, current.before, text)


def _removal(current: Change, parts: list[Part], empties: dict[str, str]) -> Change:
    text = current.after or ""
    if "hardwon" not in text.lower():  # whatever is wrong with it, nothing of ours is in it
        return current
    for part in parts:
        text = part.remove(text, empties)
    if not parts[0].is_blank(text):
        return Change(current.path, current.before, text)
    original = empties.pop("", None)
    return Change(current.path, current.before, original if original is None or parts[0].is_blank(original) else None)


def action_of(change: Change) -> FileAction:
    if change.is_empty:
        return "unchanged"
    return "deleted" if change.after is None else "updated" if change.before else "created"


def _planned(change: Change, parts: list[Part], labels: tuple[str, ...]) -> PlannedEdit:
    if change.is_empty and any(part.is_edited(change.after or "") for part in parts):
        return PlannedEdit(FileResult(change.path, "kept", labels, f"{change.path} has been edited"))
    result = FileResult(change.path, action_of(change), labels)
    return PlannedEdit(result) if change.is_empty else PlannedEdit(result, change, _drops_users_text(change, parts))


def _drops_users_text(change: Change, parts: list[Part]) -> bool:
    """A JSON entry is removed whole, with any key or comment that was added to it. Putting ours back shows those."""
    if not (change.before and isinstance(parts[0], JsonPart)):
        return False
    restored = change.after or ""
    with contextlib.suppress(HardwonError):
        for part in parts:
            restored = part.add(restored, {})
    before = change.before.text.replace('"--core"', "")  # ours, and `--full` takes it out
    return bool(Counter(re.findall(r"\w+", before)) - Counter(re.findall(r"\w+", restored)))
