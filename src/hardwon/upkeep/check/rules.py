"""All the rules that a lesson is held to, and which dialect's they are."""

import re
from collections.abc import Iterator, Sequence

from hardwon.analysis.secrets import find_secrets
from hardwon.documents.dialects import AUTOLEARN, C31, COMPOUND, Dialect
from hardwon.documents.findings import Finding
from hardwon.documents.layout import dialect_of, layout_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.guards import validate_guards
from hardwon.upkeep.check.flaw import Flaw
from hardwon.upkeep.check.links import Links
from hardwon.upkeep.check.place import place_flaws
from hardwon.upkeep.check.placeholders import placeholder_flaws
from hardwon.upkeep.check.schema import schema_flaws
from hardwon.upkeep.check.syntax import is_understood, syntax_flaws
from hardwon.upkeep.check.values import value_flaws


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
        name, is_at_home = layout_of(lesson.path), lesson.folder in ("", self._own.folder)
        if self._is_forced or (is_at_home and name in (AUTOLEARN.name, C31.name)):
            return self._own
        if name == AUTOLEARN.name and self._own.name != name:
            name = COMPOUND.name  # the more lenient of the two that share this layout
        if name not in self._dialects:
            self._dialects[name] = dialect_of(self._workspace, name)
        return self._dialects[name]

    def findings(self, lesson: Lesson) -> list[Finding]:
        placeholders = list(placeholder_flaws(lesson.document))
        unfilled = {flaw.line for flaw in placeholders}
        flaws = [
            *syntax_flaws(lesson.document.front),
            *(flaw for flaw in self.field_flaws(lesson) if flaw.line not in unfilled),
            *place_flaws(lesson, self.dialect_for(lesson)),
            *placeholders,
            *self._links.flaws(lesson),
            *self._secrets(lesson.text),
        ]
        return [*(flaw.finding(lesson.path) for flaw in flaws), *validate_guards(lesson.document)]

    def field_flaws(self, lesson: Lesson) -> Iterator[Flaw]:
        front, dialect = lesson.document.front, self.dialect_for(lesson)
        certain = is_understood(front)
        for flaw in (*schema_flaws(lesson, dialect), *value_flaws(front, dialect)):
            yield flaw if certain else flaw._replace(edit=None)

    def _secrets(self, text: str) -> Iterator[Flaw]:
        line, position = 0, 0
        for secret in find_secrets(text, self._allowed):
            if secret.is_credential:
                line, position = line + text.count("\n", position, secret.start), secret.start
                name = re.search(r"(\w+)[\"' ]*[:=][\"' ]*\Z", text[max(secret.start - 60, 0) : secret.start])
                what = f"the value of {name[1]}" if name and secret.kind == "secret value" else secret.kind
                yield Flaw("secret", line, f"this looks like a secret ({what})")
