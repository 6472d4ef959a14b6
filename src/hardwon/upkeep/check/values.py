"""The form of values: lists, tags, dates, and text that YAML would not leave as text."""

import re
from collections.abc import Iterator

from hardwon.documents import dates, yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.fields import EXTRA_KEYS, FRONTMATTER_FIELDS
from hardwon.documents.frontmatter import Entry, Frontmatter
from hardwon.documents.yaml_text import Scalar
from hardwon.upkeep.check.flaw import Edit, Flaw, shown

_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_TAG_BREAKS = re.compile(r"[\s_]+")


def value_flaws(front: Frontmatter, dialect: Dialect) -> Iterator[Flaw]:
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


def rewrite(front: Frontmatter, entry: Entry, value: str) -> Edit | None:
    """The edit that gives an entry with one value another, in the quotes that it has."""
    scalars = front.scalars(entry)
    if len(scalars) != 1:
        return None
    style = scalars[0].style
    return _replace(entry, scalars[0], f"{style}{value}{style}")


def _replace(entry: Entry, scalar: Scalar, text: str) -> Edit | None:
    return Edit(entry.start, scalar.start, scalar.end, text) if scalar.is_simple else None


def _text(front: Frontmatter, entry: Entry) -> Iterator[Flaw]:
    if isinstance(entry.value, str):
        yield from _typed(front, entry, [entry.value])
    else:
        shape = "list" if isinstance(entry.value, list) else "mapping"
        yield Flaw("value-type", entry.start, f"{entry.key} is a {shape}, not one value", "Give one value.")


def _typed(front: Frontmatter, entry: Entry, values: list[str]) -> Iterator[Flaw]:
    if not any(map(yaml_text.type_of, values)):
        return
    for scalar in front.scalars(entry):
        if not scalar.style and scalar.value and (kind := yaml_text.type_of(scalar.value)):
            message = f"{shown(scalar.value)} in {entry.key} is {kind} to other YAML readers"
            edit = _replace(entry, scalar, yaml_text.quoted(scalar.value))
            yield Flaw("value-type", entry.start + scalar.line, message, edit=edit)


def _list(front: Frontmatter, entry: Entry, dialect: Dialect) -> Iterator[Flaw]:
    if not isinstance(entry.value, list):
        yield Flaw("list-expected", entry.start, f"{entry.key} is not a list", edit=_as_list(front, entry))
        return
    most = dialect.most.get(entry.key)
    if most and len(entry.value) > most:
        yield Flaw("list-size", entry.start, f"{entry.key} has {len(entry.value)} items, over the limit of {most}")
    texts = [item for item in entry.value if isinstance(item, str)]
    if len(texts) < len(entry.value):
        yield Flaw("value-type", entry.start, f"{entry.key} has an item that is not text", "Give each as one text.")
        return
    yield from _typed(front, entry, texts)
    if entry.key == "tags" and most and any(tag != _as_tag(tag) for tag in texts):
        yield from _tags(front, entry)


def _as_list(front: Frontmatter, entry: Entry) -> Edit | None:
    scalars = front.scalars(entry)
    if not isinstance(entry.value, str) or len(scalars) != 1 or not scalars[0].is_simple:
        return None
    scalar, written = scalars[0], front.written(entry)
    if FRONTMATTER_FIELDS[entry.key].shape == "names":
        names = [name for part in entry.value.split(",") if (name := part.strip())]
        return _replace(entry, scalar, yaml_text.bracketed(names))
    if scalar.line:
        return _replace(entry, scalar, f"- {yaml_text.scalar(entry.value)}")
    item = written[scalar.start : scalar.end]
    item = yaml_text.scalar(entry.value) if "\n" in item else item
    return Edit(entry.start, len(written[: scalar.start].rstrip()), scalar.end, f"\n  - {item}")


def _as_tag(tag: str) -> str:
    parted = _HUMP.sub("-", tag) if tag[:1].islower() else tag  # `deleteBackward`, but not `TypeScript`
    return _TAG_BREAKS.sub("-", parted.lower().lstrip("#")).strip("-") or tag


def _tags(front: Frontmatter, entry: Entry) -> Iterator[Flaw]:
    """Only the case is repaired: a tag with humps or underscores may be an identifier that people search for."""
    for scalar in front.scalars(entry):
        tag = _as_tag(scalar.value)
        if tag != scalar.value:
            written = yaml_text.quoted(tag) if scalar.style else yaml_text.scalar(tag, in_brackets=True)
            edit = _replace(entry, scalar, written) if tag == scalar.value.lower() else None
            message = f"the tag {shown(scalar.value)} is not in lower case with hyphens"
            yield Flaw("tag-form", entry.start + scalar.line, message, f"Write {shown(tag)}.", edit)


def _date(front: Frontmatter, entry: Entry, dialect: Dialect) -> Iterator[Flaw]:
    text = yaml_text.as_text(entry.value)
    days = dates.readings(text)
    message = f"{entry.key} is {shown(text)}"
    if len(days) > 1:
        fix = f"Write {days[0]} or {days[1]}."
        yield Flaw("date-ambiguous", entry.start, f"{message}, which is ambiguous: {days[0]} or {days[1]}", fix)
        return
    if not days:
        yield Flaw("date-invalid", entry.start, f"{message}, which is not a date")
        return
    day = days[0].isoformat()
    scalars = front.scalars(entry) if dialect.quoted_dates or entry.value != day else []
    if dialect.quoted_dates and entry.key == "last_updated" and scalars and not scalars[0].style:
        edit = _replace(entry, scalars[0], f"'{day}'")
        message, fix = f"{message}, and {dialect.name} rejects a date without quotes", f"Write '{day}'."
    elif entry.value != day:
        edit = rewrite(front, entry, day)
        message, fix = f"{message}, not YYYY-MM-DD", f"Write {day}."
    else:
        return
    is_mechanical = isinstance(entry.value, str) and dates.is_only_a_date(text)
    yield Flaw("date-format", entry.start, message, fix, edit if is_mechanical else None)
