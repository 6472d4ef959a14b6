"""Drafts from transcripts. Each host's format tells the same story, and has to give the same draft."""

import importlib
import json
import sys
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


def gemini(name, kind, *what):
    """It writes a message again when its call has a result."""
    if kind in ("user", "assistant"):
        return [{"id": name, "type": "user" if kind == "user" else "gemini", "content": [{"text": what[0]}]}]
    tool, output = "replace", "Done"
    given = {"file_path": what[0], "old_string": what[1], "new_string": what[2]}
    if kind == "run":
        tool, given, output = "run_shell_command", {"command": what[0]}, f"Output: {what[1]}\nExit Code: {what[2]}"
    asked = {"id": f"{name}-call", "name": tool, "args": given, "status": "executing"}
    done = asked | {"status": "success", "result": [{"functionResponse": {"response": {"output": output}}}]}
    return [{"id": name, "type": "gemini", "content": "", "toolCalls": [call]} for call in (asked, done, done)]


def copilot(name, kind, *what):
    """Each command is slow, so its result is fetched by a second call."""

    def tool(call, tool, given, output):
        yield {"type": "tool.execution_start", "data": {"toolCallId": call, "toolName": tool, "arguments": given}}
        done = {"toolCallId": call, "success": True, "result": {"content": output}}
        yield {"type": "tool.execution_complete", "data": done}

    if kind == "run":
        running = "<command with shellId: 3 is still running after 30 seconds>"
        ended = f"{what[1]}\n<exited with exit code {what[2]}>"
        return [*tool(name, "bash", {"command": what[0]}, running), *tool(name, "read_bash", {"shellId": "3"}, ended)]
    if kind == "edit":
        return tool(name, "edit", {"path": f"{FOLDER}/{what[0]}", "old_str": what[1], "new_str": what[2]}, "Done")
    start = {"type": "session.start", "data": {"context": {"cwd": FOLDER}}}
    return [start, {"type": f"{kind}.message", "data": {"content": what[0]}}]


def text_of(story, host=claude_code):
    return "".join(f"{json.dumps(line)}\n" for number, step in enumerate(story) for line in host(f"c{number}", *step))


def drafted(project, content):
    return draft_from_transcript(project.workspace, project.write("session.jsonl", content))


@pytest.mark.parametrize(
    "host",
    [
        claude_code,
        older_claude_code,
        codex,
        older_codex,
        polling_codex,
        scripting_codex,
        codex_with_items,
        gemini,
        copilot,
    ],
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
        [("assistant", "It is fixed, and all tests pass.")],
        [("run", "pytest tests/test_other.py", "1 passed", 0)],
        [("run", "pytest | tail -1", "1 failed", 0)],
        [("run", "pytest tests/test_net.py | tail -1", "make: *** [all] Error 2", 0)],
        [("run", "pytest tests/test_net.py", "Command running in background with ID: 7", 0)],
        [("run", "git stash && pytest tests/test_net.py", "2 passed", 0)],
        [STORY[7], STORY[5]],
        [("user", "Leave that, and add a page for gift cards."), STORY[5], STORY[7]],
    ],
    ids=["only said", "another test", "piped", "piped make", "unfinished", "stashed", "edited after", "other work"],
)
def test_an_edit_that_stayed_is_the_solution_but_is_verified_only_by_a_pass_after_it(project, rest):
    draft = drafted(project, text_of(STORY[:4] + rest))
    assert "Edited `src/net.py`" in draft["solution"]
    assert "verified" not in draft
    assert "not verified" in project.notes[0]


def test_an_edit_after_which_the_failure_came_again_is_no_solution(project):
    draft = drafted(project, text_of([*STORY[:5], ("assistant", "It fails because of the pool.")]))
    assert not draft.keys() & {"solution", "cause", "verified"}
    assert "never shows the failing command pass" in project.notes[0]


REPORT = "Fix this bug:\n  repo: shop\n  problem_statement: Totals ignore discounts\nIt raises\nKeyError: 'discount'"
FIX = ("edit", "src/cart.py", "return price", "return price - discount")


def test_the_problem_is_what_the_user_asked_about_and_no_stumble(project):
    story = [
        ("user", REPORT),
        ("run", "cd shop && make", "cd: no such file or directory: shop", 1),
        ("edit", "test_issue.py", "", "print(f'{total}')"),
        ("run", "python test_issue.py", "SyntaxError: invalid syntax", 1),
        FIX,
        ("edit", "test_issue.py", "print(f'{total}')", "print(total)"),
        ("run", "python test_issue.py", "90", 0),
    ]
    draft = drafted(project, text_of(story))
    assert (draft["title"], draft["symptoms"]) == ("Totals ignore discounts", ["KeyError: 'discount'"])
    assert draft["files"] == ["src/cart.py"]
    assert "verified" not in draft  # a script that only prints proves nothing


def test_edits_that_were_undone_are_not_part_of_the_solution(project):
    story = [
        ("user", REPORT),
        ("edit", "src/log.py", "x = 1", "x = 1; print(x)"),
        ("edit", "src/probe.py", "", "import cart"),
        ("edit", "src/tax.py", "rate = 1", "rate = 2"),
        FIX,
        ("edit", "src/log.py", "x = 1; print(x)", "x = 1"),
        ("run", "cd src && rm probe.py && git checkout -- tax.py", "", 0),
        ("run", "pytest", "9 passed", 0),
    ]
    draft = drafted(project, text_of(story))
    assert draft["files"] == ["src/cart.py"]
    assert draft["verified"] == "`pytest` passed after the change."


def test_a_problem_that_was_discussed_first_is_drafted_and_not_the_feature_after_it(project):
    story = [
        ("user", "why are totals wrong with a voucher?"),
        ("assistant", "The root cause is that the discount is never subtracted."),
        ("user", "ok, go ahead and change that"),
        FIX,
        ("run", "git commit -am x", "[main 1a2b3c4] fix(cart): subtract the discount", 0),
        ("user", "Now add a page for gift cards, with a form to redeem one."),
        ("edit", "src/gifts.py", "pass", "form()"),
    ]
    draft = drafted(project, text_of(story))
    assert (draft["title"], draft["files"]) == ("subtract the discount", ["src/cart.py"])
    assert draft["problem"] == "why are totals wrong with a voucher?"
    assert draft["cause"] == "The root cause is that the discount is never subtracted."


PASS = ("run", "pytest", "9 passed in 1s", 0)
UNPROVED = {
    "stashed": [("run", "git stash", "", 0), PASS, ("run", "git stash pop", "", 0)],
    "changed by sed": [PASS, ("run", "sed -i s/-/+/ src/cart.py", "", 0)],
    "changed by a script": [PASS, ("run", "python -c \"open('src/cart.py', 'w').write('')\"", "", 0)],
    "cut short": [("run", "go test ./... | head -1", "ok  shop/tax 0.1s", 0)],
    "filtered": [("run", "go test ./... | grep ^ok", "ok  shop/tax 0.1s", 0)],
    "only claimed": [("assistant", "I subtracted the discount. All 9 tests pass.")],
}


@pytest.mark.parametrize("rest", UNPROVED.values(), ids=UNPROVED)
def test_a_pass_that_did_not_show_the_fix_verifies_nothing(project, rest):
    draft = drafted(project, text_of([("user", REPORT), FIX, *rest]))
    assert "verified" not in draft
    assert "pass" not in draft["solution"]


def test_a_pass_after_the_stash_is_back_verifies(project):
    assert "verified" in drafted(project, text_of([("user", REPORT), FIX, *UNPROVED["stashed"], PASS]))


def test_a_probe_is_left_out_and_a_path_from_the_home_folder_is_followed(project):
    story = [("user", REPORT), ("edit", "analyze.py", "", "print(1)"), ("run", "python analyze.py", "1", 0), FIX]
    assert drafted(project, text_of(story).replace(f"{FOLDER}/", "~/shop/"))["files"] == ["src/cart.py"]


def test_a_bug_is_drafted_and_not_the_plan_before_it_and_its_commit_titles_it(project):
    story = [
        ("user", "Implement this plan:\n\n# Plan: Gift cards\n\nThe problem is that we cannot sell them."),
        ("edit", "src/gifts.py", "pass", "form()"),
        ("run", 'git commit -m "Sell gift cards"', "", 0),
        ("user", "Another issue: totals are wrong when there is a voucher in the cart, since last week."),
        FIX,
        ("run", 'git commit -m "Subtract the discount" | tail -1', "1 file changed", 0),
    ]
    draft = drafted(project, text_of(story))
    assert (draft["title"], draft["files"]) == ("Subtract the discount", ["src/cart.py"])


@pytest.mark.parametrize(
    "typed",
    [
        "<system_instruction>You work in an app.</system_instruction>\n\n{}",
        "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>{}</command-args>",
    ],
)
def test_a_request_is_found_inside_what_the_host_adds(project, typed):
    assert drafted(project, text_of([("user", typed.format(REQUEST[1])), FIX]))["problem"] == REQUEST[1]


def test_a_request_that_only_points_brings_what_it_points_at(project):
    story = [("user", "Review the cart."), ("assistant", "Vouchers are never subtracted."), ("user", "fix that"), FIX]
    assert "Vouchers are never subtracted." in drafted(project, text_of(story))["problem"]


def test_the_agents_finding_names_a_problem_that_the_request_does_not(project):
    finding = "The reviewer is right about the cart. Vouchers are never subtracted from the total."
    story = [("user", "ok, address the review"), ("assistant", f"{finding} Let me change it."), FIX]
    draft = drafted(project, text_of(story))
    assert draft["title"] == "Vouchers are never subtracted from the total."
    assert draft["problem"] == f"ok, address the review\n\n{finding}"


def test_a_command_can_be_the_whole_fix(project):
    story = [REQUEST, STORY[1], ("run", "pip install -U urllib3", "", 0), STORY[7]]
    draft = drafted(project, text_of(story))
    assert draft["solution"] == "Ran `pip install -U urllib3`."
    assert draft["verified"] == "`pytest tests/test_net.py` passed after the change."


def test_paths_from_another_checkout_are_found_in_this_one_and_a_file_of_secrets_is_not_quoted(project):
    project.write("src/cart.py", "")
    story = [("user", REPORT), ("edit", "work/src/cart.py", "a", "b"), ("edit", ".env", "A=1", "A=plum")]
    draft = drafted(project, text_of(story))
    assert draft["files"] == ["src/cart.py", ".env"]
    assert "plum" not in str(draft)


def test_cursor_records_no_results_so_its_draft_is_never_verified(project):
    blocks = [
        {"type": "tool_use", "name": "StrReplace", "input": {"path": "a.py", "old_string": "x", "new_string": "y"}},
        {"type": "tool_use", "name": "Shell", "input": {"command": "pytest"}},
    ]
    asked = [{"type": "text", "text": f"<timestamp>Sat</timestamp>\n<user_query>\n{REQUEST[1]}\n</user_query>"}]
    lines = [{"role": "user", "message": {"content": asked}}, {"role": "assistant", "message": {"content": blocks}}]
    draft = drafted(project, "\n".join(map(json.dumps, lines)))
    assert (draft["problem"], draft["files"], draft.get("verified")) == (REQUEST[1], ["a.py"], None)


def test_an_older_gemini_transcript_is_one_object(project):
    messages = [gemini(f"c{number}", *step)[-1] for number, step in enumerate(STORY)]
    whole = json.dumps({"sessionId": "a", "messages": messages}, indent=2)
    assert drafted(project, whole) == drafted(project, text_of(STORY))


def test_a_line_that_was_cut_short_is_named(project):
    drafted(project, text_of(STORY) + "\n")
    assert project.notes == []
    text = text_of(STORY)
    assert drafted(project, text[:-20])["files"]
    assert f"line {len(text.splitlines())} of" in project.notes[0]


def test_a_compressed_rollout_is_read_and_a_damaged_one_is_named(project):
    zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    packed = zstd.compress(text_of(STORY, codex).encode())
    draft = draft_from_transcript(project.workspace, project.write("rollout.jsonl.zst", packed))
    assert draft == drafted(project, text_of(STORY))
    with pytest.raises(HardwonError, match="damaged"):
        draft_from_transcript(project.workspace, project.write("rollout.jsonl.zst", packed[:-9]))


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
