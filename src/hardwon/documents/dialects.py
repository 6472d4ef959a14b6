"""The four layouts and schemas, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from hardwon.documents.headings import Role

Track = Literal["bug", "knowledge"]

BUG_FOLDERS = {
    "build_error": "build-errors",
    "test_failure": "test-failures",
    "runtime_error": "runtime-errors",
    "performance_issue": "performance-issues",
    "database_issue": "database-issues",
    "security_issue": "security-issues",
    "ui_bug": "ui-bugs",
    "integration_issue": "integration-issues",
    "logic_error": "logic-errors",
}
KNOWLEDGE_FOLDERS = {
    "best_practice": "best-practices",
    "documentation_gap": "documentation-gaps",
    "workflow_issue": "workflow-issues",
    "developer_experience": "developer-experience",
    "architecture_pattern": "architecture-patterns",
    "design_pattern": "design-patterns",
    "tooling_decision": "tooling-decisions",
    "convention": "conventions",
}
FOLDERS = BUG_FOLDERS | KNOWLEDGE_FOLDERS
SEVERITIES = ("critical", "high", "medium", "low")
ROOT_CAUSES = (
    "missing_association", "missing_include", "missing_index", "wrong_api", "scope_issue", "thread_violation",
    "async_timing", "memory_leak", "config_error", "logic_error", "test_isolation", "missing_validation",
    "missing_permission", "missing_workflow_step", "inadequate_documentation", "missing_tooling",
    "incomplete_setup",
)  # fmt: skip
RESOLUTION_TYPES = (
    "code_fix", "migration", "config_change", "test_fix", "dependency_update", "environment_setup",
    "workflow_improvement", "documentation_update", "tooling_addition", "seed_data_update",
)  # fmt: skip

# A heading, and what is written under it. The first role is the heading's own; the rest become its subsections.
Sections = tuple[tuple[str, tuple[Role, ...]], ...]


@dataclass(frozen=True)
class Dialect:
    """One tool's way of keeping lessons."""

    name: str
    folder: str
    path: str  # under the folder, from `track`, `category`, `date` and `slug`
    order: tuple[str, ...]  # the frontmatter that is written, in order
    required: Mapping[Track, tuple[str, ...]]
    closed: Mapping[str, tuple[str, ...]]  # the values that a field may take
    categories: Mapping[Track, tuple[str, ...]]
    category_of: Mapping[str, str]  # by problem_type
    sections: Mapping[Track, Sections]
    track_names: Mapping[Track, str] = field(default_factory=dict)  # where `track` is written
    max_items: Mapping[str, int] = field(default_factory=dict)  # by field
    open_categories: bool = False  # the repository's own folders are categories too
    quoted_dates: bool = False
    on_duplicate: str = ""  # what a capture does by default with a duplicate


_SECTIONS: dict[Track, Sections] = {
    "bug": (
        ("Problem", ("problem", "applies")),
        ("Symptoms", ("symptoms",)),
        ("What Didn't Work", ("tried",)),
        ("Solution", ("solution", "examples", "verification")),
        ("Why This Works", ("cause",)),
        ("Prevention", ("prevention",)),
        ("Related", ("related", "files")),
    ),
    "knowledge": (
        ("Context", ("problem", "symptoms", "tried")),
        ("Guidance", ("solution", "prevention", "verification")),
        ("Why This Matters", ("cause",)),
        ("When to Apply", ("applies",)),
        ("Examples", ("examples",)),
        ("Related", ("related", "files")),
    ),
}
_ALWAYS = ("date", "module", "component", "problem_type", "severity")
_FOR_BUGS = ("symptoms", "root_cause", "resolution_type")

AUTOLEARN = Dialect(
    name="autolearn",
    folder="docs/solutions",
    path="{category}/{slug}.md",
    order=(
        "title", "date", "category", "module", "component", "problem_type", "severity", "symptoms",
        "applies_when", "root_cause", "resolution_type", "tags",
    ),
    required={"bug": ("title", "category", *_ALWAYS, *_FOR_BUGS), "knowledge": ("title", "category", *_ALWAYS)},
    closed={
        "problem_type": tuple(FOLDERS),
        "severity": SEVERITIES,
        "root_cause": ROOT_CAUSES,
        "resolution_type": RESOLUTION_TYPES,
    },
    categories={"bug": tuple(BUG_FOLDERS.values()), "knowledge": tuple(KNOWLEDGE_FOLDERS.values())},
    category_of=FOLDERS,
    sections=_SECTIONS,
    max_items={"symptoms": 5, "applies_when": 5, "tags": 8},
)  # fmt: skip

COMPOUND = replace(
    AUTOLEARN,
    name="compound",
    required={"bug": (*_ALWAYS, *_FOR_BUGS), "knowledge": _ALWAYS},
    closed={name: values for name, values in AUTOLEARN.closed.items() if name != "root_cause"},
    open_categories=True,
)

_HARNESS_FIELDS = ("module", "tags", "problem_type", "last_updated", "track", "category")
HARNESS = Dialect(
    name="harness",
    folder="docs/solutions",
    path="{track}/{category}/{slug}.md",
    order=_HARNESS_FIELDS,
    required={"bug": _HARNESS_FIELDS, "knowledge": _HARNESS_FIELDS},
    closed={"track": ("bug-track", "knowledge-track")},
    categories={
        "bug": tuple(BUG_FOLDERS.values()),
        "knowledge": (
            "architecture-patterns", "design-patterns", "tooling-decisions", "conventions", "dx",
            "best-practices",
        ),
    },
    category_of=FOLDERS
    | {"developer_experience": "dx", "workflow_issue": "dx", "documentation_gap": "best-practices"},
    sections={
        "bug": (
            ("Problem", ("problem", "symptoms", "applies", "tried")),
            ("Root cause", ("cause",)),
            ("Solution", ("solution", "examples", "verification")),
            ("Prevention", ("prevention",)),
            ("References", ("related", "files")),
        ),
        "knowledge": (
            ("Context", ("problem", "symptoms", "tried", "cause")),
            ("Guidance", ("solution", "prevention", "examples", "verification")),
            ("Applicability", ("applies",)),
            ("References", ("related", "files")),
        ),
    },
    track_names={"bug": "bug-track", "knowledge": "knowledge-track"},
    quoted_dates=True,
    on_duplicate="append",
)  # fmt: skip

_C31_CATEGORIES = (
    "tooling", "workflow", "database", "api", "frontend", "backend", "security", "performance", "unknown",
)  # fmt: skip
_C31_FIELDS = ("date", "category", "problem_type", "track", "tags", "status")
C31 = Dialect(
    name="c31",
    folder="memory/solutions",
    path="{date}-{slug}.md",
    order=("date", "compound_score", "category", "problem_type", "track", "tags", "status"),
    required={"bug": _C31_FIELDS, "knowledge": _C31_FIELDS},
    closed={
        "category": _C31_CATEGORIES,
        "track": ("bug", "knowledge"),
        "status": ("active", "resolved", "deprecated", "review"),
    },
    categories={"bug": _C31_CATEGORIES, "knowledge": _C31_CATEGORIES},
    category_of=dict.fromkeys(FOLDERS, "unknown")
    | {
        "build_error": "tooling",
        "tooling_decision": "tooling",
        "developer_experience": "tooling",
        "workflow_issue": "workflow",
        "convention": "workflow",
        "database_issue": "database",
        "integration_issue": "api",
        "ui_bug": "frontend",
        "security_issue": "security",
        "performance_issue": "performance",
    },
    sections=_SECTIONS,
    track_names={"bug": "bug", "knowledge": "knowledge"},
)

DIALECTS = {dialect.name: dialect for dialect in (AUTOLEARN, COMPOUND, HARNESS, C31)}
