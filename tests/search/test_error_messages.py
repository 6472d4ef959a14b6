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


def pytest_report(test, statement, *error):
    """One failure in tests/test_options.py. All but the test's name, its last statement and the error are the same."""
    explained = "".join(f"E       {line}\n" for line in error)
    return f"""{"=" * 30} FAILURES {"=" * 30}
{"_" * 20} {test} {"_" * 20}

runner = <shop.testing.CliRunner object at 0x7f3a2c1d0e50>

    def {test}(runner):
        @shop.command()
        @shop.option("--colour", envvar="COLOUR", show_default=True, is_flag=True)
        def cli(colour):
            shop.echo(colour)

        result = runner.invoke(cli, ["--help"])
>       {statement}
{explained}
tests/test_options.py:412: {error[0].partition(":")[0]}
{"=" * 20} short test summary info {"=" * 20}
FAILED tests/test_options.py::{test} - {error[0]}
"""


@pytest.mark.parametrize("others", [0, 12])
@pytest.mark.parametrize(
    "other",
    [
        ("test_prompt_is_hidden", "assert result.exit_code == 0", "assert 2 == 0", " +  where 2 = <Result>.exit_code"),
        ("test_choice_metavar", 'assert "[a|b]" in result.output', "AssertionError: assert '[a|b]' in 'Usage: cli'"),
        ("test_count", "assert int(result.output)", "ValueError: invalid literal for int() with base 10: ''"),
    ],
)
def test_another_failure_in_a_lessons_test_file_gets_silence(project, other, others):
    known = pytest_report(
        "test_flag_from_empty_envvar", "assert not result.exception", "TypeError: sentinel UNSET has no truth value"
    )
    problem = f"`tests/test_options.py` fails when the variable is empty.\n\n```\n{known}```"
    path = project.lesson("flag", "An empty envvar leaks the UNSET sentinel into a flag", problem=problem)
    for number in range(others):
        project.lesson(f"deploy-{number}", problem=f"Deploy step {number} timed out on the staging cluster.")
    search = Search(project.workspace)
    assert [answer.card.path for answer in search.confident_lessons(known, output=True)] == [path]
    assert search.confident_lessons(pytest_report(*other), output=True) == []


def test_one_line_entries_answer_their_own_error_and_not_a_shared_word(project):
    project.write(
        "LEARNINGS.md",
        "# Learnings\n\n"
        "- Run the migrations before the tests, or they fail with `no such table: invoice_lines`.\n"
        "- Keep the cache small, because a large one slows the build.\n"
        "- Pin the formatter, since each release changes the layout.\n",
    )
    search = Search(project.workspace)
    [answer] = search.confident_lessons("sqlite3.OperationalError: no such table: invoice_lines", output=True)
    assert (answer.card.path, answer.card.line) == ("LEARNINGS.md", 3)
    assert search.confident_lessons("error: the build failed: cannot find crate serde", output=True) == []
    for request in ("clear the cache", "cut a release", "now run the tests and fix the layout of the header"):
        assert search.confident_lessons(request) == []


def test_a_symptom_that_is_only_the_frame_of_an_error_is_no_quote_of_it(project):
    path = project.lesson("setup", "The image is built from a stale layer", problem="Cannot resolve dependency")
    search = Search(project.workspace)
    other = "Error: Cannot resolve dependency quillfeather required by parchment_renderer"
    assert search.confident_lessons(other, output=True) == []
    assert [each.card.path for each in search.confident_lessons("Error: Cannot resolve dependency", output=True)] == [
        path
    ]


def test_an_error_that_many_entries_share_brings_none_of_them(project):
    def page(*tools):
        entry = "## {0} does not start\n\n**Error:** `Error: upstream handshake rejected`\n\n**Fix:** Restart {0}.\n\n"
        return "# Troubleshooting\n\n" + "".join(map(entry.format, tools))

    def answers():
        return Search(project.workspace).confident_lessons("Error: upstream handshake rejected", output=True)

    project.write("TROUBLESHOOTING.md", page("Mailer") + "## Fonts are missing\n\n**Fix:** Install them.\n")
    assert [each.card.title for each in answers()] == ["Mailer does not start"]
    project.write("TROUBLESHOOTING.md", page("Mailer", "Billing", "Importer", "Scanner", "Labeller", "Archive"))
    assert answers() == []
