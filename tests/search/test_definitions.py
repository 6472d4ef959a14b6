import pytest

from hardwon import Repo


@pytest.mark.parametrize("query", ["Credit note", "credit notes", "what is a credit note?", "voucher"])
def test_a_concepts_name_puts_it_above_the_lessons_that_use_it(project, query):
    project.write("CONCEPTS.md", "# Concepts\n\n### Credit note\nA promise to pay back.\n*Avoid:* voucher\n")
    project.lesson("credit", "Credit note or voucher is lost", problem="A credit note, once a voucher, was lost.")
    first, second = Repo(project.root).recall(query)
    assert (first.kind, first.title, first.confident, second.kind) == ("concept", "Credit note", True, "lesson")


def test_a_failure_in_a_lessons_files_with_another_message_is_not_confident(project):
    body = "\nSee `shop/ledger.py`, `flush_ledger` and `tests/test_ledger.py`.\n"
    project.lesson("flush", "Ledger flush locks", problem="`OperationalError: database table is locked`", body=body)
    frames = 'Traceback (most recent call last):\n  File "shop/ledger.py", line 3, in flush_ledger\n    flush(ledger)\n'
    recall = Repo(project.root).recall
    assert recall(f"{frames}OperationalError: database table is locked")[0].confident
    assert not recall(f"{frames}ZeroDivisionError: integer division or modulo by zero")[0].confident
