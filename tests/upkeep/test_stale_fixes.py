"""A fix that has gone or changed, though every name that its lesson cites is still there."""

import pytest

from hardwon.upkeep import find_drift

WRONG = "    return gateway.send(order.total, retries=retry_limit())\n"
RIGHT = "    key = idempotency_key(order.number)\n    return gateway.send_once(order.total, key=key)\n"
OTHER = "    return queue.put(order)\n"


def module(body):
    return f"def charge_card(order):\n    gateway = connect(order.account)\n{body}"


def fixed(repo, solution, body=RIGHT):
    """A lesson that comes in one commit with its fix."""
    repo.write("src/pay.py", module(WRONG))
    repo.commit()
    repo.write("src/pay.py", module(body))
    path = repo.citing("pay", solution)
    repo.commit("fix: charge once")
    return path


QUOTED = f"Before:\n\n```python\n{WRONG}```\n\nAfter:\n\n```python\n{RIGHT}```"


def test_a_changed_remedy_comes_with_its_commit_and_the_code_then_and_now(repo):
    path = fixed(repo, QUOTED)
    assert repo.drift() == {}  # the mistake is meant to be gone
    assert "2 lines of its fix" in repo.assessments()[path].reason
    repo.write("src/pay.py", module(RIGHT) + "# Before\n")
    repo.commit()
    repo.write("src/pay.py", module(OTHER))
    removal = repo.commit("Queue the charges")
    repo.write("src/pay.py", module(OTHER) + "# After\n")
    repo.commit()
    assessment = repo.assessments()[path]
    [evidence] = assessment.evidence
    assert (assessment.outcome, evidence.kind) == ("replace", "reworked")
    assert (evidence.commit, evidence.subject, evidence.was) == (removal, "Queue the charges", "src/pay.py")
    assert RIGHT.strip() in evidence.old_code
    assert OTHER.strip() in evidence.current_code
    assert repo.refresh().applied == []


@pytest.mark.parametrize("solution", [QUOTED, "Send each charge once."], ids=["quoted", "only in its commit"])
def test_a_fix_that_was_undone_is_raised_and_marked_stale_if_the_lesson_quotes_it(repo, solution):
    path = fixed(repo, solution)
    repo.write("src/pay.py", module(WRONG))
    repo.commit()
    assert repo.assessments()[path].reason == "Its fix in src/pay.py was undone."
    assert [each.outcome for each in repo.refresh().applied] == (["stale"] if solution == QUOTED else [])


@pytest.mark.parametrize(
    ("solution", "then", "now"),
    [
        ("Set `pool_size = 20`.", "    pool_size = 20\n", "    pool_size = 5\n"),
        ("Set `pool_size = 20`.", "    pool_size = 20\n", "    pool_size = 200\n"),
        ("Pass `--no-retries` to it.", '    run("pay --no-retries")\n', '    run("pay")\n'),
        (f"```python\n{RIGHT}```", RIGHT, "".join(f"    # {line}\n" for line in RIGHT.splitlines())),
    ],
    ids=["setting", "longer value", "flag", "commented out"],
)
def test_settings_flags_and_lines_that_no_longer_run_are_found(repo, solution, then, now):
    fixed(repo, solution, then)
    repo.write("src/pay.py", module(now))
    repo.commit()
    assert [each.kind for each in find_drift(repo.workspace)] == ["reworked"]


@pytest.mark.parametrize(
    "files",
    [
        {"src/pay.py": module(RIGHT.replace("(order", "(\n        order").replace("key)\n", "key,\n    )\n"))},
        {"src/pay.py": module(RIGHT.replace("key=key", "key=key, timeout=5").replace("number", "number, salt"))},
        {"src/pay.py": module(OTHER), "src/once.py": module(RIGHT)},
    ],
    ids=["reformatted", "extended", "moved to another file"],
)
def test_a_remedy_that_still_runs_is_no_drift(repo, files):
    fixed(repo, QUOTED)
    for path, text in files.items():
        repo.write(path, text)
    repo.commit()
    assert repo.drift() == {}


def test_code_that_the_repository_never_had_is_only_an_illustration(repo):
    repo.citing("pay", "In `src/pay.py`:\n\n```python\nclient.send_once(total, key=make_key())\n```")
    repo.commit()
    repo.write("src/pay.py", module(OTHER))
    repo.commit()
    assert repo.drift() == {}


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ('SDK_VERSION = "1.18.2"', 'SDK_VERSION = "1.19.0"'),
        ('allowed = "ci-bot,docs-bot"', 'allowed = "ci-bot,docs-bot,release-bot"'),
        ('run("fetch --paginate --size 100 --quiet")', 'run("fetch --paginate --size $SIZE --quiet")'),
    ],
    ids=["later version", "longer list", "variable"],
)
def test_a_value_that_was_only_kept_up_is_no_changed_fix(repo, then, now):
    path = fixed(repo, f"```python\n{then}\n```", f"    {then}\n")
    assert "1 line of its fix" in repo.assessments()[path].reason
    repo.write("src/pay.py", module(f"    {now}\n"))
    repo.commit()
    assert repo.drift() == {}


@pytest.mark.parametrize("mark", ['@deprecated("Use the queue")', "# Deprecated: use the queue."])
def test_a_name_in_the_solution_that_is_deprecated_afterwards_is_found(repo, mark):
    early = repo.citing("early", "Call `charge_card()` once.")
    repo.citing("passing", "Wait.", problem="`charge_card()` was slow.")
    repo.commit()
    repo.write("src/pay.py", f"{mark}\n{module(RIGHT)}")
    marking = repo.commit()
    repo.citing("late", "Call `charge_card()` twice.")
    repo.write("src/pay.py", f"{mark}\n{module(OTHER)}")
    repo.commit()
    [drift] = (each for each in find_drift(repo.workspace) if each.is_deprecated)
    assert (drift.doc, drift.commit) == (early, marking)
    assert drift.message.startswith("the fix's `charge_card` was marked deprecated in src/pay.py")
