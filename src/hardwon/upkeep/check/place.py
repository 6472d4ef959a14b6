"""Whether a lesson is in the folder that its fields put it in."""

import posixpath
import re
from collections.abc import Iterator

from hardwon.documents.dialects import Dialect
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.check.flaw import Flaw, shown
from hardwon.upkeep.check.schema import own_entry


def place_flaws(lesson: Lesson, dialect: Dialect) -> Iterator[Flaw]:
    """At most one: every way of being misplaced has the same cure."""
    front = lesson.document.front
    if not lesson.folder or front.block is None:
        return
    if "{category}" not in dialect.path:
        if lesson.place or not re.match(r"\d{4}-\d\d-\d\d-", lesson.slug):
            name = dialect.path.format(date=lesson.date or "YYYY-MM-DD", slug=re.sub(r"^[\d-]{11}", "", lesson.slug))
            fix = f"Move it to {lesson.folder}/{name}."
            yield Flaw("folder-wrong", 0, f"{dialect.name} keeps lessons in one folder, named by their date", fix)
        return
    entry = own_entry(lesson, "category") or own_entry(lesson, "problem_type")
    category = lesson.category if front.text("category") else ""
    if dialect.track_names and category and category not in dialect.categories[lesson.track]:
        message = f"category is {shown(category)}, which {dialect.track_names[lesson.track]} does not list"
        fix = f"Use one of {', '.join(dialect.categories[lesson.track])}."
        yield Flaw("value-unknown", entry.start if entry else 0, message, fix)
    elif entry and (flaw := _misplaced(lesson, dialect, category)):
        yield Flaw("folder-wrong", entry.start, *flaw)


def _misplaced(lesson: Lesson, dialect: Dialect, category: str) -> tuple[str, str] | None:
    is_fixed = not (dialect.open_categories or dialect.track_names)
    by_type = dialect.category_of.get(lesson.problem_type, "") if is_fixed else ""
    wanted = by_type or category
    if not wanted:
        return None
    track = dialect.track_names.get(lesson.track, "")
    folder = posixpath.dirname(dialect.path).format(track=track, category=wanted)
    here = "/".join(lesson.place)
    if here != folder and not (dialect.open_categories and wanted in lesson.place):
        cause = "problem_type" if by_type else "track and category" if track else "category"
        fix = f"Move it to {lesson.folder}/{folder}/, or correct its {cause}."
        return f"by its {cause} it belongs in {folder}/, not {f'in {here}/' if here else 'at the top'}", fix
    if category not in ("", wanted):
        return f"category is {shown(category)}, but it is in {here}/", f"Write {wanted}."
    return None
