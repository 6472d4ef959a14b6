import pytest

from hardwon.workspace.errors import HardwonError
from tests.capture.drafts import DEADLOCK, GUIDANCE, capture, frontmatter, score

VERIFIED = DEADLOCK | {"verified": "The job ran ten times."}


@pytest.mark.parametrize(
    "change", [*({"verified": no} for no in (False, "no", "Not yet.", "untested")), {"route": "one-off"}]
)
def test_an_unverified_fix_and_a_one_off_are_turned_away_in_one_line(project, change):
    outcome = capture(project, DEADLOCK | change, force=True)
    assert outcome.action == "refused"
    assert "\n" not in outcome.reason
    assert project.snapshot() == {}


def test_a_personal_preference_is_shown_and_stored_nowhere(project, isolated):
    outcome = capture(project, {"route": "personal", "title": "Tabs", "solution": "I like quokka indents."})
    assert outcome.action == "skipped"
    assert "I like quokka indents." in outcome.reason
    assert project.snapshot() == {}
    assert not any(b"quokka" in file.read_bytes() for file in isolated.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({}, "score and verified"),
        ({"verified": True}, "needs score ("),
        ({"score": score(5, 5, 5, 5)}, "needs verified"),
    ],
)
def test_an_automatic_capture_needs_a_score_and_verified(project, given, named):
    outcome = capture(project, DEADLOCK | given, auto=True)
    assert outcome.action == "refused"
    assert named in outcome.reason


@pytest.mark.parametrize(
    ("factors", "action", "tier"),
    [
        ((2, 2, 3, 1), "skipped", None),
        ((3, 5, 1, 1), "created", "light"),
        ((4, 4, 3, 1), "created", "light"),
        ((5, 5, 2, 1), "created", "full"),
    ],
)
def test_the_compound_score_decides_the_tier(project, factors, action, tier):
    outcome = capture(project, VERIFIED | {"score": score(*factors)}, auto=True)
    assert (outcome.action, outcome.tier) == (action, tier)
    assert bool(project.snapshot()) == (action == "created")


def test_force_overrides_a_low_score(project):
    low = DEADLOCK | {"score": score(1, 1, 1, 1)}
    assert capture(project, low).action == "skipped"
    assert capture(project, low, force=True).action == "created"


def test_a_light_lesson_needs_no_cause_and_keeps_what_else_was_given(project):
    draft = VERIFIED | {"cause": "", "score": score(3, 3, 2, 1)}
    text = project.read(capture(project, draft, auto=True).path)
    assert DEADLOCK["prevention"] in text
    assert "The job ran ten times." in text
    assert "Why This Works" not in text


def test_a_full_lesson_is_saved_at_once_with_what_to_expand_it_from(project):
    near = project.lesson("executor-shutdown", problem="An executor kept the process alive.")
    project.write("pool.py", "POOL = 2\n")
    commit = project.commit("Use two pools")
    outcome = capture(project, VERIFIED | {"score": score(5, 5, 5, 5), "commits": ["HEAD"]}, auto=True)
    assert project.read(outcome.path)
    assert outcome.related["commits"] == [commit[:12]]
    assert "pool.py" in outcome.related["files"]
    assert outcome.related["lessons"] == [near]


def test_severity_follows_from_the_score(project):
    outcome = capture(project, DEADLOCK | {"severity": "", "score": score(5, 2, 2, 2)})
    assert frontmatter(project.read(outcome.path))["severity"] == "critical"


def test_a_factor_out_of_range_is_named(project):
    with pytest.raises(HardwonError, match=r"score\.scope"):
        capture(project, DEADLOCK | {"score": score(1, 1, 1, 6)})


def test_a_guards_write_up_is_short_and_never_expanded(project):
    outcome = capture(
        project, GUIDANCE | {"route": "guard", "problem": "", "applies_when": [], "score": score(5, 5, 5, 5)}
    )
    assert (outcome.action, outcome.tier, outcome.related) == ("created", "light", {})


def test_a_score_that_is_one_number_is_told_its_factors(project):
    with pytest.raises(HardwonError, match="score needs severity, frequency, uniqueness, scope"):
        capture(project, DEADLOCK | {"score": 60})


def test_a_wait_that_is_no_number_is_refused(project):
    with pytest.raises(HardwonError, match="number of seconds"):
        capture(project, DEADLOCK, wait=float("nan"))
