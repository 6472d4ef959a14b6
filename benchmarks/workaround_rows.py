"""The tool hooks, with many workarounds stored. Run as a module, it has them learned in the folder that it is given."""

import json
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measure import Row, Run, run

_COUNT = 1_000
_RUNNERS = ("npm run", "make", "just", "cargo", "go run")


def _command(number: int) -> str:
    return f"{_RUNNERS[number % len(_RUNNERS)]} job{number}"


def _error(number: int) -> str:
    return f"Error: Cannot find module './generated/client{number}'"


def workarounds(bench: Bench) -> Iterator[Row]:
    """The hook in a repository that has many workarounds and no lessons."""
    count = bench.scaled(_COUNT)

    def fill(root: Path) -> None:
        run([sys.executable, "-m", __name__, str(root), str(count)], Path(__file__).parent.parent, bench.env)

    root = bench.made(f"workarounds-{count}", fill)

    def hook(event: str, conversation: str = "", expect: str = "", **fields: object) -> Run:
        payload = {"session_id": conversation or uuid.uuid4().hex, "cwd": str(root), "hook_event_name": event, **fields}
        return bench.hardwon(root, "hook", stdin=json.dumps(payload), expect=expect)

    def fails(number: int, conversation: str = "") -> Run:
        number %= count
        tool = {"tool_name": "Bash", "tool_input": {"command": _command(number)}}
        error = f"Exit code 1\n{_error(number)}"
        return hook("PostToolUseFailure", conversation, f"npm run generate:{number}", error=error, **tool)

    def passes(number: int, conversation: str = "") -> Run:
        tool = {"tool_name": "Bash", "tool_input": {"command": _command(number % count)}}
        return hook("PostToolUse", conversation, tool_response={"stdout": "Done"}, **tool)

    def passes_after_failure(number: int) -> Run:
        conversation, number = uuid.uuid4().hex, number % count
        fails(number, conversation)
        step = {"tool_name": "Bash", "tool_input": {"command": f"npm run generate:{number}"}}
        hook("PostToolUse", conversation, tool_response={"stdout": "Done"}, **step)
        return passes(number, conversation)

    stored = f"with {count:,} workarounds"
    yield bench.starts(f"Failure hook that answers, {stored}", fails, 5)
    yield bench.starts(f"Hook after a command that passes, {stored}", passes, 5)
    yield bench.starts(f"Hook that learns a workaround, {stored}", passes_after_failure, 5)
    yield bench.starts(f"Start hook that forewarns, {stored}", lambda _: hook("SessionStart", expect="failed until"))


def _learn(root: str, count: int) -> None:
    from hardwon.analysis.conversation import CommandRun
    from hardwon.workarounds.calls import Place
    from hardwon.workarounds.learner import Learner
    from hardwon.workarounds.store import Store
    from hardwon.workspace.workspace import Workspace

    store = Store(Workspace(root))
    for number in range(count):
        failure = CommandRun(_command(number), _error(number), 1)
        story = (failure, CommandRun(f"npm run generate:{number}", "", 0), CommandRun(failure.line, "", 0))
        for conversation in ("first", "second"):
            learner = Learner(store, conversation)
            for command in story:
                learner.ran(command, Place(root, root))
    if len(store.current()) != count:
        sys.exit(f"{len(store.current())} workarounds were learned, and not {count}.")


if __name__ == "__main__":
    _learn(sys.argv[1], int(sys.argv[2]))
