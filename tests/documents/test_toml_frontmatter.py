import datetime
import tomllib

import pytest

from hardwon.documents import splice
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.upkeep import run_check
from hardwon.workspace.errors import HardwonError

PATH = "docs/solutions/runtime-errors/shard.md"
BODY = "\n## Problem\n\nThe shard is sealed.\n\n## Solution\n\nRoll over.\n"
TOML = f'''+++
# kept by hand
title = "Sealed shard rejects writes"  # short
date = 2026-02-01
summary = """
status = "stale"
"""
keywords = [
  "ledger",  # the main one
]
version = 3.10
draft = false

[extra]
module = "not the lesson's"
+++
{BODY}'''


def values(text):
    assert text.startswith("+++\n")
    assert text.endswith(f"+++\n{BODY}")
    return tomllib.loads(text.split("+++\n")[1])


def test_fields_are_read_as_text_with_their_lines():
    lesson = Lesson(Document(PATH, TOML))
    front = lesson.document.front
    assert (lesson.title, lesson.date) == ("Sealed shard rejects writes", datetime.date(2026, 2, 1))
    assert (lesson.tags, lesson.status, lesson.module, lesson.lead) == (["ledger"], "active", "", "")
    assert (front.text("version"), front.text("draft"), front.faults) == ("3.10", "false", [])
    assert [(entry.key, entry.start, entry.end) for entry in front.entries][2:4] == [
        ("summary", 4, 7),
        ("keywords", 7, 10),
    ]


def test_edits_are_toml_and_keep_the_rest():
    guard = {"regex": r'\bopen\("', "paths": ["*.py"]}
    text = splice.set_fields(TOML, {"last_updated": datetime.date(2026, 3, 1), "title": 'A "new"\ntitle'})
    text = splice.extend_field(splice.remove_field(text, "draft"), "tags", ["shard"])
    for _ in range(2):
        text = splice.extend_field(text, "guards", [guard | {"message": None}])
    expected = {key: value for key, value in values(TOML).items() if key != "draft"}
    expected |= {"title": 'A "new"\ntitle', "keywords": ["ledger", "shard"], "guards": [guard, guard]}
    assert values(text) == expected | {"last_updated": datetime.date(2026, 3, 1)}
    assert all(kept in text for kept in ("# kept by hand", "# short", "# the main one", "3.10"))


@pytest.mark.parametrize(
    ("front", "code"),
    [('+++\ntitle = "Shard"\ntags = oops\n+++\n', "toml-invalid"), ('+++\ntitle = "Shard"\n', "delimiter-unclosed")],
)
def test_broken_toml_is_read_but_not_edited(front, code):
    lesson = Lesson(Document(PATH, front + BODY))
    assert (lesson.title, [fault.code for fault in lesson.document.front.faults]) == ("Shard", [code])
    with pytest.raises(HardwonError, match=r"not valid TOML|never closed"):
        splice.set_field(lesson.text, "status", "stale")


def test_check_repairs_it_as_toml(project):
    front = 'severity = "High"  # ouch\ndate = "Oct 24, 2025"\ntags = "CSS, html"\nsymptoms = "It: fails"\n'
    project.write(PATH, f"+++\n{front}+++\n{BODY}")
    assert run_check(project.workspace, fix=True).fixed == [PATH]
    repaired = 'severity = "high"  # ouch\ndate = 2025-10-24\ntags = ["css", "html"]\nsymptoms = ["It: fails"]\n'
    assert project.read(PATH) == f"+++\n{repaired}+++\n{BODY}"
