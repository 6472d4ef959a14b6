"""A Claude Code conversation, as the hook sees it."""

import itertools
import json

from hardwon.agents.hook.process import LOG, answer
from hardwon.search.engine import Search
from hardwon.workspace.places import state_home

LOCKED = "sqlite3.OperationalError: database is locked while flushing the ledger journal"
FAILURE = f'Traceback (most recent call last):\n  File "src/ledger.py", line 9, in flush_ledger\n{LOCKED}\n'
UNRELATED = "curl: (28) Operation timed out after 300004 milliseconds"
QUESTION = "Why is the database locked while flushing the ledger journal?"
FIX = "Open the connection in WAL mode, in `src/ledger.py`."
GUARD = 'guards:\n  - regex: "DELETE"\n    paths: ["src/ledger.py"]\n    message: Keep the journal mode.\n'
_numbers = itertools.count()


def stock(project):
    """A few lessons and their index. Returns the path of the one about `FAILURE`."""
    project.write("src/ledger.py", "def flush_ledger():\n    pass\n")
    project.lesson("rounding", "Totals are a cent off", problem="Floats lose cents.", solution="Use Decimal.")
    project.lesson("fonts", "Receipts print boxes", problem="The font lacks glyphs.", solution="Embed Noto.")
    path = project.lesson("locked", "Ledger flush locks the database", problem=f"`{LOCKED}`", solution=FIX, front=GUARD)
    index(project)
    return path


def break_guard(project):
    """Write what the lesson about `FAILURE` guards against, and return that line."""
    line = "    journal_mode('DELETE')"
    project.write("src/ledger.py", f"def flush_ledger():\n{line}\n")
    return line


def index(project):
    Search(project.workspace).build()


def logged():
    file = state_home() / LOG
    return [json.loads(line)["message"] for line in file.read_text().splitlines()] if file.exists() else []


class Conversation:
    """Each method returns what the agent is told. With `real`, every event goes through the executable."""

    def __init__(self, project, *, real=False, **fields):
        self.project, self.real = project, real
        self.fields = {"session_id": f"s{next(_numbers)}", "cwd": str(project.root), "transcript_path": ""} | fields

    def payload(self, name, **fields):
        return json.dumps(self.fields | {"hook_event_name": name, "tool_use_id": f"t{next(_numbers)}"} | fields)

    def send(self, name, **fields):
        payload = self.payload(name, **fields)
        printed = self.project.run("hook", stdin=payload).stdout if self.real else answer(payload.encode())
        assert not [message for message in logged() if ".py:" in message]  # no crash was swallowed
        return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed else ""

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def say(self, prompt):
        return self.send("UserPromptSubmit", prompt=prompt)

    def fail(self, output=FAILURE, command="pytest", **fields):
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 1\n{output}"}
        return self.send("PostToolUseFailure", **given | fields)

    def succeed(self, command="pytest", output="3 passed in 0.1s", **fields):
        response = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}
        return self.send("PostToolUse", **given | fields)

    def edit(self, path="src/app.py", new="x = 2", old="x = 1", **fields):
        change = {"file_path": str(self.project.root / path), "old_string": old, "new_string": new}
        return self.send("PostToolUse", tool_name="Edit", tool_input=change, tool_response={}, **fields)

    def struggle(self, output=UNRELATED, command="pytest", **fields):
        """Three failures, each followed by an edit."""
        for attempt in ("retries = 5", "timeout = 30", "mode = 'wal'"):
            self.fail(output, command, **fields)
            self.edit(new=attempt, **fields)
