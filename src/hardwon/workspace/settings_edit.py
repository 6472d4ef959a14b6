"""Editing the repository's settings. tomlkit keeps the rest of the file as it was typed."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.settings import FILES
from hardwon.workspace.workspace import Workspace


def editable_settings(workspace: Workspace) -> tuple[str, tomlkit.TOMLDocument, Any]:
    """The file that holds the settings, parsed, and hardwon's table in it."""
    if path := workspace.find_settings()[0]:
        document: Any = tomlkit.parse(workspace.read(path).text)
        return path, document, document["tool"]["hardwon"] if path == "pyproject.toml" else document
    document = tomlkit.document()
    return FILES[0], document, document


def with_included(workspace: Workspace, places: Sequence[str]) -> Change:
    """The change that adds `places` to the setting `include`."""
    path, document, table = editable_settings(workspace)
    if "include" in table:
        table["include"].extend(places)
    else:
        table["include"] = list(places)
    return change_to(workspace, path, tomlkit.dumps(document))
