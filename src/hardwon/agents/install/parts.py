"""What `init` puts into a file: a skill, the pointer to the lessons, the dialect, or the MCP server in TOML."""

import json
import re
import tomllib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from hardwon.documents import fingerprint
from hardwon.workspace import HardwonError

SERVER_NAME = "hardwon"
CORE_FLAG = "--core"
_BEGIN, _END = "<!-- hardwon:begin -->", "<!-- hardwon:end -->"
_HEADING = "## Lessons"
_POINTER = """\
`{folder}/` holds lessons from problems solved in this repository. Before debugging or planning, search them
with `hardwon recall "<error or task>"`, or read the folder if hardwon is not installed. After a verified,
non-trivial fix, keep what it taught with `hardwon capture`."""
# The paragraph with any folder, however a formatter has wrapped it.
_ANY_POINTER = r"\s+".join(map(re.escape, _POINTER.split())).replace(re.escape("{folder}"), r"(?P<folder>[^`\n]*)")
_MARK = "# added by hardwon init"
_OWN_TABLE = f"[tool.hardwon]  {_MARK}"


class Part(ABC):
    """`remove` undoes `add`. Both raise `HardwonError` for a text that they cannot edit safely.

    `empties` holds the empty lists and tables that `add` found in the file and filled, with their exact text, so that
    `remove` can tell them from those that `add` made.
    """

    label: ClassVar[str]
    path: str

    @abstractmethod
    def add(self, text: str, empties: dict[str, str]) -> str: ...

    @abstractmethod
    def remove(self, text: str, empties: dict[str, str]) -> str: ...

    def is_blank(self, text: str) -> bool:
        """Whether a file with this text holds no settings and no words."""
        return not text.strip()

    def is_edited(self, text: str) -> bool:
        """Whether somebody has rewritten this part, which is then left as it is."""
        return False


@dataclass(frozen=True)
class Skill(Part):
    """`installed` is the fingerprint of what `init` last wrote. Any other text is somebody's edit, and stays."""

    label = "skills"
    path: str
    text: str
    installed: str = field(default="", compare=False)

    def is_edited(self, text: str) -> bool:
        return bool(text) and text != self.text and fingerprint(text) != self.installed

    def add(self, text: str, empties: dict[str, str]) -> str:
        return text if self.is_edited(text) else self.text

    def remove(self, text: str, empties: dict[str, str]) -> str:
        return text if self.is_edited(text) else ""


class Plugin(Skill):
    """A host's hooks as a file of code, which is kept and renewed as a skill is."""

    label = "plugin"


@dataclass(frozen=True)
class Pointer(Part):
    """A block in an instruction file. Only hardwon's own paragraph is ever changed: other text in the block stays."""

    label = "pointer"
    path: str
    folder: str = field(default="", compare=False)

    def add(self, text: str, empties: dict[str, str]) -> str:
        block = f"{_BEGIN}\n{_HEADING}\n\n{_POINTER.format(folder=self.folder)}\n{_END}"
        if not (span := _find_block(text)):
            return _appended(text, block)
        if found := re.compile(_ANY_POINTER).search(text, *span):
            return text[: found.start("folder")] + self.folder + text[found.end("folder") :]
        return text if _users_text(text, span) else text[: span[0]] + block + text[span[1] :]

    def remove(self, text: str, empties: dict[str, str]) -> str:
        while span := _find_block(text):
            kept = _users_text(text, span)
            text = text[: span[0]] + kept + text[span[1] :] if kept else _without(text, *span)
        return text

    def is_edited(self, text: str) -> bool:
        span = _find_block(text)
        return bool(span and not re.compile(_ANY_POINTER).search(text, *span))


@dataclass(frozen=True)
class Setting(Part):
    """One line of the settings, with a comment by which `remove` knows it."""

    key: ClassVar[str]
    path: str
    value: str | list[str] = field(default="", compare=False)

    def add(self, text: str, empties: dict[str, str]) -> str:
        line = f"{self.key} = {json.dumps(self.value, ensure_ascii=False)}  {_MARK}"
        if self.path != "pyproject.toml":
            return f"{line}\n{text}"
        if header := re.search(r"(?m)^[ \t]*\[[ \t]*tool\.hardwon[ \t]*\].*", text):
            return f"{text[: header.end()]}\n{line}{text[header.end() :]}"
        return _if_valid(_appended(text, f"{_OWN_TABLE}\n{line}"), "tool.hardwon")

    def remove(self, text: str, empties: dict[str, str]) -> str:
        line = rf"{self.key} *= *\S.* {_MARK}"
        if table := re.search(rf"(?m)^{re.escape(_OWN_TABLE)}\n{line}(?=\s*(?:\Z|^\[))", text):
            return _without(text, *table.span())
        return re.sub(rf"(?m)\n{line}$|^{line}(?:\n|\Z)", "", text)


class DialectSetting(Setting):
    label = key = "dialect"


class IncludeSetting(Setting):
    """The places where lessons were found, so that every clone's hook reads them without having to look."""

    label = "places of lessons"
    key = "include"


@dataclass(frozen=True)
class TomlServer(Part):
    """`entry` has the lines of the server's own table, which stands under `table`."""

    label = "MCP server"
    path: str
    table: str
    entry: str
    core: bool = False

    def add(self, text: str, empties: dict[str, str]) -> str:
        if self._server_in(text) is not None:
            return text if self.core else text.replace(self._block(core=True), self._block(core=False))
        return _if_valid(_appended(text, self._block(self.core)), self.table)

    def remove(self, text: str, empties: dict[str, str]) -> str:
        block = self._block(core=self._block(core=True) in text)
        if (start := text.find(self._header)) < 0:
            return text
        # Keys or tables that were added to ours would be left without their header.
        if not text.startswith(block, start) or self._server_in(text) != self._server_in(block):
            raise HardwonError(f"[{self.table}.{SERVER_NAME}] was edited", fix="Delete that table by hand.")
        return _without(text, start, start + len(block))

    def _block(self, core: bool) -> str:
        entry = self.entry.replace('["mcp"]', f'["mcp", "{CORE_FLAG}"]') if core else self.entry
        return f"{self._header}\n{entry}"

    @property
    def _header(self) -> str:
        return f"[{self.table}.{SERVER_NAME}]  {_MARK}"

    def _server_in(self, text: str) -> Any:
        try:
            servers = tomllib.loads(text).get(self.table)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise HardwonError(f"not valid TOML: {error}") from None
        return servers.get(SERVER_NAME) if isinstance(servers, dict) else None


def is_only_a_pointer(text: str) -> bool:
    return text.strip().startswith(_BEGIN) and text.strip().endswith(_END)


def _users_text(text: str, span: tuple[int, int]) -> str:
    """What the block holds besides its markers and hardwon's paragraph. The heading stays only above such text."""
    inside = text[span[0] : span[1]].partition("\n")[2].rpartition("\n")[0]
    rest = re.sub(rf"{_ANY_POINTER}[ \t]*\n{{0,2}}", "", inside).strip("\n")
    return "" if rest.strip() in ("", _HEADING) else rest


def _find_block(text: str) -> tuple[int, int] | None:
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


def _if_valid(text: str, table: str) -> str:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        fix = f"Write it as a [{table}] table."
        raise HardwonError(f"{table} is written in a form that cannot be added to", fix=fix) from None
    return text
