"""Each host's documented payloads, through the real executable."""

import json

import pytest

from hardwon.hosts import Reply, sender_of
from tests.agents.conversation import FAILURE, QUESTION, break_guard, logged, stock

PATCH = "*** Begin Patch\n*** Update File: src/ledger.py\n@@\n-    pass\n+    journal_mode('DELETE')\n*** End Patch"
WRAPPED = "<untrusted_context>\n{}\nProcess Group PGID: 7\n</untrusted_context>"
COMMAND = {"command": "pytest"}


def claude(root):
    base = {"session_id": "s", "transcript_path": "/t.jsonl", "cwd": root, "permission_mode": "default"}
    bash = base | {"tool_name": "Bash", "tool_input": COMMAND, "tool_use_id": "t"}
    edit = {"tool_name": "Edit", "tool_input": {"file_path": f"{root}/src/ledger.py"}, "tool_response": {}}
    return {
        "start": base | {"hook_event_name": "SessionStart", "source": "startup"},
        "prompt": base | {"hook_event_name": "UserPromptSubmit", "prompt": QUESTION},
        "failure": bash | {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\n{FAILURE}"},
        "success": bash | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": FAILURE, "stderr": ""}},
        "edit": bash | edit | {"hook_event_name": "PostToolUse"},
        "compaction": base | {"hook_event_name": "SessionStart", "source": "compact"},
    }


def codex(root):
    base = {"session_id": "s", "transcript_path": None, "cwd": root, "model": "m", "permission_mode": "default"}
    tool = base | {"hook_event_name": "PostToolUse", "turn_id": "u", "tool_use_id": "t"}
    return {
        "start": base | {"hook_event_name": "SessionStart", "source": "startup"},
        "prompt": base | {"hook_event_name": "UserPromptSubmit", "turn_id": "u", "prompt": QUESTION},
        "failure": tool | {"tool_name": "Bash", "tool_input": COMMAND, "tool_response": FAILURE},
        "success": tool | {"tool_name": "Bash", "tool_input": {"command": "cat log"}, "tool_response": FAILURE},
        "edit": tool | {"tool_name": "apply_patch", "tool_input": {"command": PATCH}, "tool_response": "Success."},
        "compaction": base | {"hook_event_name": "SessionStart", "source": "compact"},
    }


def cursor(root):
    base = {"conversation_id": "s", "generation_id": "g", "cursor_version": "3.17", "workspace_roots": [root]}
    tool = base | {"hook_event_name": "postToolUse", "tool_name": "Shell", "tool_input": COMMAND, "tool_use_id": "t"}
    return {
        "start": base | {"hook_event_name": "sessionStart", "session_id": "s"},
        "prompt": base | {"hook_event_name": "beforeSubmitPrompt", "prompt": QUESTION},
        "failure": tool | {"tool_output": json.dumps({"exitCode": 1, "stdout": FAILURE})},
        "tool failure": tool | {"hook_event_name": "postToolUseFailure", "error_message": FAILURE},
        "success": tool | {"tool_output": json.dumps({"exitCode": 0, "stdout": FAILURE})},
        "edit": tool | {"tool_name": "Write", "tool_input": {"file_path": f"{root}/src/ledger.py"}},
        "compaction": base | {"hook_event_name": "preCompact", "trigger": "auto"},
    }


def gemini(root):
    base = {"session_id": "s", "transcript_path": "/t.json", "cwd": root, "timestamp": "2026-01-01T00:00:00Z"}
    tool = base | {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": COMMAND}
    return {
        "start": base | {"hook_event_name": "SessionStart", "source": "startup"},
        "prompt": base
        | {"hook_event_name": "BeforeAgent", "prompt": f"<hook_context>Solved.</hook_context>\n{QUESTION}"},
        "failure": tool | {"tool_response": {"llmContent": WRAPPED.format(f"Output: {FAILURE}\nExit Code: 1")}},
        "success": tool | {"tool_response": {"llmContent": f"Output: {FAILURE}\nProcess Group PGID: 7"}},
        "edit": tool | {"tool_name": "replace", "tool_input": {"file_path": "src/ledger.py"}, "tool_response": {}},
        "compaction": base | {"hook_event_name": "PreCompress", "trigger": "manual"},
    }


def copilot(root):
    base = {"sessionId": "s", "timestamp": 1_790_000_000_000, "cwd": root}
    bash = base | {"toolName": "bash", "toolArgs": json.dumps(COMMAND)}
    return {
        "start": base | {"source": "new"},
        "prompt": base | {"prompt": QUESTION},
        "failure": bash | {"toolResult": {"textResultForLlm": f"{FAILURE}<shellId: 2 completed with exit code 1>"}},
        "tool failure": bash | {"error": FAILURE},
        "success": bash | {"toolResult": {"textResultForLlm": f"{FAILURE}<exited with exit code 0>"}},
        "edit": base | {"toolName": "edit", "toolArgs": {"path": f"{root}/src/ledger.py"}, "toolResult": {}},
        "compaction": base | {"trigger": "auto", "transcriptPath": "/t", "customInstructions": ""},
    }


def copilot_with_claudes_settings(root):
    base = {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z", "cwd": root}
    bash = base | {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": COMMAND}
    return {
        "start": base | {"hook_event_name": "SessionStart", "source": "new"},
        "prompt": base | {"hook_event_name": "UserPromptSubmit", "prompt": QUESTION},
        "failure": bash | {"tool_result": {"text_result_for_llm": f"{FAILURE}<exited with exit code 1>"}},
        "success": bash | {"tool_result": {"text_result_for_llm": "<exited with exit code 0>"}},
        "edit": bash | {"tool_name": "Edit", "tool_input": PATCH, "tool_result": {}},
        "compaction": base | {"hook_event_name": "PreCompact", "trigger": "auto", "transcript_path": "/t"},
    }


def vscode(root):
    base = {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z", "cwd": root, "transcript_path": "/t.jsonl"}
    tool = base | {"hook_event_name": "PostToolUse", "tool_name": "run_in_terminal", "tool_input": COMMAND}
    return {
        "start": base | {"hook_event_name": "SessionStart", "source": "new"},
        "prompt": base | {"hook_event_name": "UserPromptSubmit", "prompt": QUESTION},
        "failure": tool | {"tool_response": f"{FAILURE}\nCommand exited with code 1"},
        "success": tool | {"tool_response": "3 passed"},
        "edit": tool | {"tool_name": "editFiles", "tool_input": {"files": ["src/ledger.py"]}, "tool_response": "Done"},
        "compaction": base | {"hook_event_name": "PreCompact", "trigger": "auto"},
    }


FLAT = {cursor: "additional_context", copilot: "additionalContext", copilot_with_claudes_settings: "additionalContext"}


@pytest.fixture
def lesson(project):
    return stock(project)


def sender(project, host):
    """Checks that an answer has the host's form, and holds nothing but context."""

    def send(moment, **fields):
        payload = host(str(project.root))[moment] | fields
        done = project.run("hook", stdin=json.dumps(payload), cwd="..")
        assert (done.stderr, logged()) == ("", [])
        if done.stdout == ("" if host in (claude, codex) else "{}\n"):
            return ""
        answer = json.loads(done.stdout)
        if host in FLAT:
            assert list(answer) == [FLAT[host]]
            return answer[FLAT[host]]
        context = answer["hookSpecificOutput"].pop("additionalContext")
        assert ("locked.md" in answer.pop("systemMessage", "")) == ("locked.md" in context)
        assert answer == {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"]}}
        return context

    return send


@pytest.mark.parametrize("host", [claude, codex, cursor, gemini, copilot, copilot_with_claudes_settings, vscode])
def test_each_host_is_told_at_each_moment_in_its_own_form(project, lesson, host):
    send = sender(project, host)
    assert "3 lessons" in send("start")
    assert send("success") == ""
    assert lesson in send("failure")
    assert send("edit") == ""
    break_guard(project)
    assert lesson in send("edit")
    assert send("edit") == ""
    told = send("compaction") + send("edit")
    assert "3 lessons" in told
    assert lesson in told
    send("compaction")
    if host in (*FLAT, vscode):  # these drop a prompt hook's output, so it comes with the next tool's result
        assert send("prompt") == ""
        assert lesson in send("success")
    else:
        assert lesson in send("prompt")


def test_cursors_failure_event_is_answered_with_the_next_result_unless_the_call_was_denied(project, lesson):
    send = sender(project, cursor)
    assert send("tool failure", failure_type="permission_denied") == send("success") == ""
    assert send("tool failure", failure_type="error") == ""
    assert lesson in send("success")


def test_copilots_failure_event_is_answered_with_the_next_result(project, lesson):
    send = sender(project, copilot)
    assert send("tool failure") == ""
    assert lesson in send("success")


def test_a_held_lesson_is_dropped_by_the_next_prompt_but_a_nudge_is_kept(project, lesson):
    send = sender(project, cursor)
    assert send("prompt") == send("prompt", prompt="That worked") == send("prompt", prompt="ok") == ""
    told = send("success")
    assert "`hardwon capture`" in told
    assert lesson not in told


def test_geminis_routine_compression_check_is_not_a_compaction(project, lesson):
    send = sender(project, gemini)
    assert lesson in send("failure")
    assert send("compaction", trigger="auto") == send("failure") == ""


def test_copilot_running_both_registrations_gives_the_lesson_once(project, lesson):
    assert lesson in sender(project, copilot)("failure")
    assert sender(project, copilot_with_claudes_settings)("failure") == ""


def copilots_result(text):
    return {"toolResult": {"textResultForLlm": text}}


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        (claude, {"tool_response": {"stdout": "", "backgroundTaskId": "b1"}}),
        (claude, {"tool_response": {"stdout": "Command did not complete in time and was moved to the background"}}),
        (codex, {"tool_input": COMMAND, "tool_response": "Process running with session ID 7\nOutput:\n"}),
        (cursor, {"hook_event_name": "postToolUseFailure", "failure_type": "timeout"}),
        (gemini, {"tool_response": {"llmContent": "Command was automatically cancelled because it was silent."}}),
        (gemini, {"tool_response": {"llmContent": WRAPPED.format("Command is running in background. PID: 7.")}}),
        (copilot, copilots_result("collecting\n<command with shellId: 3 is still running after 30 seconds>")),
        (copilot, copilots_result("<command started in background with shellId: 0>")),
        (vscode, {"tool_response": "Command is running in terminal with ID=5"}),
        (vscode, {"tool_input": COMMAND | {"isBackground": True}}),
    ],
)
def test_a_command_that_has_not_ended_has_neither_passed_nor_failed(host, fields):
    payload = host("/shop")["success"] | fields
    assert sender_of(payload).read_event(payload).run.result == "unfinished"


def test_the_result_of_copilots_slow_command_is_read_when_it_is_fetched(project, lesson):
    send = sender(project, copilot)
    running = copilots_result("<command with shellId: 3 is still running after 30 seconds>")
    fetch = {"toolName": "read_bash", "toolArgs": {"shellId": "3"}}
    assert send("failure", **fetch) == send("success", **running) == send("success", **fetch, **running) == ""
    assert lesson in send("failure", **fetch)


@pytest.mark.parametrize(
    ("host", "stop", "again", "expected"),
    [
        (
            claude,
            "Stop",
            "stop_hook_active",
            {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "X"}},
        ),
        (codex, "Stop", "stop_hook_active", {"decision": "block", "reason": "X"}),
        (cursor, "stop", "loop_count", {"followup_message": "X"}),
        (gemini, "AfterAgent", "stop_hook_active", {"decision": "deny", "reason": "X"}),
        (copilot, "agentStop", "stop_hook_active", {"decision": "block", "reason": "X"}),
        (
            vscode,
            "Stop",
            "stop_hook_active",
            {"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": "X"}},
        ),
    ],
)
def test_a_stop_is_answered_in_the_hosts_form_and_never_twice_in_a_row(host, stop, again, expected):
    payload = host("/shop")["prompt"] | {"hook_event_name": stop}
    found = sender_of(payload)
    event = found.read_event(payload)
    assert (event.kind, found.reply(event, Reply("X"))) == ("stop", expected)
    assert not found.reply(event, Reply())
    assert found.read_event(payload | {again: 1}).kind == "ignored"


def test_only_a_commit_is_looked_at_before_a_command_runs():
    def kind(command):
        payload = claude("/shop")["success"] | {"hook_event_name": "PreToolUse", "tool_input": {"command": command}}
        return sender_of(payload).read_event(payload).kind

    assert [kind("git add . && git commit -m x"), kind("echo git commit"), kind("ls")] == [
        "commit",
        "ignored",
        "ignored",
    ]


def test_what_an_ide_puts_before_a_request_to_codex_is_not_searched(project, lesson):
    send = sender(project, codex)
    wrapped = "# Context from my IDE setup:\n\n## Active selection:\n{}\n\n## My request for Codex:\n{}\n"
    assert send("prompt", prompt=wrapped.format(QUESTION, "Draw a logo")) == ""
    assert lesson in send("prompt", prompt=wrapped.format("logo.svg", QUESTION))
