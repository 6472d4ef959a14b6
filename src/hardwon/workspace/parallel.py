"""The same work on many files, shared among the machine's cores.

The workers are fresh interpreters that each do one share and exit. `multiprocessing` would either fork, so that a
killed parent leaves children that hold its locks for ever, or spawn, which runs a library user's script again.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, TypeVar

from hardwon.workspace.processes import NO_CONSOLE
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.workspace import Workspace

T = TypeVar("T")
R = TypeVar("R")

_MIN_SHARE = 400  # fewer items are done sooner than a process is started and warm
_MAX_SHARE = 2_500  # bounds the results that wait in memory
_MAX_PROCESSES = 8


def spread(
    workspace: Workspace, prepare: Callable[[Workspace], Callable[[T], R]], items: Sequence[T], label: str
) -> Iterator[R]:
    """`map(prepare(workspace), items)`, in order and with progress, and in several processes if there are many.

    `prepare`, the items and the results must pickle. The work may read and give notes, but not write. Whatever a
    worker fails to do is done here, so errors are raised just as they would be without workers.
    """
    results = _results(workspace, prepare, items)
    with contextlib.closing(results):
        for _ in workspace.reporter.progress(items, label):
            yield next(results)


def _results(
    workspace: Workspace, prepare: Callable[[Workspace], Callable[[T], R]], items: Sequence[T]
) -> Generator[R, None, None]:
    work = prepare(workspace)
    processes = max(min(_cores(), _MAX_PROCESSES, len(items) // _MIN_SHARE), 1)
    rounds = -(-len(items) // (processes * _MAX_SHARE))
    size = -(-len(items) // (processes * rounds))
    shares = [items[start : start + size] for start in range(0, len(items), size)]
    for first in range(0, len(shares), processes):
        own, *others = shares[first : first + processes]
        with contextlib.ExitStack() as running:
            workers = [_start(running, (workspace.root, prepare, share)) for share in others]
            yield from map(work, own)
            for worker, share in zip(workers, others, strict=True):
                answer = worker.communicate()[0] if worker else b""
                if worker is None or worker.returncode:
                    yield from map(work, share)
                    continue
                results, notes = pickle.loads(answer)
                for note in notes:
                    workspace.reporter.note(note)
                yield from results


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(running: contextlib.ExitStack, job: tuple[Any, ...]) -> "subprocess.Popen[bytes] | None":
    try:
        with tempfile.TemporaryFile() as job_file:  # a pipe would hold this process up until the worker has started
            pickle.dump(job, job_file)
            job_file.seek(0)
            command = [sys.executable, "-P", "-m", __name__]  # -P: never import from the repository's own folder
            worker = subprocess.Popen(
                command, stdin=job_file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, creationflags=NO_CONSOLE
            )
    except OSError:
        return None
    running.enter_context(worker)
    running.callback(worker.kill)
    return worker


def _work() -> None:
    root, prepare, share = pickle.load(sys.stdin.buffer)
    notes: list[str] = []
    results = list(map(prepare(Workspace(root, Reporter(notes.append))), share))
    sys.stdout.buffer.write(pickle.dumps((results, notes)))


if __name__ == "__main__":
    _work()
