"""Drafts from transcripts. Each host's format tells the same story, and has to give the same draft."""

import json
import tracemalloc

import pytest

from hardwon.mining import draft_from_transcript
from hardwon.workspace.errors import HardwonError

FOLDER = "/home/dev/shop"
FAILURE = "\x1b[31mE   TimeoutError: no reply\x1b[0m\n1 failed"
REQUEST = ("user", "The export hangs every night.")
STORY = [
    REQUEST,
    ("run", "pytest tests/test_net.py", FAILURE, 1),
    ("run", "grep -r pool .", "", 1),
    ("edit", "src/net.py", "get(url)", "get(url, pool=9)"),
    ("run", "pytest tests/test_net.py", FAILURE, 1),
    ("edit", "src/net.py", "get(url, pool=9)", "get(url, timeout=5)"),
    ("edit", "tests/test_net.py", "pass", "def test_dead_peer(): ..."),
    ("run", "pytest tests/test_net.py", "2 passed", 0),
    ("assistant", "Perfect! It hung because the call had no limit. Let me know what is next."),
]


def claude_code(name, kind, *what):
    def line(role, block):
        return {"type": role, "cwd": FOLDER, "message": {"role": role, "content": [block]}}

    if kind in ("user", "assistant"):
        return [line(kind, {"type": "text", "text": what[0]})]
    result = {"type": "tool_result", "tool_use_id": name, "content": "Done"}
    if kind == "run":
        tool, given = "Bash", {"command": what[0]}
        result |= {"content": f"Exit code {what[2]}\n{what[1]}", "is_error": True} if what[2] else {"content": what[1]}
    else:
        tool, given = "Edit", {"file_path": f"{FOLDER}/{what[0]}", "old_string": what[1], "new_string": what[2]}
    return [line("assistant", {"type": "tool_use", "id": name, "name": tool, "input": given}), line("user", result)]


def older_claude_code(*step):
    return json.loads(json.dumps(claude_code(*step)).replace("Exit code 1\\n", ""))


def call(name, tool, given, output):
    kind, key = ("custom_tool_call", "input") if isinstance(given, str) else ("function_call", "arguments")
    asked = {"type": kind, "name": tool, "call_id": name, key: given if key == "input" else json.dumps(given)}
    answered = {"type": f"{kind}_output", "call_id": name, "output": output}
    return [{"type": "response_item", "payload": each} for each in (asked, answered)]


def patch(path, old, new):
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"


def codex(name, kind, *what):
    if kind == "run":
        output = f"Chunk ID: a\nWall time: 1 seconds\nProcess exited with code {what[2]}\nOutput:\n{what[1]}"
        return call(name, "exec_command", {"cmd": what[0]}, output)
    if kind == "edit":
        return call(name, "apply_patch", patch(*what), "Success.")
    message = {"type": "message", "role": kind, "content": [{"type": "input_text", "text": what[0]}]}
    return [{"type": "session_meta", "payload": {"cwd": FOLDER}}, {"type": "response_item", "payload": message}]


def older_codex(name, kind, *what):
    lines = codex(name, kind, *what)
    if kind == "run":
        output = json.dumps({"output": what[1], "metadata": {"exit_code": what[2]}})
        lines = call(name, "shell", {"command": ["bash", "-lc", what[0]]}, output)
    return [line["payload"] for line in lines]


def polling_codex(name, kind, *what):
    if kind != "run":
        return codex(name, kind, *what)
    started = call(name, "exec_command", {"cmd": what[0]}, f"Process running with session ID 7\nOutput:\n{what[1]}\n")
    return started + call(
        f"{name}b", "write_stdin", {"session_id": 7}, f"Process exited with code {what[2]}\nOutput:\n"
    )


def scripting_codex(name, kind, *what):
    header = {"type": "input_text", "text": "Script completed\nWall time 0.1 seconds\nOutput:\n"}
    if kind == "run":
        result = {"type": "input_text", "text": json.dumps({"chunk_id": "a", "exit_code": what[2], "output": what[1]})}
        return call(name, "exec", f"text(await tools.exec_command({{cmd: '{what[0]}'}}))", [header, result])
    if kind == "edit":
        return call(name, "exec", f"await tools.apply_patch({json.dumps(patch(*what))})", [header])
    return codex(name, kind, *what)


def codex_with_items(name, kind, *what):
    first, last = codex(name, kind, *what)
    if kind == "run":
        item = {"type": "CommandExecution", "command": ["sh", "-c", what[0]], "aggregated_output": what[1]}
        item["exit_code"] = what[2]
    elif kind == "edit":
        change = {"type": "update", "unified_diff": f"-{what[1]}\n+{what[2]}"}
        item = {"type": "FileChange", "changes": {f"{FOLDER}/{what[0]}": change}}
    else:
        return [first, last]
    return [first, {"type": "event_msg", "payload": {"type": "item_completed", "item": item | {"id": name}}}, last]


def text_of(story, host=claude_code):
    return "".join(f"{json.dumps(line)}\n" for number, step in enumerate(story) for line in host(f"c{number}", *step))


def drafted(project, content):
    return draft_from_transcript(project.workspace, project.write("session.jsonl", content))


@pytest.mark.parametrize(
    "host", [claude_code, older_claude_code, codex, older_codex, polling_codex, scripting_codex, codex_with_items]
)
def test_a_transcript_gives_the_error_the_tries_the_fix_the_files_and_the_tests(project, host):
    draft = drafted(project, text_of(STORY, host))
    assert draft["symptoms"] == ["TimeoutError: no reply"]
    assert draft["problem"].startswith("The export hangs every night.\n\n`pytest tests/test_net.py` failed")
    assert draft["tried"] == "- Edited `src/net.py`: `get(url, pool=9)`. It still failed."
    assert draft["cause"] == "It hung because the call had no limit."
    assert draft["solution"].startswith("Edited `src/net.py`.")
    assert "+get(url, timeout=5)" in draft["solution"]
    assert "`test_dead_peer`" in draft["prevention"]
    assert draft["files"] == ["src/net.py", "tests/test_net.py"]
    assert draft["verified"] == "`pytest tests/test_net.py` passed after the change."


def test_unknown_lines_and_encodings_change_nothing(project):
    clean = text_of(STORY)
    strange = 'null\n[1]\n{"type": "new"}\n{"type": "user", "message": 3}\n\n{"cut\n' + "[" * 10_000 + "\n"
    for content in (
        clean.replace("\n", f"\n{strange}"),
        clean.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{clean}",
    ):
        assert drafted(project, content) == drafted(project, clean)


def test_a_subagent_counts_only_in_a_file_of_its_own(project):
    subagent = text_of(STORY).replace('"cwd"', '"isSidechain": true, "cwd"')
    assert drafted(project, subagent) == drafted(project, text_of(STORY))
    with pytest.raises(HardwonError, match="nothing to draft"):
        drafted(project, text_of([REQUEST]) + subagent)


def test_a_denied_command_is_no_failure(project):
    denied = [REQUEST, ("run", "make deploy", "The user doesn't want to proceed with this tool use.", 1)]
    with pytest.raises(HardwonError, match="nothing to draft"):
        drafted(project, text_of(denied, older_claude_code))


@pytest.mark.parametrize(
    "rest",
    [
        [("assistant", "It fails because of the pool.")],
        [("run", "pytest tests/test_other.py", "1 passed", 0)],
        [("run", "pytest | tail -1", "1 failed", 0)],
        [("run", "pytest tests/test_net.py | tail -1", "make: *** [all] Error 2", 0)],
        [("user", "Leave that, and add a page for gift cards."), STORY[5], STORY[7]],
    ],
    ids=["ends", "another test passes", "piped", "piped make", "other work"],
)
def test_a_failure_that_is_not_seen_to_pass_has_no_solution_and_no_cause(project, rest):
    assert not drafted(project, text_of(STORY[:4] + rest)).keys() & {"solution", "cause", "verified"}
    assert "never shows the failing command pass" in project.notes[0]


def test_secrets_and_files_outside_the_repository_stay_out(project):
    failure = ("run", "pytest", "KeyError: https://me:hunter2pass@example.com", 1)
    draft = drafted(project, text_of([failure, ("edit", "../../.ssh/config", "a", "b"), *STORY[5:]]))
    assert "hunter2pass" not in str(draft)
    assert ".ssh" not in str(draft)


def test_a_long_transcript_is_not_held_in_memory(project):
    noise = [("run", "cat big.log", "x" * 20_000, 0)] * 1_000
    file = project.write("session.jsonl", text_of(noise + STORY))
    tracemalloc.start()
    draft = draft_from_transcript(project.workspace, file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert draft["symptoms"] == ["TimeoutError: no reply"]
    assert peak < (project.root / file).stat().st_size / 4


def test_capture_takes_a_transcript_and_names_a_file_that_is_none(project):
    project.write("session.jsonl", text_of(STORY))
    made = project.json("capture", "--from-transcript", "session.jsonl", "--severity=low", "--root-cause=wrong_api")
    assert "get(url, pool=9)" in project.read(made["path"])
    project.write("other.jsonl", '{"a": 1}\n')
    assert "is not a transcript" in project.run("capture", "--from-transcript", "other.jsonl", code=2).stderr
    assert "cannot be read" in project.run("capture", "--from-transcript", "none.jsonl", code=2).stderr
