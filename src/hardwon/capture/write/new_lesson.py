"""A new lesson's path and text."""

import os
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.capture.draft.normalize import Vocabulary
from hardwon.capture.draft.redaction import redact_draft
from hardwon.capture.draft.validate import ValidDraft, validate
from hardwon.capture.outcome import Match
from hardwon.capture.write.parts import (
    LABELS,
    DraftParts,
    comparable,
    continued,
    joined,
    link,
    require_reads_back,
    symptom_line,
)
from hardwon.documents import yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.draft import Draft
from hardwon.documents.fields import EXTRA_KEYS, field_of
from hardwon.documents.headings import Role
from hardwon.documents.markdown import contained
from hardwon.documents.slug import slug_of, slug_of_path
from hardwon.search import Search
from hardwon.workspace.text import one_line
from hardwon.workspace.workspace import Workspace


class NewLesson(NamedTuple):
    path: str
    text: str


def compose(workspace: Workspace, draft: Draft, dialect: Dialect) -> NewLesson:
    """A new lesson, without the gate or the check for duplicates. An invalid draft raises."""
    clean, _ = redact_draft(draft, workspace.settings.allow)
    return new_lesson(workspace, validate(clean, dialect, Vocabulary.of(Search(workspace))))


def new_lesson(workspace: Workspace, valid: ValidDraft, neighbours: Sequence[Match] = ()) -> NewLesson:
    draft, dialect = valid.draft, valid.dialect
    path = _free_path(workspace, valid)
    parts = DraftParts(workspace, draft, path)
    links = {slug_of_path(each.path): f"- {link(each.title, each.path, path)}" for each in neighbours}
    given = parts.texts.get("related", "")
    bullets = [line for key, line in (links | parts.references).items() if key not in given]
    if surplus := draft.tags[dialect.max_items.get("tags", len(draft.tags)) :]:
        bullets.append(f"- Also tagged {', '.join(surplus)}")
    parts.texts["related"] = continued(contained(given, 2), "\n".join(dict.fromkeys(bullets)))
    *usual, last = [_section(heading, roles, parts) for heading, roles in dialect.sections[valid.track]]
    further = [f"{_heading_line(2, name)}\n\n{contained(text, 2)}" for name, text in parts.further.items()]
    front = _frontmatter(valid)
    text = joined(f"---\n{yaml_text.dump_yaml(front)}---", _heading_line(1, draft.title), *usual, *further, last) + "\n"
    require_reads_back(
        path, text, front, [draft.title, *map(comparable, [*parts.texts.values(), *parts.further.values()])]
    )
    return NewLesson(path, text)


def _heading_line(level: int, text: str) -> str:
    """Markdown drops the `#` that end a heading, so one that ends in its own gets another."""
    return f"{'#' * level} {text}{' #' if text.endswith('#') else ''}"


def _section(heading: str, roles: Sequence[Role], parts: DraftParts) -> str:
    """A role with no section of its own in this dialect is a subsection of the nearest."""
    own, *others = roles
    blocks = [contained(parts.texts.get(own, ""), 2)]
    added = [f"### {LABELS[role]}\n\n{contained(parts.texts[role], 3)}" for role in others if role in parts.texts]
    blocks += [
        block for block in added if comparable(block) not in comparable(blocks[0])
    ]  # a finished lesson has them already
    return joined(f"## {heading}", *blocks) if any(blocks) else ""


def _frontmatter(valid: ValidDraft) -> dict[str, object]:
    draft, dialect = valid.draft, valid.dialect
    given = draft.model_dump()
    values: dict[str, object] = given | {
        "date": valid.date,
        "last_updated": yaml_text.Quoted(valid.date.isoformat()),
        "track": dialect.track_names.get(valid.track),
        "status": "active",
        "compound_score": draft.score and draft.score.compound,
        "symptoms": [symptom_line(each) for each in draft.symptoms[: dialect.max_items.get("symptoms")]],
        "applies_when": [one_line(each) for each in draft.applies_when[: dialect.max_items.get("applies_when")]],
        "tags": tuple(draft.tags[: dialect.max_items.get("tags")]),
    }
    status = str(draft.fields.get("status", "")).lower()
    if status in dialect.closed.get("status", ()):
        values["status"] = status
    if str(draft.fields.get("compound_score")).isdecimal() and not draft.score:
        values["compound_score"] = int(draft.fields["compound_score"])
    front = {key: values[key] for key in dialect.order if values[key] or key in dialect.required[valid.track]}
    front |= {key: given[key] for key in EXTRA_KEYS if given[key]}
    return front | {key: value for key, value in draft.fields.items() if field_of(key) not in (*front, "guards")}


def _free_path(workspace: Workspace, valid: ValidDraft) -> str:
    """Names that differ only in case clash too, since a teammate's file system may not tell them apart."""
    dialect = valid.dialect
    track = dialect.track_names.get(valid.track)
    name = dialect.path.format(track=track, category=valid.draft.category, date=valid.date, slug="{}")
    folder, pattern = posixpath.split(posixpath.normpath(f"{dialect.folder}/{name}"))
    located = workspace.locate(folder)
    taken = {each.lower() for each in os.listdir(located)} if located.is_dir() else set()
    slug = slug_of(valid.draft.title)
    names = (pattern.format(slug if number == 1 else f"{slug}-{number}") for number in range(1, len(taken) + 2))
    return posixpath.join(folder, next(name for name in names if name.lower() not in taken))
