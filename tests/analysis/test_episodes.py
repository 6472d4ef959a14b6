import json

import pytest

from hardwon.analysis.conversation import CommandRun, FileEdit
from hardwon.analysis.episodes import Step, Tracker

FAILS, PASSES = CommandRun("pytest tests/a.py", "KeyError: 'sku'", 1), CommandRun("pytest", "3 passed", 0)
EDIT = FileEdit("src/a.py", "-x = 1\n+x = 2")


def follow(tracker, *actions):
    """The episodes that the actions solve."""
    solved = []
    for action in actions:
        is_edit = isinstance(action, FileEdit)
        steps = [tracker.step_of(action)] if is_edit else tracker.steps_of(action)
        solved += filter(None, map(tracker.add, steps))
    return solved


def test_an_episode_has_its_attempts_and_the_changes_that_ended_it():
    (episode,) = follow(Tracker(), EDIT, FAILS, EDIT, FAILS, CommandRun("pip install x", "", 0), PASSES, PASSES)
    assert [[change.text for change in attempt.changes] for attempt in episode.attempts] == [["x = 2"]]
    assert [change.text for change in episode.last_changes] == ["pip install x"]
    assert episode.was_hard


def test_two_commands_that_fail_are_followed_apart():
    tracker = Tracker()
    (episode,) = follow(tracker, CommandRun("make | tail", "make: *** [all] Error 2", 0), FAILS, EDIT, PASSES)
    assert [failure.text for failure in episode.failures] == [FAILS.line]
    assert [(step.kind, step.text) for step in tracker.open_steps] == [("failed", "make | tail"), ("changed", "x = 2")]


def test_stored_steps_rebuild_the_tracker_and_hold_no_raw_output():
    tracker = Tracker()
    follow(tracker, FAILS._replace(output=f"a line of noise\n{FAILS.output}"), EDIT)
    stored = json.dumps([step.to_record() for step in tracker.open_steps])
    assert "noise" not in stored
    (episode,) = follow(Tracker(map(Step.from_record, json.loads(stored))), PASSES)
    assert episode.failures[0].error == [FAILS.output]


def test_an_endless_struggle_keeps_its_first_failure_and_its_last_change():
    tracker = Tracker()
    follow(tracker, FAILS, *[EDIT] * 600, FileEdit("src/b.py", "+y = 3"))
    assert len(tracker.open_steps) == 500
    assert (tracker.open_steps[0].text, tracker.open_steps[-1].text) == (FAILS.line, "y = 3")


@pytest.mark.parametrize(
    ("run", "result"),
    [
        (PASSES, "passed"),
        (FAILS, "failed"),
        (CommandRun("pytest | tail", "1 failed", 0), "failed"),
        (CommandRun("git commit -m x", "[main 1a2b] KeyError: no more"), "passed"),
        (CommandRun("pytest", "1 failed", finished=False), "unfinished"),
        (CommandRun("pytest", "", 130), "unfinished"),
        (CommandRun("npm start 2>&1 | tee log & sleep 2", "", 0), "unfinished"),
        (CommandRun("npm start & pytest", "3 passed", 0), "passed"),
    ],
)
def test_a_command_passes_fails_or_is_unfinished(run, result):
    assert run.result == result


def test_an_unfinished_command_ends_no_episode():
    assert not follow(Tracker(), FAILS, EDIT, PASSES._replace(finished=False))
