"""The commands that go through a whole repository."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.bench import Bench, require, write, write_lessons
from benchmarks.lessons import Lesson, source_file
from benchmarks.lessons_with_history import LESSONS, commit_header, file_command, with_history
from benchmarks.measure import MB, Row, Run, duration, ratio, under
from benchmarks.vocabulary import Topic

_GUARDS, _GUARDED_FILES, _COMMITS = 100, 5_000, 10_000
_LESSONS_PER_DOC = 4
_GROWTH = 1.2  # the time and memory may grow this much faster than the size


def _cold(bench: Bench, root: Path, *args: str, **checks) -> Run:
    """With an empty cache, as in CI."""
    with tempfile.TemporaryDirectory(dir=bench.folder) as cache:
        return bench.hardwon(root, *args, cache=Path(cache), **checks)


def _growth(bench: Bench, name: str, work: Callable[[int], Run], before: Run | None = None) -> Iterator[Row]:
    if bench.large == bench.medium:
        return
    before, after = before or work(bench.medium), work(bench.large)
    most, label = round(_GROWTH * bench.large / bench.medium, 1), f"`{name}` at {bench.large:,}"
    yield ratio(f"{label}, time", bench.clock.of(after), bench.clock.of(before), f"that at {bench.medium:,}", most)
    times = after.memory / before.memory
    measured = f"{times:.1f}× ({after.memory / MB:,.0f} MB against {before.memory / MB:,.0f} MB)"
    yield Row(f"{label}, memory", measured, f"at most {most:g}×", times <= most)


def check(bench: Bench) -> Iterator[Row]:
    """`check`, and its growth."""

    def work(size: int) -> Run:
        return _cold(bench, bench.corpus(size), "check", ok=(0, 1), expect=f"{size:,} lessons")

    done = work(bench.medium)
    yield under(f"`check` at {bench.medium:,}", bench.clock.of(done), 10)
    yield from _growth(bench, "check", work, done)


def refresh(bench: Bench) -> Iterator[Row]:
    """The growth of `refresh`, with its search for overlap."""

    def work(size: int) -> Run:
        return _cold(bench, bench.corpus(size), "refresh", "--json", ok=(0, 1), expect='"outcome"')

    return _growth(bench, "refresh", work)


def drift(bench: Bench) -> Iterator[Row]:
    """`check --drift` and `refresh` on a long history: work follows what changed."""
    root, lesson = with_history(bench), Lesson(bench.scaled(LESSONS) - 1)

    def seconds(*args: str, expect: str = "") -> float:
        return bench.clock.of(bench.hardwon(root, *args, cache=Path(cache), ok=(0, 1), expect=expect))

    def beyond_check() -> float:
        return max(seconds("check", "--drift", "--all", expect="drift-reworked") - seconds("check", "--all"), 0)

    with tempfile.TemporaryDirectory(dir=bench.folder) as cache:
        seconds("check")
        cold = beyond_check()
        yield Row(f"`check --drift` beyond `check`, cold, at {lesson.number + 1:,} lessons", duration(cold))
        yield ratio("The same with nothing changed", beyond_check(), cold, "the cold run", 0.2)
        write(root / lesson.file, (root / lesson.file).read_text(encoding="utf-8") + "RETRIES = 3\n")
        bench.commit(root, "Retry three times")
        try:
            yield ratio("The same after one new commit", beyond_check(), cold, "the cold run", 0.2)
        finally:
            bench.git(root, "reset", "--quiet", "--hard", "HEAD^")
        seconds("refresh", "--json")  # builds the index and scans again, so that both runs below start equally warm
        one, whole = (seconds("refresh", *scope, "--json", expect=lesson.slug) for scope in ([lesson.path], []))
        yield ratio("`refresh` of one lesson", one, whole, "that of all", 0.1)


def report(bench: Bench) -> Iterator[Row]:
    """The growth of `report`."""

    def work(size: int) -> Run:
        root = bench.corpus(size)
        done = _cold(bench, root, "report", "--out", "page.html", expect=f"{size:,} lessons")
        (root / "page.html").unlink()
        return done

    return _growth(bench, "report", work)


def audit(bench: Bench) -> Iterator[Row]:
    """The growth of `audit`. It reads the catalog and no lessons, so there is one catalogued doc for four lessons."""

    def work(size: int) -> Run:
        count = max(size // _LESSONS_PER_DOC, 1)

        def fill(root: Path) -> None:
            for number in range(count):
                lesson = Lesson(number)
                write(root / f"docs/area{number // 50}/{lesson.slug}.md", lesson.text().split("---\n", 2)[2])
            bench.commit(root, "Add the docs")
            bench.hardwon(root, "catalog", "init", "docs")
            bench.commit(root, "Add the catalog")

        return _cold(bench, bench.made(f"docs-{count}", fill), "audit", "--json", expect=f'"total_entries": {count}')

    return _growth(bench, "audit", work)


def guard(bench: Bench) -> Iterator[Row]:
    """Many guards over many files: half are patterns and half regexes, and each covers every file."""
    guards, files = bench.scaled(_GUARDS), bench.scaled(_GUARDED_FILES)
    lessons = [Lesson(number) for number in range(guards)]

    def fill(root: Path) -> None:
        for lesson in lessons:
            call = lesson.symbol
            rule = f"regex: '{call}\\(\\w+\\)'" if lesson.number % 2 else f"pattern: {call}($URL)\n    language: python"
            front = f'guards:\n  - {rule}\n    paths: ["src/**/*.py"]\n    message: Pass a timeout.\n'
            write(root / lesson.path, lesson.text(front))
        for number in range(files):
            write(root / f"src/area{number // 50}/part{number}.py", _module(number, lessons))
        bench.commit(root, "Add the code and its guards")

    root = bench.made(f"guards-{guards}-{files}", fill)
    done = _cold(bench, root, "guard", "--json", ok=(1,), expect="Pass a timeout")
    yield under(f"{guards} guards over {files:,} files", bench.clock.of(done), 5)


def _module(number: int, lessons: list[Lesson]) -> str:
    """About 4 KB. Every other one calls a guarded function, and one in a hundred does so wrongly."""
    topic = Topic(f"module {number}")
    text = "".join(
        f'def {name}(url, options):\n    """{topic.sentence()}"""\n'
        + "".join(f"    {word} = options.{name}(url, {word!r}, retries=3)\n" for word in topic.words[:6])
        + "    return url\n\n\n"
        for name in topic.names
    )
    call = topic.random.choice(lessons).symbol
    return text + ("" if number % 2 else f"{call}(URL{', timeout=5' if number % 100 else ''})\n")


def candidates(bench: Bench) -> Iterator[Row]:
    """`candidates` on a long history, a third of it fixes, in a repository with lessons; and indexing its fixes."""
    commits = bench.scaled(_COMMITS)

    def fill(root: Path) -> None:
        bench.git(root, "fast-import", "--quiet", stdin="".join(_history(commits)))
        bench.git(root, "reset", "--quiet", "--hard")
        bench.git(root, "branch", "history")
        write_lessons(root, range(bench.small), with_code=False)
        bench.commit(root, "Add the lessons")

    root = bench.made(f"commits-{commits}-{bench.small}", fill)
    done = _cold(bench, root, "candidates", "--json")
    require('"commits"' in done.output, "no candidate was found")
    yield under(f"`candidates` on {commits:,} commits", bench.clock.of(done), 10)
    # A clone of the history without its lessons, so that recall has nothing else to index.
    bare = bench.made(f"commits-{commits}", lambda new: bench.git(new, "pull", "--quiet", str(root), "history"))
    fix = next(each for each in json.loads(done.output)["candidates"] if each["subjects"][-1].startswith("fix"))
    with tempfile.TemporaryDirectory(dir=bench.folder) as cache:
        first, second = (
            bench.hardwon(bare, "recall", fix["title"], cache=Path(cache), expect="past commit") for _ in range(2)
        )
    base = bench.clock.of(_cold(bench, bare, "candidates"))
    yield ratio(f"First `recall`, indexing {commits:,} commits", bench.clock.of(first), base, "`candidates`", 2)
    yield ratio("The next `recall`", bench.clock.of(second), bench.clock.of(first), "the first")


def _history(commits: int) -> Iterator[str]:
    """A stream for `git fast-import`: a commit every three hours, each of which rewrites lines in a few files."""
    chance, files = random.Random(0), {}
    for number in range(commits):
        topic = Topic(f"commit {number}")
        kind = chance.choice(("fix", "fix", "feat", "feat", "chore", "refactor"))
        message = f"{kind}({topic.words[0]}): {topic.plain(8).lower()}\n\n{topic.sentence()} {topic.sentence()}\n"
        yield commit_header(number, message)
        for path in sorted(
            {source_file(int(commits * chance.random() ** 3) // 2) for _ in range(chance.randint(1, 4))}
        ):
            lines = files.setdefault(path, topic.code(100))
            start = chance.randrange(90)
            lines[start : start + 8] = topic.code(7)
            yield file_command(path, "\n".join(lines) + "\n")
