import datetime

import pytest
import yaml

from hardwon.documents import dates, splice
from hardwon.documents.frontmatter import Frontmatter
from hardwon.workspace.errors import HardwonError


def read(front):
    return Frontmatter(f"---\n{front}\n---\n\nBody\n")


def faults(front):
    return [(fault.code, fault.line + 1) for fault in front.faults]


@pytest.mark.parametrize(
    ("typed", "values", "fault"),
    [
        ("title: TypeError: bad operand", {"title": "TypeError: bad operand"}, ("unquoted-colon", 2)),
        ("related_pr: PR #685", {"related_pr": "PR #685"}, ("value-cut", 2)),
        ("related_pr: #685", {"related_pr": "#685"}, ("value-cut", 2)),
        ("title: [WIP] Slow start", {"title": "[WIP] Slow start"}, ("reserved-start", 2)),
        ("title: 'It's slow'", {"title": "'It's slow'"}, ("reserved-start", 2)),
        ("title: First line\n  then: a colon", {"title": "First line then: a colon"}, ("unquoted-colon", 2)),
        ("meta:\n  deep:\n    pr: PR #7", {"meta": {"deep": {"pr": "PR #7"}}}, ("value-cut", 4)),
        ("cases:\n  - id: 1\n    error: E: x", {"cases": [{"id": "1", "error": "E: x"}]}, ("unquoted-colon", 4)),
        ("tags: [@acme/ui, fine]", {"tags": ["@acme/ui", "fine"]}, ("reserved-start", 2)),
        ("tags: [fine, PR #7]", {"tags": ["fine", "PR #7"]}, ("value-cut", 2)),
        ("tags:\n\t- tabbed", {"tags": ["tabbed"]}, ("yaml-invalid", 3)),
        ("module: core\ntitle:Tight", {"module": "core", "title": "Tight"}, ("yaml-invalid", 3)),
        ("title: red \x1b[31m", {"title": "red \x1b[31m"}, ("control-character", 2)),
        ("module: a\nmodule: b", {"module": "b"}, ("duplicate-key", 3)),
        ("title: Kept\ntags: [a, b", {"title": "Kept", "tags": ["a", "b"]}, ("yaml-invalid", 3)),
    ],
)
def test_a_value_that_yaml_would_garble_is_read_as_typed_and_noted(typed, values, fault):
    front = read(typed)
    assert (front.values, faults(front)) == (values, [fault])


@pytest.mark.parametrize(
    ("item", "code"),
    [
        ("fails on #12 only", "value-cut"),
        ("`flush` hangs", "reserved-start"),
        ("@acme/ui breaks", "reserved-start"),
        ("*.py is skipped", "reserved-start"),
        ("[warn] disk is full", "reserved-start"),
        ("[warn]", "reserved-start"),
        ('"x" then text', "reserved-start"),
        ("note: slow", "item-mapping"),
    ],
)
def test_a_list_item_stays_text(item, code):
    front = read(f"symptoms:\n  - first\n  - {item}")
    assert (front.texts("symptoms"), faults(front)) == (["first", item], [(code, 4)])


@pytest.mark.parametrize(
    "sound",
    [
        "url: https://example.com/a#b",
        "title: C# at 12:30",
        "title: 'quoted: #1'  # a comment",
        "base: &base\n  a: x\nother: *base",
        "note: |\n  key: value #kept\n  - `as is`",
        "guards:\n  - regex: 'a: #b'\n    paths: ['*.py']",
        "# a comment\n\nlinks:\n- name: one\n- name: two",
        "{title: Braces, tags: [a]}",
        '{\n  "title": "JSON",\n  "tags": ["a"]\n}',
    ],
)
def test_sound_yaml_has_no_faults_and_means_what_pyyaml_says(sound):
    front = read(sound)
    assert (front.values, front.faults) == (yaml.safe_load(sound + "\n"), [])


def test_nothing_becomes_a_number_a_date_or_a_boolean():
    assert read("tags: [2025-10-24, 3.10, true, no]").values == {"tags": ["2025-10-24", "3.10", "true", "no"]}


def test_a_comment_after_a_closed_list_value_is_a_comment():
    front = read("severity: high  # agreed in review")
    assert (front.values, front.faults) == ({"severity": "high"}, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("----\n{}---\n", ("delimiter-wrong", 1)),
        ("---\n{}---extra\n", ("delimiter-wrong", 4)),
        ("—\n{}---\n", ("delimiter-wrong", 1)),
        ("---\n{}", ("delimiter-unclosed", 1)),
        ("{}---\n", ("delimiter-missing", 1)),
        ("\n\n---\n{}---\n", ("delimiter-late", 3)),
        ("# A title\n\n---\n{}---\n", ("delimiter-late", 3)),
    ],
)
def test_a_wrong_delimiter_is_named_and_loses_neither_fields_nor_body(text, fault):
    front = Frontmatter(text.format("title: Slow\nmodule: core\n") + "\n## Problem\n\nNote: prose\n\n---\n\nMore\n")
    assert (front.values, faults(front)) == ({"title": "Slow", "module": "core"}, [fault])
    assert front.body.endswith("\n## Problem\n\nNote: prose\n\n---\n\nMore\n")


@pytest.mark.parametrize("text", ["", "# Title\n\n---\n\nNote: prose\n\n---\n", "---\n\nA rule, then prose.\n"])
def test_a_horizontal_rule_is_not_frontmatter(text):
    front = Frontmatter(text)
    assert (front.block, front.faults, front.body) == (None, [], text)


@pytest.mark.parametrize("typed", ["24/10/2025", "10/24/2025", "Oct 24, 2025", "2025-10-24T09:00Z", "2025年10月24日"])
def test_dates_are_understood_as_people_type_them(typed):
    assert dates.parse_date(typed) == datetime.date(2025, 10, 24)


@pytest.mark.parametrize(("typed", "readings"), [("03/04/2025", 2), ("2025-02-30", 0), ("last week", 0)])
def test_a_date_is_never_guessed(typed, readings):
    assert (dates.parse_date(typed), len(dates.possible_dates(typed))) == (None, readings)


CUSTOM = "---\n# ours\nticket:   OPS-1\nseverity: low  # agreed\ntags: [a]  # few\nsymptom:\n- one\n---\n\nBody\n"


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda text: splice.set_field(text, "severity", "high"), "low  #", "high  #"),
        (lambda text: splice.set_field(text, "status", "stale"), "- one\n", "- one\nstatus: stale\n"),
        (lambda text: splice.extend_field(text, "tags", ["3.10"]), "[a]", '[a, "3.10"]'),
        (lambda text: splice.extend_field(text, "symptoms", ["E: x"]), "- one\n", '- one\n- "E: x"\n'),
        (lambda text: splice.remove_field(text, "ticket"), "ticket:   OPS-1\n", ""),
    ],
)
def test_an_edit_keeps_custom_keys_and_comments(edit, old, new):
    assert edit(CUSTOM) == CUSTOM.replace(old, new)


def test_frontmatter_in_braces_is_not_edited():
    with pytest.raises(HardwonError, match="cannot be edited in place"):
        splice.set_field("---\n{title: A, module: b}\n---\n", "module", "c")
