"""`hardwon candidates`."""

import json
import shlex
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hardwon.analysis.commit_message import CommitMessage
from hardwon.mining.history.candidates import find_candidates
from hardwon.workspace.errors import HardwonError
from tests.project import Project

LINES = [f"line {number}\n" for number in range(200)]


def change(project, message, file="src/a.py", *, line=0, days=1.0):
    """Commit a change to one line, so many days ago."""
    lines = project.read(file).splitlines(keepends=True) if (project.root / file).exists() else [*LINES]
    lines[line] = f"{lines[line].strip()} changed\n"
    project.write(file, "".join(lines))
    return project.commit(message, f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%S%z}")


def groups(project, since=""):
    return [each.commits for each in find_candidates(project.workspace, since)]


@pytest.mark.parametrize(
    ("subject", "counts"),
    [
        ("fix: close the socket", True),
        ("fix(api)!: reject empty ids", True),
        ("Fixed the double charge", True),
        ("Prevent a crash on start", True),
        ("[bugfix] wrong total", True),
        ("修复连接超时", True),
        ("Fix date formatting for Japanese users", True),
        ("🐛 Wrong total with a coupon", True),
        ("Handle a missing header", True),
        ("Patch XSS in the preview", True),
        ("fix/login-redirect-loop", True),
        ("Исправлена утечка памяти", True),
        ("fix: whitespace in file names breaks the upload", True),
        ("fix: the spelling checker loses its dictionary", True),
        ("Fix format of dates in the export", True),
        ("Use a fixed seed", False),
        ("Add auto fix mode", False),
        ("Fix import order", False),
        ("fix: update changelog", False),
        ("🐛 fix: typo", False),
        ("feat: add a fix button", False),
        ("Add a prefix and fixtures", False),
        ("fix: typo in the banner", False),
        ("Fix lint", False),
        ("fix: formatting", False),
        ("fix(deps): bump requests to 2.32", False),
        ("docs: fix the install steps", False),
    ],
)
def test_fixes_are_told_from_other_and_trivial_commits(subject, counts):
    message = CommitMessage(subject)
    assert (message.is_fix and not message.is_trivial) == counts


def test_bots_and_paperwork_are_left_out(project):
    change(project, "Fix the broken example", "README.md")
    project.write("src/a.py", "a")
    project.git("add", "--all")
    project.git("commit", "--quiet", "--author=renovate[bot] <bot@example.com>", "--message=fix: pin the parser")
    assert groups(project) == []


def test_one_problems_commits_are_grouped_and_outrank_a_lone_fix(project):
    change(project, "Add it", days=9)
    tries = [
        change(project, "fix: retry the webhook delivery", days=5),
        change(project, "Really fix webhook delivery", days=4),
    ]
    lone = change(project, "fix: round the total", line=150, days=4)
    best, other = find_candidates(project.workspace)
    assert (best.commits, other.commits) == (tries, [lone])
    assert (best.files, best.problem_type) == (["src/a.py"], "integration_issue")
    assert best.evidence == ["2 commits for one problem", "repeated fixes: 3 in a.py"]


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        ("fix: close the price cache", "fix: sort the price cache", 100),
        ("fix: close the socket at the end of a run", "fix: round the total of a bill", 100),
        ("fix(login): close the socket", "fix(export): round the total", 0),
    ],
)
def test_sharing_a_place_does_not_make_two_fixes_one_problem(project, first, second, line):
    change(project, "Add it", "src/price_cache.py", days=9)
    change(project, first, "src/price_cache.py", days=1.2)
    change(project, second, "src/price_cache.py", line=line)
    assert list(map(len, groups(project))) == [1, 1]


def test_a_revert_joins_what_it_undid_and_names_the_candidate(project):
    change(project, "Add it", days=9)
    undone = change(project, "feat: cache the prices")
    project.git("revert", "--no-edit", "HEAD")
    [found] = find_candidates(project.workspace)
    assert (found.title, found.commits[0]) == ('Revert "Cache the prices"', undone)
    assert "a change was reverted" in found.evidence


@pytest.mark.parametrize(("count", "apart", "is_hot"), [(8, 0.9, True), (7, 0.9, False), (8, 1.1, False)])
def test_a_hotspot_is_over_seven_commits_within_a_week(project, count, apart, is_hot):
    for number in range(count):
        change(project, f"Tune step {number}", days=20 - number * apart)
    titles = [each.title for each in find_candidates(project.workspace)]
    assert titles == ["src/a.py changed 8 times within a week"] * is_hot


def test_recent_fixes_weigh_more_and_since_keeps_to_them(project):
    old = change(project, "fix: close the socket", "src/old.py", days=900)
    new = change(project, "fix: round the total", "src/new.py", days=2)
    first, second = find_candidates(project.workspace)
    assert (first.commits, second.commits) == ([new], [old])
    assert first.score > second.score
    assert groups(project, "7d") == groups(project, "2 weeks ago") == [[new]]
    assert groups(project, "2001-01-01") == [[new], [old]]
    with pytest.raises(HardwonError, match="not an age or a date"):
        groups(project, "lately")


@pytest.mark.parametrize(
    ("title", "body", "is_covered"),
    [
        ("Something else", "See {commit}.", True),
        ("The export socket is never closed after a timeout", "", True),
        ("Something else", "It is in `src/a.py`.", False),
    ],
)
def test_what_a_lesson_covers_is_dropped(project, title, body, is_covered):
    commit = change(project, "fix: close the export socket on timeout")
    project.lesson("known", title, body=body.format(commit=commit[:7]))
    assert groups(project) == ([] if is_covered else [[commit]])


def test_a_subjects_words_scattered_over_another_lesson_do_not_cover_it(project):
    commit = change(project, "fix: close the export socket on timeout")
    project.lesson(
        "other", "Wrong totals", solution="Close the month before the export.", front="tags: [socket, timeout]\n"
    )
    assert groups(project) == [[commit]]


def test_the_command_prints_a_list_json_and_a_report(project):
    change(project, "fix: close the socket", "src/old.py", days=30)
    commit = change(project, "fix: hide <script> and \x1b[2J from https://me:hunter2pass@example.com", "src/my 🐘.py")
    listed = project.run("candidates", "--limit", "1").stdout
    assert f"hardwon capture --from-git {commit[:8]}" in listed
    assert listed.endswith("The best 1 of 2 candidates.\n")
    found = project.json("candidates", cwd="src")["candidates"]
    assert (found[0]["commits"], found[0]["files"]) == ([commit], ["src/my 🐘.py"])
    project.run("candidates", "--out", "weekly.md", "--dry-run")
    assert not (project.root / "weekly.md").exists()
    project.run("candidates", "--since", "7d", "--out", "weekly.md")
    report = project.read("weekly.md")
    assert r"\<script\>" in report
    assert "socket" not in report
    assert not any(part in listed + report for part in ("\x1b", "hunter2pass"))


def test_the_report_replaces_an_earlier_report_and_nothing_else(project):
    project.run("candidates", "--out", "weekly.md")
    change(project, "fix: close the socket")
    project.run("candidates", "--out", "weekly.md")
    assert "Close the socket" in project.read("weekly.md")
    assert "not an earlier report" in project.run("candidates", "--out", "src/a.py", code=2).stderr
    assert project.read("src/a.py").startswith("line 0")


def test_a_link_in_the_repository_does_not_lead_the_report_outside(project, tmp_path):
    (project.root / "weekly.md").symlink_to(tmp_path / "outside.md")
    assert "outside the repository" in project.run("candidates", "--out", "weekly.md", code=2).stderr
    assert not (tmp_path / "outside.md").exists()


def test_no_commits_and_no_git(project, tmp_path):
    assert groups(project) == []
    with pytest.raises(HardwonError, match="needs a git repository"):
        groups(Project.create(tmp_path / "plain", git=False))


@pytest.mark.parametrize("how", ["--depth=2", "--filter=blob:none", "worktree"])
def test_other_kinds_of_checkout(project, tmp_path, how):
    change(project, "Add it", days=3)
    tries = [change(project, "fix: retry webhook delivery", days=2), change(project, "fix: webhook delivery again")]
    project.git("config", "uploadpack.allowFilter", "true")
    command = ("worktree", "add", "--detach") if how == "worktree" else ("clone", how, project.root.as_uri())
    project.git(*command, str(tmp_path / "other"))
    other = Project(tmp_path / "other")
    assert groups(other) == [tries]
    assert any("shallow" in note for note in other.notes) == (how == "--depth=2")


def test_draft_files_what_the_model_writes_as_a_proposal(project):
    change(project, "fix: close the socket\n\nThe export hung because its socket was never closed.")
    assert "needs a model" in project.run("candidates", "--draft", code=2).stderr
    failing = {"HARDWON_MODEL_COMMAND": shlex.join([sys.executable, "-c", "exit(3)"])}
    assert "status 3" in project.run("candidates", "--draft", env=failing, code=1).stdout
    reply = json.dumps({"severity": "high", "root_cause": "logic_error", "tried": "", "prevention": "", "tags": []})
    model = {"HARDWON_MODEL_COMMAND": shlex.join([sys.executable, "-c", f"print({reply!r})"])}
    [drafted] = project.json("candidates", "--draft", env=model)["drafted"]
    assert drafted["action"] == "proposed"
    assert "Its socket was never closed." in project.read(drafted["path"])
    assert not (project.root / "docs").exists()


@pytest.mark.parametrize(
    "message",
    [
        "Skip flaky pager test on macOS",
        "Fix version string",
        "Fix the type hints of sessions",
        "Fix CI and build failures",
        "fix: runtime fixes for deadlocks, scraping, and logging",
        "fix: harden the pipeline against a race",
        "fix: exports\n\n* fix: close the file\n\n* fix: sort the rows\n\n* fix: quote the cells",
        'Revert "Add a label for pull requests"',
    ],
)
def test_housekeeping_bundles_and_bare_reverts_rank_below_a_plain_fix(project, message):
    plain = change(project, "fix: round the total", "src/totals.py", days=30)
    other = change(project, message)
    assert groups(project) == [[plain], [other]]


def test_a_fix_that_tells_its_story_ranks_first(project):
    story = "The total was a cent short for large orders, because each line was rounded before the sum."
    told = change(project, f"fix: round the total\n\n{story}", "src/totals.py", days=60)
    bare = change(project, "fix: close the socket")
    assert groups(project) == [[told], [bare]]


@pytest.mark.parametrize("subject", ['Revert "Merge stable into main"', 'Revert "Revert "Merge branch \'x\'""'])
def test_the_revert_of_a_merge_is_no_problem(project, subject):
    change(project, subject)
    assert groups(project) == []


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        ("fix: size of the preview window with borders", "fix: scrollbar of the preview window in reverse mode", 100),
        ("fix: close the socket of the mailer (SHOP-7)", "fix: round the total of a bill (SHOP-7)", 100),
        ('Revert "Add a placeholder flag"', "Do not reserve a column for the scrollbar", 0),
    ],
)
def test_a_feature_a_ticket_or_a_revert_in_common_is_not_one_problem(project, first, second, line):
    change(project, "Add it", days=9)
    change(project, first, days=1.2)
    change(project, second, line=line)
    assert list(map(len, groups(project))) == [1, 1]


def test_a_fix_that_came_with_an_entry_is_covered(project):
    project.write("tasks/lessons.md", "# Lessons\n\n## Pools\n\nAlways give a connection back to its pool after use.\n")
    change(project, "Add it", days=9)
    entry = "\n## Money\n\nNever keep an amount in a float, since it cannot hold most cents exactly.\n"
    project.write("tasks/lessons.md", project.read("tasks/lessons.md") + entry)
    change(project, "fix: round the total")
    other = change(project, "fix: close the socket", "src/net.py")
    assert groups(project) == [[other]]


def test_an_empty_window_says_how_many_older_ones_there_are(project):
    change(project, "fix: close the socket", "src/old.py", days=30)
    change(project, "fix: round the total", days=40)
    assert "Leave out --since to see 2 older ones." in project.run("candidates", "--since", "7d").stdout
    assert project.json("candidates", "--since", "7d") == {"candidates": [], "total": 0, "older": 2}
    project.run("candidates", "--since", "7d", "--out", "weekly.md")
    assert "2 older ones" in project.read("weekly.md")


def test_a_fix_that_a_lesson_of_the_same_days_tells_in_passing_is_covered(project):
    story = "Without a flag the probe connects to a database named after the user, which staging lacks, and logs FATAL."
    change(project, f"fix: name the database in the health check\n\n{story}", days=0)
    other = change(project, "fix: close the socket\n\nThe export to staging hung, and its logs said why.", "src/b.py")
    today = datetime.now(UTC).date()
    note = "- The probe needs a flag: it connects to the database named for the user, and staging logs FATAL."
    project.write("docs/solutions/deploy.md", f"---\ntitle: First deploy\ndate: {today}\n---\n\n## Notes\n\n{note}\n")
    assert groups(project) == [[other]]


def test_two_fixes_to_the_same_lines_in_like_words_are_one_problem(project):
    change(project, "Add it", days=9)
    first = change(project, "fix: escape quotes in the label", days=1.5)
    assert groups(project) == [[first]]
    second = change(project, "fix: escape backslashes before quotes")
    assert groups(project) == [[first, second]]


def test_a_fix_that_replaces_an_earlier_one_is_the_same_problem(project):
    change(project, "Add it", days=9)
    tries = [change(project, "fix: spell out the euro sign", days=1.5), change(project, "fix: write it as UTF-8")]
    assert groups(project) == [tries]
