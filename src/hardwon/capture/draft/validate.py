"""Validating a draft against a dialect, which also settles its track, category and date."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.capture.draft.normalize import Vocabulary, respelled
from hardwon.documents import dates
from hardwon.documents.dialects import BUG_FOLDERS, FOLDERS, Dialect, Track
from hardwon.documents.draft import Draft
from hardwon.documents.fields import DRAFT_FIELDS
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean

# Frontmatter that a dialect may require and only the author can supply. Title, type and category have their own rules.
_FROM_DIALECT = tuple(
    name
    for name, field in DRAFT_FIELDS.items()
    if field.in_frontmatter and field.question and name not in ("title", "problem_type", "category")
)


class FieldError(NamedTuple):
    key: str
    message: str
    choices: Sequence[str] = ()


class InvalidDraftError(HardwonError):
    """A draft that its dialect does not accept."""

    def __init__(self, dialect: Dialect, errors: Sequence[FieldError]) -> None:
        listed = "".join(f"\n  {error.message}" for error in errors)
        super().__init__(f"The draft is not a valid {dialect.name} lesson:{listed}")
        self.keys = [error.key for error in errors]


class ValidDraft(NamedTuple):
    """A valid draft in the repository's own spelling, with its `category` filled in."""

    draft: Draft
    dialect: Dialect
    track: Track
    date: datetime.date


def validate(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> ValidDraft:
    draft = respelled(draft, dialect, vocabulary)
    if found := field_errors(draft, dialect, vocabulary):
        raise InvalidDraftError(dialect, found)
    category = draft.category or _category_for(draft, dialect, vocabulary)
    date = dates.parse_date(draft.date) or datetime.date.today()
    return ValidDraft(
        draft.model_copy(update={"category": category}), dialect, _track_of(draft, dialect) or "bug", date
    )


def field_errors(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> list[FieldError]:
    """All that is wrong with a `respelled` draft. While its track is unknown, a bug's rules apply."""
    track = _track_of(draft, dialect)
    required = ["title", *(key for key in _FROM_DIALECT if key in dialect.required[track or "bug"]), "solution"]
    required += [] if draft.symptoms or draft.applies_when or draft.route == "guard" else ["problem"]
    always_required = dialect.required["knowledge"]
    errors = list(_location_errors(draft, dialect, vocabulary))
    for key in dict.fromkeys(("title", *_FROM_DIALECT, "problem", "solution")):
        value, choices = getattr(draft, key), dialect.closed.get(key, ())
        if key in required and not value:
            for_bugs = " for a bug" if not track and key in _FROM_DIALECT and key not in always_required else ""
            errors.append(FieldError(key, f"{key} is missing{for_bugs}: {_expected(key, choices)}", choices))
        elif value and choices and value not in choices:
            errors.append(_unknown(key, value, choices))
    if draft.date and not dates.parse_date(draft.date):
        errors.append(FieldError("date", f"date {draft.date!r} is not one real date: write it as YYYY-MM-DD"))
    return errors


def _location_errors(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> Iterator[FieldError]:
    kind, kinds = draft.problem_type, tuple(FOLDERS)
    may_be_free = "problem_type" not in dialect.closed and (draft.category or "category" in dialect.closed)
    if not kind:
        yield FieldError("problem_type", f"problem_type is missing: {_expected('problem_type', kinds)}", kinds)
    elif kind not in FOLDERS and not may_be_free:
        free = "" if "problem_type" in dialect.closed else " Any phrase will do where category is given too."
        error = _unknown("problem_type", kind, kinds)
        yield error._replace(message=error.message + free)
    if draft.track not in ("", "bug", "knowledge"):
        yield _unknown("track", draft.track, ("bug", "knowledge"))
    track = _track_of(draft, dialect)
    known = [name for each, names in dialect.categories.items() if track in (each, None) for name in names]
    known = list(dict.fromkeys(known + (vocabulary.commonest("folder") if dialect.open_categories else [])))
    category = draft.category or dialect.category_of.get(kind, "")
    if category and category not in known:
        yield _unknown("category", category, known)
    elif kind in FOLDERS and not (dialect.track_names or dialect.open_categories) and category != FOLDERS[kind]:
        clash = f"category {category!r} does not go with problem_type {kind}, whose folder is {FOLDERS[kind]}"
        yield FieldError("category", clash, (FOLDERS[kind],))


def _track_of(draft: Draft, dialect: Dialect) -> Track | None:
    """Where a dialect writes the track, the draft may name it. Elsewhere it follows from the problem's type."""
    if dialect.track_names:
        if draft.track in dialect.track_names:
            return "bug" if draft.track == "bug" else "knowledge"
        tracks = [track for track, names in dialect.categories.items() if draft.category in names]
        if len(tracks) == 1:
            return tracks[0]
    if draft.problem_type in FOLDERS:
        return "bug" if draft.problem_type in BUG_FOLDERS else "knowledge"
    return "knowledge" if dialect.track_names and draft.applies_when and not draft.symptoms else None


def _category_for(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> str:
    usual = dialect.category_of.get(draft.problem_type, "unknown")
    return vocabulary.spelling("folder", usual) if dialect.open_categories else usual


def _unknown(key: str, value: str, choices: Sequence[str]) -> FieldError:
    sentences = (f"{key} {value!r} is unknown.", did_you_mean(value, choices), f"It is one of {', '.join(choices)}.")
    return FieldError(key, " ".join(filter(None, sentences)), choices)


def _expected(key: str, choices: Sequence[str]) -> str:
    description = DRAFT_FIELDS[key].description.removesuffix(".")
    return f"one of {', '.join(choices)}" if choices else description[0].lower() + description[1:]
