import pytest

from hardwon.analysis.failures import (
    cause_of,
    errors_in_output,
    errors_in_prose,
    named_error,
    quote_failure,
    shows_failure,
)


@pytest.mark.parametrize(
    "output",
    [
        "KeyError: 'total'",
        "src/a.ts(9,38): error TS2694: no such member",
        "error[E0308]: mismatched types",
        "--- FAIL: TestPay (0.00s)",
        "\x1b[31m1 failed\x1b[0m, 4 passed",
        "bash: jq: command not found",
        "make: *** [all] Error 2",
    ],
)
def test_a_failure_shows_in_its_output(output):
    assert shows_failure(output)
    assert errors_in_output(f"starting\n{output}\nbye") == quote_failure(output)


@pytest.mark.parametrize(
    "output",
    [
        "",
        "test result: ok. 5 passed; 0 failed",
        "tests/test_error.py::test_failure PASSED",
        "ERROR retrying the upload\n==== 12 passed in 1s ====",
        "Found 0 errors.",
        "    except ValueError: pass",
        "Set the log level to ERROR for less output",
    ],
)
def test_a_mention_of_errors_is_no_failure(output):
    assert not shows_failure(output)


def test_the_quote_is_the_error_without_colours_or_secrets():
    output = "starting\n" * 50_000 + "\x1b[31mValueError: bad DSN postgres://app:s3cr3tpw@db/x\x1b[0m\nbye\n"
    assert quote_failure(output) == ["ValueError: bad DSN postgres://app:[REDACTED]@db/x"]


def test_a_named_error_outranks_the_lines_that_only_report_one():
    output = (
        ">   raise KeyError(sku)\nE   KeyError: 'sku'\nFAILED a.py::test_b - KeyError: 'sku'\nmake: *** [t] Error 1"
    )
    assert errors_in_output(output) == ["KeyError: 'sku'"]
    assert named_error("pay.c:3:9: error: unknown type") == "error: unknown type"


def test_prose_gives_the_errors_that_it_quotes_and_no_other_code():
    text = "With `assert total > 0` it says `connection refused`. Then KeyError: 'sku' is raised. See the log."
    assert errors_in_prose(text.replace(". Then", ".\nThen")) == ["connection refused", "KeyError: 'sku' is raised."]


def test_a_passing_test_whose_name_has_an_error_is_no_error():
    output = "@shop:test: (pass) flags > throws UnknownFlagError: for --x\n  ✓ fails on error\n(fail) totals > rounds"
    assert errors_in_output(output) == ["(fail) totals > rounds"]


def test_a_phrase_inside_a_word_is_no_cause():
    assert cause_of("ModuleNotFoundError: No module named 'shop'", "") == "not found"
    assert cause_of("Error: getaddrinfo ENOTFOUND registry", "") == "luck"


def test_pythons_complaint_about_a_pth_file_is_no_failure():
    complaint = "Error processing line 1 of /x/a.pth:\n\n  Traceback (most recent call last):\n  AttributeError: loader"
    assert not shows_failure(f"{complaint}\n\nRemainder of file ignored\nDone")


def test_an_error_in_a_ci_log_is_given_without_its_job_and_time():
    assert errors_in_output("test\tRun tests\t2026-02-04T07:16:16.62Z KeyError: 'sku'") == ["KeyError: 'sku'"]
