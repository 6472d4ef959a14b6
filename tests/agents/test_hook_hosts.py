"""Each host's documented payloads, through the real executable."""

import json

import pytest

from tests.agents.conversation import FAILURE, QUESTION, logged, stock

PATCH = "*** Begin Patch\n*** Update File: src/ledger.py\n@@\n-    pass\n+    commit()\n*** End Patch"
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
        assert ("Ledger flush" in answer.pop("systemMessage", "")) == ("Ledger flush" in context)
        assert answer == {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"]}}
        return context

    return send


@pytest.mark.parametrize("host", [claude, codex, cursor, gemini, copilot, copilot_with_claudes_settings])
def test_each_host_is_told_at_each_moment_in_its_own_form(project, lesson, host):
    send = sender(project, host)
    assert "3 lessons" in send("start")
    assert send("success") == ""
    assert lesson in send("failure")
    assert send("edit") == ""
    told = send("compaction") + send("edit")
    assert "3 lessons" in told
    assert lesson in told
    send("compaction")
    if host in FLAT:  # these drop a prompt hook's output, so it comes with the next tool's result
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
