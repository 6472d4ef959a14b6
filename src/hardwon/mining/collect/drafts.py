"""An item as the draft of a lesson. What the item does not say stays empty."""

import re
from typing import Any

from hardwon.analysis.file_kinds import module_of
from hardwon.documents.headings import role_of
from hardwon.mining.collect.collection import Collection
from hardwon.mining.collect.items import item_named
from hardwon.workspace.workspace import Workspace

_TYPES = {
    "defect-pattern": "best_practice",
    "workflow-improvement": "workflow_issue",
    "tool-behavior": "developer_experience",
    "framework-observation": "developer_experience",
    "architecture-decision": "architecture_pattern",
}
_LABELLED = re.compile(
    r"(?:[-*+] +)?(?:\*\*)?(?P<label>[^\W\d][\w '-]{1,30}?)(?::\*\*|\*\*:|:) +(?P<text>.*)", re.DOTALL
)
_LABELS = {
    "bug": "problem",
    "finding": "problem",
    "impact": "problem",
    "consequence": "problem",
    "symptoms": "problem",
    "rationale": "cause",
    "alternatives": "tried",
    "lesson": "prevention",
}
_PARTS = ("problem", "tried", "cause", "solution", "prevention")


def draft_from_item(workspace: Workspace, collection: Collection, item_id: str) -> dict[str, Any]:
    """A mapping that `capture` takes. It cites every source that says the same.

    An item that names no problem has where it was noted for its context.
    """
    item = item_named(collection.items, item_id)
    group = next(group for group in collection.groups if item in group.items)
    mentioned = re.findall(r"`([\w.][\w./@-]{0,200}\.\w+)(?::[\d-]+)?`", item.content)
    files = [path for path in dict.fromkeys(mentioned) if workspace.exists(path)]
    parts = _parts(item.body)
    again = f" It is in {len(group.sources)} sources in all." if group.times > 1 else ""
    draft = {
        "title": item.title,
        "problem_type": _TYPES[item.category],
        "module": module_of(files),
        **parts,
        "problem": parts["problem"] or f"Noted in `{item.source}`, under {item.section or 'its title'}.{again}",
        "files": files,
        "related": [f"`{source}`" for source in group.sources],
    }
    return {key: value for key, value in draft.items() if value}


def _parts(body: str) -> dict[str, str]:
    """Bullets such as `**Rationale**: ...` go where their label says; the rest is the guidance."""
    parts: dict[str, list[str]] = {name: [] for name in _PARTS}
    for piece in re.split(r"\n(?=[-*+] )", body) if "```" not in body else [body]:
        labelled = _LABELLED.fullmatch(piece)
        label = labelled["label"].lower() if labelled else ""
        role = _LABELS.get(label.partition(" ")[0]) or role_of(label) or ""
        part = _LABELS.get(role, role)
        if labelled and part in parts and (label != "impact" or not parts["solution"]):
            parts[part].append(labelled["text"])
        else:
            parts["solution"].append(piece)
    return {name: "\n\n".join(pieces).replace("\n\n- ", "\n- ") for name, pieces in parts.items()}
