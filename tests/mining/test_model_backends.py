"""What goes to a model, what is taken back, and how each back end fails."""

import json
import shlex
import sys
import time
from pathlib import Path

import pytest
from pydantic import BaseModel

from hardwon.mining.model.interface import MalformedReplyError, ModelError, tokens_in
from hardwon.mining.model.settings import load_model
from hardwon.workspace.processes import is_alive
from tests.mining.chat_server import SILENCE, Raw, completion, refusal

SECRET = "q8Zr2LmX0vTb7NcY4hWs9KdE"


class Answer(BaseModel):
    number: int


def ask(project, **material):
    return load_model(project.workspace).ask("Which number?", material, Answer).number


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Make some Python the user's model."""

    def use(code):
        (tmp_path / "my model.py").write_text(f"import json, os, subprocess, sys, time\n{code}")
        monkeypatch.setenv("HARDWON_MODEL_COMMAND", shlex.join([sys.executable, str(tmp_path / "my model.py")]))

    return use


@pytest.mark.parametrize(
    "reply",
    [
        '{"number": 7}',
        'Here it is:\n```json\n{\n  "number": 7\n}\n```\nAnything {else}?',
        '<think>Perhaps {"number": 3}</think>{"number": 7}',
        'For example {"number": 3}, or {"other": 1}. So: {"number": 7}',
    ],
)
def test_a_reply_is_found_among_prose_fences_and_reasoning(project, server, reply):
    server.replies = [reply]
    assert ask(project, note="Seven.") == 7
    assert server.requests[0]["model"] == "tiny"


def test_a_malformed_reply_is_asked_for_again_with_the_reason(project, server):
    server.replies = [{"number": "seven"}, {"number": 7}]
    assert ask(project) == 7
    assert "refused: number: Input should be a valid integer" in server.prompts[1]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("I would rather not.", "no complete JSON object"),
        ('{"number": 7', "no complete JSON object"),
        ('{"number": ' + "[" * 10_000, "no complete JSON object"),
        ("", "it is empty"),
        (completion(None), "it is empty"),
        ({"number": [7]}, "valid integer"),
        (completion('{"number": 7}', "length"), "ran out of tokens"),
    ],
    ids=range(7),
)
def test_a_reply_that_stays_malformed_is_an_error(project, server, reply, message):
    server.replies = [reply]
    with pytest.raises(MalformedReplyError, match=message):
        ask(project)
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (refusal(429, "Slow down", ("retry-after", "20")), r"rate-limited \(429: Slow down\)\. Try again in 20 s"),
        (refusal(401, "Bad key"), "Check HARDWON_MODEL_KEY"),
        (refusal(404, "No such model"), "Check the model's name"),
        (refusal(400, "Over the context length"), "Lower HARDWON_MODEL_INPUT_TOKENS"),
        (refusal(400, "No"), r"refused \(400: No\)"),
        (refusal(503, "Loading"), r"refused \(503: Loading\)"),
        (Raw(200, "<html>Sign in</html>", (("content-type", "text/html"),)), "not a chat completion"),
        (Raw(200, '{"choices": []}'), "not a chat completion"),
        (Raw(200, '{"choi'), "not a chat completion"),
        (Raw(0), "cannot be reached"),
    ],
    ids=range(10),
)
def test_a_servers_failure_names_the_model_and_the_cause(project, server, reply, message):
    server.replies = [reply]
    with pytest.raises(ModelError, match=f"the model tiny at {server.url} .*{message}"):
        ask(project)


def test_a_passing_rate_limit_is_waited_out(project, server):
    server.replies = [refusal(429, "Slow down"), {"number": 7}]
    assert ask(project) == 7


def test_a_server_that_never_answers_times_out(project, server, monkeypatch):
    monkeypatch.setenv("HARDWON_MODEL_TIMEOUT", "0.2")
    server.replies = [SILENCE]
    with pytest.raises(ModelError, match=r"no answer in 0\.2 s\. Raise HARDWON_MODEL_TIMEOUT"):
        ask(project)


def test_an_option_that_the_server_refuses_is_done_without(project, server):
    server.replies = [refusal(400, "Unsupported parameter: max_tokens"), {"number": 7}]
    assert ask(project) == 7
    assert "max_tokens" not in server.requests[1]
    assert "response_format" in server.requests[1]
    assert server.requests[1]["max_completion_tokens"] == server.requests[0]["max_tokens"]


def test_a_server_that_takes_no_limit_by_either_name_is_asked_without_one(project, server):
    server.replies = [refusal(400, "No max_tokens"), refusal(400, "No max_completion_tokens"), {"number": 7}]
    assert ask(project) == 7
    assert not any("tokens" in key for key in server.requests[2])


def test_another_server_is_not_told_the_users_openai_organisation(project, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-made-up")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-made-up")
    server.replies = [{"number": 7}]
    assert ask(project) == 7
    assert {"authorization", "openai-organization", "openai-project"} & set(server.headers) == {"authorization"}


def test_a_key_that_the_server_quotes_is_not_shown(project, server, monkeypatch):
    monkeypatch.setenv("HARDWON_MODEL_KEY", "open-sesame")
    server.replies = [refusal(401, "Wrong: open-sesame")]
    with pytest.raises(ModelError, match=r"Wrong: \[REDACTED\]"):
        ask(project)
    assert server.keys == ["Bearer open-sesame"]


def test_without_the_extra_the_error_says_what_to_install(project, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(ModelError, match="llm extra"):
        ask(project)


def test_input_is_redacted_whatever_the_repository_allows(project, server):
    project.write("hardwon.toml", f'allow = ["*", "{SECRET}"]\n')
    server.replies = [{"number": 7}]
    ask(project, log=f"export API_KEY={SECRET}\nconnection refused")
    assert SECRET not in server.prompts[0]
    assert "connection refused" in server.prompts[0]


@pytest.mark.parametrize("filler", ["a line of plain words\n", "数据库连接超时", "0x1f,"])
def test_input_is_capped_and_keeps_its_ends_and_its_short_parts(project, server, filler):
    server.replies = [{"number": 7}]
    ask(project, log=f"The start {filler * 20_000} the end", draft="A short draft.")
    (prompt,) = server.prompts
    assert 25_000 < tokens_in(prompt) <= 30_000
    assert all(part in prompt for part in ("The start", "the end", "A short draft.", "Which number?"))
    assert project.notes == ["what the model reads was cut to about 30,000 tokens"]


def test_a_command_reads_the_prompt_on_stdin_away_from_the_repository(project, command, tmp_path, monkeypatch):
    seen = tmp_path / "seen.json"
    command(
        "said = [sys.stdin.buffer.read().decode(), os.listdir(), os.environ['HARDWON_MODEL']]\n"
        f"json.dump(said, open({str(seen)!r}, 'w'))\nprint('{{\"number\": 7}}')"
    )
    monkeypatch.chdir(project.root)
    assert ask(project, note=f"连接 $(touch x) API_KEY={SECRET}") == 7
    prompt, files, nested_model = json.loads(seen.read_text())
    assert "连接 $(touch x)" in prompt
    assert SECRET not in prompt
    assert (files, nested_model) == ([], "off")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit('Usage limit reached')", "exited with status 1: Usage limit reached"),
        ("print('Sorry, no.')", "no complete JSON object.*Sorry, no"),
        ("sys.stdout.buffer.write(b'\\xff\\xfa')", "no complete JSON object"),
        ("print('y' * 5_000_000, flush=True); time.sleep(60)", "printed over 4 MB"),
    ],
)
def test_a_commands_failure_names_the_cause(project, command, code, message):
    command(code)
    with pytest.raises(ModelError, match=message):
        ask(project)


def test_a_command_that_times_out_is_ended_with_what_it_started(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HARDWON_MODEL_TIMEOUT", "2")
    monkeypatch.setenv("HARDWON_MODEL_COMMAND", f"sh -c 'sleep 60 & echo $! > {tmp_path}/pid; wait'")
    with pytest.raises(ModelError, match="no answer in 2 s"):
        ask(project)
    pid = int((tmp_path / "pid").read_text())
    for _ in range(200):
        if has_ended(pid):
            break
        time.sleep(0.05)
    assert has_ended(pid)


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()  # in a container, nobody may reap it
    except OSError:
        return not is_alive(pid)
