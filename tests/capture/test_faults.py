"""Other writers, kills, a full disk and a read-only folder."""

import json
import os
import subprocess
import sys
import threading

import pytest

from hardwon.capture.write.locks import category_lock
from hardwon.documents.dialects import AUTOLEARN, HARNESS
from hardwon.search import Search
from tests.capture.drafts import AGAIN, DEADLOCK, GUIDANCE, capture, frontmatter, lesson_files, use_dialect
from tests.faults import assert_whole, kill_steps, run_killed, run_on_full_disk, run_read_only
from tests.project import HARDWON

HARNESS_LOCK = ".harness/locks/compound-runtime-errors.lock"
HOLDER = """
import sys
from hardwon.capture.write.locks import category_lock
from hardwon.documents.layout import dialect_of
from hardwon.workspace.workspace import Workspace

with category_lock(Workspace(), dialect_of(Workspace()), "runtime-errors", 0):
    print(flush=True)
    sys.stdin.read()
"""
PROBLEMS = [
    ("Invoices round a cent low", "Banker's rounding halves to even.", "Quantize with ROUND_HALF_UP."),
    ("Avatars upload sideways", "Phones record orientation in EXIF.", "Transpose each photo on arrival."),
    ("Newsletter lands in spam", "Our DKIM selector expired.", "Rotate the DNS record yearly."),
    ("Login loops behind proxy", "Cookies were marked insecure.", "Trust X-Forwarded-Proto."),
    ("Calendar skips February", "Adding thirty days overshoots.", "Step by relativedelta months."),
    ("Docker image weighs gigabytes", "Layers kept apt lists.", "Adopt a multistage build."),
    ("Search ignores umlauts", "Collation was binary.", "Migrate columns to unicode_ci."),
    ("Barcode printer jams", "Labels were thicker than specified.", "Order thermal paper."),
]


@pytest.fixture
def holder(project):
    """Another process that holds the lock of runtime-errors, until its stdin is closed."""
    use_dialect(project, "harness")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=project.root, **pipes) as process:
        assert process.stdout.readline()
        yield process


def test_a_second_writer_is_told_the_holder_and_other_categories_go_on(project, holder):
    outcome = capture(project, DEADLOCK)
    assert outcome.action == "refused"
    assert f"process {holder.pid}" in outcome.reason
    assert lesson_files(project) == []
    assert capture(project, GUIDANCE).action == "created"


def test_wait_queues_behind_the_holder(project, holder):
    threading.Timer(0.5, holder.stdin.close).start()
    assert capture(project, DEADLOCK, wait=120).action == "created"


def test_a_killed_holder_leaves_no_lock(project, holder):
    assert project.read(HARNESS_LOCK) == str(holder.pid)
    holder.kill()
    holder.wait()
    assert capture(project, DEADLOCK).action == "created"
    assert HARNESS_LOCK not in project.snapshot()


def test_harnesss_own_lock_is_respected_while_its_process_lives(project):
    project.write(HARNESS_LOCK, str(os.getppid()))
    assert f"process {os.getppid()}" in capture(project, DEADLOCK).reason
    assert project.snapshot() == {HARNESS_LOCK: str(os.getppid()).encode()}


@pytest.mark.parametrize("dialect", [AUTOLEARN, HARNESS])
def test_a_released_lock_leaves_nothing_in_the_work_tree(project, dialect):
    with category_lock(project.workspace, dialect, "runtime-errors", 0):
        assert (HARNESS_LOCK in project.snapshot()) == (dialect is HARNESS)
    assert os.listdir(project.root) == [".git"]


def test_sixteen_racing_captures_give_one_file_per_problem_and_lose_no_append(project, tmp_path):
    kinds = ("runtime_error", "logic_error", "performance_issue", "test_failure")
    drafts = [DEADLOCK | {"problem_type": kinds[n % 4], "tried": f"Attempt number {n} failed."} for n in range(8)]
    for number, (title, cause, solution) in enumerate(PROBLEMS):
        own = {"title": title, "symptoms": [title], "problem": title, "cause": cause, "solution": solution}
        drafts.append(DEADLOCK | own | {"module": f"m{number}", "tried": "", "prevention": "", "tags": []})
    writers = []
    for number, draft in enumerate(drafts):
        (file := tmp_path / f"{number}.json").write_text(json.dumps(draft))
        command = [HARDWON, "capture", file, "--on-duplicate", "append", "--wait", "600", "--json"]
        writers.append(subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
    reader = Search(project.workspace)
    for writer in writers:
        while writer.poll() is None:
            for hit in reader.recall("worker pool deadlocks"):
                assert frontmatter(project.read(hit.path))["title"] == hit.title
            threading.Event().wait(0.1)
    said = [writer.communicate() for writer in writers]
    assert [error for _, error in said if error] + project.notes == []
    outcomes = [json.loads(result) for result, _ in said]
    assert sorted(outcome["action"] for outcome in outcomes) == ["created"] * 9 + ["updated"] * 7
    assert len(lesson_files(project)) == reader.count() == 9
    text = project.read(outcomes[0]["path"])
    assert [number for number in range(8) if text.count(f"Attempt number {number} failed.") != 1] == []


@pytest.mark.parametrize("draft", [GUIDANCE, AGAIN], ids=["create", "append"])
def test_after_a_kill_every_file_is_whole_and_the_next_capture_works(project, draft):
    capture(project, DEADLOCK)
    old = project.snapshot()
    command, stdin, new = ("capture", "-", "--on-duplicate", "append"), json.dumps(draft), None
    for step in kill_steps(project, *command, count=5, stdin=stdin):
        run_killed(project, *command, step=step, stdin=stdin)
        killed = project.snapshot()
        assert capture(project, draft, on_duplicate="append").action in ("created", "updated", "unchanged")
        new = new or project.snapshot()
        assert_whole(project, new)
        assert {path: data for path, data in killed.items() if path.endswith(".md")} in (old, new)


@pytest.mark.parametrize("draft", [GUIDANCE, AGAIN], ids=["create", "append"])
@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_file_that_cannot_be_written_is_named_and_nothing_changes(project, draft, fault):
    capture(project, DEADLOCK, commit=True)
    before, folders = project.snapshot(), sorted((project.root / "docs").rglob("*"))
    command, stdin = ("capture", "-", "--on-duplicate", "append"), json.dumps(draft)
    if fault == "full":
        done = run_on_full_disk(project, *command, room=200, stdin=stdin)
    else:
        done = run_read_only(project, *command, stdin=stdin)
    assert done.returncode == 2
    assert ".md: cannot be written: " in done.stderr
    assert (project.snapshot(), sorted((project.root / "docs").rglob("*"))) == (before, folders)
    assert capture(project, draft, on_duplicate="append").action in ("created", "updated")
