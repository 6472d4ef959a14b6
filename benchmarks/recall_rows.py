"""Recall, as a process and as a library, and the tools that one might use instead."""

import contextlib
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, require
from benchmarks.lessons import Lesson
from benchmarks.lessons_with_history import LESSONS, with_history
from benchmarks.measure import MB, Row, Run, duration, ratio, run, under


def _recall(bench: Bench, size: int, embeddings: bool, _round: int) -> Run:
    lesson = Lesson(0)
    root = bench.embedded(size) if embeddings else bench.corpus(size)
    done = bench.hardwon(root, "recall", "-", stdin=lesson.failure, embeddings=embeddings, expect=lesson.slug)
    require(not (embeddings and "words alone" in done.output), "recall did without the embeddings")
    return done


def recall(bench: Bench) -> Iterator[Row]:
    """`recall` as a process, without and with embeddings."""
    for embeddings, most in ((False, 12), (True, 40)):
        work = f"`recall` at {bench.small:,}, embeddings {'on' if embeddings else 'off'}"
        yield bench.starts(work, partial(_recall, bench, bench.small, embeddings), most)

    def after_commit(number: int) -> Run:
        bench.git(bench.corpus(bench.small), "commit", "--quiet", "--allow-empty", "--message", "Work")
        return _recall(bench, bench.small, False, number)

    yield bench.starts("The first after a commit, which looks for drift in its hits, embeddings off", after_commit)


def new_query(bench: Bench) -> Iterator[Row]:
    """A query whose hits no earlier one had, on a long history, once drift has been looked for."""
    root, count = with_history(bench), bench.scaled(LESSONS)

    def ask(number: int) -> Run:
        lesson = Lesson(number % count)
        return bench.hardwon(root, "recall", "-", stdin=lesson.failure, expect=lesson.slug)

    bench.hardwon(root, "check", "--drift", ok=(0, 1))  # the scan that a first recall leaves to the background
    times = bench.clock.medians(lambda number: ask(number + 1), lambda _: ask(0))
    yield ratio(f"A new query to `recall` at {count:,}, with a long history", *times, "a repeated one", 3)


def edited(bench: Bench) -> Iterator[Row]:
    """Recall after an edit to one lesson."""
    size = bench.medium
    file = bench.corpus(size) / Lesson(size - 1).path
    original = file.read_bytes()

    def after_edit(embeddings: bool, number: int) -> Run:
        file.write_bytes(original.replace(b"title: ", f"title: Edit {time.time_ns()} ".encode(), 1))
        time.sleep(0.05)  # nobody asks within one tick of the file system's clock
        return _recall(bench, size, embeddings, number)

    try:
        for embeddings in (False, True):
            times = bench.clock.medians(partial(after_edit, embeddings), partial(_recall, bench, size, embeddings))
            work = f"`recall` after an edit at {size:,}, embeddings {'on' if embeddings else 'off'}"
            yield ratio(work, *times, "an unchanged one", 2)
    finally:
        file.write_bytes(original)


def first(bench: Bench) -> Iterator[Row]:
    """The first recall, with an empty cache, and the embedding that follows it."""
    bench.embedded(bench.small)  # so that the model's download is not timed
    root, lesson = bench.corpus(bench.medium), Lesson(0)
    with tempfile.TemporaryDirectory(dir=bench.folder, ignore_cleanup_errors=True) as cache:
        done = bench.hardwon(root, "recall", lesson.question, embeddings=True, cache=Path(cache), expect=lesson.slug)
        by_words = "words alone" in done.output
        if by_words:
            _stop_embedding(Path(cache))
    how = "by words and saying so" if by_words else "waiting for embeddings"
    yield under(f"First `recall` at {bench.medium:,}, {how}", bench.clock.of(done), 15)


def _stop_embedding(cache: Path) -> None:
    """End the background process that the recall started in this cache, which would slow every later row."""
    for _ in range(300):
        for holder in cache.glob("repos/*/background.lock.pid"):
            with contextlib.suppress(ValueError, OSError):
                return os.kill(int(holder.read_text()), signal.SIGTERM)
        time.sleep(0.1)
    return None


def warm(bench: Bench) -> Iterator[Row]:
    """A warm `Repo.recall` on the large corpus."""
    rest, scan, unseen, memory = bench.probe("library", bench.embedded(bench.large), bench.small)
    work = f"Warm `Repo.recall` at {bench.large:,}, embeddings on"
    yield under(f"{work}, less the scan", rest, 0.1)
    yield Row("The same, where it has yet to look for drift in the hits", duration(unseen))
    yield Row("Its scan for changed files", duration(scan))
    yield Row("Its peak memory", f"{memory / MB:.0f} MB", "under 1 GB", memory < 1024 * MB)


def peers(bench: Bench) -> Iterator[Row]:
    """The same few words, given to hardwon, to ripgrep and to `qmd search`, where those are installed."""
    for size in (bench.small, bench.medium):
        root = bench.indexed(size)
        for name, search in (("hardwon recall", _hardwon), ("rg", _ripgrep), ("qmd search", _qmd)):
            if name != "hardwon recall" and not shutil.which(name.split()[0]):
                yield Row(f"`{name}` at {size:,}", "not installed")
                continue
            if search is _qmd:
                yield Row(f"qmd's first index at {size:,}", duration(bench.clock.of(_index_for_qmd(bench, root))))
            ask = partial(search, bench, root, Lesson(0))
            yield bench.starts(f"`{name}` at {size:,}, a few words", lambda _, ask=ask: ask())


def _hardwon(bench: Bench, root: Path, lesson: Lesson) -> Run:
    return bench.hardwon(root, "recall", "--all", lesson.keywords, expect=lesson.slug)


def _ripgrep(bench: Bench, root: Path, lesson: Lesson) -> Run:
    """It lists the files that have any of the words, and does not rank them."""
    words = [part for word in lesson.keywords.split() for part in ("-e", word)]
    return run(["rg", "--no-config", "-ilwF", *words, "docs/solutions"], root, bench.env, expect=lesson.slug)


def _qmd(bench: Bench, root: Path, lesson: Lesson) -> Run:
    return run(["qmd", "search", lesson.keywords], root, _qmd_env(bench, root), expect=lesson.slug)


def _index_for_qmd(bench: Bench, root: Path) -> Run:
    env = _qmd_env(bench, root)
    shutil.rmtree(env["HOME"], ignore_errors=True)
    return run(["qmd", "collection", "add", str(root / "docs/solutions"), "--name", "lessons"], root, env)


def _qmd_env(bench: Bench, root: Path) -> dict[str, str]:
    """A home of its own, so that the user's collections are left alone."""
    own = {name: value for name, value in bench.env.items() if not name.startswith(("XDG_", "QMD_", "INDEX_PATH"))}
    return own | {"HOME": str(bench.folder / f"qmd-{root.name}"), "PWD": str(root)}
