"""Proving guards against a fix, and drawing them from one."""

import pytest

from hardwon import Repo
from hardwon.guards.prove import prove_lesson
from hardwon.guards.suggest import suggest_guards
from hardwon.workspace.errors import HardwonError
from tests.guards.guarded import BAD, GOOD, TIMEOUT, guarded, places
from tests.project import Project

DRAFT = {
    "title": "Workers hang on a dead peer",
    "problem_type": "runtime_error",
    "module": "net",
    "severity": "high",
    "root_cause": "wrong_api",
    "resolution_type": "code_fix",
    "symptoms": ["The queue stops moving"],
    "solution": "Pass a timeout.",
}


def fixed(project, path="src/a.py", before=BAD, after=GOOD):
    project.write(path, before)
    project.commit("Add it")
    project.write(path, after)
    return project.commit("Fix it")


def suggested(project, commit, title="It hangs"):
    return [each.guard for each in suggest_guards(project.workspace, title, [commit])]


def test_each_guard_gets_its_verdict(project):
    guarded(project, TIMEOUT, {"regex": "urlopen"}, {"regex": "requests"}, front=f"commits: ['{fixed(project)}']\n")
    proofs = project.json("guard", "--prove", "worker-hangs", code=1)["proofs"]
    assert [each["verdict"] for each in proofs] == ["proved", "cannot-fail", "still-fires"]
    assert (proofs[0]["before"], proofs[0]["after"]) == (["src/a.py:5"], [])
    assert "cannot fail: regex urlopen" in project.run("guard", "--prove", "worker-hangs", code=1).stdout


def test_the_fix_is_found_among_other_commits_that_a_lesson_cites(project):
    fix = fixed(project)
    guarded(project, TIMEOUT, front=f"commits: ['{project.commit('Other')}', '{fix[:8]}', deadbeef]\n")
    project.write("src/a.py", BAD)  # today's code has no say
    assert project.run("guard", "--prove", "worker-hangs").stdout.startswith("proved: ")


def test_a_lesson_that_cites_no_commit_is_proved_against_the_change_that_it_came_with(project):
    project.write("src/a.py", BAD)
    project.commit()
    project.write("src/a.py", GOOD)
    guarded(project, TIMEOUT)
    for _ in ("uncommitted", "committed"):
        assert [each.verdict for each in prove_lesson(project.workspace, "worker-hangs")] == ["proved"]
        project.commit()


def test_a_lesson_with_no_fix_in_sight_is_not_judged(project):
    project.write("src/a.py", GOOD)
    guarded(project, TIMEOUT)
    project.commit("Import everything")
    with pytest.raises(HardwonError, match=r"cites no commit.*--against"):
        prove_lesson(project.workspace, "worker-hangs")
    assert prove_lesson(project.workspace, "worker-hangs", fixed(project))[0].verdict == "proved"


def test_a_shallow_clone_says_that_it_lacks_the_code_before_the_fix(project, tmp_path):
    guarded(project, TIMEOUT)
    fixed(project)
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(HardwonError, match="--unshallow"):
        prove_lesson(Project(tmp_path / "shallow").workspace, "worker-hangs", "HEAD")


@pytest.mark.parametrize(
    ("path", "code", "old", "new", "pattern"),
    [
        ("src/a.py", BAD, "get(url)", "get(url, timeout=5)", "requests.get($A)"),
        ("src/a.py", "import db\ndef connect(p):\n    db.connect(p)\n", "(p)\n", "(p, wait=9)\n", "db.connect($A)"),
        ("src/a.py", "import yaml\nyaml.load(text)\n", "load", "safe_load", "yaml.load($$$)"),
        ("src/a.ts", "await fetch(url, { method: 'GET' })\n", " }", ", signal }", "fetch($A, { method: $B })"),
        ("src/a.rs", "fn f() {\n    tx.send(job);\n}\n", "send", "try_send", "tx.send($$$)"),
    ],
)
def test_a_call_that_was_replaced_or_given_an_argument_becomes_a_pattern(project, path, code, old, new, pattern):
    [guard] = suggested(project, fixed(project, path, code, code.replace(old, new)))
    assert (guard.rule, guard.paths) == (pattern, (f"src/**/*{path[-3:]}",))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = a + 1\n", "x = a - 1\n"),
        ("logger.info('a')\n", "logger.info('a', exc_info=True)\n"),
        ("def f(a): ...\nf(1)\n", "def f(a, b): ...\nf(1, b=2)\n"),
        ("def old(a): ...\nold(1)\n", "def new(a): ...\nnew(1)\n"),
    ],
    ids=["arithmetic", "logging", "reshaped", "renamed"],
)
def test_other_changes_suggest_nothing(project, before, after):
    assert suggested(project, fixed(project, before=before, after=after)) == []


@pytest.mark.parametrize(
    ("path", "code", "old", "new", "pattern"),
    [
        ("src/a.py", "def f(name):\n    if {} and ok:\n        pass\n",
         'name in (b"-", "-")', 'os.fsdecode(name) == "-"', '$X in (b"-", "-")'),
        ("src/a.ts", "if ({}) stop();\n", "items.indexOf(item) > 0", "items.includes(item)", "$X.indexOf($Y) > 0"),
    ],
)  # fmt: skip
def test_an_expression_that_the_fix_took_out_becomes_a_pattern(project, path, code, old, new, pattern):
    commit = fixed(project, path, code.format(old), code.format(new))
    assert pattern in [each.guard.rule for each in suggest_guards(project.workspace, "It hangs", [commit])]


def test_a_suggestion_is_narrowed_until_todays_code_passes(project):
    project.write("src/old/b.py", BAD)
    assert suggested(project, fixed(project, "src/net/a.py"))[0].paths == ("src/net/**/*.py",)


def test_in_a_large_change_only_the_call_that_the_lesson_names_is_taken(project):
    padding = "".join(f"x{number} = 1\n" for number in range(30))
    fix = fixed(project, after=GOOD + padding)
    assert suggested(project, fix, "Tidy up") == []
    assert len(suggested(project, fix, "A call with no timeout hangs")) == 1


def test_of_many_new_tests_the_one_on_the_lessons_subject_is_taken(project):
    names = ("test_a", "test_b", "test_c", "test_dead_peer_times_out")
    fix = fixed(project, "tests/test_net.py", "", "".join(f"def {name}(): ...\n" for name in names))
    assert [each.rule for each in suggested(project, fix, DRAFT["title"])] == [f"tests/test_net.py::{names[-1]}"]


def test_a_capture_proposes_a_guard_that_holds_only_once_it_is_approved(project):
    outcome = Repo(project.root).capture(DRAFT | {"commits": [fixed(project)]})
    assert "it fires before commit" in project.read(outcome.proposal)
    project.write("src/b.py", BAD)
    assert places(project) == []
    project.run("proposals", "approve", "--yes", outcome.proposal.rpartition("/")[2].removesuffix(".md"))
    assert places(project) == ["src/b.py:5"]
    assert prove_lesson(project.workspace, outcome.path)[0].verdict == "proved"


@pytest.mark.parametrize(
    ("is_committed", "files", "is_proposed"),
    [(False, [], True), (False, ["README"], False), (True, ["src/a.py"], True), (True, ["README"], False)],
)
def test_a_draft_without_commits_uses_the_latest_change_to_its_files(project, is_committed, files, is_proposed):
    project.write("README", "")
    fixed(project)
    if not is_committed:
        project.git("reset", "--quiet", "HEAD^")
    assert bool(Repo(project.root).capture(DRAFT | {"files": files}).proposal) == is_proposed


def test_committing_the_lesson_does_not_hide_the_fix_before_it(project):
    fixed(project)
    assert Repo(project.root).capture(DRAFT | {"files": ["src/a.py"]}, commit=True).proposal


def test_route_guard_shows_the_guard_and_asks_for_little_else(project):
    score = dict.fromkeys(("severity", "frequency", "uniqueness", "scope"), 5)
    outcome = Repo(project.root).capture(DRAFT | {"route": "guard", "commits": [fixed(project)], "score": score})
    assert outcome.notes[0].startswith("Guard: `requests.get($A)`. Proved: ")
    assert (outcome.tier, outcome.related) == ("light", {})


def test_route_guard_says_when_no_guard_follows(project):
    outcome = Repo(project.root).capture(DRAFT | {"route": "guard", "commits": [fixed(project, after=f"{BAD}\n")]})
    assert (outcome.action, outcome.proposal) == ("created", None)
    assert "No guard follows" in outcome.notes[0]


def test_a_drafts_own_guard_is_validated_and_written(project):
    with pytest.raises(HardwonError, match="no language"):
        Repo(project.root).capture(DRAFT | {"guards": [TIMEOUT | {"language": ""}]})
    assert project.snapshot() == {}
    Repo(project.root).capture(DRAFT | {"route": "guard", "guards": [TIMEOUT]})
    project.write("src/a.py", BAD)
    assert places(project) == ["src/a.py:5"]


def test_suggest_files_a_proposal_for_a_lesson_that_exists(project):
    lesson = project.lesson("worker-hangs", body=f"\nFixed in {fixed(project)[:10]}.\n")
    before = project.snapshot()
    assert "requests.get($A)" in project.run("guard", "--suggest", "worker-hangs", "--dry-run").stdout
    assert project.snapshot() == before
    filed = project.json("guard", "--suggest", lesson)["proposal"]
    assert project.snapshot() == before | {filed: project.read(filed).encode()}


@pytest.mark.parametrize("cited", ["related_pr: 'PR #12'\n", "source: https://example.com/a/b/pull/12\n"])
def test_a_lesson_that_names_its_pull_request_is_proved_against_that(project, cited):
    project.write("src/a.py", BAD)
    project.commit("Add it (#120)")
    project.write("src/a.py", GOOD)
    fix = project.commit("Fix it (#12)")
    guarded(project, TIMEOUT, front=cited)
    project.commit("Write it down")
    [proof] = prove_lesson(project.workspace, "worker-hangs")
    assert (proof.verdict, proof.against) == ("proved", f"commit {fix[:8]}")
