"""The model's work, and that its failure loses nothing."""

import json
import time

import pytest

from hardwon.capture import Options, find_duplicates
from hardwon.documents.draft import Draft, as_draft
from hardwon.mining.history.candidates import find_candidates
from hardwon.mining.model import expansion
from hardwon.mining.model.assisted import assisted_capture
from hardwon.mining.model.drafting import draft_successor
from hardwon.mining.model.from_history import propose_lessons
from hardwon.mining.model.interface import MalformedReplyError
from hardwon.mining.model.settings import load_model
from tests.mining.chat_server import SILENCE, keys_asked, parts, refusal

SECRET = "q8Zr2LmX0vTb7NcY4hWs9KdE"
SKETCH = {"title": "The export hangs", "problem": "It waits for ever.", "solution": "Pass a timeout."}
DRAFT = SKETCH | {
    "problem_type": "runtime_error",
    "module": "export",
    "severity": "high",
    "symptoms": ["No output"],
    "root_cause": "wrong_api",
    "resolution_type": "code_fix",
}
FULL = DRAFT | {"score": {"severity": 4, "frequency": 4, "uniqueness": 4, "scope": 4}}
WRITTEN = {**DRAFT, "title": "Another title", "cause": "Sockets block by default."}
STALLED = "The nightly export waits for ever on the supplier's socket."
TIMEOUT = "Give the socket a timeout of thirty seconds."
FAILURES = [
    pytest.param(SILENCE, "no answer", id="time-out"),
    pytest.param(refusal(429, "Slow down"), "rate-limited", id="rate limit"),
    pytest.param("Gladly!", "cannot be used", id="prose"),
    pytest.param(parts(cause="x" * 9000), "cause: ", id="outside the schema"),
    pytest.param(parts(cause=Draft.model_fields["cause"].description), "only repeats the schema", id="echo"),
]


def complete(project, draft):
    return assisted_capture(project.workspace, draft, Options(), complete=True)


def lessons(project):
    return [path for path in project.snapshot() if path.startswith("docs/solutions/")]


@pytest.fixture
def fix(project):
    project.write("export.py", "def fetch(link):\n    return link.read()\n")
    project.commit("Add the export")
    project.write("export.py", "def fetch(link):\n    link.settimeout(30)\n    return link.read()\n")
    project.write(".env", "MODE=unlisted\n")
    return project.commit("fix: the export hangs for ever\n\nIt hung because a socket has no timeout by default.")


def test_the_model_fills_the_gaps_from_the_commits_and_changes_nothing_else(project, server, fix):
    server.replies = [parts(**WRITTEN)]
    outcome = complete(project, SKETCH | {"commits": [fix]})
    text = project.read(outcome.path)
    assert "# The export hangs" in text
    assert "Sockets block by default." in text
    assert any(note.startswith("tiny wrote") and "cause" in note for note in outcome.notes)
    assert "+    link.settimeout(30)" in server.prompts[0]
    assert "unlisted" not in server.prompts[0]
    assert "test@example.com" not in server.prompts[0]
    assert {"title", "verified", "score", "route", "guards"}.isdisjoint(keys_asked(server.requests[0]))


def test_ignored_files_and_links_out_of_the_repository_are_not_sent(project, server, tmp_path):
    (tmp_path / "outside.py").write_text("beyond = 1\n")
    (project.root / "link.py").symlink_to(tmp_path / "outside.py")
    project.write(".gitignore", "local.py\n")
    project.write("local.py", "private = 1\n")
    project.write("export.py", "shared = 1\n")
    server.replies = [parts(**WRITTEN)]
    complete(project, SKETCH | {"files": ["link.py", "../outside.py", "local.py", "export.py"]})
    assert [word for word in ("beyond =", "private =", "shared =") if word in server.prompts[0]] == ["shared ="]


def test_what_the_model_writes_is_redacted_and_checked_like_any_draft(project, server):
    server.replies = [parts(**WRITTEN | {"root_cause": ""})]
    refused = complete(project, SKETCH)
    assert (refused.action, lessons(project)) == ("refused", [])
    assert "root_cause" in refused.reason

    server.replies = [parts(**WRITTEN | {"cause": f"It needs API_KEY={SECRET} set."})]
    assert SECRET not in project.read(complete(project, SKETCH).path)
    project.run("check")


def test_a_draft_that_the_gate_turns_away_is_not_sent(project, server):
    assert complete(project, SKETCH | {"verified": False}).action == "refused"
    assert complete(project, SKETCH | {"route": "personal"}).action == "skipped"
    assert not server.requests


@pytest.mark.parametrize(("reply", "message"), FAILURES)
def test_a_draft_is_captured_as_it_was_given_when_the_model_fails(project, server, monkeypatch, reply, message):
    monkeypatch.setenv("HARDWON_MODEL_TIMEOUT", "0.2" if reply is SILENCE else "60")
    server.replies = [reply]
    assert "Pass a timeout." in project.read(complete(project, DRAFT).path)
    assert any("as you gave it" in note and message in note for note in project.notes)


def test_a_broken_setting_does_not_stop_a_plain_capture(project, server, monkeypatch):
    monkeypatch.setenv("HARDWON_MODEL_TIMEOUT", "soon")
    assert assisted_capture(project.workspace, DRAFT, Options()).action == "created"
    assert any("going on without a model" in note for note in project.notes)


def test_what_the_model_drafts_from_history_waits_for_approval(project, server, fix):
    server.replies = [parts(**WRITTEN)]
    outcome = project.json("capture", "--from-git", fix, "--complete")
    assert (outcome["kind"], lessons(project)) == ("proposal", [])
    project.run("proposals", "approve", outcome["path"].rpartition("/")[2].removesuffix(".md"), "--yes")
    assert len(lessons(project)) == 1
    project.run("check")


def test_candidates_that_failed_are_drafted_by_the_next_run_and_only_once(project, server, fix):
    def run():
        workspace = project.workspace
        return [each.action for each in propose_lessons(workspace, load_model(workspace), find_candidates(workspace))]

    server.replies = [refusal(429, "Slow down")]
    assert run() == ["failed"]
    server.replies = [parts(**WRITTEN)]
    assert run() == ["proposed"]
    asked = len(server.requests)
    assert run() == ["waiting"]
    assert (len(server.requests), lessons(project)) == (asked, [])


def expanded(project):
    """The record that the process in the background leaves when it ends."""
    log = project.workspace.state_dir / "expansions.jsonl"
    for _ in range(2400):
        if log.exists() and log.read_text().endswith("\n"):
            return json.loads(log.read_text())
        time.sleep(0.05)
    raise AssertionError("the expansion never ended")


def test_a_full_capture_returns_at_once_and_is_expanded_in_the_background(project, server):
    def once_released(request):
        server.closing.wait()
        return parts(prevention="Give every socket a timeout.")(request)

    server.replies = [once_released]
    path = project.json("capture", "-", stdin=json.dumps(FULL))["path"]
    assert "Prevention" not in project.read(path)
    server.closing.set()
    assert expanded(project)["added"] == ["prevention"]
    text = project.read(path)
    assert all(part in text for part in ("Pass a timeout.", "Give every socket", "Written by the model tiny"))


def test_a_failed_expansion_leaves_the_lesson_and_is_told_at_the_next_capture(project, server):
    server.replies = [refusal(429, "Slow down")]
    path = assisted_capture(project.workspace, FULL, Options()).path
    before = project.read(path)
    assert "rate-limited" in expanded(project)["error"]
    assert project.read(path) == before
    assisted_capture(project.workspace, DRAFT, Options(dry_run=True))
    assert any(f"{path} was saved but not expanded" in note for note in project.notes)


def test_an_expansion_keeps_a_section_that_was_written_meanwhile(project, server):
    path = project.lesson("export-hangs")

    def slow(request):
        project.lesson("export-hangs", body="\n## Prevention\n\nA person's rule.\n")
        return parts(prevention="The model's rule.", cause="Sockets block.")(request)

    server.replies = [slow]
    assert expansion.expand(load_model(project.workspace), path, {}) == ["cause"]
    assert "A person's rule." in project.read(path)
    assert "The model's rule." not in project.read(path)


def test_a_successor_supersedes_its_lesson_and_must_have_a_solution(project, server):
    path, model = project.lesson("export-hangs"), load_model(project.workspace)
    server.replies = [parts(**WRITTEN)]
    draft = draft_successor(model, path, "fetch() is now pull()")
    assert (draft.supersedes, draft.module, draft.solution) == ([path], "core", "Pass a timeout.")
    assert all(part in server.prompts[0] for part in ("Mend it.", "fetch() is now pull()"))
    server.replies = [parts(**WRITTEN | {"solution": ""})]
    with pytest.raises(MalformedReplyError, match="solution is empty"):
        draft_successor(model, path, "")


def test_a_sketch_that_the_model_cannot_complete_is_refused_with_both_causes(project, server):
    server.replies = [refusal(429, "Slow down")]
    done = project.run("capture", "-", "--complete", stdin=json.dumps(SKETCH), code=1)
    assert "rate-limited" in done.stderr
    assert "severity is missing" in done.stdout + done.stderr
    assert project.snapshot() == {}


def moderately_like_it(project):
    """The lesson's words give way to others one by one, so that this holds however overlap is weighted."""
    same = f"{STALLED} {TIMEOUT}".split()
    other = (
        "Printed invoices show blank addresses whenever customers move abroad. Copy each address onto its own order."
    )
    for count in range(len(same)):
        words = other.split()[:count] + same[count:]
        draft = DRAFT | {"title": "Blank paperwork", "problem": " ".join(words[:10]), "solution": " ".join(words[10:])}
        if [match.level for match in find_duplicates(project.workspace, as_draft(draft))] == ["moderate"]:
            return draft
    raise AssertionError("no draft overlaps moderately")


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ({"reason": "One cause.", "same": True}, "duplicate"),
        ({"reason": "Two causes.", "same": False}, "created"),
        (refusal(429, "Slow down"), "created"),
    ],
)
def test_the_model_decides_a_moderate_overlap(project, server, reply, action):
    path = project.lesson("nightly-export", "The nightly export hangs", problem=STALLED, solution=TIMEOUT)
    draft = moderately_like_it(project)
    server.replies = [reply]
    assert assisted_capture(project.workspace, draft, Options()).action == action
    assert all(part in server.prompts[0] for part in (STALLED, draft["problem"]))
    assert any(path in note for note in project.notes)
