"""The hook and the MCP server."""

import json
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, write, write_lessons
from benchmarks.lessons import Lesson
from benchmarks.measure import Row, Run, duration, ratio, under

_LIBRARIES, _PER_LIBRARY = 200, 100


def _hook(bench: Bench, root: Path, event: str, *, expect: str = "", embeddings: bool = False, **fields: object) -> Run:
    """Each event opens a conversation, since no lesson is told twice in one."""
    payload = {"session_id": uuid.uuid4().hex, "cwd": str(root), "hook_event_name": event, **fields}
    return bench.hardwon(root, "hook", stdin=json.dumps(payload), embeddings=embeddings, expect=expect)


def _failure(bench: Bench, root: Path, number: int) -> Run:
    lesson = Lesson(number * 7 % bench.small)
    tool = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": f"Exit code 1\n{lesson.failure}"}
    return _hook(bench, root, "PostToolUseFailure", expect=lesson.slug, embeddings=True, **tool)


def _prompt(bench: Bench, root: Path, number: int) -> Run:
    lesson = Lesson(number * 7 % bench.small)
    return _hook(bench, root, "UserPromptSubmit", expect=lesson.slug, embeddings=True, prompt=lesson.question)


def hook(bench: Bench) -> Iterator[Row]:
    """The failure hook, each time with a lesson to give. The edit hook is in `review`."""
    for size, most in ((bench.small, 5), (bench.medium, 8)):
        yield bench.starts(f"Failure hook at {size:,}", partial(_failure, bench, bench.indexed(size)), most)


def prompt(bench: Bench) -> Iterator[Row]:
    """The prompt hook, on prompts for which it loads the model."""
    yield bench.starts(f"Prompt hook at {bench.small:,}", partial(_prompt, bench, bench.embedded(bench.small)), 25)


def mcp(bench: Bench) -> Iterator[Row]:
    """The MCP server's recall tool."""
    root, among = bench.embedded(bench.small), f"at {bench.small:,}, embeddings on"
    for scans in bench.folder.glob(f"cache/repos/{root.name}-*/drift-*"):
        scans.unlink()
    seconds, _ = bench.probe("mcp", root, bench.small)
    yield Row(f"MCP recall {among}, during the first scan for drift", duration(seconds))
    bench.hardwon(root, "check", "--only", "drift", ok=(0, 1))
    seconds, _ = bench.probe("mcp", root, bench.small)
    yield under(f"Warm MCP recall {among}", seconds, 0.05)


def libraries(bench: Bench) -> Iterator[Row]:
    """The failure hook in a repository that has many libraries."""
    count = bench.scaled(_LIBRARIES)

    def fill(root: Path) -> None:
        write_lessons(root, range(bench.small))
        settings = "[libraries]\n"
        for number in range(count):
            first, folder = bench.small + number * _PER_LIBRARY, bench.folder / "libraries" / f"team{number}"
            write_lessons(folder, range(first, first + _PER_LIBRARY), with_code=False)
            settings += f'team{number} = "../libraries/team{number}"\n'
        write(root / "hardwon.toml", settings)
        bench.commit(root, "Add lessons and libraries")
        bench.hardwon(root, "library", "sync", "--accept")

    root, last = bench.made(f"libraries-{count}-{bench.small}", fill), Lesson(bench.small + count * _PER_LIBRARY - 1)
    bench.hardwon(root, "recall", last.question, expect=f"team{count - 1}:")
    times = bench.clock.medians(partial(_failure, bench, root), partial(_failure, bench, bench.indexed(bench.small)))
    yield ratio(f"Failure hook with {count} libraries of {_PER_LIBRARY} lessons", *times, "one with none", 2)
