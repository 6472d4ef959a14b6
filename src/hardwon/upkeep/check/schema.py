"""Departures from a dialect's rules: which fields a lesson has, and what their values may be."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from hardwon.documents import fields, splice
from hardwon.documents.dialects import AUTOLEARN, COMPOUND, Dialect
from hardwon.documents.frontmatter import Entry
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.check.flaw import Flaw, shown
from hardwon.upkeep.check.values import rewrite

_BEST_SCORE = 625


def schema_flaws(lesson: Lesson, dialect: Dialect) -> Iterator[Flaw]:
    front = lesson.document.front
    if front.block is None:
        required = ", ".join(dialect.required[lesson.track])
        yield Flaw("frontmatter-missing", 0, "there is no frontmatter", f"Between two --- lines, give {required}.")
        return
    yield from _required(lesson, dialect, front.block.first)
    for field, allowed in dialect.closed.items():
        if (entry := own_entry(lesson, field)) and entry.value and isinstance(entry.value, str):
            yield from _closed(lesson, field, entry, allowed, dialect)
    for entry in front.entries:
        if fields.spec_of(fields.field_of(entry.key)).closed and entry.value and splice.comment_of(front, entry):
            yield Flaw("value-comment", entry.start, f"{entry.key} has a comment, which simple readers keep")
    if "compound_score" in dialect.order and (entry := front.entry("compound_score")) and entry.value:
        score = front.text("compound_score")
        if not (re.fullmatch(r"[0-9]{1,3}", score) and 1 <= int(score) <= _BEST_SCORE):
            fix = f"Give a whole number from 1 to {_BEST_SCORE}."
            yield Flaw("value-unknown", entry.start, f"compound_score is {shown(score)}", fix)


def own_entry(lesson: Lesson, field: str) -> Entry | None:
    """A field's entry under its own name. One under another name is some other schema's, with its own rules."""
    entry = lesson.document.front.entry(field)
    return entry if entry and entry.key == field else None


def _required(lesson: Lesson, dialect: Dialect, top: int) -> Iterator[Flaw]:
    front = lesson.document.front
    for field in dialect.required[lesson.track]:
        entry = front.entry(field)
        may_be_empty = field == "tags" and entry is not None and entry.value == []
        if entry is None or not (front.text(field) or may_be_empty):
            state = "missing" if entry is None else "empty"
            fix = _how_to_fill(lesson, field, dialect)
            yield Flaw("field-missing", entry.start if entry else top, f"{field} is {state}", fix)
        elif entry.key != field:
            yield Flaw("field-name", entry.start, f"{field} is given as {entry.key}", f"Rename the key to {field}.")
    if "title" not in dialect.order and not lesson.document.title_heading:
        yield Flaw("field-missing", top, "the title is missing", "Start the body with a # heading.")


def _how_to_fill(lesson: Lesson, field: str, dialect: Dialect) -> str:
    everywhere = all(field in required for required in dialect.required.values())
    why = f"The {dialect.name} dialect requires it{'' if everywhere else f' of a {lesson.track} lesson'}"
    if dialect.name == AUTOLEARN.name and field not in COMPOUND.required[lesson.track]:
        return f'{why}. If your lessons do without, set dialect = "{COMPOUND.name}" in hardwon.toml.'
    allowed = dialect.closed.get(field)
    return f"{why}: one of {', '.join(allowed)}." if allowed else f"{why}."


def _closed(lesson: Lesson, field: str, entry: Entry, allowed: tuple[str, ...], dialect: Dialect) -> Iterator[Flaw]:
    value = entry.value
    if value in allowed:
        return
    message = f"{field} is {shown(value)}"
    if meant := next((each for each in allowed if _letters(each) == _letters(value)), None):
        edit = rewrite(lesson.document.front, entry, meant)
        yield Flaw("value-case", entry.start, f"{message}, not {meant}", f"Write {meant}.", edit)
        return
    rank = fields.severity_of(value)
    close = [rank] if rank in allowed else get_close_matches(_letters(value[:60]), allowed, n=1, cutoff=0.8)
    fix = f"Use one of {', '.join(allowed)}."
    fix = f"Did you mean {close[0]}? {fix}" if close else fix
    yield Flaw("value-unknown", entry.start, f"{message}, which {dialect.name} does not list", fix)


def _letters(value: str) -> str:
    return re.sub(r"[\s_-]+", "_", value.strip().lower())
