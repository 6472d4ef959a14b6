"""The `libraries` table of the repository's settings, edited so that all else stays as it was typed."""

from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.settings import FILES
from hardwon.workspace.workspace import Workspace


def with_library(workspace: Workspace, name: str, given: str) -> Change:
    path, document, table = _settings(workspace)
    if "libraries" not in table:
        table["libraries"] = tomlkit.inline_table() if isinstance(table, InlineTable) else {}
    table["libraries"].setdefault(name, given)
    return change_to(workspace, path, tomlkit.dumps(document))


def without_library(workspace: Workspace, name: str) -> Change:
    path, document, table = _settings(workspace)
    del table["libraries"][name]
    text = tomlkit.dumps(document)
    if not table["libraries"]:
        del table["libraries"]
        tidied = tomlkit.dumps(document)
        if tidied.count("#") == text.count("#"):  # a comment goes with the table that it stands in
            text = tidied.rstrip("\n") + "\n"
    return change_to(workspace, path, text if text.strip() else None)


def _settings(workspace: Workspace) -> tuple[str, tomlkit.TOMLDocument, Any]:
    """The file that holds the settings, parsed, and hardwon's table in it."""
    if path := workspace.find_settings()[0]:
        document: Any = tomlkit.parse(workspace.read(path).text)
        return path, document, document["tool"]["hardwon"] if path == "pyproject.toml" else document
    document = tomlkit.document()
    return FILES[0], document, document
