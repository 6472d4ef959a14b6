import codecs
import datetime
import json

import pytest

from hardwon.upkeep.stats import gather_stats
from hardwon.upkeep.stats.builds import METRICS

ZEROS = dict.fromkeys(("needs_context_spec", "iteration_cap_spec", "blocked_spec", "c7_rejections"), 0)


def gate(**keys):
    return {"epic": "e", "source": "gate", "open_questions": 1} | ZEROS | keys


def baseline(**keys):
    return gate(source="baseline", **keys)


def as_lines(*records):
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in records)


def builds(project, *records, last=None):
    project.write(METRICS, as_lines(*records))
    return gather_stats(project.workspace, last)["builds"]


def test_an_empty_repository_is_a_valid_answer(project):
    assert project.json("stats")["builds"] is None
    project.write(".specture/conventions.md", "")
    said = project.run("stats").stdout
    assert "No lessons yet" in said
    assert "No build metrics yet" in said


def test_lessons_are_counted_by_category_age_and_status(project):
    for days in (30, 31, 365, 366):
        path = project.lesson(f"day-{days}", front="status: stale\n" if days == 31 else "")
        project.write(
            path, project.read(path).replace("2025-03-14", f"{datetime.date.today() - datetime.timedelta(days)}")
        )
    project.write("docs/solutions/ui-bugs/bare.md", "# No frontmatter\n\nIt broke.\n")
    lessons = gather_stats(project.workspace)["lessons"]
    assert lessons["by_category"] == {"runtime-errors": 4, "ui-bugs": 1}
    assert lessons["by_age"] == {"30d": 1, "90d": 1, "180d": 0, "365d": 1, "older": 1, "undated": 1}
    assert lessons["by_status"] == {"active": 4, "stale": 1}


def test_captures_and_recalls_show_up_and_the_log_holds_no_query(project, isolated):
    used = project.lesson("pool", problem="PoolExhaustedError: no connection is free")
    unused = project.lesson("fonts")
    draft = {"title": "Again", "problem": "It came back in the nightly job.", "solution": "Close each cursor."}
    project.run("capture", "-", "--into", used, "--on-duplicate", "append", stdin=json.dumps(draft))
    project.run("recall", "PoolExhaustedError: no connection is free")
    before = project.snapshot()

    lessons = project.json("stats")["lessons"]
    assert [(each["path"], each["occurrences"]) for each in lessons["repeats"]] == [(used, 2)]
    assert [(each["path"], each["recalls"]) for each in lessons["most_recalled"]] == [(used, 1)]
    assert lessons["never_recalled"] == [unused]
    assert f"Never recalled here: 1\n  {unused}" in project.run("stats").stdout
    assert project.snapshot() == before
    [log] = isolated.rglob("recalls.jsonl")
    assert json.loads(log.read_text()) | {"ts": ""} == {"ts": "", "paths": [used], "via": "recall"}


SPEC, QUIET = "reviewer_rejected_major_spec_defect", gate(open_questions=0)


@pytest.mark.parametrize(
    ("records", "codes"),
    [
        ([baseline()], ["no-gate"]),
        ([gate(source=None)], ["no-baseline"]),
        ([baseline(blocked_spec=1, iteration_cap_spec=1), gate(needs_context_spec=1)], ["gate-works"]),
        ([baseline(), *[QUIET] * 4, gate()], ["no-questions"]),
        ([baseline(), *[QUIET] * 3, gate()], ["inspect"]),
        ([baseline(), QUIET | {"review_questions": 2}], ["no-questions"]),
        ([baseline(), QUIET | {"review_questions": 2, "batch_id": "b"}], ["inspect"]),
        ([baseline(**{SPEC: 1}), gate(**{SPEC: 2})], ["inspect", "validate-per-spec"]),
        ([baseline(**{SPEC: 1}), gate(**{SPEC: 1})], ["inspect", "may-merge"]),
        ([baseline(), gate(c7_rejections=2), gate()], ["inspect", "wrong-citations"]),
        ([baseline(), gate(c7_rejections=1, gate_rounds=3), gate(gate_rounds=2)], ["inspect"]),
        ([baseline(), gate(gate_rounds=3)], ["inspect", "many-rounds"]),
        ([baseline(), gate(planner_redispatch_after_approved=1), *[gate()] * 9], ["inspect", "plans-reopened"]),
        ([baseline(tokens={"input": 10}), gate(tokens={"input": 6, "output": 5})], ["inspect", "token-cost"]),
        ([baseline(tokens=None), gate(tokens={"input": 6, "output": 5})], ["inspect"]),
    ],
)  # fmt: skip
def test_each_condition_has_its_reading(project, records, codes):
    assert [reading["code"] for reading in builds(project, *records)["readings"]] == codes


def test_means_skip_nulls_and_have_two_decimals(project):
    found = builds(project, gate(specs=1), gate(specs="1"), gate(specs=0), gate(specs=None), {"kind": "compliance"})
    assert (found["gate"]["epics"], found["gate"]["means"]["specs"]) == (4, 0.67)
    assert found["gate"]["means"]["tokens"] is None
    assert project.notes == []


def test_last_limits_the_epics_and_keeps_the_baseline(project):
    found = builds(project, baseline(blocked_spec=2), gate(blocked_spec=9), gate(epic="new"), last=1)
    assert [epic["epic"] for epic in found["epics"]] == ["new"]
    assert found["readings"][0]["text"].endswith("fell from 2.00 to 0.00 per epic.")
    assert "the last 1 of 3 epics" in project.run("stats", "--last", 1).stdout
    project.run("stats", "--last", 0, code=2)


def test_a_malformed_line_is_reported_by_number_and_skipped(project):
    found = builds(project, gate(), "", '{"epic": "torn', "[1]", "{}", gate(specs="many"), "[" * 10_000, gate())
    assert (found["total_epics"], found["malformed_lines"]) == (2, [3, 4, 5, 6, 7])
    assert f"{METRICS}:6: specs is not a number" in project.run("stats").stderr


@pytest.mark.parametrize(
    "saved",
    [
        lambda one, two: codecs.BOM_UTF8 + one.encode() + codecs.BOM_UTF8 + two.encode(),
        lambda one, two: (one + two).encode("utf-16"),
        lambda one, two: one.encode() + two.encode("utf-16-le"),
    ],
    ids=["notepad", "powershell", "appended by powershell"],
)
def test_metrics_saved_on_windows_read_like_any_other(project, saved):
    records = [baseline(), gate(epic=" ".join(["a long name"] * 9))]
    clean = builds(project, *records, "oops")
    project.write(
        METRICS, saved(*(text.replace("\n", "\r\n") for text in (as_lines(records[0]), as_lines(records[1], "oops"))))
    )
    assert gather_stats(project.workspace)["builds"] == clean


def test_an_epics_name_cannot_drive_the_terminal(project):
    builds(project, gate(epic="a\x1b[2Jb"))
    assert "a\\x1b[2Jb" in project.run("stats").stdout


def test_metrics_outside_the_repository_are_not_read(project, tmp_path):
    (tmp_path / "private.jsonl").write_text(as_lines(gate()))
    (project.root / METRICS).parent.mkdir(parents=True)
    (project.root / METRICS).symlink_to(tmp_path / "private.jsonl")
    assert gather_stats(project.workspace)["builds"] is None
