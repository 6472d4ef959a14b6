"""hardwon's folders outside the repository."""

import os
import sys
from pathlib import Path

_ON_LINUX = {"cache": "~/.cache", "state": "~/.local/state", "config": "~/.config"}


def cache_home() -> Path:
    """What can be rebuilt: indexes, embeddings, copies of libraries."""
    return _place("HARDWON_CACHE_DIR", "cache")


def state_home() -> Path:
    """What is this user's own and not worth a backup: logs, and what a conversation was told."""
    return _place("HARDWON_STATE_DIR", "state")


def config_home() -> Path:
    """The user's own settings."""
    return _place("HARDWON_CONFIG_DIR", "config")


def _place(variable: str, kind: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser().absolute()
    if sys.platform == "linux":  # importing platformdirs would take a sixth of the hook's time
        given = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
        return Path(given if os.path.isabs(given) else os.path.expanduser(_ON_LINUX[kind]), "hardwon")
    import platformdirs

    return Path(getattr(platformdirs.PlatformDirs("hardwon", appauthor=False), f"user_{kind}_dir"))


def damaged_cache() -> str:
    return f"the cache in {cache_home()} was damaged, and is rebuilt"


def unwritable_cache() -> str:
    return f"the cache in {cache_home()} cannot be written, so every call starts afresh. Set HARDWON_CACHE_DIR."
