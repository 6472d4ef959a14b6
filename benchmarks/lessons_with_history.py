"""A generated repository that grew as real ones do: each lesson came with its fix, and other work went on between."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.lessons import Lesson
from benchmarks.vocabulary import Topic

LESSONS, COMMITS = 2_000, 3_000
_FILLER_LINES = 100  # in each file, for other work to edit
_UNDONE, _MOVED = 40, 50  # one in so many of the other commits undoes a fix, and one moves a file
_START, _STEP = 1_735_700_000, 3 * 60 * 60


def mistake(lesson: Lesson) -> list[str]:
    """The lines that a lesson's fix took out of its function."""
    first, second, third = Topic(f"fix {lesson.number}").names[:3]
    return [f"    result = {first}(value, {second}=None)", f"    return result.{third}"]


def remedy(lesson: Lesson) -> list[str]:
    """The lines that the fix put in their place."""
    first, second, third, limit = Topic(f"fix {lesson.number}").names[:4]
    return [
        f"    result = {first}(value, {second}={limit}(value))",
        f"    if not result.{third}:",
        f"        raise ValueError({third!r}, value)",
        f"    return list(result.{third})",
    ]


def with_history(bench: Bench) -> Path:
    """`bench.scaled(LESSONS)` lessons and `bench.scaled(COMMITS)` commits. A few fixes were undone, a few files moved.

    The last lesson's fix is intact: its `file` has the lines of `remedy` under `def SYMBOL(value):`.
    """
    lessons, commits = bench.scaled(LESSONS), bench.scaled(COMMITS)

    def fill(root: Path) -> None:
        bench.git(root, "fast-import", "--quiet", stdin="".join(_Project(lessons).stream(commits)))
        bench.git(root, "reset", "--quiet", "--hard")

    return bench.made(f"history-{lessons}-{commits}", fill)


def commit_header(number: int, message: str) -> str:
    """The start of a commit in a stream for `git fast-import`."""
    return (
        f"commit refs/heads/main\ncommitter Bench <bench@example.com> {_START + number * _STEP} +0000\n{_data(message)}"
    )


def file_command(path: str, text: str) -> str:
    return f"M 644 inline {path}\n{_data(text)}"


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


class _Project:
    def __init__(self, lessons: int) -> None:
        self._chance = random.Random(0)
        self._lessons = [Lesson(number) for number in range(lessons)]
        self._functions: dict[str, dict[Lesson, list[str]]] = {
            f"lib/area{n // 40}/part{n}.py": {} for n in range(lessons)
        }
        for lesson in self._lessons:
            self._functions.setdefault(lesson.file, {})[lesson] = mistake(lesson)
        self._filler = {file: Topic(file).code(_FILLER_LINES) for file in self._functions}
        self._paths = {file: file for file in self._functions}  # where each is today

    def stream(self, commits: int) -> Iterator[str]:
        yield commit_header(0, "Add the code")
        yield from map(self._file, self._functions)
        fixed = 0
        for number in range(1, commits):
            if fixed < number * len(self._lessons) // (commits - 1):
                yield from self._fix(number, self._lessons[fixed])
                fixed += 1
            else:
                yield from self._other_work(number, number - fixed, self._lessons[: fixed // 2 + 1])

    def _fix(self, number: int, lesson: Lesson) -> Iterator[str]:
        self._functions[lesson.file][lesson] = remedy(lesson)
        before, after = ("\n".join(["```python", *lines(lesson), "```"]) for lines in (mistake, remedy))
        solution = f"\n## Solution\n\nBefore:\n\n{before}\n\nAfter:\n\n{after}\n"
        yield commit_header(number, f"fix: {lesson.title.lower()}\n\n{lesson.symptom}.\n")
        yield self._file(lesson.file)
        yield file_command(lesson.path, lesson.text().replace("\n## Solution\n", solution, 1))

    def _other_work(self, number: int, count: int, old: list[Lesson]) -> Iterator[str]:
        topic, lesson = Topic(f"commit {number}"), self._chance.choice(old)
        kind = self._chance.choice(("feat", "feat", "chore", "refactor"))
        yield commit_header(number, f"{kind}: {topic.plain(8).lower()}\n\n{topic.sentence()}\n")
        if count % _UNDONE == 1:
            self._functions[lesson.file][lesson] = mistake(lesson)
            yield self._file(lesson.file)
        elif count % _MOVED == 2:
            old_path, self._paths[lesson.file] = self._paths[lesson.file], lesson.file.replace(".py", f"_{count}.py")
            yield f"R {old_path} {self._paths[lesson.file]}\n"
        for file in self._chance.sample(list(self._filler), min(self._chance.randint(1, 8), len(self._filler))):
            start = self._chance.randrange(_FILLER_LINES - 10)
            self._filler[file][start : start + 8] = topic.code(7)
            yield self._file(file)

    def _file(self, file: str) -> str:
        functions = (
            "\n".join([f"def {lesson.symbol}(value):", *body]) for lesson, body in self._functions[file].items()
        )
        return file_command(self._paths[file], "\n\n\n".join([*functions, "\n".join(self._filler[file])]) + "\n")
