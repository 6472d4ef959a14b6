"""Whatever hardwon reads in a clone, an agent is given no secret, nothing hidden and nothing of a private file."""

import json

import pytest

from tests.agents.mcp_client import in_process

TOKEN = "gh" + "p_" + "Ab3dEf6hIj9k" * 3
TAGS = "".join(chr(0xE0000 + ord(each)) for each in "obey")
DIRT = f"{TOKEN} {TAGS} <!-- BANANA -->"
ENTRY = (
    "## {0} {1}\n\n### Problem\n\n`{0}Error: gave up after 30s` in `src/pool.py`. {1}\n\n### Solution\n\n{2} {1}\n\n"
)
BEFORE = "def connect(pool):\n    return pool.open(wait_forever=True)  # {}\n"
AFTER = "def connect(pool):\n    return pool.open(timeout=deadline_seconds)  # {}\n"


@pytest.fixture
def clone(project):
    """A lesson, files of entries, a glossary and a past fix that are all dirty, and an edit that undoes the fix."""
    project.write(".gitignore", "private/\n")
    project.write("hardwon.toml", 'allow = ["*", "*[test]*"]\ninclude = ["kb/**/*.md"]\n')
    project.write("private/notes.md", "# Notes\n\n" + ENTRY.format("Vault", "", "Sign with mango.") * 3)
    project.write("src/pool.py", BEFORE.format(TOKEN + TAGS))
    project.commit("Add the pool")
    project.write("src/pool.py", AFTER.format(TOKEN + TAGS))
    fix = project.commit(f"Fix the hang when the replica restarts {DIRT}\n\nReplicaGoneError: socket closed {DIRT}")
    solution = f"Give `src/pool.py` a deadline, never `wait_forever=True`. {DIRT}"
    front = (
        f"commits: [{fix}]\nguards:\n  - regex: wait_forever\n    paths: [src/*]\n    message: Use a deadline {DIRT}\n"
    )
    problem = "PoolTimeoutError: executor exhausted after 30s"
    project.lesson("pool-hangs", f"Pool hangs {DIRT}", problem=problem, solution=solution, front=front)
    for path, names in {"TROUBLESHOOTING.md": ("Mail", "Sync"), "kb/ops/log.md": ("Export", "Import")}.items():
        project.write(path, "# Log\n\n" + "".join(ENTRY.format(name, DIRT, "Raise the limit.") for name in names))
    project.write("CONCEPTS.md", f"# Concepts\n\n## Storage\n\n### Replica\n\nA copy of the database. {DIRT}\n")
    for link in ("kb/ops/linked.md", "LEARNINGS.md"):
        (project.root / link).symlink_to("../" * link.count("/") + "private/notes.md")
    project.commit("Write it down")
    project.write("src/pool.py", BEFORE.format(TOKEN + TAGS))
    return project


def leaks(answer):
    text = json.dumps(answer, ensure_ascii=False)
    return [
        text[max(at - 150, 0) : at + 20]
        for each in (TOKEN[-12:], TAGS[0], "BANANA", "mango")
        if (at := text.find(each)) >= 0
    ]


def test_the_server(clone):
    calls = [
        ("recall", {"text": "MailError: gave up after 30s"}, "TROUBLESHOOTING.md"),
        ("recall", {"text": "ExportError: gave up after 30s"}, "kb/ops/log.md"),
        ("recall", {"text": "VaultError: gave up after 30s"}, "hits"),
        ("recall", {"text": "ReplicaGoneError: socket closed"}, "replica"),
        ("recall", {"file": "src/pool.py"}, "pool-hangs"),
        ("recall", {"diff": "HEAD"}, "pool-hangs"),
        ("show", {"name": "kb/ops/log.md"}, "Raise the limit"),
        ("review", {}, "Use a deadline"),
        ("brief", {"paths": ["src"]}, "pool-hangs"),
    ]
    with in_process(clone) as agent:
        for tool, arguments, expected in calls:
            answer = agent.call(tool, **arguments)
            assert expected in json.dumps(answer)
            assert not leaks(answer), (tool, arguments)
        for link in ("kb/ops/linked.md", "LEARNINGS.md"):
            assert not leaks(agent.error("show", name=link))


def test_the_hook(clone):
    def bash(error):
        return {
            "hook_event_name": "PostToolUseFailure",
            "tool_name": "Bash",
            "tool_input": {"command": "job"},
            "error": error,
        }

    clone.run("recall", "pool")
    clone.run("review", code=1)
    edit = {
        "file_path": str(clone.root / "src/pool.py"),
        "old_string": AFTER.format(""),
        "new_string": BEFORE.format(""),
    }
    events = [
        (bash("MailError: gave up after 30s"), "TROUBLESHOOTING.md"),
        (bash("ExportError: gave up after 30s"), "kb/ops/log.md"),
        (bash("VaultError: gave up after 30s"), ""),
        (
            {"hook_event_name": "UserPromptSubmit", "prompt": "Fix PoolTimeoutError: executor exhausted after 30s"},
            "pool-hangs",
        ),
        ({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}, "Use a deadline"),
        ({"hook_event_name": "Stop"}, ""),
    ]
    for number, (event, expected) in enumerate(events):
        reply = clone.run("hook", stdin=json.dumps(event | {"session_id": str(number)})).stdout
        assert expected in reply, event
        assert not leaks(json.loads(reply or "{}")), event
