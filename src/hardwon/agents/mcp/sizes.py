"""Keeping a result small enough for its host. Claude Code cuts one at 25,000 tokens, which would break its JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.workspace import to_json

PAGE_BYTES = 36_000
RESULT_BYTES = 50_000
_MIN_TEXT_TO_CUT = 300  # characters


def encoded(value: Any) -> bytes:
    """Without indentation, which an agent pays for. A file's name may hold bytes that UTF-8 cannot carry."""
    return json.dumps(to_json(value), ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def page(key: str, items: Sequence[Any], offset: int, limit: int, **beside: Any) -> dict[str, Any]:
    """The fields of a `Page`: under `key`, as many items as fit with what stands `beside` them, and at least one."""
    taken: list[Any] = []
    room = PAGE_BYTES - len(encoded(beside))
    for item in items[offset : offset + limit]:
        room -= len(encoded(item))
        if room < 0 and taken:
            break
        taken.append(item)
    end = offset + len(taken)
    return beside | {key: taken, "total": len(items), "next_offset": end if end < len(items) else None}


def fitted(result: dict[str, Any]) -> dict[str, Any]:
    """`result`, in which the largest lists and texts are halved until it fits. A note names each."""
    whole: dict[str, int] = {}
    kept: dict[str, int] = {}
    while len(encoded(result)) > RESULT_BYTES and (places := list(_cuttable(result, ""))):
        name, holder, key = max(places, key=lambda place: len(encoded(place[1][place[2]])))
        whole.setdefault(name, len(holder[key]))
        holder[key] = holder[key][: len(holder[key]) // 2]
        kept[name] = len(holder[key])
    if kept:
        cuts = "; ".join(f"{name} to {kept[name]:,} of {whole[name]:,}" for name in list(kept)[:10])
        result["notes"].append(f"cut to fit: {cuts}. Narrow the call, or run the command with --json for the whole.")
    return result


def _cuttable(holder: Any, prefix: str) -> Iterator[tuple[str, Any, Any]]:
    """The long texts and lists, each as its dotted name, its container and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        name = f"{prefix}{key}"
        if (isinstance(value, str) and len(value) > _MIN_TEXT_TO_CUT) or (isinstance(value, list) and len(value) > 1):
            yield name, holder, key
        elif isinstance(value, dict | list):
            yield from _cuttable(value, f"{name}.")
