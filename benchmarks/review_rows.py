"""`review` and the edit hook, in a repository with a long history."""

import contextlib
import json
import uuid
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, write
from benchmarks.lessons import Lesson
from benchmarks.lessons_with_history import COMMITS, LESSONS, mistake, remedy, with_history
from benchmarks.measure import MB, Row, Run, duration, ratio
from benchmarks.vocabulary import Topic

_FEW, _MANY = 20, 5_000  # files in a change
_GROWTH = 1.2  # the time may grow this much faster than the change


def review(bench: Bench) -> Iterator[Row]:
    """`review` and the edit hook among 2,000 lessons and 3,000 commits."""
    root, last = with_history(bench), Lesson(bench.scaled(LESSONS) - 1)
    among = f"{bench.scaled(LESSONS):,} lessons and {bench.scaled(COMMITS):,} commits"

    def work(_: int = 0) -> Run:
        return bench.hardwon(root, "review", expect=f": undone: {last.title}")

    with _changed(bench, root, last, _FEW):
        if not any(bench.folder.glob(f"cache/**/{root.name}*/review-*.sqlite")):  # else `--folder` kept the cache
            yield Row(f"First `review` among {among}", duration(bench.clock.of(work())))
        yield bench.starts(f"Warm `review` of {_FEW} files among {among}", work, 60)
        memory = work().memory / MB
        yield Row("Its memory", f"{memory:.0f} MB", "at most 300 MB", memory <= 300)
        yield bench.starts(f"Edit hook among {among}, on an undone fix", lambda _: _undo(bench, root, last), 7)
        yield bench.starts(f"Edit hook among {among}, on an innocent edit", lambda _: _innocent(bench, root, last), 7)
    sizes, times = (bench.scaled(_MANY // 5), bench.scaled(_MANY)), []
    for files in sizes:
        with _changed(bench, root, last, files):
            times.append(bench.clock.of(work()))
    most = round(_GROWTH * sizes[1] / sizes[0], 1)
    yield ratio(f"`review` of {sizes[1]:,} files", times[1], times[0], f"that of {sizes[0]:,}", most)


@contextlib.contextmanager
def _changed(bench: Bench, root: Path, undone: Lesson, files: int) -> Iterator[None]:
    """One file loses this lesson's fix. Of the others, three in five have lines rewritten, and the rest are new."""
    old = sorted(file for file in root.rglob("*.py") if file != root / undone.file)
    edited = old[:: max(len(old) * 5 // (3 * files), 1)][: (files - 1) * 3 // 5]
    try:
        text = (root / undone.file).read_text(encoding="utf-8")
        write(root / undone.file, text.replace("\n".join(remedy(undone)), "\n".join(mistake(undone))))
        for number, file in enumerate(edited):
            lines = file.read_text(encoding="utf-8").split("\n")
            lines[-50:-40] = Topic(f"edit {number}").code(12)
            write(file, "\n".join(lines))
        for number in range(files - 1 - len(edited)):
            write(root / f"new/area{number // 50}/part{number}.py", "\n".join(Topic(f"new {number}").code(60)) + "\n")
        yield
    finally:
        bench.git(root, "reset", "--quiet", "--hard")
        bench.git(root, "clean", "--quiet", "--force", "-d")


def _undo(bench: Bench, root: Path, lesson: Lesson) -> Run:
    return _edit(bench, root, lesson, "\n".join(remedy(lesson)), "\n".join(mistake(lesson)), expect=lesson.slug)


def _innocent(bench: Bench, root: Path, lesson: Lesson) -> Run:
    lines = (root / lesson.file).read_text(encoding="utf-8").split("\n")
    return _edit(bench, root, lesson, "\n".join([*lines[-30:-28], *lines[-26:-24]]), "\n".join(lines[-30:-24]))


def _edit(bench: Bench, root: Path, lesson: Lesson, old: str, new: str, expect: str = "") -> Run:
    """Each edit opens a conversation, since no finding is told twice in one."""
    given = {"file_path": str(root / lesson.file), "old_string": old, "new_string": new}
    event = {"session_id": uuid.uuid4().hex, "cwd": str(root), "hook_event_name": "PostToolUse"}
    call = {"tool_name": "Edit", "tool_input": given, "tool_response": {}}
    return bench.hardwon(root, "hook", stdin=json.dumps(event | call), expect=expect)
