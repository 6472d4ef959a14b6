"""`hardwon refresh` as people and agents run it."""

import json
import shlex
import sys

import pytest

from tests import faults
from tests.terminal import converse
from tests.upkeep.aging import SUCCESSOR, prose


def test_the_report_fits_its_size(repo):
    paths = repo.of_every_kind()
    detail = repo.run("refresh", "charges").stdout
    assert "| def charge_card(order):" in detail
    assert "Open question:" in detail
    grouped = repo.run("refresh").stdout
    assert all(path in grouped for path in paths.values())
    assert "Replace (1)" in grouped
    assert "Area" not in grouped
    for number in range(3):
        repo.citing(f"more-{number}", "Mend it.")
    triage = repo.run("refresh").stdout
    assert [line.split() for line in triage.split("\n")[:2]] == [
        ["Area", "Keep", "Update", "Consolidate", "Replace", "Delete"],
        ["runtime-errors", "5", "1", "1", "1", "1"],
    ]


def test_json_has_the_evidence_and_apply_without_a_terminal_asks_nothing(repo):
    repo.of_every_kind()
    [lesson] = repo.json("refresh", "moved")["lessons"]
    assert (lesson["outcome"], lesson["confidence"], lesson["questions"]) == ("update", "high", [])
    assert lesson["evidence"][0]["moved_to"] == "src/post/mail.py"
    done = repo.run("refresh", "--apply")
    assert "Applied: 4" in done.stdout
    assert "Recommended: 1" in done.stdout
    assert "--headless" in done.stderr


def test_a_lessons_escapes_stay_text(repo):
    repo.lesson("evil", "Red \x1b[31m alert")
    assert "Red \\x1b[31m alert" in repo.run("refresh").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--outcome keep", "Name it"),
        ("one --into two", "go with --outcome"),
        ("--commit", "goes with --apply"),
        ("zebra --outcome keep", "no lesson is called 'zebra'"),
        ("one --outcome consolidate --into one", "into itself"),
        ("one --outcome replace --successor none.yaml", "none.yaml: cannot be read"),
        ("one --outcome replace --draft", "needs a model"),
    ],
)
def test_a_wrong_call_names_its_cause(repo, args, cause):
    repo.lesson("one")
    assert cause in repo.run("refresh", *args.split(), code=2).stderr


def test_a_refusal_exits_1(repo):
    repo.lesson("one")
    assert "git does not hold it" in repo.run("refresh", "one", "--outcome", "delete", code=1).stdout


def test_a_terminal_asks_before_a_replace_and_takes_a_draft(repo, tmp_path):
    paths = repo.of_every_kind()
    (draft := tmp_path / "draft.json").write_text(json.dumps(SUCCESSOR))
    dialogue = [
        ("Choose 1 to", ""),
        ("Choose 1 to", "1"),
        ("The draft's file", "missing.json"),
        ("Choose 1 to", "1"),
        ("The draft's file", str(draft)),
        ("Choose 1 to", "1"),
    ]
    code, screen = converse(repo, ["refresh", "--apply"], dialogue)
    assert code == 0
    assert "1. Replace it with a draft from a file (recommended)" in screen
    assert "Applied: 4" in screen
    assert not repo.has(paths["replace"])


def test_a_terminal_asks_before_a_doubtful_delete_and_an_unclear_canonical(repo):
    doubtful = repo.citing("faxes", "Call `send_fax()` before `add_item()`.")
    words = [f"word{number}x" for number in range(60)]
    first = repo.lesson("one", problem="A.\n\n" + " ".join(words))
    second = repo.lesson("two", problem="B.\n\n" + " ".join(reversed(words)) + " and more")
    repo.commit()
    repo.remove("legacy")
    _, screen = converse(repo, ["refresh", "--apply"], [("Choose 1 to", "1"), ("Choose 1 to", "2")])
    assert "1. Delete it (recommended)" in screen
    assert [repo.has(path) for path in (doubtful, first, second)] == [False, True, False]


def test_a_faint_overlap_shows_both_titles_and_recommends_keeping_both(repo):
    for title in ("One", "Two"):
        repo.lesson(title.lower(), problem=f"Broke.\n\n{prose('subject', 52)} {prose(title, 36)}")
    repo.commit()
    _, screen = converse(repo, ["refresh", "--apply"], [("Choose 1 to", "1")])
    assert "\n  Two\n" in screen
    assert "The other: One" in screen
    assert "1. Keep both, and remember that (recommended)" in screen
    assert repo.refresh().recommended == []


def test_saved_reports_neither_hide_drift_nor_count_as_links(repo):
    repo.of_every_kind()
    before = repo.json("refresh")
    repo.run("report", "--out", "page.html")
    repo.write("refresh.json", json.dumps(before))
    for form in ("json", "sarif"):
        repo.write(f"check.{form}", repo.run("check", "--drift", "--format", form).stdout)
    assert "charge_card" in repo.drift()
    assert repo.json("refresh") == before


def test_a_model_drafts_the_successor_from_the_evidence(repo, tmp_path):
    repo.of_every_kind()
    reply = dict.fromkeys(("tried", "cause", "prevention"), "") | {"tags": []} | SUCCESSOR
    script = f"import sys\nassert 'def enqueue_charge' in sys.stdin.read()\nprint({json.dumps(reply)!r})"
    env = {"HARDWON_MODEL_COMMAND": shlex.join([sys.executable, "-c", script])}
    [action] = repo.json("refresh", "charges", "--outcome", "replace", "--draft", env=env)["applied"]
    assert "enqueue_charge" in repo.read(action["into"])
    assert not repo.has(action["path"])


def test_a_kill_leaves_every_file_whole_and_the_next_run_finishes(repo):
    paths = repo.of_every_kind()
    old = repo.snapshot()
    repo.refresh()
    new = repo.snapshot()
    faults.restore(repo, old)
    for step in faults.kill_steps(repo, "refresh", "--apply", "--headless", count=6):
        assert faults.run_killed(repo, "refresh", "--apply", "--headless", step=step)
        faults.assert_whole(repo, old, new)
        assert repo.has(paths["consolidate"]) or "Sundays" in repo.read(paths["canonical"])
        repo.refresh()
        faults.assert_whole(repo, new)


def test_an_interrupted_replace_is_finished_without_a_second_successor(repo):
    old = repo.of_every_kind()["replace"]
    text, args = repo.read(old), ("refresh", old, "--outcome", "replace", "--successor", "-")
    repo.run(*args, stdin=json.dumps(SUCCESSOR))
    finished = repo.snapshot()
    repo.write(old, text)
    repo.run(*args, stdin=json.dumps(SUCCESSOR))
    assert repo.snapshot() == finished


@pytest.mark.parametrize("run", [faults.run_on_full_disk, faults.run_read_only])
def test_a_disk_that_takes_nothing_costs_nothing(repo, run):
    repo.of_every_kind()
    before = repo.snapshot()
    done = run(repo, "refresh", "--apply", "--headless")
    assert done.returncode == 2
    assert "cannot be written" in done.stderr
    assert repo.snapshot() == before


def test_a_successor_written_in_the_form_leaves_its_hints_behind(repo):
    old = repo.of_every_kind()["replace"]
    form = repo.run("capture", "-", "--print-draft", stdin=json.dumps(SUCCESSOR)).stdout
    assert "<!--" in form
    repo.run("refresh", old, "--outcome", "replace", "--successor", "-", stdin=form)
    assert not repo.has(old)
    assert [path for path, data in repo.snapshot().items() if b"<!--" in data] == []
