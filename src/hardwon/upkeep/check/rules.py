"""All the rules that a lesson is held to, and the mechanical repairs that `check --fix` makes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from hardwon.analysis.secrets import find_secrets
from hardwon.documents.dialects import AUTOLEARN, C31, COMPOUND, Dialect
from hardwon.documents.document import Document
from hardwon.documents.findings import Finding
from hardwon.documents.layout import dialect_of, layout_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.guards import validate_guards
from hardwon.upkeep.check.codes import TextEdit, Violation
from hardwon.upkeep.check.links import Links
from hardwon.upkeep.check.schema import place_violations, schema_violations
from hardwon.upkeep.check.syntax import invisible_violations, is_understood, syntax_violations
from hardwon.upkeep.check.values import placeholder_violations, value_violations

_MAX_PASSES = 8  # one repair can uncover the next: quotes, then a list, then the case of its items


class Rules:
    """With a `dialect`, every lesson is held to it. Without, each is held to the one whose layout it has."""

    def __init__(self, lessons: Lessons, paths: Sequence[str], dialect: str = "") -> None:
        self._workspace = workspace = lessons.workspace
        self._is_forced = bool(dialect)
        self._own = dialect_of(workspace, dialect)
        self._dialects = {self._own.name: self._own}
        self._links = Links(workspace, lessons.folders, paths)
        self._allowed = workspace.settings.allow

    def dialect_for(self, lesson: Lesson) -> Dialect:
        name, is_in_own_folder = layout_of(lesson.path), lesson.folder in ("", self._own.folder)
        if self._is_forced or (is_in_own_folder and name in (AUTOLEARN.name, C31.name)):
            return self._own
        if name == AUTOLEARN.name and self._own.name != name:
            name = COMPOUND.name  # the more lenient of the two that share this layout
        if name not in self._dialects:
            self._dialects[name] = dialect_of(self._workspace, name)
        return self._dialects[name]

    def findings(self, lesson: Lesson) -> list[Finding]:
        placeholders = list(placeholder_violations(lesson.document))
        unfilled = {violation.line for violation in placeholders}
        violations = [
            *syntax_violations(lesson.document.front),
            *(violation for violation in self.field_violations(lesson) if violation.line not in unfilled),
            *place_violations(lesson, self.dialect_for(lesson)),
            *placeholders,
            *self._links.violations(lesson),
            *self._secrets(lesson.text),
            *invisible_violations(lesson.text),
        ]
        return [*(violation.finding(lesson.path) for violation in violations), *validate_guards(lesson.document)]

    def field_violations(self, lesson: Lesson) -> Iterator[Violation]:
        front, dialect = lesson.document.front, self.dialect_for(lesson)
        certain = is_understood(front)
        for violation in (*schema_violations(lesson, dialect), *value_violations(front, dialect)):
            yield violation if certain else violation._replace(edit=None)

    def _secrets(self, text: str) -> Iterator[Violation]:
        line, position = 0, 0
        for secret in find_secrets(text, self._allowed):
            if secret.is_credential:
                line, position = line + text.count("\n", position, secret.start), secret.start
                name = re.search(r"(\w+)[\"' ]*[:=][\"' ]*\Z", text[max(secret.start - 60, 0) : secret.start])
                what = f"the value of {name[1]}" if name and secret.kind == "secret value" else secret.kind
                yield Violation("secret", line, f"this looks like a secret ({what})")


def repaired(lesson: Lesson, rules: Rules, codes: frozenset[str]) -> Lesson:
    """The lesson with every violation of these `codes` repaired that can be. It is the same lesson if there is none."""
    for _ in range(_MAX_PASSES):
        front = lesson.document.front
        edits = quoting = _edits(syntax_violations(front), codes)
        if not edits and not any(fault.repair for fault in front.faults):  # field edits need frontmatter that parses
            edits = _edits(rules.field_violations(lesson), codes)
        if not (edits := edits or _edits(invisible_violations(lesson.text), codes)):
            break
        document = Document(lesson.path, _edited(front.lines, edits))
        if quoting and document.front.values != front.values:  # quoting changed a value, so more is broken
            break
        lesson = Lesson(document, lesson.folder)
    return lesson


def _edits(violations: Iterable[Violation], codes: frozenset[str]) -> list[TextEdit]:
    return sorted(violation.edit for violation in violations if violation.edit and violation.code in codes)


def _edited(lines: list[str], edits: list[TextEdit]) -> str:
    """Of edits that overlap, the first is made, and the next pass sees whether the other is still needed."""
    text = "\n".join(lines)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    pieces, position = [], 0
    for edit in edits:
        if (start := starts[edit.line] + edit.start) >= position:
            pieces += [text[position:start], edit.text]
            position = starts[edit.line] + edit.end
    return "".join([*pieces, text[position:]])
