"""Timing whole processes, and the rows that come of it."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

MB = 1024 * 1024
_STOPWATCH = Path(__file__).with_name("stopwatch.py")


class NotMeasuredError(Exception):
    """A command failed or gave the wrong answer, so its time means nothing."""


class Row(NamedTuple):
    """`met` is None where there is no target."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "**missed**"}[self.met]
        return f"| {self.work} | {self.measured} | {self.target} | {verdict} |"


class Run(NamedTuple):
    """`memory` is the peak, in bytes, of the largest process."""

    wall: float
    cpu: float
    memory: float
    output: str


def run(
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    *,
    stdin: str = "",
    expect: str = "",
    ok: Sequence[int] = (0,),
) -> Run:
    """One process, which must exit with a status in `ok` and print `expect`."""
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as printed,
        tempfile.NamedTemporaryFile() as figures,
    ):
        given.write(stdin.encode())
        given.seek(0)
        timed = [sys.executable, "-I", "-S", _STOPWATCH, figures.name, *command]
        subprocess.run(timed, cwd=cwd, env=env, stdin=given, stdout=printed, stderr=printed, check=False)
        printed.seek(0)
        output = printed.read(MB).decode(errors="replace")
        status, *cost = map(float, figures.read().split() or [127])
    if status not in ok or expect not in output or "Traceback (most" in output:
        name = " ".join([Path(command[0]).name, *command[1:3]])
        wanted = f", without {expect!r}" if expect not in output else ""
        raise NotMeasuredError(f"`{name}` exited {status:g}{wanted}: {' '.join(output.split())[-300:]}")
    return Run(*cost, output)


class Clock(NamedTuple):
    """With `cpu`, times are processor times, which a busy machine disturbs less."""

    repeats: int
    cpu: bool

    def of(self, done: Run) -> float:
        return done.cpu if self.cpu else done.wall

    def medians(self, *works: Callable[[int], Run]) -> list[float]:
        """Each is given the round's number. They take turns, so that all meet the same load, after one warm-up."""
        rounds = [[self.of(work(number)) for work in works] for number in range(self.repeats + 1)]
        return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def under(work: str, seconds: float, most: float) -> Row:
    return Row(
        work, duration(seconds), f"under {most * 1000:g} ms" if most < 1 else f"under {most:g} s", seconds < most
    )


def ratio(work: str, seconds: float, base: float, of: str, most: float | None = None) -> Row:
    measured = f"{seconds / base:.1f}× {of} ({duration(seconds)} against {duration(base)})"
    return Row(work, measured) if most is None else Row(work, measured, f"at most {most:g}×", seconds / base <= most)
