"""Which model the user has configured, if any. A repository's own settings cannot choose one."""

import math
import os
import shlex
from typing import TYPE_CHECKING, Any

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.places import config_home
from hardwon.workspace.settings import user_settings
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.mining.model.interface import Model

_VARIABLES = {
    "name": "HARDWON_MODEL",
    "url": "HARDWON_MODEL_URL",
    "key": "HARDWON_MODEL_KEY",
    "command": "HARDWON_MODEL_COMMAND",
    "timeout": "HARDWON_MODEL_TIMEOUT",
    "input_tokens": "HARDWON_MODEL_INPUT_TOKENS",
}
_RANGES = {"timeout": (0.1, 86_400), "input_tokens": (2_000, 30_000)}
_DEFAULTS = {"timeout": 120, "input_tokens": 30_000}
_OFF = ("off", "0", "false", "no", "none")


def load_model(workspace: Workspace) -> "Model | None":
    """The user's model, or None if they have none. Nothing is contacted or run until it is asked something."""
    settings = _model_settings(workspace)
    name, url = str(settings.get("name", "")), str(settings.get("url", ""))
    if name.lower() in _OFF or not (name or url or settings.get("command")):
        return None
    from hardwon.mining.model.backends import CommandBackend, ServerBackend
    from hardwon.mining.model.interface import Model

    timeout, tokens = _number(settings, "timeout"), int(_number(settings, "input_tokens"))
    if url and settings.get("command"):
        raise HardwonError("the model has both a url and a command", fix="Keep one.")
    if settings.get("command"):
        words = _words(settings["command"])
        return Model(workspace, name or os.path.basename(words[0]), CommandBackend(words, timeout), tokens)
    if not name:
        raise HardwonError("the model has a url but no name", fix="Set HARDWON_MODEL, or name under [model].")
    return Model(workspace, name, ServerBackend(name, url, str(settings.get("key", "")), timeout), tokens)


def require_model(workspace: Workspace, purpose: str) -> "Model":
    if model := load_model(workspace):
        return model
    raise HardwonError(
        f"{purpose} needs a model, and none is configured",
        fix="Set HARDWON_MODEL and HARDWON_MODEL_URL for a server, or HARDWON_MODEL_COMMAND for a program; "
        f"or the same under [model] in {config_home() / 'config.toml'}.",
    )


def _model_settings(workspace: Workspace) -> dict[str, Any]:
    given = {key: value for key, variable in _VARIABLES.items() if (value := os.environ.get(variable, "").strip())}
    if given.get("name", "").lower() in _OFF:
        return given
    saved = user_settings("model")
    for key in saved.keys() - _VARIABLES.keys():
        workspace.reporter.note(f"[model] has the unknown setting {key}. {did_you_mean(key, _VARIABLES)}".strip())
    if "command" in given:
        saved = {key: value for key, value in saved.items() if key in _DEFAULTS}
    elif given.get("url", saved.get("url")) != saved.get("url"):  # another server must not get the file's key
        saved = {key: value for key, value in saved.items() if key not in ("key", "command")}
    return saved | given


def _number(settings: dict[str, Any], key: str) -> float:
    least, most = _RANGES[key]
    value = settings.get(key, _DEFAULTS[key])
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not least <= number <= most:
        raise HardwonError(f"the model's {key} is {value!r}", fix=f"It must be a number from {least:,} to {most:,}.")
    return number


def _words(command: Any) -> list[str]:
    try:
        words = _split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise HardwonError(f"the model's command cannot be read: {str(error).lower()}") from None
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words) and words[0]):
        raise HardwonError("the model's command must be a command line, or a list of strings")
    return words


def _split(line: str) -> list[str]:
    return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
