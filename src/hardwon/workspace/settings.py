"""Settings. A repository's come from strangers, so whatever names a host or a program is the user's alone."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.places import config_home
from hardwon.workspace.source import Source
from hardwon.workspace.text import did_you_mean

FILES = ("hardwon.toml", "pyproject.toml")
DIALECT_NAMES = ("autolearn", "compound", "harness", "c31")
_HOOK_SWITCHES = ("greeting", "failure", "prompt", "edit", "finding", "workaround", "nudge", "headline")


class Settings(NamedTuple):
    """The repository's `hardwon.toml`, or `[tool.hardwon]` in its `pyproject.toml`."""

    dialect: str = ""
    folder: str = ""
    include: tuple[str, ...] = ()  # further folders, files and globs to read
    exclude: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    libraries: Mapping[str, str] = {}
    hook: Mapping[str, bool] = {}  # for each kind of message, whether the hook gives it


def _all_text(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and _all_text(value)


def _are_hook_switches(table: Any) -> bool:
    return isinstance(table, dict) and all(key in _HOOK_SWITCHES and isinstance(on, bool) for key, on in table.items())


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "dialect": (lambda value: value in DIALECT_NAMES, f"one of {', '.join(DIALECT_NAMES)}"),
    "folder": (lambda value: isinstance(value, str), "a path from the root"),
    "include": (_is_list_of_text, "a list of folders, files and globs"),
    "exclude": (_is_list_of_text, "a list of folders, files and globs"),
    "allow": (_is_list_of_text, "a list of strings"),
    "libraries": (lambda value: isinstance(value, dict) and _all_text(value.values()), "a table of URLs"),
    "hook": (_are_hook_switches, f"a table of true or false for any of {', '.join(_HOOK_SWITCHES)}"),
}


def parse_settings(name: str, text: str, note: Callable[[str], None]) -> Settings | None:
    """The settings in one of `FILES`, or None if it has none for hardwon."""
    if name == "pyproject.toml":
        tools = _parse_toml(name, text).get("tool") if "hardwon" in text else None
        table = tools.get("hardwon") if isinstance(tools, dict) else None
        if not isinstance(table, dict):
            return None
    else:
        table = _parse_toml(name, text)
    known: dict[str, Any] = {}
    for key, value in table.items():
        if key not in _RULES:
            note(f"{name}: the setting {key} is unknown, and ignored. {did_you_mean(key, _RULES)}".strip())
            continue
        valid, expected = _RULES[key]
        if not valid(value):
            raise HardwonError(f"{key} is {value!r}", path=name, fix=f"It must be {expected}.")
        known[key] = tuple(value) if isinstance(value, list) else value
    return Settings(**known)


def user_settings(table: str) -> dict[str, Any]:
    """One table of the user's own `config.toml`."""
    path = config_home() / "config.toml"
    try:
        text = Source(path.read_bytes()).text
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise HardwonError(f"cannot be read: {os_reason(error)}", path=str(path)) from error
    found = _parse_toml(str(path), text).get(table, {})
    if not isinstance(found, dict):
        raise HardwonError(f"{table} is not a table", path=str(path), fix=f"Write it as [{table}].")
    return found


def hook_switches(settings: Settings) -> dict[str, bool]:
    """The repository's `[hook]` table, overruled by the user's own."""
    return {**settings.hook, **_valid_user_table("hook")}


def user_libraries() -> dict[str, str]:
    """The libraries that the user searches in every repository."""
    return _valid_user_table("libraries")


def _valid_user_table(name: str) -> dict[str, Any]:
    own, (valid, expected) = user_settings(name), _RULES[name]
    if not valid(own):
        raise HardwonError(f"{name} is {own!r}", path=str(config_home() / "config.toml"), fix=f"It must be {expected}.")
    return own


def _parse_toml(name: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise HardwonError(f"not valid TOML: {error}", path=name) from error
    except RecursionError as error:
        raise HardwonError("nested too deeply", path=name) from error
