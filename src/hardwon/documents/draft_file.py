"""A draft as JSON, as YAML, or as a finished lesson."""

import json
import re
from typing import Any

from hardwon.documents import yaml_text
from hardwon.documents.document import Document
from hardwon.documents.draft import Draft
from hardwon.documents.fields import SECTION_KEYS, field_of
from hardwon.documents.frontmatter import ParsedMapping
from hardwon.documents.lesson import Lesson
from hardwon.documents.usual_places import is_markdown
from hardwon.workspace import limits
from hardwon.workspace.errors import HardwonError


def parse_draft(text: str, name: str = "the draft") -> dict[str, Any]:
    """The keys of a draft, not yet validated. The format is detected from the content, and failing that by `name`."""
    if len(text) > limits.DRAFT_BYTES:
        raise HardwonError(f"is over the limit of {limits.DRAFT_BYTES // limits.MB} MB", path=name)
    if not text.strip():
        raise HardwonError("is empty", path=name, fix="`hardwon capture --help` shows what a draft holds.")
    text = _unfenced(text)
    try:
        if text.lstrip().startswith("{") or name.lower().endswith(".json"):
            return _from_json(text)
        if _is_a_lesson(text, name):
            return draft_of(Lesson(Document(name, text)))
        return _from_yaml(text)
    except HardwonError as error:
        raise error.at(name) from None


def draft_of(lesson: Lesson) -> dict[str, Any]:
    """All that a lesson says. What has no key of its own goes under `fields` and `sections`."""
    document = lesson.document
    _require_readable(document.front)
    draft: dict[str, Any] = {"fields": {}, "sections": {}}
    for entry in document.front.entries:
        field = field_of(entry.key)
        if field in Draft.model_fields and document.front.entry(field) in (entry, None):
            draft[field] = entry.value
        elif entry.value is not None and field != "last_updated":
            draft["fields"][entry.key] = entry.value
    if document.title_heading and not draft.get("title"):
        draft["title"] = lesson.title
    for section in filter(lambda section: section.text, lesson.sections):
        if section.role in SECTION_KEYS and not draft.get(section.role):
            draft[section.role] = section.text
        else:
            draft["sections"][section.heading] = _joined(draft["sections"].get(section.heading), section.text)
    draft["problem"] = _joined(lesson.lead, draft.get("problem"))
    draft["symptoms"] = draft.get("symptoms") or lesson.symptoms
    return {key: value for key, value in draft.items() if value}


def _unfenced(text: str) -> str:
    """Without a code fence around the whole, as agents write one. Every line keeps its number."""
    opener = re.match(r"(?i)(\s*)(`{3,}|~{3,})(?:json|ya?ml|markdown|md)?[ \t]*(?=\n)", text)
    inside, _, last = text[opener.end() if opener else 0 :].rstrip().rpartition("\n")
    return f"{opener[1]}{inside}\n" if opener and last.strip() == opener[2] else text


def _joined(*texts: Any) -> str:
    return "\n\n".join(yaml_text.as_text(text) if not isinstance(text, str) else text for text in texts if text)


def _is_a_lesson(text: str, name: str) -> bool:
    if is_markdown(name) or name.lower().endswith((".yaml", ".yml")):
        return is_markdown(name)
    block = Document(name, text).front.block
    has_frontmatter = block is not None and all(fault.code == "delimiter-late" for fault in block.faults)
    return has_frontmatter or (bool(re.search(r"(?m)^## ", text)) and not re.search(r"(?m)^solution:", text))


def _from_json(text: str) -> dict[str, Any]:
    try:
        # A tag `3.10` is not the number 3.1.
        given = json.loads(text, strict=False, parse_float=str, object_pairs_hook=_without_duplicate_keys)
    except json.JSONDecodeError as error:
        raise HardwonError(f"not valid JSON: {error.msg[:1].lower()}{error.msg[1:]}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise HardwonError("is nested too deeply, or holds an absurdly long number") from None
    if not isinstance(given, dict):
        raise HardwonError("is not a JSON object", fix="Give one draft at a time.")
    return given


def _without_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if values.setdefault(key, value) != value:
            raise HardwonError(f"{key} is given twice", fix="Merge the two, or remove one.")
    return values


def _from_yaml(text: str) -> dict[str, Any]:
    lines = text.removesuffix("\n").split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip() and not line.startswith("#")]
    for number in filled[:1] + filled[-1:]:
        if lines[number].rstrip() in ("---", "..."):  # YAML's own marks for the start and the end
            lines[number] = ""
    mapping = ParsedMapping(lines)
    _require_readable(mapping)
    return mapping.values


def _require_readable(mapping: ParsedMapping) -> None:
    """Faults that quoting repairs were repaired on reading. Any other fault could lose text."""
    for fault in mapping.faults:
        if not fault.repair and fault.code != "delimiter-late":
            raise HardwonError(fault.message, line=fault.line + 1)
