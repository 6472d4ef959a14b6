"""The generated repositories of one run, in a folder that also holds hardwon's cache, state and settings."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks.lessons import Lesson
from benchmarks.measure import Clock, NotMeasuredError, Row, Run, ratio, run

_PROJECT = Path(__file__).parent.parent
_MOVED = 50  # one cited file in so many is moved, so that there is drift to find
_GIT = {
    "user.name": "Bench",
    "user.email": "bench@example.com",
    "core.compression": "1",
    "gc.auto": "0",
    "maintenance.auto": "false",
}


class Bench:
    """Each repository is made when it is first asked for, and kept for a later run in the same folder."""

    def __init__(self, folder: Path, sizes: Sequence[int], scale: float, clock: Clock, *, embed_all: bool) -> None:
        self.folder, self.clock, self._scale, self._embed_all = folder, clock, scale, embed_all
        self.small, self.medium, self.large = map(self.scaled, sizes)
        foreign = ("HARDWON_", "GIT_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.env |= {f"HARDWON_{kind.upper()}_DIR": str(folder / kind) for kind in ("cache", "state", "config")}
        self.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self.executable = shutil.which("hardwon", path=Path(sys.executable).parent) or "hardwon"
        self._embedded: set[int] = set()

    def scaled(self, count: int) -> int:
        return max(round(count * self._scale), 1)

    def hardwon(self, root: Path, *args: str, embeddings: bool = False, cache: Path | None = None, **checks) -> Run:
        env = self.env | {"HARDWON_EMBEDDINGS": "on" if embeddings else "off"}
        return run([self.executable, *args], root, env | ({"HARDWON_CACHE_DIR": str(cache)} if cache else {}), **checks)

    def probe(self, name: str, root: Path, *args: object) -> list[float]:
        """The figures of one of `probes`, run in a process of its own so that its memory is its own."""
        command = [sys.executable, "-m", "benchmarks.probes", name, str(root), *map(str, args)]
        done = run(command, _PROJECT, self.env)
        return [*map(float, done.output.splitlines()[-1].split()), done.memory]

    def git(self, root: Path, *args: str, stdin: str = "") -> None:
        settings = [part for name, value in _GIT.items() for part in ("-c", f"{name}={value}")]
        run(["git", *settings, *args], root, self.env, stdin=stdin)

    def commit(self, root: Path, message: str) -> None:
        self.git(root, "add", "--all")
        self.git(root, "commit", "--quiet", "--message", message)

    def starts(self, work: str, command: Callable[[int], Run], most: float | None = None) -> Row:
        """A command's time as a multiple of `python -c pass`."""
        bare = [sys.executable, "-c", "pass"]
        seconds, base = self.clock.medians(command, lambda _: run(bare, self.folder, self.env))
        return ratio(work, seconds, base, "a bare start", most)

    def made(self, name: str, fill: Callable[[Path], None]) -> Path:
        """A git repository that `fill` has filled."""
        root, finished = self.folder / name, self.folder / f"{name}.made"
        if not finished.exists():
            print(f"Making {name}…", file=sys.stderr)
            shutil.rmtree(root, ignore_errors=True)
            root.mkdir(parents=True)
            self.git(root, "init", "--quiet", "--initial-branch=main")
            fill(root)
            finished.touch()
        return root

    def corpus(self, size: int) -> Path:
        """Lessons, the code that they cite, and a later commit that moves some of it."""

        def fill(root: Path) -> None:
            files = write_lessons(root, range(size))
            self.commit(root, "Add the code and its lessons")
            for file in files[_MOVED - 1 :: _MOVED] or files[-1:]:
                (root / file).rename((root / file).with_stem(f"{Path(file).stem}_v2"))
            self.commit(root, "Rename some modules")

        return self.made(f"lessons-{size}", fill)

    def indexed(self, size: int) -> Path:
        root = self.corpus(size)
        self.hardwon(root, "recall", Lesson(0).question, expect=Lesson(0).slug)
        return root

    def embedded(self, size: int) -> Path:
        """The model embeds the small corpus. Larger ones get stand-in vectors, unless `embed_all`."""
        root = self.corpus(size)
        if size not in self._embedded:
            if size > self.small and not self._embed_all:
                self.embedded(self.small)
                self.probe("stand_in", root)
            else:
                self.probe("embed", root)
            self._embedded.add(size)
        return root


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def write_lessons(root: Path, numbers: Iterable[int], *, with_code: bool = True) -> list[str]:
    """Returns the source files that the lessons are about."""
    code: dict[str, str] = {}
    for lesson in map(Lesson, numbers):
        write(root / lesson.path, lesson.text())
        code[lesson.file] = code.get(lesson.file, "") + f"def {lesson.symbol}(value):\n    return value\n\n\n"
    for path, text in code.items() if with_code else ():
        write(root / path, text)
    return list(code)


def require(condition: object, failure: str) -> None:
    if not condition:
        raise NotMeasuredError(failure)
