"""The pointer in an instruction file, the dialect in the settings, and the MCP server in Codex's TOML."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from hardwon.agents.install.json_parts import SERVER_NAME
from hardwon.agents.install.part import Part
from hardwon.workspace import HardwonError

_BEGIN, _END = "<!-- hardwon:begin -->", "<!-- hardwon:end -->"
_POINTER = """\
## Lessons

`{folder}/` holds lessons from problems solved in this repository. Before debugging or planning, search them
with `hardwon recall "<error or task>"`, or read the folder if hardwon is not installed. After a verified,
non-trivial fix, keep what it taught with `hardwon capture`."""
_MARK = "# added by hardwon init"
# Codex hands a server only the variables that are named here. Without them it would ignore the user's choices.
_SERVER = f"""\
[mcp_servers.{SERVER_NAME}]  {_MARK}
command = "hardwon"
args = ["mcp"]
startup_timeout_sec = 30
env_vars = [
  "HARDWON_EMBEDDINGS", "HARDWON_CACHE_DIR", "HARDWON_CONFIG_DIR", "HARDWON_STATE_DIR",
  "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT",
]"""
_OWN_TABLE = f"[tool.hardwon]  {_MARK}"


@dataclass(frozen=True)
class Pointer(Part):
    label = "pointer"
    path: str
    folder: str = field(default="", compare=False)

    def add(self, text: str, empties: dict[str, str]) -> str:
        block = f"{_BEGIN}\n{_POINTER.format(folder=self.folder)}\n{_END}"
        span = _marked(text)
        return text[: span[0]] + block + text[span[1] :] if span else _appended(text, block)

    def remove(self, text: str, empties: dict[str, str]) -> str:
        while span := _marked(text):
            text = _without(text, *span)
        return text


@dataclass(frozen=True)
class Pin(Part):
    """The dialect, on a line that says who wrote it."""

    label = "dialect"
    path: str
    dialect: str = field(default="", compare=False)

    def add(self, text: str, empties: dict[str, str]) -> str:
        line = f'dialect = "{self.dialect}"  {_MARK}'
        if self.path != "pyproject.toml":
            return f"{line}\n{text}"
        if header := re.search(r"(?m)^[ \t]*\[[ \t]*tool\.hardwon[ \t]*\].*", text):
            return f"{text[: header.end()]}\n{line}{text[header.end() :]}"
        return _if_valid(_appended(text, f"{_OWN_TABLE}\n{line}"), "tool.hardwon")

    def remove(self, text: str, empties: dict[str, str]) -> str:
        line = rf"dialect *= *\S+ +{_MARK}"
        if table := re.search(rf"(?m)^{re.escape(_OWN_TABLE)}\n{line}(?=\s*(?:\Z|^\[))", text):
            return _without(text, *table.span())
        return re.sub(rf"(?m)\n{line}$|^{line}(?:\n|\Z)", "", text)


@dataclass(frozen=True)
class TomlServer(Part):
    label = "MCP server"
    path: str

    def add(self, text: str, empties: dict[str, str]) -> str:
        return text if _server_in(text) is not None else _if_valid(_appended(text, _SERVER), "mcp_servers")

    def remove(self, text: str, empties: dict[str, str]) -> str:
        if (start := text.find(_SERVER.partition("\n")[0])) < 0:
            return text
        # Keys or tables that were added to ours would be left without their header.
        if not text.startswith(_SERVER, start) or _server_in(text) != _server_in(_SERVER):
            raise HardwonError(f"[mcp_servers.{SERVER_NAME}] was edited", fix="Delete that table by hand.")
        return _without(text, start, start + len(_SERVER))


def is_only_a_pointer(text: str) -> bool:
    return text.strip().startswith(_BEGIN) and text.strip().endswith(_END)


def _marked(text: str) -> tuple[int, int] | None:
    marks = list(re.finditer(rf"(?m)^(?:({_BEGIN})|{_END})[ \t]*$", text))[:2]
    if not marks:
        return None
    if len(marks) < 2 or not marks[0][1] or marks[1][1]:
        line = text.count("\n", 0, marks[0].start()) + 1
        raise HardwonError(f"{_BEGIN} and {_END} do not pair up", line=line)
    return marks[0].start(), marks[1].end()


def _appended(text: str, block: str) -> str:
    """`block` after a blank line. A file without a final line end stays so, which is how `_without` knows."""
    if not text:
        return f"{block}\n"
    return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    if not after:
        return before.removesuffix("\n\n")
    if not before:
        return after[1:].removeprefix("\n")
    return before.removesuffix("\n") + after[1:] if before.endswith("\n\n") else before + after[1:]


def _server_in(text: str) -> Any:
    try:
        servers = tomllib.loads(text).get("mcp_servers")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HardwonError(f"not valid TOML: {error}") from None
    return servers.get(SERVER_NAME) if isinstance(servers, dict) else None


def _if_valid(text: str, table: str) -> str:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        fix = f"Write it as a [{table}] table."
        raise HardwonError(f"{table} is written in a form that cannot be added to", fix=fix) from None
    return text
