import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.analysis.error_lines import is_output, reduce_lines
from hardwon.search import parse_query

RUN = """\x1b[1mcollected 12 items\x1b[0m
tests/test_cart.py::test_coupon PASSED  [ 50%]
 ✓ renders the basket
2025-{day}T09:{minute}:07Z Downloading 10%\rworker started
  File "/home/{user}/shop/pay.py", line {line}, in charge
  File "/usr/lib/python3.12/site-packages/requests/api.py", line 59, in post
\x1b[31mE   ConnectionError: <Pool at 0x7f3a{line}b2c1d0> refused 10.0.0.{line}:5432 after {line}ms\x1b[0m
shop/pay.py:{line}: error TS2345
"""
PIECES = [
    "\n", "\r", "\r\n", " ", "\t", "\x1b[31m", "\x1b]0;", "\x1b", "\x07", "\0", "error: ", "Error", " PASSED", "... ok",
    "at ", ".py", ":12", "0x", "deadbeef", "-", ".", "1", "/home/", "[ 50%]", "İ", "连接", "\u0301", "\udcff", "_", "'",
]  # fmt: skip
pieces = st.sampled_from(PIECES) | st.text(max_size=3)
repeated = st.tuples(st.lists(pieces, max_size=4).map("".join), st.sampled_from([1, 1, 1, 30, 3000]))
logs = st.lists(repeated, max_size=8).map(lambda runs: "".join(text * times for text, times in runs))


def reduce_output(output):
    return "\n".join(line.text for line in reduce_lines(output))


def test_two_runs_of_one_failure_reduce_to_the_same_text():
    first = reduce_output(RUN.format(day="01-02", minute=11, user="ann", line=17))
    assert first == reduce_output(RUN.format(day="11-30", minute=48, user="bo", line=94))
    for kept in ("ConnectionError", "refused", "shop/pay.py", "charge", "TS2345", "worker started"):
        assert kept in first
    for dropped in ("\x1b", "coupon", "basket", "requests", "collected", "Downloading"):
        assert dropped not in first


def test_an_error_in_the_middle_of_a_long_log_or_a_long_line_is_kept():
    for filler in ("step finished quietly\n", "step finished quietly "):
        reduced = reduce_output(f"{filler * 20_000}KeyError: 'sku' {filler * 20_000}")
        assert "KeyError: 'sku'" in reduced
        assert len(reduced) < 2000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TypeError: x is not a function", True),
        ("$ make\nld: symbol not found", True),
        ("why do customers get an error at checkout", False),
        ("# Plan\n\n- Add retries\n- Handle the timeout error\n", False),
    ],
)
def test_output_is_told_from_prose(text, expected):
    assert is_output(text) == expected


@settings(
    max_examples=int(os.environ.get("FUZZ", "60")),
    derandomize="FUZZ" not in os.environ,
    database=None,
    deadline=None,
)
@given(logs)
def test_any_log_reduces_to_a_small_query_that_keeps_its_last_error(log):
    query = parse_query(f"{log}\nKeyError: quokka\n", output=True)
    assert "quokka" in query.terms
    assert len(query.text) < 50_000
