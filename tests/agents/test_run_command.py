import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from hardwon.agents.run import channels
from hardwon.agents.run.excerpt import Excerpt
from hardwon.search import read_recalls
from hardwon.workspace.places import state_home
from tests.agents.conversation import FAILURE, LOCKED, stock
from tests.project import HARDWON
from tests.terminal import converse

FAILING = ("sh", "-c", 'printf %s "$0"; exit 3', FAILURE)


def start(project, *command, **options):
    return subprocess.Popen([HARDWON, "run", "--", *command], cwd=project.root, stdout=subprocess.PIPE, **options)


def test_bytes_pass_through_unchanged_on_their_own_streams(project):
    data = bytes(range(256)) * 5000
    with start(project, "sh", "-c", "cat; printf 'a\\r\\033[1m' >&2", stdin=-1, stderr=-1) as run:
        assert run.communicate(data) == (data, b"a\r\x1b[1m")
    assert run.returncode == 0


def test_streams_that_lead_to_one_place_keep_their_order(project):
    with start(project, "sh", "-c", "for n in $(seq 200); do echo a; echo b >&2; done", stderr=-2) as run:
        assert run.stdout.read() == b"a\nb\n" * 200


def test_the_commands_flags_are_its_own(project):
    assert project.run("run", "echo", "-h", "--", "$HOME").stdout == "-h -- $HOME\n"


def test_a_failure_keeps_its_status_and_gets_its_lesson_on_stderr(project):
    lesson = stock(project)
    done = project.run("run", "--", *FAILING, code=3)
    assert done.stdout == FAILURE
    assert all(part in done.stderr for part in (lesson, "Ledger flush locks the database", "WAL mode"))
    assert [(each.paths, each.via) for each in read_recalls(project.workspace)] == [([lesson], "run")]


def test_a_failure_with_no_lesson_gets_nothing(project):
    stock(project)
    assert project.run("run", "--", "sh", "-c", "echo error: out of paper >&2; exit 1", code=1).stderr == (
        "error: out of paper\n"
    )


def test_hardwons_own_trouble_does_not_change_the_status(project):
    project.write("hardwon.toml", "not toml [")
    assert "hardwon.toml" in project.run("run", "--", *FAILING, code=3).stderr


def test_in_actions_the_lesson_is_an_annotation_and_cannot_start_another(project):
    fix = "Use WAL:\n\n```\n::error::one\n##[error]two\n```"
    project.lesson("a%0A::error", "::error::Ledger flush locks the database", problem=f"`{LOCKED}`", solution=fix)
    done = project.run("run", "--", *FAILING[:3], FAILURE.strip(), code=3, env={"GITHUB_ACTIONS": "true"})
    (annotation,) = [line for line in (done.stdout + done.stderr).splitlines() if line.strip().startswith("::")]
    assert annotation.startswith("::warning file=docs/solutions/runtime-errors/a%250A%3A%3Aerror.md,")
    assert "Use WAL" in annotation
    assert "##[" not in done.stderr


def test_a_command_that_cannot_start_exits_as_in_a_shell(project):
    assert "command not found" in project.run("run", "--", "no-such-program", code=127).stderr
    project.run("run", "--", f"./{project.write('plain.txt', '')}", code=126)
    assert "sh -c" in project.run("run", "--", "CI=1", "make", code=127).stderr


def test_a_script_with_no_first_line_runs_as_in_a_shell(project):
    (project.root / project.write("check", 'echo "got $1"; exit 4\n')).chmod(0o755)
    assert project.run("run", "--", "./check", "a b", code=4).stdout == "got a b\n"


@pytest.mark.parametrize("closing", [">&-", "2>&-"])
def test_a_closed_stream_does_not_keep_the_command_from_running(project, closing):
    line = f"\"$0\" run -- sh -c 'echo out; echo err >&2; exit 5' {closing}"
    assert subprocess.run(["sh", "-c", line, HARDWON], cwd=project.root, capture_output=True).returncode == 5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_the_command_and_its_death_is_mirrored(project, number):
    with start(project, "sh", "-c", "echo up; exec sleep 60", stderr=-1, start_new_session=True) as run:
        assert run.stdout.readline() == b"up\n"  # and so output is not held back
        run.send_signal(number)
        assert (run.wait(30), run.stderr.read()) == (-number, b"")
    assert not list(state_home().rglob("*.json"))


def test_a_command_that_handles_a_signal_decides_the_status(project):
    with start(project, "sh", "-c", "trap 'echo bye; exit 7' TERM; echo up; while :; do sleep 0.1; done") as run:
        run.stdout.readline()
        run.terminate()
        assert (run.stdout.read(), run.wait(30)) == (b"bye\n", 7)


def test_a_crash_gets_its_lesson_and_is_still_a_crash(project):
    lesson = stock(project)
    assert lesson in project.run("run", "--", "sh", "-c", 'echo "$0"; kill -9 $$', FAILURE, code=-9).stderr


def test_a_reader_that_leaves_ends_the_command(project):
    with start(project, "yes", stderr=-1) as run:
        run.stdout.read(10)
        run.stdout.close()
        assert (run.wait(30), run.stderr.read()) == (-signal.SIGPIPE, b"")


def test_a_process_left_behind_is_neither_awaited_nor_cut_off(project):
    with start(project, "sh", "-c", "(until [ -e go ]; do sleep 0.1; done; echo late) &") as run:
        try:
            assert run.wait(30) == 0
        finally:
            project.write("go", "")
        assert run.stdout.read() == b"late\n"


def test_on_a_terminal_the_command_sees_one_and_can_ask(project):
    script = "[ -t 1 ] && [ -t 2 ] && printf 'Name? ' && read name && echo \"hi $name\""
    assert converse(project, ["run", "--", "sh", "-c", script], [("Name? ", "Ana")]) == (0, "Name? Ana\nhi Ana\n")


def test_memory_stays_bounded_and_an_error_in_the_middle_is_found(project):
    lesson = stock(project)
    script = (
        'half() { yes "compiled one more unit, 0 errors" | head -c 150000000; }; half; echo; echo "$0"; half; exit 1'
    )
    command = [HARDWON, "run", "--", "sh", "-c", script, FAILURE]
    # A child's peak starts from its parent's, so a small process stands between this one and hardwon.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run([sys.executable, "-c", measure, *command], cwd=project.root, capture_output=True, text=True)
    assert lesson in done.stderr
    assert int(done.stdout) * (1 if sys.platform == "darwin" else 1024) < 120_000_000


@pytest.mark.parametrize("line", [b"x" * 100, b"error: number %d of many\n"])
def test_the_excerpt_is_bounded_whatever_the_log(line):
    excerpt = Excerpt()
    for number in range(300):
        excerpt.add(line.replace(b"%d", os.urandom(8).hex().encode()) * 3000 + str(number).encode())
    assert len(excerpt.text()) < 1_500_000
    assert excerpt.text().endswith("299")


def test_passing_after_a_failure_offers_a_draft_with_the_error_and_the_changed_files_once(project):
    project.write("check.sh", "[ -e new.py ] || { echo 'KeyError: no API_KEY=abc123def456'; exit 1; }")
    for name in ("committed.py", "dirty before.py", "edited.py"):
        project.write(name, "")
    project.commit()
    project.write("dirty before.py", "unrelated")
    command = ("run", "--", "sh", "check.sh")
    project.run(*command, code=1)
    project.write("committed.py", "fix")
    project.git("commit", "--message", "Fix", "committed.py")
    project.run(*command, code=1)
    project.write("edited.py", "fix")
    project.write("new.py", "")
    assert project.run("run", "--", "true").stderr == ""
    offer = project.run(*command).stderr
    draft = yaml.safe_load(Path(shlex.split(offer.splitlines()[-1])[-1]).read_text())
    assert "after 2 failures" in offer
    assert draft["symptoms"] == ["KeyError: no API_KEY=[REDACTED]"]
    assert draft["files"] == ["committed.py", "edited.py", "new.py"]
    assert project.run(*command).stderr == ""


def test_the_offer_works_without_git(tmp_path, project):
    plain = type(project).create(tmp_path / "plain", git=False)
    plain.run("run", "--", "test", "-e", "a", code=1)
    plain.write("a", "")
    assert "hardwon capture" in plain.run("run", "--", "test", "-e", "a").stderr


@pytest.mark.parametrize("daemon_writes", [False, True])
def test_a_daemon_that_keeps_the_pipe_does_not_hang_a_system_that_cannot_poll(monkeypatch, tmp_path, daemon_writes):
    monkeypatch.setattr(channels, "_CAN_POLL", False)
    with (tmp_path / "out").open("wb") as target:
        channel = channels.Channel(target.fileno(), lambda data: None)
        loop = "while True: time.sleep(0.01); " + ("print('.', flush=True)" if daemon_writes else "pass")
        daemon = subprocess.Popen([sys.executable, "-c", f"import time\n{loop}"], stdout=channel.write_end)
        try:
            os.write(channel.write_end, b"the command's last line\n")
            channel.start()
            channel.finish()
        finally:
            daemon.kill()
            daemon.wait()
    assert b"the command's last line\n" in (tmp_path / "out").read_bytes()
