"""The frontmatter fields that hardwon understands, and the other names that real files give them."""

ALIASES = {
    "title": (),
    "date": ("created", "created_date", "created_at", "date_solved", "captured"),
    "last_updated": ("updated", "last_refreshed", "updated_at"),
    "module": ("modules",),
    "component": ("components", "affected_components"),
    "category": (),
    "track": (),
    "problem_type": ("type",),
    "severity": ("priority",),
    "symptoms": ("symptom",),
    "applies_when": (),
    "root_cause": (),
    "resolution_type": (),
    "tags": ("keywords",),
    "status": (),
    "stale_reason": (),
    "stale_date": (),
    "supersedes": (),
    "superseded_by": (),
    "related_components": (),
    "compound_score": (),
    "guards": (),
}
_MEANING = {name: field for field, others in ALIASES.items() for name in (field, *others)}

# A comment after one of these is a comment: their values come from a closed list, or are dates.
CLOSED = frozenset({
    "category", "track", "problem_type", "severity", "root_cause", "resolution_type", "status", "route",
    "confidence", "language",
})  # fmt: skip
# These hold text or lists of text, never mappings, whatever their punctuation suggests.
TEXT_LISTS = frozenset({
    "symptoms", "applies_when", "tags", "module", "component", "related_components", "supersedes", "paths",
    "files", "commits", "related_code", "tried",
})  # fmt: skip
TEXTS = frozenset({"title", "stale_reason", "summary", "description", "message", "read_when"})

_PRIORITIES = {"p0": "critical", "p1": "high", "p2": "medium", "p3": "low", "p4": "low"}


def field_of(key: str) -> str:
    """The field that a key means: `Last-Updated` is `last_updated`, `symptom` is `symptoms`."""
    plain = "_".join(key.strip("\"'").lower().replace("-", " ").split())
    return _MEANING.get(plain, plain)


def severity_of(text: str) -> str:
    """`High` and `P1` are `high`."""
    return _PRIORITIES.get(text.strip().lower(), text.strip().lower())
