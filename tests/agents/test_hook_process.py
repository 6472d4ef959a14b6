"""The hook's promises as a process."""

import json
import subprocess
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hardwon.agents.hook.process import answer
from hardwon.workspace.locks import file_lock
from tests.agents.conversation import FAILURE, QUESTION, UNRELATED, Conversation, logged, stock
from tests.agents.test_hook_hosts import claude, codex, copilot, cursor, gemini
from tests.project import HARDWON

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(codec=None)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["command", "file_path", "stdout", "exitCode", "llmContent"]), inner)
    ),
    max_leaves=5,
)
SHARED_FIXTURES = {"suppress_health_check": list(HealthCheck), "deadline": None, "database": None}


@settings(max_examples=15, **SHARED_FIXTURES)
@given(data=st.binary())
def test_it_exits_0_in_silence_on_any_bytes(project, data):
    before = len(logged())
    done = project.run("hook", stdin=data)
    assert (done.stdout, done.stderr, len(logged())) == ("", "", before + 1)


def test_no_value_in_any_field_of_any_event_breaks_it(project, monkeypatch):
    stock(project)
    monkeypatch.chdir(project.root)
    events = [event for host in (claude, codex, cursor, gemini, copilot) for event in host(".").values()]

    @settings(max_examples=400, **SHARED_FIXTURES)
    @given(st.sampled_from(events), st.data())
    def check(event, data):
        key = data.draw(st.sampled_from(sorted(event.keys() - {"cwd", "workspace_roots"})))
        printed = answer(json.dumps(event | {key: data.draw(VALUES)}).encode())
        assert isinstance(json.loads(printed or "{}"), dict)
        assert [message for message in logged() if ".py:" in message] == []

    check()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"[" * 100_000, "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"hook_event_name": "Teleport"}', "'Teleport' is unknown"),
        (b'{"hook_event_name": "SessionStart", "cwd": "gone"}', "no such folder"),
        (b" " * 20_000_000, "over the limit"),
    ],
    ids=["nested", "list", "unknown", "folder", "huge"],
)
def test_bad_input_gives_silence_and_a_line_in_the_log(project, data, cause):
    assert project.run("hook", "--no-such-flag", stdin=data).stdout == ""
    (line,) = logged()
    assert cause in line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_event_from_powershell_is_read(project, encoding):
    lesson = stock(project)
    assert lesson in answer(Conversation(project).payload("UserPromptSubmit", prompt=QUESTION).encode(encoding))


def test_a_host_that_has_stopped_listening_still_gets_exit_0(project):
    stock(project)
    hook = subprocess.Popen([HARDWON, "hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    hook.stdout.close()
    with hook.stdin:
        hook.stdin.write(Conversation(project).payload("SessionStart").encode())
    assert hook.wait() == 0


def test_it_has_help_and_follows_dash_c(project):
    stock(project)
    assert "Always exits 0" in project.run("hook", "--help").stdout
    event = '{"hook_event_name": "SessionStart"}'
    assert "3 lessons" in project.run("-C", project.root, "hook", stdin=event, cwd="..").stdout


def at_once(payload, copies=4):
    """How many copies of the hook speak."""
    hooks = [subprocess.Popen([HARDWON, "hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(copies)]
    for hook in hooks:
        hook.stdin.write(payload.encode())
    for hook in hooks:
        hook.stdin.close()
    printed = []
    for hook in hooks:
        with hook:
            printed.append(hook.stdout.read())
    return sum(map(bool, printed))


def test_of_copies_that_run_at_once_exactly_one_speaks(project):
    stock(project)
    agent, bash = Conversation(project), {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
    assert at_once(agent.payload("PostToolUseFailure", error=FAILURE, **bash)) == 1
    agent.struggle()
    assert at_once(agent.payload("PostToolUse", tool_response={"stdout": "ok"}, **bash)) == 1
    agent.edit()
    assert at_once(agent.payload("UserPromptSubmit", prompt="solved")) == 1
    assert at_once(agent.payload("SessionStart", source="compact")) == 1


def test_with_no_index_it_is_silent_and_builds_one_in_the_background(project):
    lesson = project.lesson("timeout", problem=f"`{UNRELATED}`")
    agent = Conversation(project, real=True)
    assert agent.fail(UNRELATED) == ""
    deadline = time.monotonic() + 120
    while not list(project.workspace.cache_dir.glob("index-*/manifest")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert lesson in agent.fail(UNRELATED)


def test_it_answers_from_the_old_index_while_another_process_holds_the_lock(project):
    lesson = stock(project)
    project.lesson("newer")
    with file_lock(project.workspace.cache_dir / "index.lock", "the index", 0):
        assert lesson in Conversation(project, real=True).fail()


def test_a_lesson_that_is_gone_is_not_given_from_the_old_index(project):
    (project.root / stock(project)).unlink()
    with file_lock(project.workspace.cache_dir / "index.lock", "the index", 0):
        assert Conversation(project, real=True).fail() == ""


def imports_of(project, payload, **env):
    lines = project.run("hook", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"} | env).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_each_event_imports_only_what_it_needs(project, embeddings, tmp_path):
    agent, bash = Conversation(project), {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARDWON_EMBEDDINGS", "off")
        stock(project)
    for payload in (
        agent.payload("PostToolUse", tool_response={"stdout": "ok"}, **bash),
        agent.payload("UserPromptSubmit", prompt="yes, go ahead"),
        agent.payload("Stop"),
    ):
        assert not imports_of(project, payload) & {"click", "tantivy"}
    failure = imports_of(project, agent.payload("PostToolUseFailure", error=FAILURE, **bash))
    assert failure & {"tantivy", "click", "yaml", "numpy", "pydantic"} == {"tantivy"}
    no_model = imports_of(project, agent.payload("UserPromptSubmit", prompt=QUESTION), HF_HOME=str(tmp_path / "none"))
    assert "huggingface_hub" not in no_model
