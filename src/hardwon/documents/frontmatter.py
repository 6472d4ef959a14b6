"""Frontmatter, read leniently: every value that can be recovered is, and each fault is noted with its line."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from hardwon.documents import fields, quoting, toml_text, yaml_text
from hardwon.documents.delimiters import find_block
from hardwon.documents.quoting import KEY, SyntaxFault
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError

_NO_SPACE_AFTER_COLON = re.compile(r"([a-z_]+):(?=[^\s/:])")


class KeyEntry(NamedTuple):
    """One top-level key, on the lines `start:end` (from 0)."""

    key: str
    value: Any
    start: int
    end: int


class ParsedMapping:
    """A YAML or TOML mapping among `lines[start:end]`. Its values are strings, lists and dicts, exactly as typed."""

    def __init__(self, lines: Sequence[str], start: int = 0, end: int | None = None, *, toml: bool = False) -> None:
        own = list(lines[start:end])
        self.is_toml = toml
        try:
            self.faults, clean = ([], own) if toml else _repair(own)
            self._clean = [""] * start + clean
            self.entries = self._toml_entries(clean) if toml else self._yaml_entries(clean)
        except yaml_text.TooBigError as error:
            raise yaml_text.TooBigError(error.cause, line=start + (error.line or 1)) from None
        self.entries = [KeyEntry(key, value, first + start, last + start) for key, value, first, last in self.entries]
        self.faults = sorted((f._replace(line=f.line + start) for f in self.faults), key=lambda f: f.line)
        self.values: dict[str, Any] = {entry.key: entry.value for entry in self.entries}
        self._by_field = {fields.field_of(entry.key): entry for entry in self.entries}
        self._by_field |= {entry.key: entry for entry in self.entries if entry.key in fields.FRONTMATTER_FIELDS}

    def entry(self, field: str) -> KeyEntry | None:
        """The entry for a field, under its own name or else under another that means it."""
        return self._by_field.get(field)

    def text(self, field: str) -> str:
        entry = self.entry(field)
        return yaml_text.as_text(entry.value) if entry else ""

    def texts(self, field: str) -> list[str]:
        entry = self.entry(field)
        return yaml_text.as_list(entry.value) if entry else []

    def written(self, entry: KeyEntry) -> str:
        """An entry's lines, with their faults repaired."""
        return "\n".join(self._clean[entry.start : entry.end])

    def scalars(self, entry: KeyEntry) -> list[yaml_text.Scalar]:
        """The YAML scalars of an entry's value, placed within `written`. None if it shares its lines, or in TOML."""
        found = [] if self.is_toml else yaml_text.scalars(self.written(entry))
        return found[1:] if found and found[0].start == 0 and found[0].value == entry.key else []

    def _toml_entries(self, lines: list[str]) -> list[KeyEntry]:
        try:
            whole = toml_text.load("\n".join(lines))
        except yaml_text.TooBigError:
            raise
        except HardwonError as error:
            self.faults.append(SyntaxFault("toml-invalid", error.line - 1, error.cause))
            spans = _spans(lines, toml_text.key_lines(lines, valid=False))
            return [KeyEntry(key, _salvage_toml(lines[start:end]), start, end) for key, start, end in spans]
        spans = _spans(lines, toml_text.key_lines(lines, valid=True))
        return [KeyEntry(key, whole.get(key), start, end) for key, start, end in spans]

    def _yaml_entries(self, lines: list[str]) -> list[KeyEntry]:
        keys = ((number, KEY.match(line)) for number, line in enumerate(lines))
        spans = _spans(lines, [(number, key[1].strip("\"'")) for number, key in keys if key])
        whole = self._load_whole(lines)
        repeated = len({key for key, _, _ in spans}) < len(spans)
        entries: list[KeyEntry] = []
        seen: set[str] = set()
        for key, start, end in spans:
            if key in seen:
                self.faults.append(_duplicate_key(key, start))
            seen.add(key)
            value = whole[key] if key in whole and not repeated else _salvage_yaml(lines[start:end])
            entries.append(KeyEntry(key, value, start, end))
        # A mapping in braces, or indented as a whole, has no lines that are one key's alone.
        return entries + [KeyEntry(key, value, 0, len(lines)) for key, value in whole.items() if key not in seen]

    def _load_whole(self, lines: list[str]) -> dict[str, Any]:
        text = "\n".join(lines) + "\n"
        repeats: list[tuple[str, int]] = []
        try:
            whole = yaml_text.load(text, strict=_needs_pure_parser(text), repeats=repeats)
        except yaml_text.TooBigError:
            raise
        except HardwonError as error:
            self.faults.append(SyntaxFault("yaml-invalid", min(max(error.line, 1), len(lines)) - 1, error.cause))
            return {}
        self.faults += [_duplicate_key(key, line) for key, line in repeats]
        if whole is not None and not isinstance(whole, dict):
            self.faults.append(SyntaxFault("yaml-invalid", 0, "not valid YAML: it is not a list of keys and values"))
        return whole if isinstance(whole, dict) else {}


class Frontmatter(ParsedMapping):
    """The frontmatter of a Markdown text. `block` is None, and it is empty, where the text has none."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.block = block = find_block(self.lines)
        if block and block.end - block.start > limits.FRONTMATTER_LINES:
            raise yaml_text.TooBigError(f"frontmatter is over {limits.FRONTMATTER_LINES:,} lines long")
        start, end, is_toml = (block.start, block.end, block.is_toml) if block else (0, 0, False)
        super().__init__(self.lines, start, end, toml=is_toml)
        if block:
            self.faults = sorted([*block.faults, *self.faults], key=lambda fault: fault.line)

    @cached_property
    def body(self) -> str:
        """The text with blank lines where the frontmatter was, so that every line keeps its number."""
        if not self.block:
            return "\n".join(self.lines)
        first, after = self.block.first, self.block.after
        return "\n".join([*self.lines[:first], *[""] * (after - first), *self.lines[after:]])


def _needs_pure_parser(text: str) -> bool:
    """Whether it has a tab or a byte-order mark, which libyaml accepts and PyYAML may not."""
    return ("\t" in text or "\ufeff" in text) and not text.lstrip().startswith("{")


def _duplicate_key(key: str, line: int) -> SyntaxFault:
    return SyntaxFault("duplicate-key", line, f"{key} is given twice, and only the last counts")


def _repair(lines: list[str]) -> tuple[list[SyntaxFault], list[str]]:
    """The faults that can be repaired, and the lines as they are once that is done."""
    layout = [fault for number, line in enumerate(lines) if (fault := _layout_fault(number, line))]
    lines = quoting.repaired(lines, layout)
    quotes = quoting.faults_in(lines)
    lines = quoting.repaired(lines, quotes)
    layout = [fault._replace(repair=(lines[fault.line],)) for fault in layout]
    quoted = {number for fault in quotes for number in range(fault.line, fault.line + len(fault.repair))}
    return [fault for fault in layout if fault.line not in quoted] + quotes, lines


def _layout_fault(number: int, line: str) -> SyntaxFault | None:
    if line.startswith("\t") and line.strip():
        spaced = "  " * (len(line) - len(line.lstrip("\t"))) + line.lstrip("\t")
        return SyntaxFault("yaml-invalid", number, "not valid YAML: it is indented with a tab", (spaced,))
    if tight := _NO_SPACE_AFTER_COLON.match(line):
        message = f"not valid YAML: no space follows {tight[0]}"
        return SyntaxFault("yaml-invalid", number, message, (f"{tight[0]} {line[tight.end() :]}",))
    return None


def _spans(lines: Sequence[str], starts: list[tuple[int, str]]) -> list[tuple[str, int, int]]:
    """Each top-level key with its lines, less the comments and blank lines that lead up to the next."""
    spans = []
    for (start, key), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        while end > start + 1 and (not lines[end - 1].strip() or lines[end - 1].startswith("#")):
            end -= 1
        spans.append((key, start, end))
    return spans


def _salvage_toml(lines: Sequence[str]) -> Any:
    try:
        return next(iter(toml_text.load("\n".join(lines)).values()), None)
    except HardwonError:
        return lines[0].partition("=")[2].strip(" \"'")


def _salvage_yaml(lines: Sequence[str]) -> Any:
    """One entry's value, where the whole does not parse: by itself if it can be, else as it was typed."""
    try:
        alone = yaml_text.load("\n".join(lines) + "\n")
        if isinstance(alone, dict) and alone:
            return next(iter(alone.values()))
    except yaml_text.TooBigError:
        raise
    except HardwonError:
        pass
    first = lines[0].partition(":")[2].strip()
    rest = [line.strip() for line in lines[1:] if line.strip()]
    if not first and any(line.startswith("- ") for line in rest):
        return [line.removeprefix("- ").strip("\"'") for line in rest]
    text = " ".join([first, *rest]).strip()
    return [item.strip(" \"'") for item in text.strip("[]").split(",")] if text.startswith("[") else text
