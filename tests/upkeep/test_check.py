import re

import pytest
import yaml
from hypothesis import given

from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.check import check, run_check
from hardwon.upkeep.check.codes import CODES
from hardwon.upkeep.check.rules import Rules, repaired
from hardwon.workspace import parallel
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import to_json
from tests.documents.saved import SAVED
from tests.documents.typed import examples, frontmatters, values
from tests.project import ROOT

PATH = "docs/solutions/ui-bugs/flicker.md"
GOOD = """\
---
title: Flicker
date: 2025-10-24
category: ui-bugs
module: menu
component: menu
problem_type: ui_bug
severity: high
symptoms:
  - It flickers
root_cause: async_timing
resolution_type: code_fix
tags: [css, python-3.10]
---

# Flicker

## Problem

Prose: with PR #1.
"""
HARNESS = """\
---
module: menu
tags: []
problem_type: any phrase
last_updated: '2025-10-24'
track: bug-track
category: ui-bugs
---
# Flicker
"""
C31 = """\
---
date: 2025-10-24
compound_score: 24
category: api
problem_type: any
track: bug
tags: [a]
status: active
---
# A
"""
PATHS = {HARNESS: "docs/solutions/bug-track/ui-bugs/a.md", C31: "memory/solutions/2025-10-24-a.md", GOOD: PATH}

# What a good lesson has, what was typed instead, the finding and its line, and what --fix makes of it.
CASES = [
    ("---\ntitle", "title", "delimiter-missing", 1, None),
    ("---\ntitle", "----\ntitle", "delimiter-wrong", 1, "---\ntitle"),
    ("---\n\n", "---extra\n\n", "delimiter-wrong", 14, None),
    ("---\n\n", "\n", "delimiter-unclosed", 1, None),
    ("---\ntitle", "\n---\ntitle", "delimiter-late", 2, "---\ntitle"),
    ("---\ntitle", "# Above\n---\ntitle", "delimiter-late", 2, None),
    ("3.10]", "3.10", "yaml-invalid", 13, None),
    ("css, python", "css,\n  why?, python", "reserved-start", 13, 'css,\n  "why?", python'),
    ("  - It", "\t- It", "yaml-invalid", 10, "  - It"),
    ("module: menu", "module: menu\nmodule: bar", "duplicate-key", 6, None),
    ("\ntags", "\nmeta:\n  pr: a\n  pr: b\ntags", "duplicate-key", 15, None),
    ("e: Flicker", "e: TypeError: bad operand", "unquoted-colon", 2, 'e: "TypeError: bad operand"'),
    ("\ntags", "\nrelated_pr: PR #685\ntags", "value-cut", 13, '\nrelated_pr: "PR #685"\ntags'),
    ("\ntags", "\nmeta:\n  pr: PR #685\ntags", "value-cut", 14, '\nmeta:\n  pr: "PR #685"\ntags'),
    ("It flickers", "fails on #12 only", "value-cut", 10, '"fails on #12 only"'),
    ("It flickers", "`menu` flickers", "reserved-start", 10, '"`menu` flickers"'),
    ("It flickers", '"x" isn\'t C:\\y', "reserved-start", 10, "'\"x\" isn''t C:\\y'"),
    ("It flickers", "note: slow", "item-mapping", 10, '"note: slow"'),
    ("It flickers", "red \x1b[31m", "control-character", 10, '"red \\u001b[31m"'),
    ("\ntags", "\nguards:\n  - command: make\ntags", "guard-invalid", 14, None),
    ("severity: high\n", "", "field-missing", 1, None),
    ("severity: high", "severity:", "field-missing", 8, None),
    ("date:", "created:", "field-name", 3, None),
    ("high", "P1", "value-unknown", 8, None),
    ("high", "High", "value-case", 8, "high"),
    ("high", "high  # agreed in review", "value-comment", 8, None),
    ("python-3.10", "3.10", "value-type", 13, '"3.10"'),
    ("[css, python-3.10]", "css, html", "list-expected", 13, "[css, html]"),
    ("\n  - It flickers", " Slow, then dead", "list-expected", 9, "\n  - Slow, then dead"),
    ("  - It flickers\n", "  - It flickers\n" * 6, "list-size", 9, None),
    ("css", "CSS", "tag-form", 13, "css"),
    ("css", "deleteBackward", "tag-form", 13, None),
    ("2025-10-24", "24/10/2025", "date-format", 3, "2025-10-24"),
    ("2025-10-24", "Oct 24, 2025", "date-format", 3, "2025-10-24"),
    ("2025-10-24", "2025-10-24T09:00Z", "date-format", 3, "2025-10-24"),
    ("2025-10-24", "2025-10-24 (revised)", "date-format", 3, None),
    ("2025-10-24", "03/04/2025", "date-ambiguous", 3, None),
    ("2025-10-24", "2025-02-30", "date-invalid", 3, None),
    ("type: ui_bug", "type: logic_error", "folder-wrong", 4, None),
    ("2025-10-24", "YYYY-MM-DD", "placeholder", 3, None),
    ("Prose: with PR #1.", "[Describe the problem]", "placeholder", 20, None),
    ("PR #1", "[another](../ui-bugs/gone.md)", "link-broken", 20, None),
    ("\ntags", "\nrelated: [docs/solutions/gone.md]\ntags", "link-broken", 13, None),
    ("#1.\n", "\n\n## Related\n\n- `docs/solutions/gone.md`\n", "link-broken", 24, None),
    ("PR #1", "API_KEY=hunter2", "secret", 20, None),
]


def found(project, *paths, **options):
    return [(finding.code, finding.line) for finding in check(project.workspace, paths, **options)]


@pytest.mark.parametrize(("good", "typed", "code", "line", "mended"), CASES, ids=[case[2] for case in CASES])
def test_a_flaw_is_one_finding_and_is_repaired_only_if_that_is_mechanical(project, good, typed, code, line, mended):
    project.write(PATH, GOOD.replace(good, typed))
    [finding] = check(project.workspace)
    assert (finding.path, finding.code, finding.line, finding.fixable) == (PATH, code, line, mended is not None)
    assert finding.fix
    report = run_check(project.workspace, fix=True)
    assert project.read(PATH) == GOOD.replace(good, typed if mended is None else mended)
    assert (report.fixed, report.findings) == (([], [finding]) if mended is None else ([PATH], []))


def test_a_byte_order_mark_that_breaks_the_yaml_is_named_as_the_invisible_cause(project):
    project.write(PATH, GOOD.replace("  - It flickers", "\ufeff - It flickers"))
    assert found(project) == [("invisible-text", 10), ("yaml-invalid", 11)]
    assert run_check(project.workspace, fix=True).findings == []


@pytest.mark.parametrize("text", PATHS, ids=["harness", "c31", "autolearn"])
def test_a_clean_lesson_has_no_findings_and_is_not_touched(project, text):
    file = project.root / project.write(PATHS[text], text)
    before = file.stat()
    assert run_check(project.workspace, fix=True).findings == []
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize(
    ("text", "good", "typed", "finding"),
    [
        (HARNESS, "'2025-10-24'", "2025-10-24", ("date-format", 5)),
        (HARNESS, "[]", "[404]", ("value-type", 3)),
        (HARNESS, "y: ui-bugs", "y: dx", ("value-unknown", 7)),
        (HARNESS, "# Flicker", "Text", ("field-missing", 1)),
        (C31, "e: 24", "e: 700", ("value-unknown", 3)),
        (C31, "active", "done", ("value-unknown", 8)),
    ],
    ids=range(6),
)
def test_each_lesson_is_held_to_the_dialect_of_its_layout(project, text, good, typed, finding):
    project.lesson("one")
    project.lesson("two")
    project.write(PATHS[text], text.replace(good, typed))
    assert found(project) == [finding]


def test_the_dialect_picks_the_rules_and_the_track_the_fields(project):
    project.write(PATH, GOOD.replace("async_timing", "own words").replace("title: Flicker\n", ""))
    knowledge = re.sub(r"(?s)symptoms.*code_fix\n", "", GOOD).replace("ui-bugs", "conventions")
    project.write("docs/solutions/conventions/a.md", knowledge.replace("ui_bug", "convention"))
    assert found(project, dialect="autolearn") == [("field-missing", 1), ("value-unknown", 10)]
    assert found(project, dialect="compound") == []


def test_examples_in_code_and_allowed_secrets_are_not_findings(project):
    project.write("hardwon.toml", 'allow = ["hunter2"]')
    shown = "```\n[a](gone.md)\nTODO\n```\n\nAs in `docs/solutions/gone.md`, [me](flicker.md), API_KEY=hunter2\n"
    project.write(PATH, GOOD + shown)
    assert found(project) == []


def test_a_file_that_cannot_be_read_or_has_no_frontmatter_does_not_stop_the_rest(project):
    project.write("docs/solutions/a.md", f"---\nx: {'[' * 10_000}\n---\n")
    project.write("docs/solutions/b.md", "# Bare\n")
    project.write(PATH, GOOD.replace("high", "High"))
    report = run_check(project.workspace, fix=True)
    assert [(each.code, each.severity) for each in report.findings] == [
        ("unreadable", "error"),
        ("frontmatter-missing", "warning"),
    ]
    assert report.fixed == [PATH]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_lesson_from_windows_gets_the_same_findings_and_keeps_its_form(project, save):
    project.write(PATH, save(GOOD.replace("It flickers", "Café #2").replace("high", "High")))
    assert found(project) == [("value-case", 8), ("value-cut", 10)]
    run_check(project.workspace, fix=True)
    assert project.snapshot() == {PATH: save(GOOD.replace("It flickers", '"Café #2"'))}


def test_paths_and_codes_narrow_the_check_and_the_repairs(project):
    other = project.lesson("other", front="tags: [CSS]\n")
    project.write(PATH, GOOD.replace("high", "High").replace("2025-10-24", "Oct 24, 2025"))
    assert found(project, "docs/solutions/runtime-errors") == found(project, other) == [("tag-form", 13)]
    assert [each.code for each in run_check(project.workspace, ignore=["date,tag-form"]).findings] == ["value-case"]
    assert run_check(project.workspace, fix=True, only=["date"]).fixed == [PATH]
    assert project.read(PATH) == GOOD.replace("high", "High")
    with pytest.raises(HardwonError, match="Did you mean tag-form"):
        run_check(project.workspace, only=["tag-from"])


def test_drift_is_looked_for_only_when_asked(project):
    project.write("src/menu.py", "def draw_menu():\n    pass\n")
    project.write(PATH, GOOD.replace("PR #1", "`src/menu.py`"))
    project.commit(date="2025-10-24T12:00:00")
    project.git("mv", "src/menu.py", "src/navigation.py")
    project.commit(date="2025-12-24T12:00:00")
    report = run_check(project.workspace, drift=True)
    assert (found(project), found(project, drift=True)) == ([], [("drift-path", 20)])
    assert to_json(report)["drift"][0]["moved_to"] == "src/navigation.py"


@pytest.mark.parametrize("interpreter", [parallel.sys.executable, "false"], ids=["working", "failing"])
def test_several_processes_give_what_one_does(project, monkeypatch, interpreter):
    for number in range(7):
        project.lesson(f"n{number}", front=f"related_pr: PR #{number}\n")
    alone = run_check(project.workspace, fix=True, dry_run=True)
    monkeypatch.setattr(parallel, "_cores", lambda: 2)
    monkeypatch.setattr(parallel, "_MIN_SHARE", 1)
    monkeypatch.setattr(parallel, "_MAX_SHARE", 2)
    monkeypatch.setattr(parallel.sys, "executable", interpreter)
    assert run_check(project.workspace, fix=True, dry_run=True) == alone
    assert len(alone.fixed) == 7


def test_the_manual_lists_every_code_with_its_severity():
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| (error|warning) ", (ROOT / "docs/check.md").read_text(encoding="utf-8"))
    assert dict(rows) == {name: code.severity for name, code in CODES.items()}


@pytest.fixture
def fix(project):
    rules = Rules(Lessons(project.workspace), [PATH])
    return lambda text: repaired(Lesson(Document(PATH, text), "docs/solutions"), rules, frozenset(CODES))


@examples
@given(typed=frontmatters)
def test_fix_is_idempotent_and_loses_nothing(fix, typed):
    body = "---\n\n# Body: PR #1\n"
    text = f"---\nfirst: field\n{typed}{body}"
    before, after = Document(PATH, text).front, fix(text)
    assert fix(after.text).text == after.text
    assert after.text.endswith(body)
    assert after.document.front.values.keys() == before.values.keys()
    for key in before.values.keys() - {"date"}:
        old, new = before.values[key], after.document.front.values[key]
        assert new == old or (key in ("tags", "symptoms", "severity") and letters(new) == letters(old))


def letters(value):
    """What a change of case, or from a lone value to a list, keeps."""
    return re.sub(r"[\s,]", "", "".join(value).lower())


@examples
@given(value=values)
def test_after_fix_pyyaml_reads_a_value_exactly_as_it_was_typed(fix, value):
    typed = f"Saw {value}"
    text = fix(f"---\ntitle: {typed}\nsymptoms:\n  - `x` {value}\nmeta:\n  note: {typed}\n---\n").text
    read = yaml.safe_load(text.removeprefix("---\n").removesuffix("---\n"))
    assert read == {"title": typed, "symptoms": [f"`x` {value}"], "meta": {"note": typed}}


def test_fix_passes_over_a_file_with_conflict_markers(project):
    clean, conflicted = "docs/solutions/a.md", "docs/solutions/b.md"
    text = "---\ntitle: Error: no\n---\n"
    markers = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n"
    project.write(clean, f"{text}```\n{markers}```\n")
    project.write(conflicted, text + markers)
    report = run_check(project.workspace, fix=True)
    assert (report.fixed, project.read(conflicted)) == ([clean], text + markers)
    assert [(each.code, each.line) for each in report.findings if each.path == conflicted] == [("merge-conflict", 4)]
