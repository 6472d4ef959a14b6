"""A collection as a Markdown file."""

from typing import Any

from hardwon.documents import markdown, yaml_text
from hardwon.mining.collect.collection import Collection
from hardwon.mining.out_file import OutFile
from hardwon.workspace.changes import Change
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

NOTHING_FOUND = "No learning items found in scanned sources"
_TITLE = "# Collected Learnings —"
_SOURCES = {"session_handoffs": "handoff", "memory_files": "memory file", "custom_paths": "other file"}
_JUDGES = {"agent": "the agent", "model": "the model", "embeddings": "embeddings", "none": "nothing"}


def describe_sources(collection: Collection) -> str:
    read = [plural(count, _SOURCES[kind]) for kind, count in collection.sources.items() if count]
    return ", ".join(read) or "no files"


def describe_judges(collection: Collection) -> str:
    judges = collection.judges
    return ", ".join(_JUDGES[name] + (f" ({count})" if len(judges) > 1 else "") for name, count in judges.items())


def write_collection(workspace: Workspace, collection: Collection, typed: str, *, dry_run: bool = False) -> Change:
    return OutFile(workspace, typed, _TITLE).write(render_collection(collection), dry_run=dry_run)


def render_collection(collection: Collection) -> str:
    header = collection.header()
    parts = [
        f"---\n{yaml_text.dump_yaml(header)}---",
        f"{_TITLE} {markdown.escape(header['target'])}",
        "## Collection Summary",
        _table(("Measure", "Value"), _summary(collection)),
    ]
    if recurring := collection.recurring:
        rows = [(group.times, group.lead.headline, " ".join(group.ids)) for group in recurring]
        parts += ["## Recurring", _table(("Sources", "Point", "Items"), rows)]
    parts += ["## Learning Items", *([] if collection.items else [f"{NOTHING_FOUND}."])]
    return "\n\n".join([*parts, markdown.code_block(_items(collection), "yaml")]) + "\n"


def _summary(collection: Collection) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = [
        ("Sources", describe_sources(collection)),
        ("Learning items", len(collection.items)),
    ]
    if collection.items:
        rows += [("Recurring", len(collection.recurring)), ("Relevance judged by", describe_judges(collection))]
    return rows + [(f"Relevant to {name}", count) for name, count in collection.skill_counts.items()]


def _table(names: tuple[str, ...], rows: list[Any]) -> str:
    lines = [
        names,
        ("---",) * len(names),
        *([markdown.escape(str(cell).replace("`", "")) for cell in row] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _items(collection: Collection) -> str:
    lines, source = ["items:" if collection.items else "items: []"], ""
    for item in collection.items:
        if item.source != source:
            lines += [*([""] if source else []), f"  # {yaml_text.scalar(item.source)}"]
            source = item.source
        record = collection.record(item)
        content = record.pop("content")
        lines += [yaml_text.dump_items([record | {"skill_relevance": tuple(record["skill_relevance"])}]).rstrip("\n")]
        lines += [f"    content: {_yaml_block(content)}"]
    return "\n".join(lines)


def _yaml_block(text: str) -> str:
    """A YAML block scalar, which keeps the lines readable, or a quoted string where a block cannot hold them."""
    if "```" in text:  # a simple reader would take it for the end of the list
        return yaml_text.quoted(f"{text}\n").replace("`", "\\x60").removesuffix('\\n"') + '"'
    if text != text.strip() or not text.replace("\n", "").replace("\t", "").isprintable():
        return yaml_text.quoted(text)
    return "|-\n" + "\n".join(f"      {line}" if line else "" for line in text.split("\n"))
