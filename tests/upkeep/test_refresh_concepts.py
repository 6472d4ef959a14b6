"""Refresh in the glossary."""

import pytest

from hardwon.documents.glossary import read_glossary
from hardwon.upkeep import apply_outcome, assess_lessons
from tests.upkeep.aging import Aging

ENTRIES = {
    "Basket": "The goods that a customer means to buy.",
    "Baskets": "The goods that a customer means to buy.",
    "Cover Sheet": "The first page of a fax.",
    "Settlement": "The nightly transfer of takings, made in `src/pay.py`.",
    "Waybill": "The carrier's record of a parcel.",
}


@pytest.fixture
def repo(tmp_path):
    repo = Aging.create(tmp_path / "repo").stocked()
    repo.write("CONCEPTS.md", "# Concepts\n" + "".join(f"\n### {term}\n\n{said}\n" for term, said in ENTRIES.items()))
    repo.write("legacy/fax/cover_sheet.py", "class CoverSheet: ...\n")
    repo.write("src/ship.py", "class Waybill: ...\n")
    repo.commit()
    repo.remove("legacy")
    repo.move("src/pay.py", "src/billing.py")
    repo.write("src/ship.py", "class Docket: ...\n")
    repo.commit()
    return repo


def concepts(repo):
    return {each.term: each for each in read_glossary(repo.workspace).concepts}


def test_headless_does_what_is_clear_and_leaves_the_doubtful_untouched(repo):
    preview = repo.refresh(dry_run=True).diff
    result = repo.refresh(commit=True)
    applied = {each.term: each.outcome for each in result.applied}
    assert applied == {"Baskets": "consolidate", "Cover Sheet": "delete", "Settlement": "refresh"}
    assert [each.term for each in result.recommended] == ["Waybill"]
    left = concepts(repo)
    assert list(left) == ["Basket", "Settlement", "Waybill"]
    assert "src/billing.py" in left["Settlement"].definition
    assert (len(result.commits), result.diff) == (3, preview)
    assert repo.refresh().applied == []


def test_a_decision_can_name_a_concept_and_a_keep_is_remembered(repo):
    apply_outcome(repo.workspace, "waybill", "keep")
    assert [each.outcome for each in assess_lessons(repo.workspace, "Waybill").concepts] == ["keep"]
    apply_outcome(repo.workspace, "Waybill", "consolidate", into="Settlement")
    assert concepts(repo)["Settlement"].avoid == ("Waybill",)


def test_a_concept_is_not_deleted_from_a_glossary_that_git_does_not_hold(repo):
    repo.write("CONCEPTS.md", repo.read("CONCEPTS.md").replace("a fax.", "a fax, in my own words."))
    assert "git does not hold it" in apply_outcome(repo.workspace, "Cover Sheet", "delete").recommended[0].detail
    repo.refresh()
    assert "in my own words" in repo.read("CONCEPTS.md")
