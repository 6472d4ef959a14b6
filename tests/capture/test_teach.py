import pytest

from hardwon.capture.interview import teach
from hardwon.upkeep.proposals import pending_proposals
from hardwon.workspace.errors import HardwonError
from tests.terminal import converse

RULE = "Store money as whole cents."


def taught(project, *answers):
    """The draft, once exactly these answers have been asked for."""
    left = list(answers)
    draft = teach(project.workspace, "money", lambda _: left.pop(0))
    assert not left
    return draft


@pytest.mark.parametrize(("kind", "folder"), [("decision", "docs/decisions/"), ("convention", ".hardwon/proposals/")])
def test_six_questions_at_a_terminal_give_one_draft(project, kind, folder):
    answers = [RULE, kind, "Floats lose cents.", "Billing", "Exchange rates", "Floats"]
    code, screen = converse(project, ["capture", "--teach", "money in cents"], [("> ", each) for each in answers])
    assert (code, screen.count("\n> ")) == (0, 6)
    [(path, text)] = project.snapshot().items()
    assert path.startswith(folder)
    assert all(answer in text.decode() for answer in answers if answer != kind)


def test_without_a_terminal_nothing_is_asked(project):
    assert "needs a terminal" in project.run("capture", "--teach", "money", stdin=f"{RULE}\n", code=2).stderr
    assert project.snapshot() == {}


def test_a_skill_can_be_named_and_is_left_untouched(project):
    skill = project.write(".claude/skills/billing/SKILL.md", "# Billing\n")
    converse(project, ["capture", "--teach", "money"], [("> ", each) for each in (RULE, "billing", "", "", "", "")])
    assert [each.proposal.target for each in pending_proposals(project.workspace)] == [skill]
    assert project.read(skill) == "# Billing\n"


def test_asking_again_counts_among_the_six_and_doubt_is_not_written_down(project):
    draft = taught(project, "Maybe cents", RULE, "what?", "d", "I think rounding", "Not sure")
    assert (draft.route, draft.solution, draft.problem) == ("decision", RULE, "")
    assert project.notes[-1] == "left out, as it is not settled: Not sure"


def test_with_no_settled_rule_there_is_no_draft(project):
    with pytest.raises(HardwonError, match="no settled rule"):
        taught(project, "", "It depends")
