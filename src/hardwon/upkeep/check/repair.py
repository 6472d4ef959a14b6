"""`check --fix`: the mechanical repairs, made until none is left."""

from collections.abc import Iterable
from itertools import accumulate

from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.check.flaw import Edit, Flaw
from hardwon.upkeep.check.rules import Rules
from hardwon.upkeep.check.syntax import syntax_flaws

_PASSES = 8  # one repair can uncover the next: quotes, then a list, then the case of its items


def repaired(lesson: Lesson, rules: Rules, codes: frozenset[str]) -> Lesson:
    """The lesson with every flaw of these `codes` repaired that can be. It is the same lesson if there is none."""
    for _ in range(_PASSES):
        front = lesson.document.front
        edits = quoting = _edits(syntax_flaws(front), codes)
        if not edits and not any(fault.repair for fault in front.faults):  # fields are placed in sound YAML only
            edits = _edits(rules.field_flaws(lesson), codes)
        if not edits:
            break
        document = Document(lesson.path, _edited(front.lines, edits))
        if quoting and document.front.values != front.values:  # in YAML that is broken beyond its quotes
            break
        lesson = Lesson(document, lesson.folder)
    return lesson


def _edits(flaws: Iterable[Flaw], codes: frozenset[str]) -> list[Edit]:
    return sorted(flaw.edit for flaw in flaws if flaw.edit and flaw.code in codes)


def _edited(lines: list[str], edits: list[Edit]) -> str:
    """Of edits that overlap, the first is made, and the next pass sees whether the other is still needed."""
    text = "\n".join(lines)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    pieces, position = [], 0
    for edit in edits:
        if (start := starts[edit.line] + edit.start) >= position:
            pieces += [text[position:start], edit.text]
            position = starts[edit.line] + edit.end
    return "".join([*pieces, text[position:]])
