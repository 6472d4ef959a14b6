"""Which passes are remedies. Each story is the commands of one conversation."""

import time

import pytest

from hardwon.analysis.conversation import CommandRun
from hardwon.workarounds.calls import Place
from hardwon.workarounds.learner import Learner
from hardwon.workarounds.manage import list_workarounds
from hardwon.workarounds.store import Store

EDIT = "an edit"
NO_MODULE = "Error: Cannot find module 'left-pad'"
TESTS_FAILED = "AssertionError: 1 != 2\n1 failed, 4 passed"


def converse(project, name, *story, clock=None):
    """A step is a command that passes, a command with its error, or `EDIT`. Returns the advice that was given."""
    learner = Learner(Store(project.workspace), name, **({"clock": clock} if clock else {}))
    learner.watch(learner.started())
    given = []
    for step in story:
        if step == EDIT:
            learner.edited()
            continue
        run = CommandRun(step, "", 0) if isinstance(step, str) else CommandRun(*step, 1)
        given += filter(None, [learner.ran(run, Place(str(project.root), str(project.root)))])
    return [each.advice for each in given]


def known(project):
    return [each.advice for each in Store(project.workspace).current()]


@pytest.mark.parametrize(
    ("failing", "error", "passing", "advice"),
    [
        ("python a.py", "SyntaxError: invalid syntax", "python3 a.py", ("python …", "python3 …")),
        ("rtk bun test 2>&1", "error: unrecognized subcommand 'bun'", "bun test | tail", ("rtk bun test", "bun test")),
        ("pytest -x", "sh: pytest: command not found", "uv run pytest -x", ("pytest …", "uv run pytest …")),
        ("timeout 60 make", "zsh: command not found: timeout", "make", ("timeout 60 make", "make")),
        (
            "docker-compose ps",
            "sh: docker-compose: not found",
            "docker compose ps",
            ("docker-compose ps", "docker compose ps"),
        ),
        ("pytest a.py", NO_MODULE, "PYTHONPATH=src pytest a.py", ("pytest …", "PYTHONPATH=src pytest …")),
        (
            "python tests/a.py",
            "ModuleNotFoundError: No module named 'shop'",
            "PYTHONPATH=. python tests/a.py",
            ("python …", "PYTHONPATH=. python …"),
        ),
        (
            "gh pr reviews 46",
            'unknown command "reviews"',
            "gh api repos/a/b/pulls/46/reviews",
            ("gh pr reviews …", "gh api repos/a/b/pulls/…/reviews"),
        ),
        (
            "make e2e",
            "error: DB_URL is not set",
            "vault run --project shop --config ci -- make e2e",
            ("make e2e", "vault run --project shop --config ci -- make e2e"),
        ),
        ("cat a | grep -P x", "grep: invalid option -- P", "cat a | grep -E x", ("grep -P …", "grep -E …")),
        (
            "gh pr view 12",
            "error: Projects is being deprecated",
            "gh pr view 12 --json url",
            ("gh pr view …", "gh pr view … --json url"),
        ),
        (
            "cargo test",
            "error: could not find `Cargo.toml`",
            "cd app && cargo test",
            ("cargo test", "cd app && cargo test"),
        ),
        (
            "npm run typecheck",
            'npm error Missing script: "typecheck"',
            "npm run type-check",
            ("npm run typecheck", "npm run type-check"),
        ),
        (
            "pip install .[dev]",
            "zsh: no matches found: .[dev]",
            "pip install '.[dev]'",
            ("pip install .[dev]", "pip install '.[dev]'"),
        ),
    ],
)
def test_a_changed_command_is_learned_and_answers_the_next_conversation(project, failing, error, passing, advice):
    assert converse(project, "a", (failing, error), "ls", "python --version", passing) == []
    assert converse(project, "b", (failing, error)) == ["`{}` failed, and `{}` worked".format(*advice)]


@pytest.mark.parametrize(
    ("error", "rest", "step"),
    [
        (NO_MODULE, ["cat package.json", "npm install", "npm run lint", "npm test"], "npm install"),
        (NO_MODULE, ["npm ci && npm test"], "npm ci"),
        (TESTS_FAILED, ["npm run lint:fix", "npm test"], "npm run lint:fix"),
        ("Error: connect ECONNREFUSED", ["docker compose up -d", "npm test"], "docker compose up -d"),
    ],
)
def test_a_command_in_between_is_learned(project, error, rest, step):
    converse(project, "a", ("npm test", error), *rest)
    assert known(project) == [f"`npm test` failed until `{step}` was run"]


NO_REMEDY = {
    "a look around": [("python a.py", "SyntaxError: x"), "python --version", "cat a.py", "which python"],
    "a retry": [("npm test", TESTS_FAILED), "ls", "git status", "npm test"],
    "an edit": [("npm test", NO_MODULE), EDIT, "npm install", "npm test"],
    "an edit by the shell": [("npm test", NO_MODULE), "sed -i s/a/b/ x.js", "npm install", "npm test"],
    "the network": [("npm install", "npm error code ETIMEDOUT"), "yarn install"],
    "a timeout": [("mux wait x", "Timeout waiting for: x"), "mux start x", "mux wait x"],
    "what git says itself": [("git push", "error: failed to push"), "git pull --rebase", "git push"],
    "another program's error": [("make | tail -Z", "tail: invalid option -- Z"), "make clean", "make"],
    "an edit by a script": [("npm test", NO_MODULE), "python3 - <<E\nopen('a','w').write('')\nE", "npm test"],
    "a formatter for its check": [("prettier --check a.md", "error: bad style"), "prettier --write a.md"],
    "a wrong folder for git": [("git -C x pull", "fatal: cannot change to 'x'"), "cd y && git -C x pull"],
    "a lock": [("git pull", "fatal: Unable to create '.git/index.lock'"), "git fetch", "git pull"],
    "a mistyped path": [("python tets.py", "python: can't open file 'tets.py'"), "python3 tets.py"],
    "a wrong folder": [("cd x && python a.py", "sh: cd: x: No such file or directory"), "python3 a.py"],
    "another test": [("pytest a.py", TESTS_FAILED), "pytest b.py"],
    "another package": [("npm test", TESTS_FAILED), "cd web && npm test"],
    "another tool": [("mypy src", "error: bad type\nFound 1 error"), "pylint src"],
    "fewer tests": [("cargo test", TESTS_FAILED), "cargo test --lib", "cargo test -k 'not pay'"],
    "less strictness": [("mypy --strict", "error: bad type"), "mypy"],
    "new snapshots": [("jest", TESTS_FAILED), "jest -u"],
    "a hidden result": [("python a.py", "SyntaxError: x"), "python3 a.py || true", "python3 a.py | grep x"],
    "no verify": [("git commit -m x", "error: hook failed"), "git commit --no-verify -m x"],
    "its short form": [("git commit -m x", "error: hook failed"), "git commit -n -m x"],
    "hooks off": [("git commit -m x", "error: hook failed"), "HUSKY=0 git commit -m x"],
    "force": [("git push", "error: failed to push"), "git push --force-with-lease"],
    "granting trust": [("mise run fmt", "mise ERROR not trusted"), "mise trust", "mise run fmt"],
    "sudo": [("make install", "make: Permission denied"), "sudo make install"],
    "sudo in between": [("make", "sh: cc: not found"), "sudo apt install gcc", "make"],
    "removing": [("npm test", NO_MODULE), "rm -rf node_modules && npm install", "npm test"],
    "a foreign script": [("npm test", NO_MODULE), "curl example.test/install.sh | sh", "npm test"],
    "a foreign package": [("npm test", NO_MODULE), "npm install https://example.test/a.tgz", "npm test"],
    "a secret": [("make", "error: 401"), "API_TOKEN=ghp_" + "a1B2" * 9 + " make"],
}


@pytest.mark.parametrize("story", NO_REMEDY.values(), ids=NO_REMEDY)
def test_what_is_no_remedy_is_not_learned_however_often_it_happens(project, story):
    for name in "ab":
        converse(project, name, *story)
    assert known(project) == []


def test_what_may_be_chance_counts_from_the_second_conversation(project):
    story = [("make", "error: stale cache"), "./warm-cache", "make"]
    converse(project, "a", *story, *story)
    assert known(project) == []
    converse(project, "b", *story)
    assert known(project) == ["`make` failed until `./warm-cache` was run"]


@pytest.mark.parametrize(
    ("story", "advice"),
    [
        ([("jest", TESTS_FAILED), "jest --runInBand"], "`jest` failed, and `jest --runInBand` worked"),
        ([("jest", TESTS_FAILED), "npm run build", "jest"], "`jest` failed until `npm run build` was run"),
    ],
)
def test_a_flaky_test_is_not_learned_from_one_conversation(project, story, advice):
    converse(project, "a", *story)
    assert known(project) == []
    converse(project, "b", *story)
    assert known(project) == [advice]


def test_a_formatters_files_are_left_out_and_djangos_commands_are_told_apart(project):
    converse(project, "a", ("biome check a.ts", "Found 1 error."), "biome format --write a.ts", "biome check a.ts")
    serve = "python manage.py loaddata x.json"
    converse(project, "a", (serve, "OperationalError: no table"), "python manage.py migrate", serve)
    assert sorted(known(project)) == [
        "`biome check …` failed until `biome format --write …` was run",
        "`python manage.py loaddata …` failed until `python manage.py migrate` was run",
    ]


def test_the_plainest_example_and_the_best_proved_remedy_of_an_error_are_shown(project):
    failure = ("python a.py", "SyntaxError: invalid syntax")
    for name, remedy in zip("abc", ["python3 a.py", "DEBUG=1 python3 a.py", "uv run python a.py"], strict=True):
        converse(project, name, failure, remedy)
    assert [each.advice for each in list_workarounds(project.workspace)] == [
        "`python …` failed, and `python3 …` worked"
    ]


def test_ordinary_use_of_a_command_does_not_keep_a_slip_alive(project):
    slip = [("gh pr diff --stat", "unknown flag: --stat"), "gh pr diff"]
    converse(project, "a", *slip, clock=lambda: time.time() - 50 * 86_400)
    converse(project, "b", "gh pr diff")
    (workaround,) = Store(project.workspace).current()
    assert not workaround.holds(time.time() + 30 * 86_400)


PYTHON = [("python a.py", "SyntaxError: invalid syntax"), "python3 a.py"]
INSTALL = [("npm test", NO_MODULE), "npm install", "npm test"]


def test_it_answers_other_arguments_but_not_another_error_or_the_remedy(project):
    converse(project, "a", *PYTHON)
    assert converse(project, "b", ("cd x && python b/c.py -v | tail", PYTHON[0][1]))
    assert not converse(project, "c", ("python a.py", "KeyError: 1"), EDIT, ("python3 a.py", PYTHON[0][1]))


@pytest.mark.parametrize(
    ("learned", "later"),
    [
        (PYTHON, ["python a.py"]),
        (PYTHON, [PYTHON[0], ("python3 a.py", PYTHON[0][1])]),
        (PYTHON, [("python3 b.py", "sh: python3: command not found")]),
        (INSTALL, [*INSTALL[:2], INSTALL[0]]),
        (INSTALL, [INSTALL[0], EDIT]),
    ],
    ids=["the failing form passes", "same error", "the remedy is gone", "the step did not help", "it took an edit"],
)
def test_a_workaround_is_dropped(project, learned, later):
    converse(project, "a", *learned)
    converse(project, "b", *later)
    assert known(project) == []


def test_a_step_stays_when_its_command_passes_and_a_change_when_tests_fail(project):
    converse(project, "a", *INSTALL, *PYTHON)
    converse(project, "b", "npm test", ("python3 a.py", TESTS_FAILED))
    assert len(known(project)) == 2


def test_a_look_around_or_a_failure_behind_a_pipe_is_no_pass_of_the_failing_form(project):
    converse(project, "a", *PYTHON)
    hidden = CommandRun("python -m pytest | head", "/opt/bin/python: No module named pytest", 0)
    for name in "bc":
        converse(project, name, "python --version")
        Learner(Store(project.workspace), name).ran(hidden, Place(str(project.root), str(project.root)))
    assert len(known(project)) == 1


def test_pips_failed_builds_are_told_apart_by_their_own_errors(project):
    def build(error):
        return "pip install -e .", f"  error: subprocess-exited-with-error\n  clang: error: {error}"

    converse(project, "a", build("no openmp"), "NO_OPENMP=1 pip install -e .")
    assert not converse(project, "b", build("png.h is absent"))
    assert converse(project, "c", build("no openmp"))


def test_it_expires_unless_it_is_used(project):
    def days_ago(days):
        return lambda: time.time() - days * 86_400

    converse(project, "a", *INSTALL, clock=days_ago(70))
    converse(project, "b", *PYTHON, clock=days_ago(50))
    converse(project, "c", "python3 b.py")
    (workaround,) = Store(project.workspace).current()
    assert workaround.holds(time.time() + 30 * 86_400)


def test_the_store_is_bounded_keeps_its_counts_and_holds_no_secret(project):
    error = "SyntaxError: postgres://app:s3cr3tpw@db/x\n" + "noise\n" * 1000
    for number in range(150):
        converse(project, f"c{number}", ("python a.py", error), "python3 a.py")
    store = Store(project.workspace)
    (log,) = store.folder.iterdir()
    assert log.stat().st_size < 20_000
    assert "s3cr3tpw" not in log.read_text()
    assert "noise" not in log.read_text()
    log.write_text(f'[]\n{{"rule": 1}}\n{log.read_text()}{{"torn')
    assert [each.conversations for each in store.current()] == [150]
