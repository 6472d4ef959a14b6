"""`recall --explain`."""

import re

import pytest

from hardwon import Repo
from hardwon.analysis.logistic import sigmoid

QUESTION = "why do photos from my phone look rotated after the upload"


@pytest.fixture(autouse=True)
def lessons(project):
    project.lesson("avatars-upload-sideways", problem="Photos from phones appear rotated.", front="status: stale\n")
    project.lesson("uploads-time-out", problem="`TimeoutError: gateway closed the upload stream`")


def test_the_parts_that_are_shown_add_up_to_the_confidence(project):
    hits = Repo(project.root).recall(QUESTION, explain=True)
    assert len(hits) == 2
    for hit in hits:
        added = [float(found[1]) for line in hit.explanation if (found := re.match(r" +([+-][\d.]+) ", line))]
        assert sigmoid(sum(added)) == pytest.approx(hit.confidence, abs=0.05)


def test_the_command_shows_weak_hits_too_with_the_score_and_the_verdict(project):
    shown = project.run("recall", QUESTION, "--explain").stdout
    assert "score: 1.00 for words, times 0.7 (stale)" in shown
    assert "weak below 0.5; the query was read as a short question" in shown


def test_a_rule_that_decides_is_named(project):
    assert project.json("recall", "gateway", "--explain")["hits"][0]["explanation"][-1] == "  it has every keyword"


def test_nothing_is_explained_unless_asked_for_and_only_for_a_text(project):
    assert Repo(project.root).recall(QUESTION)[0].explanation == ()
    assert "--explain is for TEXT" in project.run("recall", "--diff", "--explain", code=2).stderr
