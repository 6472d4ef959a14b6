"""Merging one lesson's frontmatter into another's. Values keep their types, and comments are carried over."""

import contextlib
import re
import tomllib
from collections.abc import Iterator

import yaml

from hardwon.capture import bullet
from hardwon.documents import splice, yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.fields import field_of, spec_of
from hardwon.documents.frontmatter import Frontmatter, KeyEntry
from hardwon.documents.headings import Role
from hardwon.documents.lesson import Lesson
from hardwon.workspace.errors import HardwonError

Overflow = tuple[Role, str, str]  # a section's role and heading, and the text to add to it

_OVERFLOW_SECTIONS: dict[str, tuple[Role, str]] = {
    "symptoms": ("symptoms", "Symptoms"),
    "applies_when": ("applies", "When to Apply"),
}


def merged_fields(survivor: Lesson, other: Lesson, dialect: Dialect) -> tuple[str, list[Overflow]]:
    """The survivor with the other's list items, extra fields and comments, and text for the values that do not fit."""
    text, front, theirs = survivor.text, survivor.document.front, other.document.front
    overflow: list[Overflow] = []
    copied: list[str] = []
    for entry in theirs.entries:
        field = field_of(entry.key)
        own, spec = front.entry(field), spec_of(field)
        if spec.on_merge == "ignore" or not entry.value or (own and own.value == entry.value):
            continue
        if own is None and field not in dialect.max_items and _can_be_copied(theirs, entry, front):
            copied.append(theirs.written(entry))
        elif spec.is_list or field == "guards" or (own and isinstance(own.value, list)):
            have = _items(own.value) if own else []
            pairs = zip(_items(entry.value), _items(_typed(theirs, entry)), strict=False)
            new = [typed for item, typed in pairs if item not in have]
            room = max(dialect.max_items.get(field, len(have) + len(new)) - len(have), 0)
            text = splice.extend_field(text, field, new[:room])
            if surplus := [yaml_text.as_text(item) for item in new[room:]]:
                role, heading = _OVERFLOW_SECTIONS.get(field, ("related", "Related"))
                items = surplus if field in _OVERFLOW_SECTIONS else [f"Also tagged {', '.join(surplus)}"]
                overflow.append((role, heading, "\n".join(map(bullet, items))))
        elif own is None:
            text = splice.set_field(text, entry.key, _typed(theirs, entry))
        elif " " in (content := yaml_text.as_text(entry.value)) or spec.on_merge != "prefer_own":
            overflow.append(("related", "Related", bullet(f"{entry.key}: {content}")))
    text = _with_lines(text, copied)
    return _with_lines(text, [line for comment, line in _comments(theirs) if comment not in text]), overflow


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _can_be_copied(source: Frontmatter, entry: KeyEntry, target: Frontmatter) -> bool:
    """Whether the entry's own lines mean the same at the end of `target`. An alias or another syntax would not."""
    if source.is_toml or target.is_toml or not target.entries or not target.scalars(target.entries[0]):
        return False
    with contextlib.suppress(HardwonError):
        return bool(yaml_text.load(source.written(entry) + "\n") == {entry.key: entry.value})
    return False


def _typed(front: Frontmatter, entry: KeyEntry) -> object:
    """The entry's value with the numbers, booleans and dates that other tools read in it. Hardwon reads only text."""
    load = tomllib.loads if front.is_toml else yaml.safe_load
    try:
        return _retyped(entry.value, load(front.written(entry))[entry.key])
    except (yaml.YAMLError, ValueError, KeyError, TypeError):
        return entry.value


def _retyped(text: object, typed: object) -> object:
    """`text`, with each part of `typed` that is written the same way. `1.10` stays text, as the number is `1.1`."""
    if isinstance(text, list) and isinstance(typed, list):
        return [_retyped(*pair) for pair in zip(text, typed, strict=True)]
    if isinstance(text, dict) and isinstance(typed, dict):
        return {key: _retyped(value, typed.get(key)) for key, value in text.items()}
    return typed if isinstance(text, str) and typed is not None and yaml_text.scalar(typed) == text.lower() else text


def _comments(front: Frontmatter) -> Iterator[tuple[str, str]]:
    """Each comment, and a line that holds it. One that stood beside a value is given with that value."""
    values = yaml_text.as_text(front.values)
    for line in front.lines[front.block.start : front.block.end] if front.block else ():
        marks = (line[mark.end() :].strip() for mark in re.finditer(r"(?:^|\s)(?=#)", line))
        if comment := next((each for each in marks if not _is_in(each, values)), ""):
            yield comment, comment if comment == line.strip() else f"# {line.strip()}"


def _is_in(rest_of_line: str, values: str) -> bool:
    """Whether the `#` is part of a value. The value may end before the line does, at a quote or a bracket."""
    return re.split(r"""["'\]},\\]""", rest_of_line)[0].strip() in values


def _with_lines(text: str, lines: list[str]) -> str:
    """`text` with `lines` at the end of its frontmatter."""
    front = Frontmatter(text)
    if not lines or not front.block:
        return text
    return "\n".join([*front.lines[: front.block.end], *lines, *front.lines[front.block.end :]])
