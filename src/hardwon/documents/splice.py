"""Edits to frontmatter that change only the lines of the field in question, be it YAML or TOML."""

import re
from collections.abc import Mapping, Sequence

from hardwon.documents import toml_text, yaml_text
from hardwon.documents.frontmatter import Frontmatter, KeyEntry
from hardwon.documents.quoting import KEY, faults_in
from hardwon.workspace.errors import HardwonError


def set_field(text: str, field: str, value: object) -> str:
    """Give a field a value, under the name that the file has for it, or at the end. Its comment stays."""
    front = Frontmatter(text)
    if front.block is None:
        return f"---\n{yaml_text.dump_yaml({field: value})}---\n\n{text}"
    entry = _own_entry(front, field)
    if front.is_toml:
        return _edit_toml(front, entry.key if entry else field, value)
    if entry is None:
        return _replace(front, front.block.end, front.block.end, yaml_text.dump_yaml({field: value}))
    written = yaml_text.dump_yaml({entry.key: value}).removesuffix("\n").split("\n")
    if comment := comment_of(front, entry):
        beside = [written[0] + comment, *written[1:]]
        # After free text, a comment would be taken for the rest of the value.
        written = [comment.lstrip(), *written] if faults_in(beside) else beside
    return _replace(front, entry.start, entry.end, "\n".join(written) + "\n")


def set_fields(text: str, values: Mapping[str, object]) -> str:
    for field, value in values.items():
        text = set_field(text, field, value)
    return text


def remove_field(text: str, field: str) -> str:
    front = Frontmatter(text)
    entry = _own_entry(front, field)
    if entry is None:
        return text
    return _edit_toml(front, entry.key, None) if front.is_toml else _replace(front, entry.start, entry.end, "")


def extend_field(text: str, field: str, items: Sequence[object]) -> str:
    """Add items to a list, in the style that it has. A lone value becomes the list's first item."""
    front = Frontmatter(text)
    entry = _own_entry(front, field)
    if not items:
        return text
    if entry is None or not entry.value or not isinstance(entry.value, list):
        return set_field(text, field, [*(yaml_text.as_list(entry.value) if entry else []), *items])
    if front.is_toml:
        return _edit_toml(front, entry.key, items, extend=True)
    lines = front.lines[entry.start : entry.end]
    if dash := next(filter(None, (re.match(r"(\s*)-(?:\s|$)", line) for line in lines[1:])), None):
        return _replace(front, entry.end, entry.end, yaml_text.dump_items(items, dash[1]))
    comment = comment_of(front, entry)
    line = lines[0].removesuffix(comment).rstrip()
    if len(lines) > 1 or not line.endswith("]") or any(isinstance(item, Mapping) for item in items):
        return set_field(text, field, [*entry.value, *items])
    opened = line[:-1].rstrip(", ")
    return _replace(front, entry.start, entry.end, f"{opened}, {yaml_text.bracketed(items)[1:]}{comment}\n")


def comment_of(front: Frontmatter, entry: KeyEntry) -> str:
    """The comment that ends a YAML entry's first line, with the space before it."""
    line = front.lines[entry.start]
    if front.is_toml or "#" not in line or any(fault.line == entry.start and fault.repair for fault in front.faults):
        return ""
    for mark in re.finditer(r"(?<!\s)\s+#", line):
        try:
            yaml_text.load(line[: mark.start()])
        except HardwonError:
            continue  # the mark is inside quotes
        return line[mark.start() :]
    return ""


def _own_entry(front: Frontmatter, field: str) -> KeyEntry | None:
    if not front.is_toml and not all(KEY.match(front.lines[entry.start]) for entry in front.entries):
        raise HardwonError(
            "the frontmatter is in braces or indented, and cannot be edited in place",
            fix="Start each key on a line of its own, with no indent.",
        )
    return front.entry(field) or next((entry for entry in reversed(front.entries) if entry.key == field), None)


def _edit_toml(front: Frontmatter, key: str, value: object, *, extend: bool = False) -> str:
    assert front.block is not None
    for fault in front.faults:
        if fault.code != "delimiter-late":
            raise HardwonError(fault.message, line=fault.line + 1, fix="Correct the frontmatter first.")
    start, end = front.block.start, front.block.end
    old = "".join(f"{line}\n" for line in front.lines[start:end])
    return _replace(front, start, end, toml_text.edited(old, key, value, extend=extend))


def _replace(front: Frontmatter, start: int, end: int, written: str) -> str:
    return "\n".join([*front.lines[:start], *written.split("\n")[:-1], *front.lines[end:]])
