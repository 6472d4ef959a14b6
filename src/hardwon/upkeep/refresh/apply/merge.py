"""Merging one lesson into another. What the survivor does not already say is carried over word for word.

A sentence means something else under another heading or as a step of a procedure. So text counts as already said only
under the same heading, and a procedure is carried over whole or not at all.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from hardwon.capture import Body, continued, joined
from hardwon.documents import splice, yaml_text
from hardwon.documents.dialects import Dialect
from hardwon.documents.headings import Role, role_of
from hardwon.documents.lesson import Lesson, Section
from hardwon.documents.markdown import Outline, contained
from hardwon.upkeep.refresh.apply.merge_fields import merged_fields
from hardwon.upkeep.refresh.inbound import LIST_ITEM
from hardwon.upkeep.refresh.sentences import sentences

_ALSO = "Also"  # the subsection for text that belongs to its section as a whole
_NUMBERED_STEP = re.compile(r"(?i)[#*\s]*(?:(?:step|phase|stage) \d+|\d+[.):] )")


class _Part(NamedTuple):
    role: Role | None
    heading: str
    text: str


class _Block(NamedTuple):
    """A heading, a paragraph, an item, a piece of code, or all the steps of one procedure."""

    text: str
    context: str  # the heading that qualifies it, or nothing
    level: int = 0  # of a heading
    steps: tuple[str, ...] = ()  # of a procedure

    @property
    def statements(self) -> set[tuple[str, str]]:
        """What it says. A step is said together with the one before it, since their order matters."""
        steps = [" ".join(step.lstrip("#").split()) for step in self.steps]
        said = [*steps, *map(" ".join, pairwise(steps))] or sentences(self.text) or [self.text]
        return {(self.context, each) for each in said}


def merged(survivor: Lesson, other: Lesson, dialect: Dialect) -> str:
    """The text of `survivor` with what only `other` says. Doing it again adds nothing."""
    text, overflow = merged_fields(survivor, other, dialect)
    body = Body(survivor.path, text, dialect.sections[survivor.track])
    known = _statements(body.lesson)
    parts = [*_parts(other), *(_Part(*each) for each in overflow)]
    additions = [part._replace(text=_new_text(part, known)) for part in parts]
    if other.title.lower() not in "\n".join([survivor.title, text, *(each.text for each in additions)]).lower():
        additions.append(_Part("related", body.heading_for("related"), f"- Merged from: {other.title}"))
    text = _with_additions(body, [each for each in additions if each.text])
    if text == survivor.text or not survivor.document.front.block:
        return text
    today = datetime.date.today()
    return splice.set_field(text, "last_updated", yaml_text.Quoted(today) if dialect.quoted_dates else today)


def _parts(lesson: Lesson) -> list[_Part]:
    sections = (_Part(each.role, each.heading, each.text) for each in lesson.sections)
    return [_Part("problem", "Problem", lesson.lead), *sections]


def _statements(lesson: Lesson) -> set[tuple[str, str]]:
    """All that the lesson says, each with its context."""
    fields = (_Part("symptoms", "", each) for each in (*lesson.symptoms, *lesson.applies_when))
    return {each for part in (*_parts(lesson), *fields) for block in _blocks(part) for each in block.statements}


def _new_text(part: _Part, known: set[tuple[str, str]]) -> str:
    """The blocks of `part` that are not `known`, with the headings and lines that lead to them. They become known."""
    found: list[str] = []
    said: set[tuple[str, str]] = set()
    headings: list[_Block] = []
    lead_in: list[str] = []
    after_lead_in = False
    for block in _blocks(part):
        statements = block.statements
        is_new = not known.issuperset(statements)
        if block.level:
            headings = [each for each in headings if each.level < block.level]
            lead_in, after_lead_in = [], False
        if is_new or after_lead_in:
            found += [*(each.text for each in headings), *lead_in, block.text]
            said |= statements
            headings, lead_in, after_lead_in = [], [], block.text.endswith(":") and not block.level
        elif block.level:
            headings.append(block)
        else:
            lead_in = [block.text] if block.text.endswith(":") else []
    known |= said
    return "".join(_gap(before, each) + each for before, each in zip(["", *found], found, strict=False))


def _gap(before: str, block: str) -> str:
    return "" if not before else "\n" if _is_bullet(before) and _is_bullet(block) else "\n\n"


def _is_bullet(block: str) -> bool:
    return block.startswith(("- ", "* ", "+ "))


def _blocks(part: _Part) -> Iterator[_Block]:
    for is_step, run in groupby(_single_blocks(part), key=lambda block: bool(block.steps)):
        if is_step:
            steps = list(run)
            texts = tuple(each.text for each in steps)
            yield _Block("\n".join(texts).strip("\n"), steps[0].context, steps=texts)
        else:
            yield from (each._replace(text=each.text.strip("\n")) for each in run if each.text.strip())


def _single_blocks(part: _Part) -> Iterator[_Block]:
    """Each block with the blank lines after it. A procedure runs from its first numbered step to its last."""
    outline = Outline(part.text)
    headings = {each.line: each for each in outline.headings}
    starts = _block_starts(outline)
    in_procedure = _procedure_lines(outline, starts)
    contexts = [(0, _context(part.role, part.heading, ""))]
    for start, end in zip(starts, [*starts[1:], len(outline.lines)], strict=True):
        heading = headings.get(start)
        if heading and start not in in_procedure:
            contexts = [each for each in contexts if each[0] < heading.level]
            contexts.append((heading.level, _context(role_of(heading.text), heading.text, contexts[-1][1], inner=True)))
        text = "\n".join(outline.lines[start:end])
        yield _Block(text, contexts[-1][1], heading.level if heading else 0, (text,) if start in in_procedure else ())


def _context(role: Role | None, heading: str, outer: str, *, inner: bool = False) -> str:
    """The usual sections do not qualify their text, apart from the failed attempts: trying is not advising."""
    if heading == _ALSO:
        return outer
    return "tried" if role == "tried" else "" if role and not inner else f"{outer}/{heading.lower()}"


def _block_starts(outline: Outline) -> list[int]:
    marks = {number for each in outline.fences for number in (each.start, each.end)}
    marks |= {number for each in outline.headings for number in (each.line, each.start)}
    starts, in_comment = [0], False
    for number, line in enumerate(outline.lines):
        is_prose = number not in outline.code_lines
        opens = number in marks or (is_prose and (LIST_ITEM.match(line) or not outline.lines[number - 1].strip()))
        if number and opens and line[:1].strip() and not in_comment:
            starts.append(number)
        if is_prose and ("<!--" in line or "-->" in line):
            in_comment = line.rfind("<!--") > line.rfind("-->")
    return starts


def _procedure_lines(outline: Outline, starts: list[int]) -> set[int]:
    """The lines from the first numbered step under a heading to its last, and those under a numbered heading."""
    numbered = (each for each in outline.headings if _NUMBERED_STEP.match(each.text))
    found = {number for each in numbered for number in range(each.line, each.end)}
    heading_lines = {each.line for each in outline.headings}
    previous = None
    for start in starts:
        if start in heading_lines:
            previous = None
        elif _NUMBERED_STEP.match(outline.lines[start]):
            found.update(range(start if previous is None else previous, start + 1))
            previous = start
    return found


def _with_additions(body: Body, additions: list[_Part]) -> str:
    """The lesson with each addition in its section. Only a usual section that is missing costs another parse."""
    pending: list[_Part] = []
    named = {each.heading.lower() for each in body.lesson.sections}
    for each in additions:
        if each.role and each.heading.lower() not in named and not body.section(each.role):
            body.add(each.heading, contained(each.text, 2), each.role)
        else:
            pending.append(each)
    sections, lines = body.lesson.sections, body.text.rstrip("\n").split("\n")
    by_name = {each.heading.lower(): each for each in reversed(sections)}
    by_role = {role: body.section(role) for role in {each.role for each in pending} if role}
    level = min((each.level for each in sections), default=2)
    extensions: defaultdict[Section, list[str]] = defaultdict(list)
    new_sections: list[str] = []
    for each in pending:
        if section := by_name.get(each.heading.lower()) or (by_role[each.role] if each.role else None):
            extensions[section].append(each.text)
        else:
            new_sections.append(f"{'#' * level} {each.heading}\n\n{contained(each.text, level)}")
    for section, texts in extensions.items():
        last = max(number for number in range(section.line, min(section.end, len(lines))) if lines[number].strip())
        lines[last] = _extended(section, lines[last], texts)
    if new_sections and (related := next((each for each in sections if each.role == "related"), None)):
        lines[related.line] = joined(*new_sections, lines[related.line])
    elif new_sections:
        text = "\n".join(lines)
        lines = [joined(text + _closer(text), *new_sections)]
    return "\n".join(lines) + "\n" if pending else body.text


def _extended(section: Section, last_line: str, texts: list[str]) -> str:
    """The section's last line, and `texts` after it."""
    found = last_line + _closer(section.text)
    in_subsection = bool(re.search(r"(?m)^#{3,6} ", section.text))
    for text in texts:
        follows_steps = _NUMBERED_STEP.match(text) and any(map(_NUMBERED_STEP.match, section.text.split("\n")))
        if (in_subsection or follows_steps) and not re.match(r"#+ ", text) and section.role != "related":
            below = section.level + 1  # or it would seem to belong to the last subsection or procedure
            found = joined(found, f"{'#' * below} {_ALSO}", contained(text, below))
        else:
            found = continued(found, text) if _is_bullet(text) else joined(found, contained(text, section.level))
        in_subsection = in_subsection or bool(re.search(r"(?m)^#{3,6} ", text))
    return found


def _closer(text: str) -> str:
    """What ends a code block or a comment that `text` leaves open."""
    return contained(text, 0)[len(text) :]
