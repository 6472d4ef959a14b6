import pytest

from hardwon import Repo
from hardwon.search.engine import Search

TRACEBACK = 'Traceback (most recent call last):\n  File "app.py", line 1, in <module>\n    start()\n'


@pytest.mark.parametrize(
    ("quoted", "same", "other"),
    [
        ("KeyError: 'timeout'", f"{TRACEBACK}KeyError: 'timeout'", f"{TRACEBACK}KeyError: 'user_id'"),
        ("ECONNREFUSED 127.0.0.1:5432", "ECONNREFUSED 10.0.0.7:5432", "Error: connect ETIMEDOUT 10.0.0.7:5432"),
        (
            'Parsing the reply fails with "Expecting value: line 1 column 1".',
            f"{TRACEBACK}json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)",
            f"{TRACEBACK}json.decoder.JSONDecodeError: Extra data: line 1 column 1 (char 0)",
        ),
        (
            "Commits stop at `Author identity unknown`.",
            "Author identity unknown\n\n*** Please say who you are.\n\nfatal: unable to auto-detect email address",
            "fatal: unable to access the remote: unknown host",
        ),
        (
            "ModuleNotFoundError: No module named 'yaml'",
            f"{TRACEBACK}ModuleNotFoundError: No module named 'yaml'",
            f"{TRACEBACK}ModuleNotFoundError: No module named 'requests'",
        ),
    ],
)
def test_a_short_error_that_a_lesson_quotes_brings_it_unasked(project, quoted, same, other):
    path = project.lesson("start", "The worker does not start", problem=quoted)
    search = Search(project.workspace)
    assert [answer.card.path for answer in search.confident_lessons(same, output=True)] == [path]
    assert search.confident_lessons(other, output=True) == []


def test_a_failure_in_a_lessons_files_with_another_message_is_not_confident(project):
    body = "\nSee `shop/ledger.py`, `flush_ledger` and `tests/test_ledger.py`.\n"
    project.lesson("flush", "Ledger flush locks", problem="`OperationalError: database table is locked`", body=body)
    frames = 'Traceback (most recent call last):\n  File "shop/ledger.py", line 3, in flush_ledger\n    flush(ledger)\n'
    recall = Repo(project.root).recall
    assert recall(f"{frames}OperationalError: database table is locked")[0].confident
    assert not recall(f"{frames}ZeroDivisionError: integer division or modulo by zero")[0].confident
