"""The form of values: lists, tags, dates, text that YAML would not leave as text, and a template's placeholders."""

import datetime
import re
from collections.abc import Iterator

from hardwon.documents import dates, placeholders, toml_text, yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.document import Document
from hardwon.documents.fields import EXTRA_KEYS, FRONTMATTER_FIELDS
from hardwon.documents.frontmatter import Frontmatter, KeyEntry
from hardwon.documents.yaml_text import Scalar
from hardwon.upkeep.check.codes import TextEdit, Violation, quote_value

_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_TAG_BREAKS = re.compile(r"[\s_]+")


def value_violations(front: Frontmatter, dialect: Dialect) -> Iterator[Violation]:
    for entry in front.entries:
        field = FRONTMATTER_FIELDS.get(entry.key)
        if not entry.value or field is None:
            continue
        if field.is_list and not field.one_or_many:
            yield from _list(front, entry, dialect)
        elif field.shape == "date":
            yield from _date(front, entry, dialect)
        elif field.shape == "line" and entry.key in (*dialect.order, *EXTRA_KEYS):
            yield from _text(front, entry)


def rewrite(front: Frontmatter, entry: KeyEntry, value: str | datetime.date) -> TextEdit | None:
    """The edit that gives an entry with one value another, in the quotes that it has."""
    if front.is_toml:
        return _rewrite_toml(front, entry, value)
    scalars = front.scalars(entry)
    if len(scalars) != 1:
        return None
    style = scalars[0].style
    return _replace(entry, scalars[0], f"{style}{value}{style}")


def _rewrite_toml(front: Frontmatter, entry: KeyEntry, value: object) -> TextEdit:
    old = front.written(entry)
    return TextEdit(entry.start, 0, len(old), toml_text.edited(old, entry.key, value))


def _replace(entry: KeyEntry, scalar: Scalar, text: str) -> TextEdit | None:
    return TextEdit(entry.start, scalar.start, scalar.end, text) if scalar.is_simple else None


def _text(front: Frontmatter, entry: KeyEntry) -> Iterator[Violation]:
    if isinstance(entry.value, str):
        yield from _non_text_scalars(front, entry, [entry.value])
    else:
        shape = "list" if isinstance(entry.value, list) else "mapping"
        yield Violation("value-type", entry.start, f"{entry.key} is a {shape}, not one value", "Give one value.")


def _non_text_scalars(front: Frontmatter, entry: KeyEntry, values: list[str]) -> Iterator[Violation]:
    if not any(map(yaml_text.type_of, values)):
        return
    for scalar in front.scalars(entry):
        if not scalar.style and scalar.value and (kind := yaml_text.type_of(scalar.value)):
            message = f"{quote_value(scalar.value)} in {entry.key} is {kind} to other YAML readers"
            edit = _replace(entry, scalar, yaml_text.quoted(scalar.value))
            yield Violation("value-type", entry.start + scalar.line, message, edit=edit)


def _list(front: Frontmatter, entry: KeyEntry, dialect: Dialect) -> Iterator[Violation]:
    if not isinstance(entry.value, list):
        yield Violation("list-expected", entry.start, f"{entry.key} is not a list", edit=_as_list(front, entry))
        return
    limit = dialect.max_items.get(entry.key)
    if limit and len(entry.value) > limit:
        yield Violation(
            "list-size", entry.start, f"{entry.key} has {len(entry.value)} items, over the limit of {limit}"
        )
    texts = [item for item in entry.value if isinstance(item, str)]
    if len(texts) < len(entry.value):
        yield Violation(
            "value-type", entry.start, f"{entry.key} has an item that is not text", "Give each as one text."
        )
        return
    yield from _non_text_scalars(front, entry, texts)
    if entry.key == "tags" and limit and any(tag != _as_tag(tag) for tag in texts):
        yield from _tags(front, entry)


def _as_list(front: Frontmatter, entry: KeyEntry) -> TextEdit | None:
    if not isinstance(entry.value, str):
        return None
    has_commas = FRONTMATTER_FIELDS[entry.key].shape == "names"
    items = [name for part in entry.value.split(",") if (name := part.strip())] if has_commas else [entry.value]
    if front.is_toml:
        return _rewrite_toml(front, entry, items)
    scalars = front.scalars(entry)
    if len(scalars) != 1 or not scalars[0].is_simple:
        return None
    scalar, written = scalars[0], front.written(entry)
    if has_commas:
        return _replace(entry, scalar, yaml_text.bracketed(items))
    if scalar.line:
        return _replace(entry, scalar, f"- {yaml_text.scalar(entry.value)}")
    item = written[scalar.start : scalar.end]
    item = yaml_text.scalar(entry.value) if "\n" in item else item
    return TextEdit(entry.start, len(written[: scalar.start].rstrip()), scalar.end, f"\n  - {item}")


def _as_tag(tag: str) -> str:
    hyphenated = _CAMEL_CASE_BREAK.sub("-", tag) if tag[:1].islower() else tag  # `deleteBackward`, but not `TypeScript`
    return _TAG_BREAKS.sub("-", hyphenated.lower().lstrip("#")).strip("-") or tag


def _tags(front: Frontmatter, entry: KeyEntry) -> Iterator[Violation]:
    """Only the case is repaired: camel case or underscores may mark an identifier that people search for."""
    scalars = _toml_tags(front, entry) if front.is_toml else front.scalars(entry)
    for scalar in scalars:
        tag = _as_tag(scalar.value)
        if tag != scalar.value:
            written = yaml_text.quoted(tag) if scalar.style else yaml_text.scalar(tag, in_brackets=True)
            edit = _replace(entry, scalar, tag if front.is_toml else written) if tag == scalar.value.lower() else None
            message = f"the tag {quote_value(scalar.value)} is not in lower case with hyphens"
            yield Violation("tag-form", entry.start + scalar.line, message, f"Write {quote_value(tag)}.", edit)


def _toml_tags(front: Frontmatter, entry: KeyEntry) -> Iterator[Scalar]:
    """Each tag, placed inside its quotes. One that is written with an escape is not found, and is not repaired."""
    written = front.written(entry)
    for tag in entry.value:
        found = re.search(rf"""(?m)^[^#\n]*?(["'])({re.escape(tag)})\1""", written)
        start, end = found.span(2) if found else (0, 0)
        yield Scalar(tag, "", written.count("\n", 0, start), start, end, is_simple=bool(found))


def _date(front: Frontmatter, entry: KeyEntry, dialect: Dialect) -> Iterator[Violation]:
    text = yaml_text.as_text(entry.value)
    days = dates.possible_dates(text)
    message = f"{entry.key} is {quote_value(text)}"
    if len(days) > 1:
        fix = f"Write {days[0]} or {days[1]}."
        yield Violation("date-ambiguous", entry.start, f"{message}, which is ambiguous: {days[0]} or {days[1]}", fix)
        return
    if not days:
        yield Violation("date-invalid", entry.start, f"{message}, which is not a date")
        return
    day = days[0].isoformat()
    scalars = front.scalars(entry) if dialect.quoted_dates or entry.value != day else []
    if dialect.quoted_dates and entry.key == "last_updated" and scalars and not scalars[0].style:
        edit = _replace(entry, scalars[0], f"'{day}'")
        message, fix = f"{message}, and {dialect.name} rejects a date without quotes", f"Write '{day}'."
    elif entry.value != day:
        edit = rewrite(front, entry, days[0])
        message, fix = f"{message}, not YYYY-MM-DD", f"Write {day}."
    else:
        return
    is_mechanical = isinstance(entry.value, str) and dates.is_only_a_date(text)
    yield Violation("date-format", entry.start, message, fix, edit if is_mechanical else None)


def placeholder_violations(document: Document) -> Iterator[Violation]:
    yield from _in_frontmatter(document)
    body = document.front.body
    line, position = 0, 0
    defined = set(re.findall(r"(?m)^(\[[^\]\n]+\]):", body.lower())) if "]:" in body else set()
    for match in placeholders.LINE.finditer(body):
        line, position = line + body.count("\n", position, match.start()), match.start()
        if line not in document.outline.code_lines and match[1].lower() not in defined:
            yield _placeholder(line, match[1])


def _in_frontmatter(document: Document) -> Iterator[Violation]:
    for entry in document.front.entries:
        field = FRONTMATTER_FIELDS.get(entry.key)
        if field is None or field.shape == "other" or not (field.in_draft or field.shape == "date"):
            continue
        values = yaml_text.as_list(entry.value)
        is_bracketed = isinstance(entry.value, list) and "[" in document.front.lines[entry.start]
        if is_bracketed and not field.is_list and len(values) == 1:  # `severity: [high | low]`
            values = [f"[{values[0]}]"]
        if found := next((value for value in values if placeholders.VALUE.fullmatch(value)), None):
            yield _placeholder(entry.start, found)


def _placeholder(line: int, text: str) -> Violation:
    return Violation("placeholder", line, f"{quote_value(text)} is a placeholder")
