import pytest

from hardwon.upkeep.concepts.assessment import assess_concepts, decide_concept, plan_change
from hardwon.workspace.errors import HardwonError
from tests.project import Project

PARCEL = "### Parcel\nOne box of an order.\n"
TIER = "\n### Loyalty Tier\nThe rank that a buyer has earned.\n"


def start(project, files=(), entries=TIER):
    project.write("CONCEPTS.md", f"# Concepts\n\n## Shop\n\n{PARCEL}{entries}")
    project.write("shop/shipping.py", "class Parcel:\n    pass\n")
    for path, text in dict(files).items():
        project.write(path, text)
    project.commit(date="2015-01-01T00:00:00Z")


def delete(project, path):
    project.git("rm", "--quiet", path)
    project.commit("Drop it")


def last(project):
    assessment = assess_concepts(project.workspace)[-1]
    return assessment.outcome, assessment.clear


def test_a_concept_is_kept_however_old_even_if_no_code_ever_named_it(project):
    start(project)
    assert [assessment.outcome for assessment in assess_concepts(project.workspace)] == ["keep", "keep"]


def test_a_concept_whose_code_has_left_is_deleted(project):
    start(project, {"perks/rank.py": "class LoyaltyTier:\n    pass\n"})
    assert last(project) == ("keep", False)
    delete(project, "perks/rank.py")
    assessment = assess_concepts(project.workspace)[-1]
    assert (assessment.outcome, assessment.clear) == ("delete", True)
    assert "perks/rank.py" in assessment.evidence[0]
    assert plan_change(project.workspace, assessment).after == f"# Concepts\n\n## Shop\n\n{PARCEL}"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/perks.test.ts", "it('ranks a loyalty tier', () => {})\n"),
        ("perks/rank.py", "# as for a loyalty tier\nRANK = 1\n"),
        ("perks/NOTES.md", "A loyalty tier is earned.\n"),
    ],
)
def test_losing_a_test_a_comment_or_a_page_is_no_evidence(project, path, text):
    start(project, {path: text})
    delete(project, path)
    assert last(project) == ("keep", False)


@pytest.mark.parametrize("doubt", ["lesson", "entry", "successor", "uncommitted"])
def test_a_doubtful_deletion_is_only_reported(project, doubt):
    start(project, {"perks/rank.py": "class LoyaltyTier:\n    pass\n"})
    project.git("rm", "--quiet", "perks/rank.py")
    if doubt == "lesson":
        project.lesson("tiers", solution="Recount the loyalty tiers.")
    if doubt == "entry":
        project.write("CONCEPTS.md", project.read("CONCEPTS.md").replace("an order", "a Loyalty Tier"))
    if doubt == "successor":
        project.write("perks/levels.py", "LEVELS = ['gold', 'silver', 'bronze']\n")
    if doubt != "uncommitted":
        project.commit()
    assert last(project) == ("delete", False)


def test_code_that_lives_on_under_another_name_needs_a_person(project):
    start(project, {"perks/rank.py": "class LoyaltyTier:\n    pass\n"})
    project.write("perks/rank.py", "class Level:\n    pass\n")
    project.commit()
    assert last(project) == ("refresh", False)
    with pytest.raises(HardwonError, match="needs new words"):
        decide_concept(project.workspace, "loyalty tiers", "update")


def test_a_path_that_moved_is_refreshed(project):
    start(project, {"shop/labels.py": "WIDTH = 4\nHEIGHT = 6\n"}, "\n### Waybill\nWhat `shop/labels.py` prints.\n")
    project.git("mv", "shop/labels.py", "shop/paper.py")
    project.commit()
    assessment = assess_concepts(project.workspace, "waybills")[0]
    assert (assessment.outcome, assessment.clear) == ("refresh", True)
    assert plan_change(project.workspace, assessment).after.endswith("What `shop/paper.py` prints.\n")


def test_twins_are_consolidated_and_the_other_name_becomes_an_alias(project):
    start(project, entries="\n### Carton\nOne box of the order.\n\n### Parcle\nWhat the carrier takes.\n")
    with_same_words = project.read("CONCEPTS.md").replace("One box of", "One sealed and labelled box of")
    project.write("CONCEPTS.md", with_same_words)
    _, same, near = assess_concepts(project.workspace)
    assert [(each.outcome, each.into, each.clear) for each in (same, near)] == [
        ("consolidate", "Parcel", True),
        ("consolidate", "Parcel", False),
    ]
    assert "an order.\n*Avoid:* Carton\n\n### Parcle" in plan_change(project.workspace, same).after


def test_headless_refresh_applies_the_clear_and_leaves_the_doubtful(project):
    start(project, {"perks/rank.py": "class LoyaltyTier:\n    pass\n"}, f"{TIER}\n### Parcle\nWhat is carried.\n")
    delete(project, "perks/rank.py")
    result = project.json("refresh", "--apply", "--headless", code=None)
    assert [each["term"] for each in result["recommended"]] == ["Parcle"]
    assert project.read("CONCEPTS.md").endswith(f"{PARCEL}\n### Parcle\nWhat is carried.\n")


def test_without_git_everything_is_kept(tmp_path):
    project = Project.create(tmp_path, git=False)
    project.write("CONCEPTS.md", PARCEL + TIER)
    assert last(project) == ("keep", False)
