"""The one table of the fields of lessons and drafts.

A new field is a row of `_ROWS`. The `Draft` model, the command's flags, the checks, the index and merging all ask
this table, so nothing else lists fields. Which of them a tool requires, and in which order, is in `dialects`.
"""

from typing import Literal, NamedTuple

from hardwon.documents.dialects import DIALECTS, FOLDERS, RESOLUTION_TYPES, ROOT_CAUSES, SEVERITIES

# `names` is a list that may also be typed as one value with commas. `markdown` is a section of the body.
Shape = Literal["line", "date", "items", "names", "markdown", "other"]


class Field(NamedTuple):
    name: str
    shape: Shape
    description: str = ""  # shown to whoever writes a draft; a field without one is not a key of drafts
    aliases: tuple[str, ...] = ()  # other names that real files give it
    in_frontmatter: bool = True
    closed: bool = False  # its values come from a fixed list, so a `#` after one starts a comment
    one_or_many: bool = False  # files give it as one value or as a list
    searchable: bool = True  # bookkeeping, such as a date, is not
    # When another lesson is merged in, its value is carried over, ignored, or ignored if the survivor has its own.
    on_merge: Literal["carry", "ignore", "prefer_own"] = "carry"
    # Whether code that it names should exist today, may be long gone, or is not a citation at all.
    cites: Literal["present", "past", "nothing"] = "present"
    flags: tuple[str, ...] | None = None  # of `hardwon capture`; by default its name, with hyphens
    short_help: str = ""  # for the flag, where the description is too long
    question: str = ""  # what the interview and the form ask

    @property
    def in_draft(self) -> bool:
        return bool(self.description)

    @property
    def is_list(self) -> bool:
        return self.shape in ("items", "names")

    @property
    def flag_names(self) -> tuple[str, ...]:
        return (f"--{self.name.replace('_', '-')}",) if self.flags is None else self.flags

    @property
    def flag_help(self) -> str:
        return self.short_help or self.description


def _section(name: str, description: str, question: str = "") -> Field:
    return Field(name, "markdown", description, in_frontmatter=False, question=question)


_ROWS = (
    Field("title", "line", "The problem and its cause in one line.", on_merge="ignore", cites="past",
          question="The problem and its cause, in one line"),
    Field("problem_type", "line", f"One of {', '.join(FOLDERS)}.", ("type",), closed=True, on_merge="prefer_own",
          short_help="Such as runtime_error, test_failure or best_practice.", question="What kind of problem was it?"),
    Field("module", "line", "The area of the code.", ("modules",), one_or_many=True,
          question="Which area of the code?"),
    Field("component", "line", "Defaults to module.", ("components", "affected_components"), one_or_many=True),
    Field("severity", "line", f"One of {', '.join(SEVERITIES)}.", ("priority",), closed=True, searchable=False,
          on_merge="prefer_own", question="How severe was it?"),
    Field("root_cause", "line", f"For a bug: one of {', '.join(ROOT_CAUSES)}.", closed=True, on_merge="prefer_own",
          cites="past", short_help="For a bug: such as logic_error, config_error or async_timing.",
          question="What kind of cause?"),
    Field("resolution_type", "line", f"For a bug: one of {', '.join(RESOLUTION_TYPES)}.", closed=True,
          searchable=False, on_merge="prefer_own", short_help="For a bug: such as code_fix, config_change or test_fix.",
          question="What kind of fix?"),
    Field("category", "line", "Follows from problem_type unless given.", closed=True, on_merge="ignore",
          question="Which category is it in?"),
    Field("track", "line", "bug or knowledge. Follows from problem_type unless given.", closed=True,
          on_merge="prefer_own"),
    Field("tags", "names", "Lower case, with hyphens.", ("keywords",), flags=("--tag", "--tags")),
    Field("symptoms", "items", "What was seen, with error messages quoted exactly.", ("symptom",), cites="past",
          flags=("--symptom", "--symptoms"), question="What did you see? Paste the error, or give one symptom a line"),
    Field("applies_when", "items", "The situations in which guidance holds."),
    _section("problem", "What went wrong, or the context.", "What went wrong?")._replace(cites="past"),
    _section("tried", "What did not work, and why.", "What did not work?"),
    _section("cause", "Why it happened, or why it matters.", "Why did it happen?"),
    _section("solution", "The fix, or the guidance.", "What fixed it?"),
    _section("prevention", "How to keep it from returning.", "How can it be kept from returning?"),
    _section("examples", "Code or commands that show it."),
    Field("files", "items", "Paths from the repository's root.", in_frontmatter=False, flags=("--file", "--files")),
    Field("commits", "names", "The commits of the fix.", in_frontmatter=False),
    Field("related", "items", "Other lessons, issues or links.", in_frontmatter=False),
    Field("verified", "other", "How the fix was shown to work; false refuses it.", in_frontmatter=False),
    Field("score", "other", "How much the lesson is worth keeping.", in_frontmatter=False, flags=()),
    Field("route", "other", "Where this knowledge belongs.", in_frontmatter=False, closed=True,
          short_help="lesson, guard, skill, decision, personal or one-off."),
    Field("target", "line", "With route skill: the skill's name, or an instruction file.", in_frontmatter=False),
    Field("supersedes", "items", "The lessons that this one replaces.", one_or_many=True, cites="nothing", flags=()),
    Field("guards", "other", "Checks that enforce the lesson.", cites="nothing", flags=()),
    Field("date", "date", "YYYY-MM-DD. Defaults to today.",
          ("created", "created_date", "created_at", "date_solved", "captured"), searchable=False, on_merge="ignore",
          flags=()),
    Field("fields", "other", "Further frontmatter, written as given.", in_frontmatter=False, flags=()),
    Field("sections", "other", "Further sections, by heading.", in_frontmatter=False, flags=()),
    Field("last_updated", "date", aliases=("updated", "last_refreshed", "updated_at"), searchable=False,
          on_merge="ignore"),
    Field("status", "line", closed=True, searchable=False, on_merge="ignore"),
    Field("previous_status", "line", closed=True, on_merge="ignore"),
    Field("stale_reason", "line", on_merge="ignore", cites="nothing"),
    Field("stale_date", "date", on_merge="ignore"),
    Field("superseded_by", "line", aliases=("replaced_by", "superceded_by", "supersededby", "deprecated_by"),
          one_or_many=True, on_merge="ignore"),
    Field("related_components", "names"),
    Field("compound_score", "other", on_merge="prefer_own"),
)  # fmt: skip

FIELDS = {field.name: field for field in _ROWS}
DRAFT_FIELDS = {name: field for name, field in FIELDS.items() if field.in_draft}
FRONTMATTER_FIELDS = {name: field for name, field in FIELDS.items() if field.in_frontmatter}
SECTION_KEYS = tuple(name for name, field in FIELDS.items() if field.shape == "markdown")
# No dialect has a place for these, so a new lesson gets them after its dialect's own fields.
EXTRA_KEYS = tuple(
    name
    for name in DRAFT_FIELDS
    if name in FRONTMATTER_FIELDS and not any(name in dialect.order for dialect in DIALECTS.values())
)

_BY_ALIAS = {alias: field.name for field in _ROWS for alias in field.aliases}
_PRIORITIES = {"p0": "critical", "p1": "high", "p2": "medium", "p3": "low", "p4": "low"}


def field_of(key: str) -> str:
    """The field that a key means: `Last-Updated` is `last_updated`, `symptom` is `symptoms`."""
    plain = "_".join(key.strip("\"'").lower().replace("-", " ").split())
    return _BY_ALIAS.get(plain, plain)


def spec_of(name: str) -> Field:
    """The row for a field's name. A key that hardwon does not know has every default."""
    return FIELDS.get(name) or Field(name, "other")


def severity_of(text: str) -> str:
    """`High` and `P1` are `high`."""
    return _PRIORITIES.get(text.strip().lower(), text.strip().lower())
