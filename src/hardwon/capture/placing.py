"""Holding a draft to a dialect: its track, its category and its frontmatter, or all that is wrong with it."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.capture.vocabulary import Vocabulary
from hardwon.documents import dates
from hardwon.documents.dialects import BUG_FOLDERS, FOLDERS, ROOT_CAUSES, Dialect, Track
from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.fields import field_of, severity_of
from hardwon.documents.slug import kebab
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean

_SEVERITY_BY_SCORE = ("low", "low", "medium", "high", "critical")
_ASKED_FOR = ("module", "severity", "symptoms", "root_cause", "resolution_type")
_MEANINGS = {
    "title": "the problem and its cause in one line",
    "module": "the area of the code",
    "symptoms": "what was seen, with error messages quoted exactly",
    "problem": "what went wrong, or the context",
    "solution": "the fix, or the guidance",
    "root_cause": "a short name for the kind of cause",
}


class Fault(NamedTuple):
    key: str
    message: str
    choices: Sequence[str] = ()


class InvalidDraftError(HardwonError):
    """A draft that its dialect does not accept."""

    def __init__(self, dialect: Dialect, faults: Sequence[Fault]) -> None:
        listed = "".join(f"\n  {fault.message}" for fault in faults)
        super().__init__(f"The draft is not a valid {dialect.name} lesson:{listed}")
        self.keys = [fault.key for fault in faults]


class Placed(NamedTuple):
    """A valid draft in the repository's own spelling, with its `category` filled in."""

    draft: Draft
    dialect: Dialect
    track: Track
    date: datetime.date


def place(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> Placed:
    draft = respelled(draft, dialect, vocabulary)
    if found := faults_of(draft, dialect, vocabulary):
        raise InvalidDraftError(dialect, found)
    category = draft.category or _category_for(draft, dialect, vocabulary)
    date = dates.parse_date(draft.date) or datetime.date.today()
    return Placed(draft.model_copy(update={"category": category}), dialect, _track_of(draft, dialect) or "bug", date)


def respelled(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> Draft:
    """The draft with closed values in their one form, and names as the repository has them."""
    draft = _with_fields_promoted(draft, dialect)
    kind, cause = _snake(draft.problem_type), _snake(draft.root_cause)
    category = kebab(draft.category.rstrip("/").rpartition("/")[2])
    kind = next((name for name, folder in FOLDERS.items() if _snake(folder) == (kind or _snake(category))), kind)
    module = vocabulary.spelling("module", draft.module)
    tags = [*draft.tags, *([] if "module" in dialect.order else [module])]
    is_open = "root_cause" not in dialect.closed
    scored = _SEVERITY_BY_SCORE[draft.score.severity - 1] if draft.score else ""
    changes = {
        "problem_type": kind if kind in FOLDERS else draft.problem_type,
        "category": vocabulary.spelling("folder", category) if dialect.open_categories else category,
        "track": draft.track.lower().replace("_", "-").removesuffix("-track"),
        "module": module,
        "component": vocabulary.spelling("component", draft.component or module),
        "severity": severity_of(draft.severity) or scored,
        "root_cause": vocabulary.spelling("root_cause", draft.root_cause) if is_open else cause,
        "resolution_type": _snake(draft.resolution_type),
        "tags": list(dict.fromkeys(filter(None, (_tag(tag, vocabulary) for tag in tags)))),
    }
    if "root_cause" not in dialect.order and cause not in ROOT_CAUSES:  # a phrase, with no field to go to
        changes["cause"] = draft.cause or draft.root_cause
    return draft.model_copy(update=changes)


def _with_fields_promoted(draft: Draft, dialect: Dialect) -> Draft:
    """A key of the dialect's own is held to its rules even where the draft has it under `fields`."""
    own = {field_of(key): value for key, value in draft.fields.items() if field_of(key) in dialect.order}
    lifted = {key: value for key, value in own.items() if key in Draft.model_fields and not getattr(draft, key)}
    return as_draft(draft.model_dump(exclude_defaults=True) | lifted) if lifted else draft


def faults_of(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> list[Fault]:
    """Of a draft that is `respelled`. While its track is unknown, it is held to a bug's rules."""
    track = _track_of(draft, dialect)
    required = ["title", *(key for key in _ASKED_FOR if key in dialect.required[track or "bug"]), "solution"]
    required += [] if draft.symptoms or draft.applies_when or draft.route == "guard" else ["problem"]
    faults = list(_place_faults(draft, dialect, vocabulary))
    for key in dict.fromkeys(("title", *_ASKED_FOR, "problem", "solution")):
        value, choices = getattr(draft, key), dialect.closed.get(key, ())
        if key in required and not value:
            for_bugs = (
                " for a bug"
                if not track and key not in (*dialect.required["knowledge"], "title", "problem", "solution")
                else ""
            )
            faults.append(Fault(key, f"{key} is missing{for_bugs}: {_allowed(key, choices)}", choices))
        elif value and choices and value not in choices:
            faults.append(_unknown(key, value, choices))
    if draft.date and not dates.parse_date(draft.date):
        faults.append(Fault("date", f"date {draft.date!r} is not one real date: write it as YYYY-MM-DD"))
    return faults


def _place_faults(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> Iterator[Fault]:
    kind, kinds = draft.problem_type, tuple(FOLDERS)
    may_be_free = "problem_type" not in dialect.closed and (draft.category or "category" in dialect.closed)
    if not kind:
        yield Fault("problem_type", f"problem_type is missing: {_allowed('problem_type', kinds)}", kinds)
    elif kind not in FOLDERS and not may_be_free:
        free = "" if "problem_type" in dialect.closed else " Any phrase will do where category is given too."
        fault = _unknown("problem_type", kind, kinds)
        yield fault._replace(message=fault.message + free)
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
        yield Fault("category", clash, (FOLDERS[kind],))


def _track_of(draft: Draft, dialect: Dialect) -> Track | None:
    """Where a dialect writes the track, the draft may name it. Elsewhere it follows from the problem's type."""
    if dialect.track_names:
        if draft.track in dialect.track_names:
            return "bug" if draft.track == "bug" else "knowledge"
        homes = [track for track, names in dialect.categories.items() if draft.category in names]
        if len(homes) == 1:
            return homes[0]
    if draft.problem_type in FOLDERS:
        return "bug" if draft.problem_type in BUG_FOLDERS else "knowledge"
    return "knowledge" if dialect.track_names and draft.applies_when and not draft.symptoms else None


def _category_for(draft: Draft, dialect: Dialect, vocabulary: Vocabulary) -> str:
    usual = dialect.category_of.get(draft.problem_type, "unknown")
    return vocabulary.spelling("folder", usual) if dialect.open_categories else usual


def _unknown(key: str, value: str, choices: Sequence[str]) -> Fault:
    said = (f"{key} {value!r} is unknown.", did_you_mean(value, choices), f"It is one of {', '.join(choices)}.")
    return Fault(key, " ".join(filter(None, said)), choices)


def _allowed(key: str, choices: Sequence[str]) -> str:
    return f"one of {', '.join(choices)}" if choices else _MEANINGS[key]


def _snake(text: str) -> str:
    return kebab(text).replace("-", "_")


def _tag(tag: str, vocabulary: Vocabulary) -> str:
    """Lower case with hyphens, in which the dots of a version stay."""
    spelled = vocabulary.spelling("tags", tag).replace("++", "pp").lstrip("#").replace("#", "sharp")
    return ".".join(filter(None, map(kebab, spelled.split("."))))
