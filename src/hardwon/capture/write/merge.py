"""A draft merged into an existing lesson: as a further case, or as a revision."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace

from hardwon.capture.write.body import Body
from hardwon.capture.write.parts import (
    LABELS,
    DraftParts,
    comparable,
    indented,
    joined,
    listed,
    require_reads_back,
    symptom_line,
)
from hardwon.documents import splice, yaml_text
from hardwon.documents.dialects import C31, DIALECTS, HARNESS, Dialect
from hardwon.documents.draft import Draft
from hardwon.documents.fields import DRAFT_FIELDS, EXTRA_KEYS
from hardwon.documents.headings import Role
from hardwon.documents.layout import layout_of
from hardwon.documents.lesson import Lesson, Section
from hardwon.documents.markdown import Outline, code_span, contained
from hardwon.documents.slug import kebab
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.transaction import real_path
from hardwon.workspace.workspace import Workspace

FURTHER_CASES = "Further cases"
_FRONTMATTER_LISTS = tuple(name for name, field in DRAFT_FIELDS.items() if field.is_list and field.in_frontmatter)
_CASE_BULLET = r"(?m)^- Further case, \d{4}.*(?:\n(?:  .*)?(?=\n|\Z))*"


class Merge:
    """The lesson keeps to its own layout, whichever dialect the repository writes today."""

    def __init__(self, workspace: Workspace, lesson: Lesson, draft: Draft, dialect: Dialect) -> None:
        self._workspace, self._lesson, self._draft = workspace, lesson, draft
        own = DIALECTS[layout_of(lesson.path)]
        self._dialect = dialect if dialect.path == own.path else replace(own, folder=lesson.folder)
        self._parts = DraftParts(workspace, draft, lesson.path)
        self._existing = comparable(
            joined(lesson.text, *lesson.symptoms, *lesson.applies_when)
        )  # YAML may have escaped these
        self._existing_lines = set(
            map(comparable, lesson.text.split("\n"))
        )  # a set is faster than searching a long lesson
        self._today = datetime.date.today()

    def adds_nothing(self) -> bool:
        """A new title, or other words for the type or the severity, are no addition."""
        additions = (
            *self._new_texts().values(),
            *self._new_references(),
            *self._new_guards(),
            *self._new_items("tags"),
        )
        return not any(additions) and all(map(self._contains, self._parts.further.values()))

    def repeats_title(self) -> bool:
        return self._contains(self._draft.title) or kebab(self._draft.title) == kebab(self._lesson.title)

    def append(self) -> str:
        body = self._body()
        title, texts, blocks = self._additions()
        if blocks and self._dialect.name == HARNESS.name:
            case = indented(joined(f"Further case, {self._today}{title and ': '}{title}", *blocks))
            solution = body.section("solution")
            _extend(body, solution and body.own_part(solution), body.heading_for("solution"), case, "solution")
        elif blocks:
            case = joined(f"### Further case, {self._today}", title and f"**{title}**", *blocks)
            _extend(body, body.named(FURTHER_CASES), FURTHER_CASES, case)
        return self._finish(body, {}, texts)

    def overwrite(self) -> str:
        """Revise the drafted parts. What they replace is kept at the end of the lesson, unless git holds it."""
        if self._dialect.name == C31.name:
            return self._add_observations()
        body, front = self._body(), self._lesson.document.front
        texts = {role: self._parts.texts[role] for role in LABELS if role in self._parts.texts}
        replaced = [(LABELS[role], self._revise(body, role, text)) for role, text in texts.items()]
        for heading, text in self._parts.further.items():
            if section := body.named(heading):
                replaced.append((heading, section.text))
                body.rewrite(section, contained(text, section.level))
            else:
                body.add(heading, contained(text, 2))
        fields = dict(self._revised_fields())
        committed = self._committed_text()
        safe = f"{comparable(body.text)} {committed}"
        kept = [_labelled(label, contained(text, 2)) for label, text in replaced if comparable(text) not in safe]
        for entry in filter(None, map(front.entry, fields)):
            if (line := comparable("\n".join(front.lines[entry.start : entry.end]))) not in committed:
                kept.append(_labelled("Frontmatter", code_span(line)))
        if kept:
            heading = f"Replaced on {self._today}"
            _extend(body, body.named(heading), heading, joined(*kept), last=True)
        return self._finish(body, fields, [*texts.values(), *kept])

    def _add_observations(self) -> str:
        """What C31 calls Overwrite replaces nothing: what is new goes at the end."""
        body, heading = self._body(), f"Observations, {self._today}"
        title, texts, blocks = self._additions()
        if blocks:
            _extend(body, body.named(heading), heading, joined(title and f"**{title}**", *blocks), last=True)
        return self._finish(body, {}, texts)

    def _additions(self) -> tuple[str, list[str], list[str]]:
        """The draft's title if it is new, the texts that the lesson lacks, and each of those under its label."""
        title = "" if self.repeats_title() else self._draft.title
        texts = {LABELS[role]: text for role, text in self._new_texts().items()}
        texts |= {heading: text for heading, text in self._parts.further.items() if not self._contains(text)}
        return title, list(texts.values()), [_labelled(label, contained(text, 3)) for label, text in texts.items()]

    def _revise(self, body: Body, role: Role, text: str) -> str:
        """Replace one role's text and return the old. Further cases, and other roles' subsections, stay."""
        section = body.section(role)
        if section is None:
            heading = body.heading_for(role)
            own = next(roles[0] for name, roles in self._dialect.sections[self._lesson.track] if name == heading)
            block = contained(text, 2) if own == role else f"### {LABELS[role]}\n\n{contained(text, 3)}"
            _extend(body, body.section(own), heading, block, own)
            return ""
        outline = Outline(section.text)
        subsections = [each for each in outline.headings if each.text in LABELS.values() and each.text not in text]
        split = subsections[0].line if subsections else len(outline.lines)
        own_text, rest = "\n".join(outline.lines[:split]), "\n".join(outline.lines[split:])
        cases = [case.rstrip() for case in re.findall(_CASE_BULLET, own_text)]
        if comparable(text) != comparable(own_text):
            body.rewrite(section, joined(contained(text, section.level), *cases, rest))
        return re.sub(_CASE_BULLET, "", own_text).strip("\n")

    def _revised_fields(self) -> Iterator[tuple[str, object]]:
        """A field that sums up a section is revised along with it."""
        for field, text in (("root_cause", self._draft.cause), ("resolution_type", self._draft.solution)):
            value, before = getattr(self._draft, field), self._lesson.document.front.text(field)
            if text and value and before not in ("", value) and value in self._dialect.closed.get(field, (value,)):
                yield field, value

    def _finish(self, body: Body, fields: dict[str, object], written: list[str]) -> str:
        if references := "\n".join(self._new_references()):
            _extend(body, body.section("related"), body.heading_for("related"), references, "related")
        text, front = body.text, self._lesson.document.front
        try:
            for field in _FRONTMATTER_LISTS:
                text = splice.extend_field(text, field, self._new_items(field))
            text = splice.extend_field(text, "guards", self._new_guards())
            today = yaml_text.Quoted(self._today) if self._dialect.quoted_dates else self._today
            if text != self._lesson.text:
                text = splice.set_fields(text, fields | {"last_updated": today})
        except HardwonError as error:
            raise error.at(self._lesson.path) from None
        require_reads_back(self._lesson.path, text, {}, written, len(front.faults))
        return text

    def _body(self) -> Body:
        return Body(self._lesson.path, self._lesson.text, self._dialect.sections[self._lesson.track])

    def _contains(self, text: str) -> bool:
        return self._has_paragraphs(text) or self._has_paragraphs(contained(text, 3))

    def _has_paragraphs(self, text: str) -> bool:
        paragraphs = map(comparable, text.split("\n\n"))
        return all(each in self._existing_lines or each in self._existing for each in paragraphs)

    def _new_texts(self) -> dict[Role, str]:
        texts = {role: self._parts.texts[role] for role in LABELS if role in self._parts.texts}
        lists: dict[Role, list[str]] = {"symptoms": self._draft.symptoms, "applies": self._draft.applies_when}
        for role, items in lists.items():
            prose = self._parts.prose.get(role, "")
            texts[role] = listed(
                "" if self._contains(prose) else prose, [each for each in items if not self._contains(each)]
            )
        return {role: text for role, text in texts.items() if text and not self._contains(text)}

    def _new_references(self) -> list[str]:
        given = [line for line in self._parts.texts.get("related", "").split("\n") if not self._contains(line)]
        return given + [line for key, line in self._parts.references.items() if key not in self._lesson.text]

    def _new_guards(self) -> list[dict[str, object]]:
        existing = self._lesson.document.front.values.get("guards")
        known = [yaml_text.as_text(guard) for guard in existing] if isinstance(existing, list) else []
        return [guard for guard in self._draft.guards if yaml_text.as_text(guard) not in known]

    def _new_items(self, field: str) -> list[str]:
        """The draft's items that a list lacks, as far as its limit lets them in."""
        if field not in (*self._dialect.order, *EXTRA_KEYS):
            return []
        existing = self._lesson.tags if field == "tags" else self._lesson.document.front.texts(field)
        known = set(map(kebab, existing))
        new = [
            item for item in dict.fromkeys(map(symptom_line, getattr(self._draft, field))) if kebab(item) not in known
        ]
        return (
            new[: max(self._dialect.max_items[field] - len(existing), 0)] if field in self._dialect.max_items else new
        )

    def _committed_text(self) -> str:
        git, name = self._workspace.git, f"HEAD:./{real_path(self._workspace, self._lesson.path)}"
        return comparable(Source(git.blobs([name]).get(name, b"")).text) if git.available else ""


def _labelled(label: str, text: str) -> str:
    starts_as_prose = re.match(r"[^\W\d]|`[^`]", text)
    return f"**{label}:** {text}" if starts_as_prose else f"**{label}:**\n\n{text}"


def _extend(
    body: Body, section: Section | None, heading: str, text: str, role: Role | None = None, *, last: bool = False
) -> None:
    if section:
        body.extend(section, text)
    else:
        body.add(heading, text, role, last=last)
