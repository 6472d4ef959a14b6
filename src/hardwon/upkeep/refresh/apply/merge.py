"""Merging one lesson into another. What the survivor does not already say is carried over word for word."""

import datetime
import re
from collections.abc import Iterator

from hardwon.capture import Body, bullet, continued, joined
from hardwon.documents import splice, yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.fields import field_of, spec_of
from hardwon.documents.headings import Role
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import Outline, contained
from hardwon.upkeep.refresh.inbound import LIST_ITEM
from hardwon.upkeep.refresh.sentences import sentences

_OVERFLOW_SECTIONS: dict[str, tuple[Role, str]] = {
    "symptoms": ("symptoms", "Symptoms"),
    "applies_when": ("applies", "When to Apply"),
}


def merged(survivor: Lesson, other: Lesson, dialect: Dialect) -> str:
    """The text of `survivor` with what only `other` says. Doing it again adds nothing."""
    text, overflow = _merged_fields(survivor, other, dialect)
    body = Body(survivor.path, text, dialect.sections[survivor.track])
    parts: list[tuple[Role | None, str, str]] = [("problem", "Problem", other.lead)]
    parts += [(section.role, section.heading, section.text) for section in other.sections]
    for role, heading, content in (*parts, *overflow):
        _add(body, role, heading, _new_blocks(content, _known_sentences(body.lesson, role)))
    if other.title.lower() not in f"{survivor.title}\n{body.text}".lower():
        _add(body, "related", body.heading_for("related"), f"- Merged from: {other.title}")
    if body.text == survivor.text or not survivor.document.front.block:
        return body.text
    today = datetime.date.today()
    return splice.set_field(body.text, "last_updated", yaml_text.Quoted(today) if dialect.quoted_dates else today)


def _add(body: Body, role: Role | None, heading: str, text: str) -> None:
    if not text:
        return
    section = body.named(heading) or (body.section(role) if role else None)
    if section is None:
        body.add(heading, contained(text, 2), role)
    elif re.search(r"(?m)^#{3,6} ", section.text) and not text.startswith("#") and role != "related":
        below = section.level + 1  # or it would seem to belong to the last subsection
        body.extend(section, f"{'#' * below} Also\n\n{contained(text, below)}")
    else:
        body.extend(section, contained(text, section.level))


def _merged_fields(survivor: Lesson, other: Lesson, dialect: Dialect) -> tuple[str, list[tuple[Role, str, str]]]:
    """The survivor with the other's list items and extra fields, and section text for the values that do not fit."""
    text, front = survivor.text, survivor.document.front
    overflow: list[tuple[Role, str, str]] = []
    for entry in other.document.front.entries:
        field = field_of(entry.key)
        own, spec = front.entry(field), spec_of(field)
        if spec.on_merge == "ignore" or not entry.value or (own and own.value == entry.value):
            continue
        if spec.is_list or field == "guards" or (own and isinstance(own.value, list)):
            have = _items(own.value) if own else []
            new = [item for item in _items(entry.value) if item not in have]
            room = max(dialect.max_items.get(field, len(have) + len(new)) - len(have), 0)
            text = splice.extend_field(text, field, new[:room])
            if surplus := [yaml_text.as_text(item) for item in new[room:]]:
                role, heading = _OVERFLOW_SECTIONS.get(field, ("related", "Related"))
                items = surplus if field in _OVERFLOW_SECTIONS else [f"Also tagged {', '.join(surplus)}"]
                overflow.append((role, heading, "\n".join(map(bullet, items))))
        elif own is None:
            text = splice.set_field(text, entry.key, entry.value)
        elif " " in (content := yaml_text.as_text(entry.value)) or spec.on_merge != "prefer_own":
            overflow.append(("related", "Related", bullet(f"{entry.key}: {content}")))
    return text, overflow


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _known_sentences(lesson: Lesson, role: Role | None) -> set[str]:
    """The sentences that the lesson already has. Failed attempts are kept apart, since trying is not advising."""
    texts = [each.text for each in lesson.sections if (each.role == "tried") == (role == "tried")]
    texts += [lesson.part("tried")] if role == "tried" else [lesson.lead, *lesson.symptoms, *lesson.applies_when]
    return {each for text in texts for each in sentences(text)}


def _new_blocks(text: str, known: set[str]) -> str:
    """The paragraphs, items and code of `text` that `known` lacks, with the headings and lines that lead to them."""
    found = ""
    lead_ins: list[str] = []
    after_lead_in = False
    for block in _blocks(text):
        if block.startswith("#"):
            lead_ins = [each for each in lead_ins if each.startswith("#") and _depth(each) < _depth(block)] + [block]
            after_lead_in = False
        elif (content := sentences(block)) and (after_lead_in or not known.issuperset(content)):
            for each in (*lead_ins, block):
                found = continued(found, each) if LIST_ITEM.match(each) else joined(found, each)
            lead_ins, after_lead_in = [], block.endswith(":")
        else:
            lead_ins = [each for each in lead_ins if each.startswith("#")] + [block] * block.endswith(":")
    return found


def _depth(heading: str) -> int:
    return len(heading) - len(heading.lstrip("#"))


def _blocks(text: str) -> Iterator[str]:
    outline = Outline(text)
    starts = {each.start for each in outline.fences} | {each.end for each in outline.fences}
    starts |= {number for each in outline.headings for number in (each.line, each.start)}
    block: list[str] = []
    for number, line in enumerate(outline.lines):
        after_gap = number and not outline.lines[number - 1].strip()
        in_prose = number not in outline.code_lines and (after_gap or LIST_ITEM.match(line))
        if line[:1].strip() and (number in starts or in_prose) and block:
            yield "\n".join(block).strip("\n")
            block = []
        block.append(line)
    yield "\n".join(block).strip("\n")
