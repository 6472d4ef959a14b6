"""Departures from a dialect: which fields a lesson has, what their values may be, and which folder it is in."""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hardwon.documents import fields, splice
from hardwon.documents.dialects import AUTOLEARN, COMPOUND, Dialect
from hardwon.documents.frontmatter import KeyEntry
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.check.codes import Violation, quote_value
from hardwon.upkeep.check.values import rewrite

_MAX_SCORE = 625


def schema_violations(lesson: Lesson, dialect: Dialect) -> Iterator[Violation]:
    front = lesson.document.front
    if front.block is None:
        required = ", ".join(dialect.required[lesson.track])
        yield Violation("frontmatter-missing", 0, "there is no frontmatter", f"Between two --- lines, give {required}.")
        return
    yield from _required(lesson, dialect, front.block.first)
    for field, allowed in dialect.closed.items():
        if (entry := own_entry(lesson, field)) and entry.value and isinstance(entry.value, str):
            yield from _closed(lesson, field, entry, allowed, dialect)
    for entry in front.entries:
        if fields.spec_of(fields.field_of(entry.key)).closed and entry.value and splice.comment_of(front, entry):
            yield Violation("value-comment", entry.start, f"{entry.key} has a comment, which simple readers keep")
    if "compound_score" in dialect.order and (entry := front.entry("compound_score")) and entry.value:
        score = front.text("compound_score")
        if not (re.fullmatch(r"[0-9]{1,3}", score) and 1 <= int(score) <= _MAX_SCORE):
            fix = f"Give a whole number from 1 to {_MAX_SCORE}."
            yield Violation("value-unknown", entry.start, f"compound_score is {quote_value(score)}", fix)


def own_entry(lesson: Lesson, field: str) -> KeyEntry | None:
    """A field's entry under its own name. One under another name is some other schema's, with its own rules."""
    entry = lesson.document.front.entry(field)
    return entry if entry and entry.key == field else None


def _required(lesson: Lesson, dialect: Dialect, top: int) -> Iterator[Violation]:
    front = lesson.document.front
    for field in dialect.required[lesson.track]:
        entry = front.entry(field)
        may_be_empty = field == "tags" and entry is not None and entry.value == []
        if entry is None or not (front.text(field) or may_be_empty):
            state = "missing" if entry is None else "empty"
            fix = _how_to_fill(lesson, field, dialect)
            yield Violation("field-missing", entry.start if entry else top, f"{field} is {state}", fix)
        elif entry.key != field:
            yield Violation(
                "field-name", entry.start, f"{field} is given as {entry.key}", f"Rename the key to {field}."
            )
    if "title" not in dialect.order and not lesson.document.title_heading:
        yield Violation("field-missing", top, "the title is missing", "Start the body with a # heading.")


def _how_to_fill(lesson: Lesson, field: str, dialect: Dialect) -> str:
    everywhere = all(field in required for required in dialect.required.values())
    why = f"The {dialect.name} dialect requires it{'' if everywhere else f' of a {lesson.track} lesson'}"
    if dialect.name == AUTOLEARN.name and field not in COMPOUND.required[lesson.track]:
        return f'{why}. If your lessons do without, set dialect = "{COMPOUND.name}" in hardwon.toml.'
    allowed = dialect.closed.get(field)
    return f"{why}: one of {', '.join(allowed)}." if allowed else f"{why}."


def _closed(
    lesson: Lesson, field: str, entry: KeyEntry, allowed: tuple[str, ...], dialect: Dialect
) -> Iterator[Violation]:
    value = entry.value
    if value in allowed:
        return
    message = f"{field} is {quote_value(value)}"
    if meant := next((each for each in allowed if _normalized(each) == _normalized(value)), None):
        edit = rewrite(lesson.document.front, entry, meant)
        yield Violation("value-case", entry.start, f"{message}, not {meant}", f"Write {meant}.", edit)
        return
    severity = fields.severity_of(value)
    close = [severity] if severity in allowed else get_close_matches(_normalized(value[:60]), allowed, n=1, cutoff=0.8)
    fix = f"Use one of {', '.join(allowed)}."
    fix = f"Did you mean {close[0]}? {fix}" if close else fix
    yield Violation("value-unknown", entry.start, f"{message}, which {dialect.name} does not list", fix)


def _normalized(value: str) -> str:
    return re.sub(r"[\s_-]+", "_", value.strip().lower())


def place_violations(lesson: Lesson, dialect: Dialect) -> Iterator[Violation]:
    """At most one: every way of being misplaced has the same fix."""
    front = lesson.document.front
    if not lesson.folder or front.block is None:
        return
    if "{category}" not in dialect.path:
        if lesson.subfolders or not re.match(r"\d{4}-\d\d-\d\d-", lesson.slug):
            name = dialect.path.format(date=lesson.date or "YYYY-MM-DD", slug=re.sub(r"^[\d-]{11}", "", lesson.slug))
            fix = f"Move it to {lesson.folder}/{name}."
            yield Violation("folder-wrong", 0, f"{dialect.name} keeps lessons in one folder, named by their date", fix)
        return
    entry = own_entry(lesson, "category") or own_entry(lesson, "problem_type")
    category = lesson.category if front.text("category") else ""
    if dialect.track_names and category and category not in dialect.categories[lesson.track]:
        message = f"category is {quote_value(category)}, which {dialect.track_names[lesson.track]} does not list"
        fix = f"Use one of {', '.join(dialect.categories[lesson.track])}."
        yield Violation("value-unknown", entry.start if entry else 0, message, fix)
    elif entry and (violation := _misplaced(lesson, dialect, category)):
        yield Violation("folder-wrong", entry.start, *violation)


def _misplaced(lesson: Lesson, dialect: Dialect, category: str) -> tuple[str, str] | None:
    is_fixed = not (dialect.open_categories or dialect.track_names)
    by_type = dialect.category_of.get(lesson.problem_type, "") if is_fixed else ""
    wanted = by_type or category
    if not wanted:
        return None
    track = dialect.track_names.get(lesson.track, "")
    folder = posixpath.dirname(dialect.path).format(track=track, category=wanted)
    here = "/".join(lesson.subfolders)
    if here != folder and not (dialect.open_categories and wanted in lesson.subfolders):
        cause = "problem_type" if by_type else "track and category" if track else "category"
        fix = f"Move it to {lesson.folder}/{folder}/, or correct its {cause}."
        return f"by its {cause} it belongs in {folder}/, not {f'in {here}/' if here else 'at the top'}", fix
    if category not in ("", wanted):
        return f"category is {quote_value(category)}, but it is in {here}/", f"Write {wanted}."
    return None
