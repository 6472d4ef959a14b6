"""A draft without its secrets."""

from collections.abc import Mapping, Sequence
from typing import Any

from hardwon.analysis.secrets import redact
from hardwon.documents.draft import Draft


def redact_draft(draft: Draft, allow: Sequence[str]) -> tuple[Draft, list[str]]:
    """The draft, and the kind of each secret removed. A guard's pattern is left whole: it may look for secrets."""
    kinds: list[str] = []
    given = draft.model_dump(exclude_defaults=True, exclude={"guards"})
    guards = [
        guard | _redacted({"message": guard["message"]} if "message" in guard else {}, allow, kinds)
        for guard in draft.guards
    ]
    return Draft.model_validate(_redacted(given, allow, kinds) | {"guards": guards}), kinds


def redacted_values(values: Mapping[str, Any], allow: Sequence[str]) -> dict[str, Any]:
    """The same for the keys of a draft that may not be valid."""
    return dict(_redacted(values, allow, []))


def _redacted(value: Any, allow: Sequence[str], kinds: list[str], key: str = "") -> Any:
    if isinstance(value, Mapping):
        return {_redacted(name, allow, kinds): _redacted(inner, allow, kinds, name) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item, allow, kinds, key) for item in value]
    if not isinstance(value, str):
        return value
    prefix = f"{key}: " if key else ""  # a field's name may be all that shows its value to be a secret
    text, found = redact(prefix + value, allow)
    if not text.startswith(prefix):
        text, found = redact(value, allow)
    kinds += found
    return text.removeprefix(prefix)
