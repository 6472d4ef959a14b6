"""`install` and `uninstall`. Either can be killed at any point, and finished by running it again."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from hardwon.agents.install.parts import DialectSetting, IncludeSetting, Part
from hardwon.agents.install.plan import (
    RECORD,
    FileResult,
    InitRecord,
    PlannedEdit,
    action_of,
    detect_hosts,
    parts_to_add,
    parts_to_remove,
    plan_edits,
    read_record,
    resolved,
    skills_to_install,
)
from hardwon.agents.skills import shipped_skills
from hardwon.documents import dialect_of, fingerprint
from hardwon.hosts import HOSTS
from hardwon.search import Search
from hardwon.workspace import (
    FILES,
    Change,
    HardwonError,
    Transaction,
    Workspace,
    WriteMode,
    change_to,
    did_you_mean,
    diff_of,
    sweep,
)


@dataclass(frozen=True)
class Setup:
    """`agents` are those set up, or taken out. `diff` is filled by a dry run, and `lessons` once they are indexed."""

    agents: list[str]
    files: list[FileResult]
    dialect: str | None = None
    lessons: int | None = None
    diff: str = ""


def install(workspace: Workspace, agents: Sequence[str] = (), *, full: bool = False, dry_run: bool = False) -> Setup:
    """Set up `agents`, or else those that the repository has files of, and bring earlier ones up to date.

    A first set-up has the core tools and the useful skills, unless `full`. One that has everything keeps it.
    """
    _require_a_project(workspace, agents)
    with Transaction(workspace, WriteMode(dry_run)) as transaction:
        record, dialect = read_record(workspace), dialect_of(workspace)
        known = set(record.agents)
        record.core = not full and (record.core or not known)
        wanted = known.union(agents or detect_hosts(workspace, record))
        record.agents = [name for name in HOSTS if name in wanted]
        edits = plan_edits(workspace, parts_to_add(workspace, record.agents, dialect, record), record, remove=False)
        new_parts = parts_to_remove([name for name in record.agents if name not in known], record)
        for folder in _folders(workspace, (part.path for part in new_parts)):
            if _is_empty(workspace.root / folder):
                record.found_empty[folder] = {"": ""}
        installed = skills_to_install(workspace, record) if record.agents else []
        record.skills = {name: fingerprint(shipped_skills()[name]) for name in installed}
        plugins = (HOSTS[name] for name in record.agents if HOSTS[name].plugin)
        record.skills |= {host.plugin: fingerprint(host.plugin_source()) for host in plugins}
        # In case of a kill, the record is written before what it describes. Renewed skills come earlier still,
        # because the new record no longer has their old fingerprints.
        renewed = [
            edit for edit in edits if edit.result.action == "updated" and {"skills", "plugin"} & {*edit.result.parts}
        ]
        record_edit = _record_edit(workspace, record)
        ordered = [*renewed, record_edit, *(edit for edit in edits if edit not in renewed)]
        _write(transaction, ordered)
    files = [edit.result for edit in (*edits, record_edit)]
    if dry_run:
        return Setup(record.agents, files, dialect.name, diff=diff_of(_changes(ordered)))
    return Setup(record.agents, files, dialect.name, Search(workspace).build())


def uninstall(workspace: Workspace, agents: Sequence[str] = (), *, dry_run: bool = False) -> Setup:
    """Take out what was added for `agents` and no other needs; with none named or none left, everything."""
    _require_a_project(workspace, agents)
    with Transaction(workspace, WriteMode(dry_run)) as transaction:
        record = read_record(workspace)
        leaving = [name for name in record.agents if name in agents or not agents]
        staying = [name for name in record.agents if name not in leaving]
        if agents and not leaving:
            return Setup([], [])
        parts = _unneeded(workspace, leaving, staying, record)
        edits = plan_edits(workspace, (p for p in parts if _is_a_file(workspace, p.path)), record, remove=True)
        finished = all(edit.result.action != "skipped" for edit in edits)
        record.agents = staying if finished else record.agents
        for name in leaving if finished else ():
            record.skills.pop(HOSTS[name].plugin, None)
        record_edit = _record_edit(workspace, None if finished and not staying else record)
        if not dry_run:
            _write(transaction, edits)
            emptied = [part.path for part in parts_to_remove(leaving, record)]
            _prune(workspace, emptied + [change.path for change in _changes(edits)], record)
            _write(transaction, [record_edit])
            _prune(workspace, [RECORD], record)
    files = [edit.result for edit in (*edits, record_edit) if edit.result.action != "unchanged"]
    return Setup(leaving, files, diff=diff_of(_changes([*edits, record_edit])) if dry_run else "")


def _require_a_project(workspace: Workspace, agents: Sequence[str]) -> None:
    for name in agents:
        if name not in HOSTS:
            hint = did_you_mean(name, HOSTS) or f"Choose from {', '.join(HOSTS)}."
            raise HardwonError(f"{name!r} is not an agent that hardwon knows", fix=hint)
    home = Path(os.path.realpath(Path.home()))
    if workspace.root == home or any(
        workspace.root == home / each for host in HOSTS.values() for each in host.home_folders
    ):
        raise HardwonError(
            "the agents' settings here are your personal ones, which hardwon never writes",
            path=str(workspace.root),
            fix="Run `hardwon init` in a project.",
        )


def _unneeded(workspace: Workspace, leaving: list[str], staying: list[str], record: InitRecord) -> list[Part]:
    if not staying:  # those of every host, in case the record was lost
        return [*parts_to_remove(list(HOSTS), record), *map(IncludeSetting, FILES), *map(DialectSetting, FILES)]
    needed = {resolved(workspace, p.path) for p in parts_to_add(workspace, staying, dialect_of(workspace), record)}
    return [part for part in parts_to_remove(leaving, record) if resolved(workspace, part.path) not in needed]


def _is_a_file(workspace: Workspace, path: str) -> bool:
    return workspace.holds(path) and os.path.isfile(workspace.root / path)


def _record_edit(workspace: Workspace, record: InitRecord | None) -> PlannedEdit:
    change = change_to(workspace, RECORD, record.render() if record else None)
    return PlannedEdit(FileResult(RECORD, action_of(change), ("record",)), change)


def _write(transaction: Transaction, edits: Sequence[PlannedEdit]) -> None:
    """Text that hardwon generated needs no backup. A file that loses the user's text gets one, unless git has it."""
    transaction.write(_changes(edit for edit in edits if edit.drops_users_text))
    transaction.write(_changes(edit for edit in edits if not edit.drops_users_text), generated=True)


def _changes(edits: Iterable[PlannedEdit]) -> list[Change]:
    return [edit.change for edit in edits if edit.change]


def _folders(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    """The folders that hold `paths`, the deepest first."""
    inside = (resolved(workspace, path) for path in paths if workspace.holds(path))
    return sorted({str(folder) for path in inside for folder in PurePosixPath(path).parents[:-1]}, reverse=True)


def _is_empty(folder: Path) -> bool:
    try:
        return not os.listdir(folder)
    except OSError:
        return False


def _prune(workspace: Workspace, paths: Iterable[str], record: InitRecord) -> None:
    sweep(workspace.root)
    for folder in _folders(workspace, paths):
        sweep(workspace.root / folder)
        if not record.found_empty.get(folder):
            with contextlib.suppress(OSError):  # it holds something else
                (workspace.root / folder).rmdir()
