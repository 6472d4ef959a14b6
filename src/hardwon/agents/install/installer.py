"""`install` and `uninstall`. Either can be killed at any point, and finished by running it again."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from hardwon.agents.install.choice import detect, parts_to_add, parts_to_remove
from hardwon.agents.install.edits import Edit, FileResult, action_of, edits_for, resolved
from hardwon.agents.install.hosts import HOSTS
from hardwon.agents.install.part import Part
from hardwon.agents.install.record import RECORD, Record, read_record
from hardwon.agents.install.text_parts import Pin
from hardwon.agents.skills import shipped_skills
from hardwon.documents import dialect_of, fingerprint
from hardwon.workspace import (
    FILES,
    Change,
    HardwonError,
    Workspace,
    apply,
    change_to,
    did_you_mean,
    diff_of,
    sweep,
    write_lock,
)


@dataclass(frozen=True)
class Setup:
    """`agents` are those set up, or taken out. `diff` is filled by a dry run, and `lessons` once they are indexed."""

    agents: list[str]
    files: list[FileResult]
    dialect: str | None = None
    lessons: int | None = None
    diff: str = ""


def install(workspace: Workspace, agents: Sequence[str] = (), *, dry_run: bool = False) -> Setup:
    """Set up `agents`, or else those that the repository shows signs of, and bring earlier ones up to date."""
    _require_a_project(workspace, agents)
    with contextlib.nullcontext() if dry_run else write_lock(workspace):
        record, dialect = read_record(workspace), dialect_of(workspace)
        known = set(record.agents)
        wanted = known.union(agents or detect(workspace, record))
        record.agents = [name for name in HOSTS if name in wanted]
        edits = edits_for(workspace, parts_to_add(workspace, record.agents, dialect, record), record, remove=False)
        newcomers = parts_to_remove([name for name in record.agents if name not in known], record)
        for folder in _folders(workspace, (part.path for part in newcomers)):
            if _is_empty(workspace.root / folder):
                record.found_empty[folder] = {"": ""}
        record.skills = {name: fingerprint(text) for name, text in shipped_skills().items() if record.agents}
        # The record precedes what it describes, but follows renewed skills: it forgets their old fingerprints.
        renewed = [edit for edit in edits if edit[0].action == "updated" and "skills" in edit[0].parts]
        noted = _record_edit(workspace, record)
        changes = _changes([*renewed, noted, *(edit for edit in edits if edit not in renewed)])
        if not dry_run:
            apply(workspace, changes)
    files = [file for file, _ in (*edits, noted)]
    if dry_run:
        return Setup(record.agents, files, dialect.name, diff=diff_of(changes))
    return Setup(record.agents, files, dialect.name, _build_index(workspace))


def uninstall(workspace: Workspace, agents: Sequence[str] = (), *, dry_run: bool = False) -> Setup:
    """Take out what was added for `agents` and no other needs; with none named or none left, everything."""
    _require_a_project(workspace, agents)
    with contextlib.nullcontext() if dry_run else write_lock(workspace):
        record = read_record(workspace)
        leaving = [name for name in record.agents if name in agents or not agents]
        staying = [name for name in record.agents if name not in leaving]
        if agents and not leaving:
            return Setup([], [])
        parts = _unneeded(workspace, leaving, staying, record)
        edits = edits_for(workspace, (p for p in parts if _is_a_file(workspace, p.path)), record, remove=True)
        finished = all(file.action != "skipped" for file, _ in edits)
        record.agents = staying if finished else record.agents
        noted = _record_edit(workspace, None if finished and not staying else record)
        if not dry_run:
            apply(workspace, _changes(edits))
            emptied = [part.path for part in parts_to_remove(leaving, record)]
            _prune(workspace, emptied + [file.path for file, change in edits if change], record)
            apply(workspace, _changes([noted]))
            _prune(workspace, [RECORD], record)
    files = [file for file, _ in (*edits, noted) if file.action != "unchanged"]
    return Setup(leaving, files, diff=diff_of(_changes([*edits, noted])) if dry_run else "")


def _require_a_project(workspace: Workspace, agents: Sequence[str]) -> None:
    for name in agents:
        if name not in HOSTS:
            hint = did_you_mean(name, HOSTS) or f"Choose from {', '.join(HOSTS)}."
            raise HardwonError(f"{name!r} is not an agent that hardwon knows", fix=hint)
    home = Path(os.path.realpath(Path.home()))
    if workspace.root == home or any(workspace.root == home / sign for host in HOSTS.values() for sign in host.signs):
        raise HardwonError(
            "the agents' settings here are your personal ones, which hardwon never writes",
            path=str(workspace.root),
            fix="Run `hardwon init` in a project.",
        )


def _unneeded(workspace: Workspace, leaving: list[str], staying: list[str], record: Record) -> list[Part]:
    if not staying:  # of every host, in case the record was lost
        return [*parts_to_remove(list(HOSTS), record), *map(Pin, FILES)]
    needed = {resolved(workspace, p.path) for p in parts_to_add(workspace, staying, dialect_of(workspace), record)}
    return [part for part in parts_to_remove(leaving, record) if resolved(workspace, part.path) not in needed]


def _is_a_file(workspace: Workspace, path: str) -> bool:
    return workspace.holds(path) and os.path.isfile(workspace.root / path)


def _record_edit(workspace: Workspace, record: Record | None) -> Edit:
    change = change_to(workspace, RECORD, record.render() if record else None)
    return FileResult(RECORD, action_of(change), ("record",)), change


def _changes(edits: Iterable[Edit]) -> list[Change]:
    return [change for _, change in edits if change]


def _folders(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    """The folders that hold `paths`, the deepest first."""
    inside = (resolved(workspace, path) for path in paths if workspace.holds(path))
    return sorted({str(folder) for path in inside for folder in PurePosixPath(path).parents[:-1]}, reverse=True)


def _is_empty(folder: Path) -> bool:
    try:
        return not os.listdir(folder)
    except OSError:
        return False


def _prune(workspace: Workspace, paths: Iterable[str], record: Record) -> None:
    sweep(workspace.root)
    for folder in _folders(workspace, paths):
        sweep(workspace.root / folder)
        if not record.found_empty.get(folder):
            with contextlib.suppress(OSError):  # it holds something else
                (workspace.root / folder).rmdir()


def _build_index(workspace: Workspace) -> int:
    from hardwon.search import Search

    return Search(workspace).build()
