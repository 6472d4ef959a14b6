"""Drift's files in the cache."""

import json
from pathlib import Path
from typing import Any

from hardwon.workspace.atomic import write_atomic
from hardwon.workspace.workspace import Workspace

REMOVALS = "removals"
_VERSION = 2


def file_of(workspace: Workspace, name: str) -> Path:
    return workspace.cache_dir / f"drift-{name}-{_VERSION}.json"


def load(workspace: Workspace, name: str) -> dict[str, Any]:
    try:
        found = json.loads(file_of(workspace, name).read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def save(workspace: Workspace, name: str, value: dict[str, Any]) -> bool:
    try:
        write_atomic(file_of(workspace, name), json.dumps(value, separators=(",", ":")).encode(), durable=False)
    except OSError:
        return False
    return True
