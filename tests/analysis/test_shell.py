import pytest

from hardwon.analysis.shell import covers, parse_command


@pytest.mark.parametrize(
    "line",
    [
        "pytest tests/a.py",
        "cd /x/y && CI=1 .venv/bin/python -m pytest -x -q tests/a.py 2>&1 | tail -20",
        "timeout 60 uv run pytest tests/a.py > out.txt; echo done",
        "hardwon run -- pytest \\\n  tests/a.py",
        "pytest -n 4 --tb short tests/a.py",
    ],
)
def test_one_command_is_known_however_it_is_dressed(line):
    assert parse_command(line).words == ["pytest", "tests/a.py"]


@pytest.mark.parametrize("line", ["ls -l", "cat a.log | grep 'x|y'", "git diff", "pytest --version", "", "'"])
def test_looking_around_is_no_command_to_follow(line):
    assert parse_command(line).words == []


def test_a_pipe_or_a_later_step_hides_the_status():
    assert all(parse_command(line).hides_status for line in ("make | tail", "make || true", "make; echo $?"))
    assert not any(parse_command(line).hides_status for line in ("make", "make && echo ok", "cat a | make"))


def test_edits_made_by_the_shell_are_noticed():
    assert all(parse_command(line).changes_files for line in ("sed -i s/a/b/ x", "cat > a <<E\nb\nE", "pip install x"))
    assert not any(parse_command(line).changes_files for line in ("sed -n 1p x", "make > log", "git add ."))


def test_a_wider_run_covers_a_narrower_one_and_no_other():
    narrow = ["pytest", "tests/a.py::test_b"]
    assert all(covers(wide, narrow) for wide in (narrow, ["pytest"], ["pytest", "tests"], ["pytest", "tests/a.py"]))
    assert covers(parse_command("npm run test").words, parse_command("npm test -- --watch=false").words)
    assert not covers(narrow, ["pytest"])
    assert not covers(["pytest", "tests/b.py"], narrow)
    assert not covers(["make"], ["make", "test"])
    assert not covers(["yarn"], ["yarn", "test:unit"])
