"""JSON with comments and trailing commas, edited in place. `without` undoes `appended` byte for byte."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from hardwon.workspace import HardwonError

_DEPTH = 100
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_GAP = re.compile(rf"(?:[ \t\n]+|{_COMMENT})*+", re.DOTALL)
_DECODER = json.JSONDecoder()


@dataclass
class Node:
    """A value and its place. `lead` is where its key starts, if it has one, and `comma` where the one after it is."""

    value: Any
    start: int
    end: int = 0
    lead: int = 0
    key: str | None = None
    comma: int | None = None
    children: list["Node"] = field(default_factory=list)

    def get(self, *keys: str) -> "Node | None":
        """The value under `keys`. Of two with one name, the last counts, as it does for the hosts."""
        if not keys:
            return self
        child = next((child for child in reversed(self.children) if child.key == keys[0]), None)
        return child.get(*keys[1:]) if child else None


def parse(text: str) -> Node:
    root = _value(text, _skip(text, 0), 0)
    if (end := _skip(text, root.end)) < len(text):
        raise _invalid(text, end, "there is more text after the end")
    return root


def appended(text: str, parent: Node, key: str | None, value: Any) -> str:
    """`text` with one more member or item at the end of `parent`, laid out like its neighbours."""
    last = parent.children[-1] if parent.children else None
    at = len(text[: parent.end - 1].rstrip())
    unit = found[1] if (found := re.search(r'(?m)^([ \t]+)"', text)) else "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    on_one_line = "\n" not in (text[parent.start : parent.end] if last else text.strip())
    if on_one_line and (last or parent.key is not None):
        new = f"{' ' if last else ''}{label}{json.dumps(value)}"
    else:
        indent = _indent(text, last.lead) if last else _indent(text, parent.start) + unit
        new = f"\n{label}{json.dumps(value, indent=unit)}".replace("\n", f"\n{indent}")
        if is_bare(text[parent.start : parent.end]):
            return f"{text[:at]}{new}\n{_indent(text, parent.start)}{text[parent.end - 1 :]}"
    if last is None:
        return text[:at] + new + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{new},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{new}{text[at:]}"


def without(text: str, parent: Node, child: Node) -> str:
    """`text` less `child`, the space before it and one comma. Comments beside it stay."""
    position = next(index for index, each in enumerate(parent.children) if each is child)
    previous = parent.children[position - 1] if position else None
    before, after = text[: child.lead].rstrip(), text[child.end :]
    if child.comma is not None:
        after = text[child.end : child.comma] + text[child.comma + 1 :]
    elif previous and previous.comma is not None:
        before = before[: previous.comma] + before[previous.comma + 1 :]
    comments = re.findall(_COMMENT, text[previous.end if previous else parent.start : child.lead], re.DOTALL)
    ends_in_comment = comments and comments[-1].startswith("//") and before.endswith(comments[-1].rstrip())
    would_be_commented_out = ends_in_comment and not re.match(r"[ \t]*\n", after)
    return before + ("\n" if would_be_commented_out else "") + after


def is_bare(text: str) -> bool:
    """Whether `text` is a pair of brackets with not even a comment between them."""
    return bool(re.fullmatch(r"\{[ \t\n]*\}|\[[ \t\n]*\]", text))


def _value(text: str, at: int, depth: int) -> Node:
    if text[at : at + 1] in ("{", "["):
        return _container(text, at, depth + 1)
    try:
        value, end = _DECODER.raw_decode(text, at)
    except ValueError:
        raise _invalid(text, at, "a value is missing or malformed") from None
    return Node(value, at, end)


def _container(text: str, start: int, depth: int) -> Node:
    if depth > _DEPTH:
        raise _invalid(text, start, f"it is nested over {_DEPTH} levels deep")
    close = "}" if text[start] == "{" else "]"
    children: list[Node] = []
    at = _skip(text, start + 1)
    while not text.startswith(close, at):
        if children and children[-1].comma is None:
            raise _invalid(text, at, f"a comma or {close} is missing")
        key, begin = _key(text, at) if close == "}" else (None, at)
        child = _value(text, begin, depth)
        child.key, child.lead = key, at
        at = _skip(text, child.end)
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        children.append(child)
    value = {child.key: child.value for child in children} if close == "}" else [child.value for child in children]
    return Node(value, start, at + 1, children=children)


def _key(text: str, at: int) -> tuple[str, int]:
    if not text.startswith('"', at):
        raise _invalid(text, at, "a key in double quotes is missing")
    key = _value(text, at, 0)
    colon = _skip(text, key.end)
    if not text.startswith(":", colon):
        raise _invalid(text, colon, "a colon is missing")
    return key.value, _skip(text, colon + 1)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _invalid(text: str, at: int, cause: str) -> HardwonError:
    return HardwonError(f"not valid JSON: {cause}", line=text.count("\n", 0, at) + 1)
