"""`hardwon capture` on a real terminal."""

import json
import os
import pty
import re
import shlex
import sys
from pathlib import Path

import pytest

from hardwon.capture.outcome import Match
from hardwon.cli.commands import capture as command
from tests.capture.drafts import AGAIN, DEADLOCK, capture, frontmatter, lesson_files
from tests.terminal import converse

LOG = 'Traceback (most recent call last):\n  File "cart.py", line 2\n\nZeroDivisionError: division by zero'
INTERVIEW = [
    ("in one line", "An empty cart crashes"),
    ("kind of problem", "runtime"),
    ("area of the code", "cart"),
    ("What did you see", f"{LOG}\n"),
    ("What went wrong? (optional)", "Checkout crashed with API_KEY=q7Zk3b9Xw2Lr5T set.\n"),
    ("did not work", ""),
    ("Why did it happen", "It divides by the count.\n"),
    ("What fixed it", "Return early.\n"),
    ("kept from returning", ""),
    ("How severe", "awful"),
    ("'awful' is unknown", "2"),
    ("kind of cause", "logic_error"),
    ("kind of fix", "1"),
    ("[s]ave it", ""),
]


def editor(*replacements):
    """An editor that makes these replacements."""
    script = "import sys, pathlib; file = pathlib.Path(sys.argv[1]); text = file.read_text(); file.write_text(text"
    script += "".join(f".replace({old!r}, {new!r}, 1)" for old, new in replacements) + ")"
    return {"EDITOR": shlex.join([sys.executable, "-c", script])}


def kept_draft(screen):
    return Path(re.search(r"Take it up with: hardwon capture (\S+)", screen)[1])


def test_the_interview_writes_a_lesson(project):
    code, screen = converse(project, ["capture"], INTERVIEW)
    text = project.read("docs/solutions/runtime-errors/an-empty-cart-crashes.md")
    assert (code, frontmatter(text)["severity"], frontmatter(text)["resolution_type"]) == (0, "high", "code_fix")
    assert "  ZeroDivisionError: division by zero\n  ```" in text
    assert "## Why This Works\n\nIt divides by the count.\n" in text
    assert frontmatter(text)["symptoms"] == ["ZeroDivisionError: division by zero"]
    assert "your draft" not in screen


def test_the_answers_can_be_edited_or_put_aside_before_they_are_saved(project):
    code, screen = converse(project, ["capture"], [*INTERVIEW[:-1], ("[s]ave it", "q")])
    assert (code, project.snapshot()) == (1, {})
    assert "Return early." in kept_draft(screen).read_text()
    dialogue = [*INTERVIEW[:-1], ("[s]ave it", "e"), ("[s]ave it", "s")]
    converse(project, ["capture"], dialogue, editor(("Return early.", "Return zero.")))
    assert "## Solution\n\nReturn zero.\n" in project.read(lesson_files(project)[0])


def test_an_empty_line_after_a_colon_does_not_end_the_answer(project):
    solution = [("What fixed it", "Run this:"), ("> ", ""), ("> ", "    make clean"), ("> ", "")]
    converse(project, ["capture"], [*INTERVIEW[:7], *solution, *INTERVIEW[8:]])
    assert "## Solution\n\nRun this:\n\n    make clean\n" in project.read(lesson_files(project)[0])


def test_answers_are_kept_redacted_when_the_input_ends_and_can_be_taken_up(project):
    code, screen = converse(project, ["capture"], [*INTERVIEW[:9], ("How severe", "\x04")])
    assert (code, project.snapshot()) == (2, {})
    assert "q7Zk3b9Xw2Lr5T" not in kept_draft(screen).read_text()
    code, _ = converse(project, ["capture", kept_draft(screen)], INTERVIEW[9:-1])
    assert code == 0
    assert "It divides by the count." in project.read(lesson_files(project)[0])


def test_answers_are_kept_when_the_write_fails(project):
    project.write("docs/solutions/runtime-errors", "A file, where the folder should be.")
    code, screen = converse(project, ["capture"], INTERVIEW)
    assert code == 2
    assert "Return early." in kept_draft(screen).read_text()


def test_the_editor_gets_a_form_and_its_gaps_are_asked_for(project):
    filled = editor(
        ("title:", "title: Money: use cents"),
        ("problem_type:", "problem_type: convention"),
        ("module:", "module: billing"),
        ("<!-- What went wrong? -->", "Floats drift."),
        ("<!-- What fixed it? -->", "<!-- What fixed it? -->\nUse integers."),
    )
    assert converse(project, ["capture", "--edit"], [("How severe", "low")], filled)[0] == 0
    text = project.read("docs/solutions/conventions/money-use-cents.md")
    assert text.endswith("# Money: use cents\n\n## Context\n\nFloats drift.\n\n## Guidance\n\nUse integers.\n")


def test_what_was_written_in_the_editor_is_kept_when_it_cannot_be_read(project):
    broken = editor(("title:", "title: One\ntitle: Two"), ("<!-- What fixed it? -->", "An hour of typing."))
    code, screen = converse(project, ["capture", "--edit"], [], broken)
    assert code == 2
    assert "An hour of typing." in kept_draft(screen).read_text()


def test_a_personal_preference_from_the_editor_is_not_kept(project, isolated):
    personal = editor(("title:", "title: Quokka indents\nroute: personal"))
    assert "stored nowhere" in converse(project, ["capture", "--edit"], [], personal)[1]
    assert not any(b"Quokka" in file.read_bytes() for file in isolated.rglob("*") if file.is_file())


@pytest.mark.parametrize(("typed", "said"), [("a", "Updated"), ("", "Skipped"), ("Create", "Created")])
def test_a_duplicate_is_asked_about(project, tmp_path, typed, said):
    capture(project, DEADLOCK)
    (tmp_path / "draft.json").write_text(json.dumps(AGAIN))
    dialogue = [("skip in 30 s", "what?"), ("skip in 30 s", typed)]
    code, screen = converse(project, ["capture", tmp_path / "draft.json"], dialogue)
    assert code == 0
    assert f"{said} docs/solutions/" in screen


def test_no_answer_in_time_means_skip(monkeypatch):
    ours, theirs = pty.openpty()
    monkeypatch.setattr(command, "_ANSWER_SECONDS", 0.05)
    with open(theirs) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        assert command._ask_about(Match(path="a.md", title="A", score=0.9, level="high")) == "skip"
    os.close(ours)


def test_a_prefilled_draft_is_shown_completed_and_open_to_editing(project):
    project.write("shop/cart.py", "x = 1 / 0\n")
    project.commit("Add the cart")
    project.write("shop/cart.py", "x = 0\n")
    project.commit("fix: empty cart crashes\n\nAn empty cart raised `ZeroDivisionError: division by zero`.")
    dialogue = [
        ("What did not work? (optional)", ""),
        ("Why did it happen? (optional)", "It divides by the count.\n"),
        ("returning? (optional)", ""),
        ("How severe", "low"),
        ("kind of cause", "logic"),
        ("[e]dit", "e"),
        ("[e]dit", "s"),
    ]
    code, screen = converse(project, ["capture", "--from-git", "HEAD"], dialogue, editor(("count", "number of items")))
    assert code == 0
    assert "+x = 0" in screen
    assert "<!--" not in screen
    assert "It divides by the number of items." in project.read(lesson_files(project)[0])


def test_teach_ends_in_a_proposed_decision(project):
    dialogue = [("in one sentence", "Use cents."), ("decision, convention", "decision"), ("Why?", "Floats drift.")]
    dialogue += [("Where does", ""), ("exceptions", ""), ("replace", "")]
    assert converse(project, ["capture", "--teach", "money"], dialogue)[0] == 0
    assert "Proposed" in project.read("docs/decisions/001-money.md")
