"""Finds the YAML values that people type as plain text and parsers garble, and the quoting that saves each.

Reading applies these repairs in memory, and `check --fix` writes them, so both agree on every value.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.documents import dates, fields, yaml_text
from hardwon.workspace.errors import HardwonError

KEY = re.compile(r"""("[^"\n]*"|'[^'\n]*'|[^\s#:\-\[\]{}"'`@*&!|>%?,][^:#\n]{0,200}?)[ \t]*:(?:[ \t]+|$)""")
_DASH = re.compile(r"(?:(-)(?:[ \t]+|$))+")  # several, for a list in a list
_NAME = re.compile(r"[\w.-]+")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]{0,2}(?:\s+#.*)?")
_NO_VALUE = re.compile(r"(?:&[\w-]+)?\s*(?:#(?:[\s#].*)?)?")
_SIMPLE_LIST = re.compile(r"\[(?:\w[\w ./-]*(?:,\s*|(?=\])))*\]")
_TYPED = re.compile(r"(?i)true|false|yes|no|null|~|[\d.]+|\d{4}-\d\d-\d\d\S*")
_QUOTED = r"""(?s:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_ITEM = re.compile(rf"\s*+({_QUOTED}(?=\s*+(?:,|$))|(?:`[^`]{{0,200}}`|[^,])++)\s*+(?:,|$)")
_SPACE_HASH = re.compile(r"(?<!\S)#")
_OBVIOUSLY_VALID = re.compile(r"""\w[^:#]*|"[^"\\]*"|'[^']*'""")  # as most values are: words, or one pair of quotes
_CONTROL = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_SYMBOL = "(?:=|<<)"  # whole values that are YAML's own
_COLON = re.compile(r":(?:\s|$)")

# Keys that hold text or lists of text, never mappings, whatever their punctuation suggests. Those spelled out belong
# to other YAML that is read the same way: drafts, guards, the catalog and other tools' lessons.
_KNOWN = fields.FRONTMATTER_FIELDS.values()
_TEXT_LISTS = {field.name for field in _KNOWN if field.is_list or field.one_or_many}
_TEXT_LISTS |= {"paths", "files", "commits", "related_code", "tried"}
_TEXTS = {field.name for field in _KNOWN if field.shape == "line" and not (field.closed or field.one_or_many)}
_TEXTS |= {"summary", "description", "message", "read_when"}
_OTHER_CLOSED = ("confidence", "language")

_MAX_CHECKED_LENGTH = 2_000  # characters, beyond which the slow tests are skipped
_field_of = functools.lru_cache(maxsize=1024)(fields.field_of)


class SyntaxFault(NamedTuple):
    """Something that another parser would lose or garble.

    `line` counts from 0. Where there is a mechanical repair, `repair` replaces as many lines from there on.
    """

    code: str
    line: int
    message: str
    repair: tuple[str, ...] = ()


class _Value(NamedTuple):
    line: int
    prefix: str  # what stands before the value on its first line
    text: str
    key: str  # the key that holds the value, or the list that it is in
    is_item: bool


def faults_in(lines: Sequence[str]) -> list[SyntaxFault]:
    """The faults in YAML given as lines without their ends. They do not overlap."""
    anchors = {name for line in lines if "&" in line for name in re.findall(r"(?::|^\s*-)\s+&([\w-]+)", line)}
    return [fault for value in _values(lines) if (fault := _fault_of(value, anchors, lines))]


def repaired(lines: Sequence[str], faults: Sequence[SyntaxFault]) -> list[str]:
    """`lines` with the repairs made. Every line keeps its number."""
    result = list(lines)
    for fault in faults:
        result[fault.line : fault.line + len(fault.repair)] = fault.repair
    return result


def _values(lines: Sequence[str]) -> Iterator[_Value]:
    number, parent, parent_column = 0, "", -1
    while number < len(lines):
        line = lines[number]
        indent = len(line) - len(line.lstrip())
        dash = _DASH.match(line, indent)
        column = dash.end() if dash else indent
        pair = KEY.match(line, column)
        if pair and dash and not _item_is_mapping(lines, number, pair, parent):
            pair = None
        start = pair.end() if pair else column
        rest = line[start:].rstrip()
        if _NO_VALUE.fullmatch(rest) or (rest.startswith("#") and not (pair or dash)):
            if pair:
                parent, parent_column = pair[1], column
            number += 1
            continue
        end = _end_of_value(lines, number, column if pair else dash.start(1) if dash else parent_column, rest)
        if not _BLOCK_SCALAR.fullmatch(rest) and (pair or dash or indent):
            text = "\n".join([line[start:], *lines[number + 1 : end]]).rstrip()
            key = _field_of(pair[1] if pair else parent)
            yield _Value(number, line[:start], text, key, bool(dash and not pair))
        number = end


def _item_is_mapping(lines: Sequence[str], number: int, pair: re.Match[str], parent: str) -> bool:
    """Whether `- key: value` was meant as a mapping, and not as a sentence with a colon in it."""
    below = next((line for line in lines[number + 1 : number + 20] if line.strip()), "")
    indent = len(below) - len(below.lstrip())
    named = bool(_NAME.fullmatch(pair[1].strip("\"'")))
    if _BLOCK_SCALAR.fullmatch(pair.string[pair.end() :].rstrip()):
        return True
    if indent >= pair.start() and (KEY.match(below, indent) or pair.end() == len(pair.string)):
        return named or pair.end() == len(pair.string)
    if not named or fields.field_of(parent) in _TEXT_LISTS:
        return False
    neighbours = lines[max(number - 1, 0) : number + 2]
    return pair[1][0] in "\"'" or not any(_is_text_item(line, pair.start()) for line in neighbours)


def _is_text_item(line: str, column: int) -> bool:
    return line[:column].strip() == "-" and not KEY.match(line, column) and line[column : column + 1] not in "[{"


def _end_of_value(lines: Sequence[str], number: int, column: int, first: str) -> int:
    """The line after the last one of the value that starts at `number`."""
    enclosed, block = first[0] in "\"'[{", _BLOCK_SCALAR.fullmatch(first)
    end = number + 1
    for later in range(end, len(lines)):
        text = lines[later].lstrip()
        if not text or (text.startswith("#") and not block and _NO_VALUE.fullmatch(text)):
            if text and not enclosed:
                break
            if not (text and _is_in_quotes("\n".join([first, *lines[number + 1 : later]]))):
                continue
        deeper = len(lines[later]) - len(text) > column
        if not deeper and not (enclosed and not KEY.match(text) and not _DASH.match(text)):
            break
        end = later + 1
    return end


def _is_in_quotes(text: str) -> bool:
    """Whether `text` ends inside a quoted value, where a line that starts with # is no comment."""
    return (
        len(text) < _MAX_CHECKED_LENGTH
        and not _parses(_as_item(text))
        and bool(re.search("[\"']", re.sub(_QUOTED, "", text)))
    )


def _as_item(text: str) -> str:
    return f"- {text}".replace("\n", "\n ")


def _fault_of(value: _Value, anchors: set[str], lines: Sequence[str]) -> SyntaxFault | None:
    text = value.text
    if _OBVIOUSLY_VALID.fullmatch(text) and text.isprintable():
        return _tab_fault(value)
    if text[0] in "\"'[{":
        return _enclosed_fault(value)
    if _is_reference(text, anchors, lines):
        return None
    if _contains_a_field(text):
        return None  # a wrong indent, which quoting would hide and not repair
    if text[0] in "`@*&!%|>,]}" or re.match(rf"[-?:](?:\s|$)|{_SYMBOL}$", text):
        return _quote(value, "reserved-start", f"starts with {text[0]}, which YAML reserves")
    cut = _SPACE_HASH.search(text)
    kept = text[: cut.start()].rstrip() if cut else text
    if _COLON.search(kept):
        if value.is_item:
            return _quote(value, "item-mapping", "holds ': ', so YAML reads it as a mapping")
        return _quote(value, "unquoted-colon", "holds ': ' without quotes")
    if cut and not _is_comment(value, kept, text[cut.end() :]):
        return _quote(value, "value-cut", "is cut at ' #', where YAML sees a comment")
    if _CONTROL.search(re.sub(r"\n\s*", "", kept)):
        return _quote(value, "control-character", "holds a control character")
    return None


def _tab_fault(value: _Value) -> SyntaxFault | None:
    """YAML allows a tab before a value, but PyYAML, which most tools read it with, does not."""
    if "\t" not in value.prefix.lstrip():
        return None
    return SyntaxFault(
        "yaml-invalid", value.line, "not valid YAML: a tab stands for a space", (_spaced_prefix(value) + value.text,)
    )


def _spaced_prefix(value: _Value) -> str:
    return value.prefix.replace("\t", " ")


def _is_reference(text: str, anchors: set[str], lines: Sequence[str]) -> bool:
    """Whether `*name`, `&name` or `!!type` is YAML's own syntax at work."""
    if mark := re.match(r"([*&])([\w-]+)(?:\s|$)", text):
        if mark[1] == "*":
            return mark[2] in anchors and bool(_NO_VALUE.fullmatch(text[mark.end() :]))
        return any(f"*{mark[2]}" in line for line in lines) or text[mark.end() :].startswith(("[", "{"))
    return bool(re.match(r"!!(?:str|int|float|bool|null|seq|map)\b", text))


def _contains_a_field(text: str) -> bool:
    keys = (KEY.match(line.lstrip()) for line in text.split("\n")[1:])
    return any(key and key[1] in fields.FRONTMATTER_FIELDS for key in keys)


def _is_comment(value: _Value, kept: str, comment: str) -> bool:
    if "\n" in comment or not kept:
        return False
    field = fields.spec_of(value.key)
    if (field.closed or value.key in _OTHER_CLOSED) and _NAME.fullmatch(kept):
        return not comment[:1].isdigit()
    if comment[:1] == " " and _is_set_apart(value, field, kept):
        return True
    is_date = field.shape == "date" and dates.is_only_a_date(kept)
    return bool(is_date or _TYPED.fullmatch(kept)) and comment[:1] in ("", " ")


def _is_set_apart(value: _Value, field: fields.Field, kept: str) -> bool:
    """Whether `# words` follows a whole value: one name, or after a wide gap a line or a finished sentence.

    Anywhere else it may belong to a quoted command or message.
    """
    has_gap = value.text[len(kept) : len(kept) + 2] != " #"
    is_name = field.shape == "names" or value.key in ("module", "component", "files", "target")
    return (is_name and (has_gap or " " not in kept)) or (has_gap and (field.shape == "line" or kept.endswith(".")))


def _enclosed_fault(value: _Value) -> SyntaxFault | None:
    """The fault in a value that starts with a quote or a bracket."""
    text = value.text
    wants_text = value.key in (_TEXT_LISTS if value.is_item else _TEXTS)
    if not wants_text and _SIMPLE_LIST.fullmatch(text):
        return None
    parsed = _parses(_as_item(text))
    found = parsed[0] if parsed and len(parsed) == 1 else None
    is_list = text[0] == "[" and not wants_text
    if isinstance(found, str) and not re.search(r"""["']\s+#\d[^"']*$""", text):
        return None
    if isinstance(found, list) and is_list:
        is_intended = value.key not in _TEXT_LISTS or all(isinstance(item, str) for item in found)
        unquoted = re.sub(rf"(?<=[\[{{,:])\s*{_QUOTED}", "", text)  # within an item, a quote is a mere character
        if is_intended and not re.search(rf"[\[,]\s*(?:{_SYMBOL}\s*[,\]]|!(?!!))", unquoted):
            return None
    elif isinstance(found, dict) and text[0] == "{" and not wants_text:
        return None
    if is_list and text.endswith("]") and "](" not in text and not text.startswith("[["):
        return _quote_items(value)
    if (is_list and "]" not in text) or _contains_a_field(text):
        return None  # an unclosed list or a wrong indent: only its author knows what was meant
    return _quote(value, "reserved-start", f"starts with {text[0]}, so YAML does not read it as text")


def _parses(text: str) -> list[object] | None:
    try:
        found = yaml_text.load(text, strict="?" in text and len(text) < _MAX_CHECKED_LENGTH)
    except yaml_text.TooBigError:
        raise
    except HardwonError:
        return None
    return found if isinstance(found, list) else None


def _quote(value: _Value, code: str, what: str) -> SyntaxFault:
    subject = f"an item of {value.key}" if value.is_item else value.key or "a value"
    return SyntaxFault(
        code, value.line, f"{subject} {what}", tuple((_spaced_prefix(value) + _in_quotes(value.text)).split("\n"))
    )


def _in_quotes(text: str) -> str:
    """On as many lines as it has: in quotes, they fold just as plain text does."""
    if "\n" not in text:
        return yaml_text.quoted(text)
    if not _CONTROL.search(text):
        return yaml_text.single_quoted(text)
    return '"' + "\n".join(yaml_text.escaped(line) for line in text.split("\n")) + '"'


def _quote_items(value: _Value) -> SyntaxFault | None:
    def quote(item: re.Match[str]) -> str:
        text = item[1].strip()
        found = None if _CONTROL.search(text) or re.fullmatch(_SYMBOL, text) else _parses(f"[{text}\n]")
        if found and isinstance(found[0], str) and (text[0] in "\"'" or found == [text]):
            return item[0]
        return item[0].replace(text, _in_quotes(text), 1)

    items = f"[{_ITEM.sub(quote, value.text[1:-1])}]"
    if not _parses(_as_item(items)):  # such as an empty item, which may be a typo or a lost value
        return None
    code = "value-cut" if _SPACE_HASH.search(value.text) else "reserved-start"
    message = f"{value.key} has an item in brackets that YAML cannot read without quotes"
    return SyntaxFault(code, value.line, message, tuple(f"{_spaced_prefix(value)}{items}".split("\n")))
