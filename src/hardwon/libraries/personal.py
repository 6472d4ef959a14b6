"""The user's own libraries, which `config.toml` names and which are searched in every repository."""

from pathlib import Path
from typing import Any

import tomlkit

from hardwon.workspace.atomic import write_atomic
from hardwon.workspace.changes import Change
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.locks import file_lock
from hardwon.workspace.places import config_home
from hardwon.workspace.workspace import read_file

_WAIT_SECONDS = 60


def set_personal(name: str, given: str | None, *, dry_run: bool) -> Change:
    """Name a library in the user's `config.toml`, or with None take it out. The change's path is absolute."""
    file = config_home() / "config.toml"
    if dry_run:
        return _change(file, name, given)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(file.with_suffix(".lock"), file.name, _WAIT_SECONDS):
            change = _change(file, name, given)
            if not change.is_empty:
                write_atomic(file, change.data or b"")
    except OSError as error:
        raise HardwonError(f"cannot be written: {os_reason(error)}", path=str(file)) from error
    return change


def _change(file: Path, name: str, given: str | None) -> Change:
    before = read_file(file) if file.exists() else None
    document: Any = tomlkit.parse(before.text if before else "")
    if given is None:
        del document["libraries"][name]
    else:
        document.setdefault("libraries", {}).setdefault(name, given)
    return Change(str(file), before, tomlkit.dumps(document))
