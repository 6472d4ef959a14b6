import pytest

from hardwon import Repo


@pytest.mark.parametrize("query", ["Credit note", "credit notes", "what is a credit note?", "voucher"])
def test_a_concepts_name_puts_it_above_the_lessons_that_use_it(project, query):
    project.write("CONCEPTS.md", "# Concepts\n\n### Credit note\nA promise to pay back.\n*Avoid:* voucher\n")
    project.lesson("credit", "Credit note or voucher is lost", problem="A credit note, once a voucher, was lost.")
    first, second = Repo(project.root).recall(query)
    assert (first.kind, first.title, first.confident, second.kind) == ("concept", "Credit note", True, "lesson")
