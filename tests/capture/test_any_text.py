"""Any text survives capture and read-back."""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from hardwon.capture.draft.normalize import Vocabulary
from hardwon.capture.draft.validate import validate
from hardwon.capture.write.merge import Merge
from hardwon.capture.write.new_lesson import new_lesson
from hardwon.documents.dialects import DIALECTS
from hardwon.documents.document import Document
from hardwon.documents.draft import as_draft
from hardwon.documents.lesson import Lesson
from tests.capture.drafts import DEADLOCK, GUIDANCE, frontmatter

PIECES = [
    "\n", "\n\n", "\r\n", " ", "    ", "\t", "# ", "## Solution", " #", "---", "===", "```", "~~~", "<!--", "<pre>",
    "- ", "> ", "1. ", ": ", "'", '"', "\\", "`", "[", "{", "*a", "&a", "!!", "|", "%", "@", "no", "null", "3.10",
    "2025-10-24", "word", "连接", "é", "🐘", "\x1b[31m", "\x85", "\u2028", "\ufeff", "\ud800", "\0",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=10).map("".join)
thorough = settings(
    max_examples=int(os.environ.get("FUZZ", "60")),
    derandomize="FUZZ" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def one_line(text):
    return " ".join(text.split())


def holds(whole, text):
    """Every character but the marks of headings, which change with their level."""
    return not Counter(char for char in text if not char.isspace() and char not in "#=-") - Counter(whole)


def written(project, draft, dialect):
    path, text = new_lesson(project.workspace, validate(draft, DIALECTS[dialect], Vocabulary({})))
    return Lesson(Document(path, text.encode().decode()))


@pytest.mark.parametrize("dialect", DIALECTS)
@thorough
@given(base=st.sampled_from([DEADLOCK, GUIDANCE]), title=texts, module=texts, symptom=texts, tag=texts, body=texts)
def test_a_new_lesson_reads_back_and_pyyaml_agrees(project, dialect, base, title, module, symptom, tag, body):
    parts = {"title": title, "module": module, "symptoms": [symptom], "tags": [tag], "problem": body}
    draft = as_draft(base | parts | {"solution": f"{body}\n\nThe end."})
    assume(draft.title and draft.module and draft.symptoms)
    lesson = written(project, draft, dialect)
    front, ours = frontmatter(lesson.text), lesson.document.front
    assert not ours.faults
    expected = {"title": draft.title, "module": draft.module, "symptoms": [one_line(draft.symptoms[0])]}
    for key in expected.keys() & DIALECTS[dialect].order:
        assert front[key] == ours.values[key] == expected[key]
    assert front.get("tags", []) == ours.values.get("tags", [])
    assert lesson.document.title_heading.text == draft.title
    assert holds(lesson.part("problem"), draft.problem)
    assert holds(lesson.part("solution"), draft.solution)
    assert {each.heading for each in lesson.sections} <= {name for name, _ in DIALECTS[dialect].sections[lesson.track]}
    assert Merge(
        project.workspace, lesson, validate(draft, DIALECTS[dialect], Vocabulary({})).draft, DIALECTS[dialect]
    ).adds_nothing()


@pytest.mark.parametrize("dialect", DIALECTS)
@thorough
@given(old=texts, new=texts, symptom=texts)
def test_an_append_keeps_every_line_and_is_made_once(project, dialect, old, new, symptom):
    lesson = written(project, as_draft(DEADLOCK | {"solution": f"Mend it.\n{old}", "prevention": old}), dialect)
    case = as_draft({"problem": new, "solution": f"{new}\n\nA new way.", "symptoms": [symptom]})
    after = Lesson(Document(lesson.path, Merge(project.workspace, lesson, case, DIALECTS[dialect]).append()))
    lines = iter(after.document.front.body.split("\n"))
    assert all(line in lines for line in lesson.document.front.body.split("\n") if line.strip())
    assert holds(after.text, case.solution)
    assert frontmatter(after.text).get("symptoms") == after.document.front.values.get("symptoms")
    assert [each.heading for each in after.sections if each.heading != "Further cases"] == [
        each.heading for each in lesson.sections
    ]
    assert Merge(project.workspace, after, case, DIALECTS[dialect]).adds_nothing()
