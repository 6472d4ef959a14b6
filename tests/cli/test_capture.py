"""`hardwon capture` without a terminal."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
import yaml

from hardwon.documents.draft import as_draft
from hardwon.documents.draft_file import parse_draft
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from tests.capture.drafts import AGAIN, DEADLOCK, capture, frontmatter, lesson_files, score

ACCENTED = DEADLOCK | {"problem": "La conexión se cuelga.\n\nSiempre."}
MARKDOWN = """---
title: Keep money in cents
problem_type: convention
module: billing
severity: P2
---

## Context

La conexión.

## Guidance

Use integers.
"""
GAPS = ["--severity", "high", "--root-cause", "logic_error", "--module", "cart"]


def test_a_draft_from_stdin_a_file_or_flags_is_the_same_lesson(project, tmp_path):
    created = project.json("capture", "-", stdin=json.dumps(DEADLOCK))
    assert created.keys() >= {"action", "path", "reason", "tier", "matches"}
    text = project.read(created["path"])
    (tmp_path / "draft.yaml").write_text(yaml.safe_dump(DEADLOCK))
    flags = [
        f"--{key.replace('_', '-')}={each[0] if isinstance(each, list) else each}" for key, each in DEADLOCK.items()
    ]
    for arguments in ([tmp_path / "draft.yaml"], flags):
        (project.root / created["path"]).unlink()
        assert project.run("capture", *arguments).stdout == f"Created {created['path']}\n"
        assert project.read(created["path"]) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [json.dumps(ACCENTED, indent=2, ensure_ascii=False), yaml.safe_dump(ACCENTED, allow_unicode=True), MARKDOWN],
    ids=["json", "yaml", "markdown"],
)
def test_a_draft_saved_on_windows_reads_like_the_clean_one(text, encoding):
    saved = Source(text.replace("\n", "\r\n").encode(encoding)).text
    assert "conexión" in as_draft(parse_draft(saved)).problem
    assert as_draft(parse_draft(saved)) == as_draft(parse_draft(text))


def test_powershells_utf16_works_through_a_pipe_and_a_file(project, tmp_path):
    saved = MARKDOWN.replace("\n", "\r\n").encode("utf-16")
    path = project.json("capture", "-", stdin=saved)["path"]
    assert "## Context\n\nLa conexión.\n" in project.read(path)
    (tmp_path / "Draft.MD").write_bytes(saved)
    assert project.json("capture", tmp_path / "Draft.MD")["action"] == "unchanged"


@pytest.mark.parametrize("wrapped", ["---\n{yaml}", "---\n{yaml}...\n", "```yaml\n{yaml}```\n", "```json\n{json}\n```"])
def test_a_draft_may_have_document_markers_or_a_fence(wrapped):
    assert parse_draft(wrapped.format(yaml=yaml.safe_dump(DEADLOCK), json=json.dumps(DEADLOCK))) == DEADLOCK


def test_unquoted_yaml_keeps_all_its_text():
    text = "title: TypeError: bad operand\ntags: [2025-10-24, 3.10, true, no]\nsymptoms:\n  - fails on #12 only\n"
    draft = as_draft(parse_draft(f"{text}  - `x` is nil\n  - note: slow\nseverity: high  # agreed\n"))
    assert (draft.title, draft.severity) == ("TypeError: bad operand", "high")
    assert draft.tags == ["2025-10-24", "3.10", "true", "no"]
    assert draft.symptoms == ["fails on #12 only", "`x` is nil", "note: slow"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ('{\n"title": }', "draft:2: not valid JSON"),
        ('{"a": ' + "[" * 10_000, "nested too deeply"),
        ('{"tried": "a", "tried": "b"}', "tried is given twice"),
        ("fields: " + "[" * 10_000, "nest"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("title: " + "x" * 2_000_000, "over the limit"),
    ],
    ids=["empty", "json", "json-depth", "json-repeat", "yaml-depth", "aliases", "size"],
)
def test_a_draft_that_cannot_be_read_is_refused_by_name(text, said):
    with pytest.raises(HardwonError, match=said) as caught:
        parse_draft(text, "draft")
    assert caught.value.path == "draft"


def test_a_duplicate_exits_1_with_the_match_and_the_options(project):
    path = capture(project, DEADLOCK).path
    shown = project.run("capture", "-", stdin=json.dumps(AGAIN), code=1).stdout
    for said in (path, DEADLOCK["title"], "append", "overwrite", "skip", "create"):
        assert said in shown


def test_an_automatic_capture_says_nothing_or_one_line(project):
    draft = json.dumps(DEADLOCK | {"verified": True, "score": score(1, 1, 1, 1)})
    low = project.run("capture", "-", "--auto", stdin=draft)
    assert low.stdout + low.stderr == ""
    light = project.run("capture", "-", "--auto", "--score", "3,3,2,1", "--commit", stdin=draft)
    assert re.fullmatch(r"Created \S+\.md  Committed as \w+\.\n", light.stdout + light.stderr)


def test_a_redaction_is_noted_on_stderr(project):
    done = project.run("capture", "-", "--tried", "API_KEY=q7Zk3b9Xw2Lr5T", "--dry-run", stdin=json.dumps(DEADLOCK))
    assert done.stderr == "hardwon: redacted 1 secret value\n"
    assert "+API_KEY=[REDACTED]\n" in done.stdout
    assert project.snapshot() == {}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "needs a terminal"),
        (["--edit"], "--edit needs a terminal"),
        (["--teach", "money"], "needs a terminal"),
        (["nowhere.yaml"], "nowhere.yaml: cannot be read"),
        (["--title", "x", "--score", "1,2"], "four numbers"),
        (["--title", "x", "--complete"], "needs a model"),
        (["--from-debug"], "no debug note"),
    ],
)
def test_a_wrong_call_exits_2_and_never_prompts(project, arguments, said):
    assert said in project.run("capture", *arguments, code=2).stderr


def test_a_decision_is_routed_away_from_the_lessons(project):
    outcome = project.json("capture", "--route", "decision", "--title", "Use cents", "--solution", "Integers only.")
    assert (outcome["kind"], list(project.snapshot())) == ("decision", [outcome["path"]])


@pytest.fixture
def fix(project):
    project.write("shop/cart.py", "def total(items):\n    return sum(items) / len(items)\n")
    project.commit("Add the cart")
    project.write("shop/cart.py", "def total(items):\n    return sum(items) / max(len(items), 1)\n")
    return project.commit("fix: empty cart crashes\n\nAn empty cart raised `ZeroDivisionError: division by zero`.")


def test_a_prefilled_draft_with_gaps_is_handed_back_and_can_be_filled_in(project, fix):
    done = project.run("capture", "--from-git", "HEAD", code=1)
    assert "--severity ... --root-cause ..." in done.stderr
    assert lesson_files(project) == []
    filled = done.stdout.replace("severity:", "severity: low").replace("root_cause:", "root_cause: logic_error")
    text = project.read(project.json("capture", "-", stdin=filled)["path"])
    for said in ("ZeroDivisionError: division by zero", "`shop/cart.py`", fix[:7]):
        assert said in text
    assert "<!--" not in text
    assert "Why This Works" not in text


def test_an_agent_gets_the_draft_and_its_gaps_and_flags_fill_them(project, fix):
    answer = project.json("capture", "--from-git", "HEAD~..HEAD", code=1)
    assert (answer["missing"], answer["draft"]["commits"]) == (["severity", "root_cause"], [fix])
    assert project.json("capture", "--from-git", fix, "--print-draft") == {"draft": answer["draft"]}
    path = project.json("capture", "--from-git", fix, *GAPS)["path"]
    assert frontmatter(project.read(path))["module"] == "cart"


def test_a_harness_debug_note_is_a_source(project):
    project.write("shop/cart.py", "")
    note = "# Debug: Empty cart crashes\n\nError: ZeroDivisionError\n\n## Resolution\n\nFix: guard `shop/cart.py`.\n"
    project.write(".harness/debug/active/cart.md", note)
    text = project.read(project.json("capture", "--from-debug")["path"])
    assert "# Empty cart crashes" in text
    assert "ZeroDivisionError" in text


def test_a_transcript_is_a_source(project, tmp_path):
    steps = [
        ("Bash", {"command": "pytest"}, "Exit code 1\nE   KeyError: 'sku'", True),
        ("Edit", {"file_path": "shop/cart.py", "old_string": "row['sku']", "new_string": "row.get('sku')"}, "", False),
        ("Bash", {"command": "pytest"}, "1 passed", False),
    ]
    lines = []
    for number, (name, given, result, failed) in enumerate(steps):
        call = {"type": "tool_use", "id": f"t{number}", "name": name, "input": given}
        answer = {"type": "tool_result", "tool_use_id": f"t{number}", "content": result, "is_error": failed}
        for role, part in (("assistant", call), ("user", answer)):
            lines.append(json.dumps({"type": role, "message": {"role": role, "content": [part]}}))
    (tmp_path / "talk.jsonl").write_text("\n".join(lines))
    text = project.read(project.json("capture", "--from-transcript", tmp_path / "talk.jsonl", *GAPS)["path"])
    assert "KeyError: 'sku'" in text
    assert "row.get('sku')" in text


def test_what_a_model_adds_to_an_unread_draft_waits_as_a_proposal(project, fix):
    reply = {"cause": "It divides by the count.", "severity": "low", "root_cause": "logic_error"}
    reply |= {"tried": "", "prevention": "", "tags": []}
    model = {"HARDWON_MODEL_COMMAND": shlex.join([sys.executable, "-c", f"print({json.dumps(reply)!r})"])}
    outcome = project.json("capture", "--from-git", fix, "--complete", env=model)
    assert outcome["kind"] == "proposal"
    assert "It divides by the count." in project.read(outcome["path"])
    assert lesson_files(project) == []


def test_a_piped_draft_is_kept_when_the_model_fails_to_complete_it(project):
    failing = {"HARDWON_MODEL_COMMAND": shlex.join([sys.executable, "-c", "raise SystemExit(3)"])}
    gapped = json.dumps(DEADLOCK | {"root_cause": "", "tried": "API_KEY=q7Zk3b9Xw2Lr5T"})
    done = project.run("capture", "-", "--complete", "--module", "pool", stdin=gapped, env=failing, code=1)
    kept = re.search(r"Take it up with: hardwon capture (\S+)", done.stderr)[1]
    assert "q7Zk3b9Xw2Lr5T" not in Path(kept).read_text()
    text = project.read(project.json("capture", kept, "--root-cause", "logic_error")["path"])
    assert (frontmatter(text)["module"], DEADLOCK["solution"] in text) == ("pool", True)
    whole = project.run("capture", "-", "--complete", stdin=json.dumps(AGAIN | {"route": "personal"}), env=failing)
    assert "your draft" not in whole.stderr
