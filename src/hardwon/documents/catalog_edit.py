"""Edits to the catalog that leave its comments, order and other entries as they are."""

import datetime
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from hardwon.documents import yaml_text
from hardwon.documents.catalog import Catalog, CatalogEntry, nodes_of, value_node
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source

_NEW = """\
# When each doc is worth reading. `hardwon catalog` adds entries as ai_categorized.
# Once you have checked one, set its confidence to user_confirmed and its last_verified to that day.
schema_version: 1
last_updated: "{today}"
source_of_truth_dir: {folder}
entries:
"""


def new_catalog(path: str, folder: str, today: datetime.date) -> Catalog:
    return Catalog(path, Source(_NEW.format(today=today, folder=yaml_text.scalar(f"{folder}/")).encode()))


def edited(
    catalog: Catalog,
    added: Sequence[CatalogEntry] = (),
    moved: Mapping[str, str] | None = None,
    dropped: Collection[CatalogEntry] = (),
    today: datetime.date | None = None,
) -> str:
    """The text with entries added, files repointed and entries dropped. `today` becomes its `last_updated`."""
    moved = moved or {}
    lines, top = catalog.text.split("\n"), nodes_of(catalog.text)
    listed = value_node(top, "entries")
    nodes = listed.value if catalog.entries else []
    if (top and top.flow_style) or (nodes and listed.flow_style):
        raise _not_editable(catalog)
    edits = [_addition(lines, top, added)] if added else []
    ends = [*(_dash_line(lines, node) for node in nodes[1:]), _end_of_entries(lines, top)]
    for entry, node, end in zip(catalog.entries, nodes, ends, strict=False):
        if entry in dropped:
            edits.append((_dash_line(lines, node), _before_comments(lines, end), []))
        elif entry.file in moved:
            edits.append(_replacement(lines, value_node(node, "file"), moved[entry.file]))
    if today and (updated := value_node(top, "last_updated")) and updated.value:
        edits.append(_replacement(lines, updated, today.isoformat()))
    for start, end, new in sorted(edits, reverse=True):
        lines[start:end] = new
    text = "\n".join(lines if lines[-1] == "" or not added else [*lines, ""])
    kept = [replace(entry, file=moved.get(entry.file, entry.file)) for entry in catalog.entries if entry not in dropped]
    _require_entries(catalog, text, [*kept, *added])
    return text


def _require_entries(catalog: Catalog, text: str, expected: list[CatalogEntry]) -> None:
    try:
        found = Catalog(catalog.path, Source(text.encode(errors="replace"))).entries
    except HardwonError:
        raise _not_editable(catalog) from None
    if [replace(entry, concept="") for entry in found] != [replace(entry, concept="") for entry in expected]:
        raise _not_editable(catalog)


def _not_editable(catalog: Catalog) -> HardwonError:
    fix = "Write `entries` as a block list, each entry starting with `- ` on a line of its own."
    return HardwonError("cannot be edited in place", path=catalog.path, fix=fix)


def _dash_line(lines: list[str], node: Any) -> int:
    line = int(node.start_mark.line)
    return line if lines[line].lstrip().startswith("-") else line - 1


def _end_of_entries(lines: list[str], top: Any) -> int:
    keys = [key for key, _ in top.value] if top else []
    own = next((key.start_mark.line for key in keys if key.value == "entries"), len(lines))
    return next((int(key.start_mark.line) for key in keys if key.start_mark.line > own), len(lines))


def _before_comments(lines: list[str], end: int) -> int:
    while end and re.fullmatch(r"\s*(?:#.*)?|\.\.\.", lines[end - 1]):
        end -= 1
    return end


def _addition(lines: list[str], top: Any, added: Sequence[CatalogEntry]) -> tuple[int, int, list[str]]:
    listed, end = value_node(top, "entries"), _before_comments(lines, _end_of_entries(lines, top))
    items = [entry.to_yaml() | {"related_code": list(entry.related_code) or ()} for entry in added]
    if listed and isinstance(listed.value, list) and listed.value:
        first = lines[_dash_line(lines, listed.value[0])]
        return end, end, yaml_text.dump_items(items, first[: first.index("-")]).split("\n")[:-1]
    written = yaml_text.dump_items(items).split("\n")[:-1]
    if listed is None:
        return end, end, [*([] if top else ["schema_version: 1"]), "entries:", *written]
    return end - 1, end, [re.sub(r":\s*(?:\[\s*\]|null|~)", ":", lines[end - 1], count=1), *written]


def _replacement(lines: list[str], node: Any, value: str) -> tuple[int, int, list[str]]:
    """A scalar's new value, in the quotes that it had."""
    start, end = node.start_mark, node.end_mark
    bare = value if re.fullmatch(r"\d{4}-\d\d-\d\d", value) else yaml_text.scalar(value, in_brackets=True)
    styles = {'"': json.dumps(value, ensure_ascii=False), "'": yaml_text.single_quoted(value)}
    line = lines[start.line][: start.column] + styles.get(node.style, bare) + lines[end.line][end.column :]
    return start.line, end.line + 1, [line]
