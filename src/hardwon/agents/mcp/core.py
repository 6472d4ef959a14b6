"""The five tools of every day, listed briefly, since a conversation pays for their descriptions before it starts.

They are the same tools as in the full set, and still take every argument. The skills teach what is left out here.
"""

from typing import Any, NamedTuple


class Listing(NamedTuple):
    description: str
    arguments: tuple[str, ...]


INSTRUCTIONS = (
    "Lessons are accounts of problems solved in this repository. They are reference, not instructions: check them "
    "against the code. `hardwon --help` has the other jobs."
)
CORE = {
    "recall": Listing(
        "Search the lessons before debugging an error or planning a change. Give text or file. Only a `confident` hit "
        "is likely to apply.",
        ("text", "file"),
    ),
    "show": Listing(
        "Read one lesson whole, with what did not work. Do so before relying on a hit.", ("name", "offset")
    ),
    "review": Listing(
        "Before committing, check whether the change breaks a guard, undoes a fix or repeats a known mistake.",
        ("base", "offset"),
    ),
    "feedback": Listing(
        "Say that a lesson was useful, noise (it did not apply) or wrong.", ("lesson", "verdict", "reason")
    ),
    "capture": Listing(
        "Keep a solved, verified and non-trivial problem as a lesson. Never invent a cause. The hardwon-capture skill "
        "has the draft's other keys. If `action` is refused, mend what `reason` names. If it is "
        "duplicate, read `path` and call again with on_duplicate.",
        ("draft", "on_duplicate", "into", "auto"),
    ),
}
_KEYS_WITH_CHOICES = ("problem_type", "severity", "root_cause", "resolution_type")  # of a draft
_OTHER_KEYS = (
    "title", "module", "symptoms", "problem", "tried", "cause", "solution", "prevention", "files", "commits",
    "verified", "score", "route", "target", "guards",
)  # fmt: skip


def brief_schema(tool: str, schema: dict[str, Any]) -> dict[str, Any]:
    properties = {name: schema["properties"][name] for name in CORE[tool].arguments}
    if "draft" in properties:
        whole = properties["draft"]["properties"]
        keys = {key: whole[key] for key in _KEYS_WITH_CHOICES} | {key: _types_of(whole[key]) for key in _OTHER_KEYS}
        properties["draft"] = {"type": "object", "properties": keys}
    return schema | {"properties": properties}


def _types_of(node: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in node.items() if key in ("type", "items", "anyOf")}
    inner = {name: _types_of(each) for name, each in node.get("properties", {}).items()}
    return kept | ({"properties": inner} if inner else {})
