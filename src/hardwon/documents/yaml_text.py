"""YAML in which text stays text: nothing read becomes a number or a date, and nothing written does either."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import yaml

from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_RESOLVER = yaml.resolver.Resolver()
_TYPES = {"str": "", "int": "a number", "float": "a number", "bool": "a boolean", "timestamp": "a date", "null": "null"}
_CONTENT = (yaml.NodeEvent, yaml.CollectionEndEvent)
_TOO_DEEP = f"YAML is nested over {limits.YAML_DEPTH} levels deep"
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN = re.compile(r"(?:[^\W_]|[/$(_]|\.[^\W\d])(?:(?!: | #).)*(?<![: ])")
# What YAML 1.2 readers, or those of YAML 1.1 other than PyYAML, would not leave as text.
_TYPED_ELSEWHERE = re.compile(r"(?i)[yn]|[\d.]+(?:e[-+]?\d+)?|0o\d+")


class TooBigError(HardwonError):
    """YAML that would take unreasonable time or memory. Lenient readers do not try to recover it."""


def load(text: str, *, strict: bool = False, repeats: list[tuple[str, int]] | None = None) -> Any:
    """Parse one document into dicts, lists and strings. A mapping's empty or `null` value is None.

    `strict` uses PyYAML's own parser, which is slow, and rejects some tabs and question marks that libyaml lets pass.
    `repeats` is given each key that a nested mapping has for the second time, with its line from 0.
    """
    try:
        loader = yaml.BaseLoader if strict else _LOADER
        events = (event for event in yaml.parse(text, Loader=loader) if isinstance(event, _CONTENT))
        first = next(events, None)
        value = None if first is None else _Builder(events, [] if repeats is None else repeats).build(first, 0)[0]
        if (extra := next(events, None)) is not None:
            raise HardwonError("not valid YAML: a second document starts", line=_line_of(extra))
        return value
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may reach its own limit first
            raise TooBigError(_TOO_DEEP, line=line) from error
        raise HardwonError(f"not valid YAML: {error.problem}", line=line) from error
    except (yaml.YAMLError, ValueError) as error:
        odd = next((n for n, line in enumerate(text.split("\n"), 1) if not line.isprintable()), 0)
        raise HardwonError("not valid YAML: it holds a control character", line=odd) from error


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 0


class _Builder:
    """Builds values from parser events, which lets it stop at a limit before time or memory is spent."""

    def __init__(self, events: Iterator[Any], repeats: list[tuple[str, int]]) -> None:
        self._events, self._repeats = events, repeats
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0

    def build(self, event: Any, depth: int) -> tuple[Any, int]:
        """The value that starts at `event`, and its size once aliases are expanded."""
        if depth > limits.YAML_DEPTH:
            raise TooBigError(_TOO_DEEP, line=_line_of(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if isinstance(event, yaml.ScalarEvent):
            built = event.value, 1 + len(event.value) // 100
        else:
            built = self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _alias(self, event: Any) -> tuple[Any, int]:
        if event.anchor not in self._anchors:
            raise HardwonError(f"not valid YAML: *{event.anchor} names no anchor", line=_line_of(event))
        self._aliased += self._anchors[event.anchor][1]
        if self._aliased > limits.YAML_ALIASED_VALUES:
            cause = f"YAML aliases expand to over {limits.YAML_ALIASED_VALUES:,} values"
            raise TooBigError(cause, line=_line_of(event))
        return self._anchors[event.anchor]

    def _collection(self, start: Any, depth: int) -> tuple[Any, int]:
        is_list = isinstance(start, yaml.SequenceStartEvent)
        values: list[Any] = []
        keys: set[str] = set()
        total = 1
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            value, size = self.build(event, depth + 1)
            is_key = not is_list and len(values) % 2 == 0
            if is_key and not isinstance(value, str):
                raise HardwonError("not valid YAML: a key is not text", line=_line_of(event))
            if is_key and depth and value != "<<":
                if value in keys:
                    self._repeats.append((value, _line_of(event) - 1))
                keys.add(value)
            is_null = isinstance(event, yaml.ScalarEvent) and not event.style and value in _NULLS
            values.append(None if is_null and not is_list and not is_key else value)
            total += size
        return (values if is_list else dict(zip(values[::2], values[1::2], strict=True))), total


class Scalar(NamedTuple):
    """A value at the characters `start:end` of some YAML, starting on `line`. `style` is its quote, if it has one."""

    value: str
    style: str
    line: int
    start: int
    end: int
    is_simple: bool  # not a block, and with no anchor or tag: other text can take its place


def scalars(text: str) -> list[Scalar]:
    """Every key and value, in order. None, if the text does not parse."""
    try:
        # The pure parser, as only it counts in characters on every platform.
        events = [event for event in yaml.parse(text, Loader=yaml.BaseLoader) if isinstance(event, yaml.ScalarEvent)]
    except (yaml.YAMLError, ValueError):
        return []
    found, line, position = [], 0, 0
    for event in events:
        assert event.start_mark is not None
        assert event.end_mark is not None
        start, style = event.start_mark.index, event.style or ""
        line, position = line + text.count("\n", position, start), start
        is_simple = style not in ("|", ">") and not (event.anchor or event.tag)
        found.append(Scalar(event.value, style, line, start, event.end_mark.index, is_simple))
    return found


def type_of(text: str) -> str:
    """What YAML makes of `text` without quotes, such as `a number`. Empty if it stays text."""
    tag: str = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return _TYPES.get(tag.rpartition(":")[2], "a symbol")


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(text: str) -> str:
    """`text` in quotes, on one line. Single ones are used where they save escapes."""
    if text.isprintable() and ('"' in text or "\\" in text):
        return single_quoted(text)
    return f'"{escaped(text)}"'


def escaped(text: str) -> str:
    """`text` as it stands between double quotes."""
    return "".join(map(_printable, json.dumps(text, ensure_ascii=False)[1:-1]))


def _printable(char: str) -> str:
    if char.isprintable():
        return char
    if "\ud800" <= char <= "\udfff":  # a lone surrogate, which YAML cannot hold
        return "\ufffd"
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"


class Quoted(str):
    """Text that is written in single quotes even where it could go without."""


def scalar(value: object, *, in_brackets: bool = False) -> str:
    """One value as YAML. Text is quoted wherever a reader could take it for anything else."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int | float | date):
        return str(value)
    text = str(value)
    if isinstance(value, Quoted) and text.isprintable():
        return single_quoted(text)
    is_plain = (
        text.isprintable()
        and _PLAIN.fullmatch(text)
        and not _TYPED_ELSEWHERE.fullmatch(text)
        and not (in_brackets and re.search(r"[\[\]{},:?]", text))
        and not type_of(text)
    )
    return text if is_plain else quoted(text)


def bracketed(items: Sequence[object]) -> str:
    return "[" + ", ".join(scalar(item, in_brackets=True) for item in items) + "]"


def dump_yaml(mapping: Mapping[str, object]) -> str:
    """A mapping in block style. A tuple is written on one line, in brackets."""
    return "".join(_pair(scalar(key), value) for key, value in mapping.items())


def dump_items(items: Sequence[object], indent: str = "  ") -> str:
    """The items of a block list."""
    lines: list[str] = []
    for item in items:
        first, *rest = _block(item).removesuffix("\n").split("\n")
        lines += [f"{indent}- {first}\n", *(f"{indent}  {line}\n" for line in rest)]
    return "".join(lines)


def _pair(key: str, value: object) -> str:
    if value and isinstance(value, list | Mapping):
        return f"{key}:\n" + "".join(f"  {line}\n" for line in _block(value).split("\n")[:-1])
    return f"{key}: {_block(value)}"


def _block(value: object) -> str:
    if isinstance(value, Mapping):
        return dump_yaml(value) or "{}\n"
    if isinstance(value, list):
        return dump_items(value, "") or "[]\n"
    return (bracketed(value) if isinstance(value, tuple) else scalar(value)) + "\n"


def as_text(value: Any) -> str:
    """Whatever was read, as the text that it most likely meant."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(inner)}".strip() for key, inner in value.items())
    if isinstance(value, list):
        return ", ".join(as_text(item) for item in value)
    return "" if value is None else str(value).strip()


def as_list(value: Any) -> list[str]:
    """Whatever was read, as a list of texts: a lone value is a list of one."""
    return [text for item in (value if isinstance(value, list) else [value]) if (text := as_text(item))]
