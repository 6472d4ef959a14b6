"""The plumbing that hardwon does itself, each against the library call that could take its place."""

import sys
import time
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt

from benchmarks.bench import Bench
from benchmarks.lessons import Lesson
from benchmarks.measure import Row, Run, ratio, run
from hardwon.documents.frontmatter import Frontmatter
from hardwon.documents.markdown import Outline
from hardwon.search.index.embedding import DEFAULT_MODEL

# What the hook has loaded by the time it needs a folder, so that only the rest counts against a library.
_LOADED = "import json, os, pathlib, re, typing; "
_PLACES = (
    "import platformdirs; platformdirs.user_cache_dir('hardwon')",
    "from hardwon.workspace import places; os.environ.pop('HARDWON_CACHE_DIR'); places.cache_home()",
)
_HUB_CACHE = (
    f"from huggingface_hub import try_to_load_from_cache as find; find({DEFAULT_MODEL!r}, 'tokenizer.json')",
    f"embedding._on_disk({DEFAULT_MODEL!r})",
)
_CHECK = "from hardwon.workspace import Workspace, parallel; from hardwon.upkeep import run_check; "


def plumbing(bench: Bench) -> Iterator[Row]:
    """Why hardwon has its own outline, folders, model look-up and worker processes."""
    yield _outline(bench)
    yield _processes(bench, "A process that asks platformdirs for the cache", "`places`", _LOADED, *_PLACES)
    embedding = "from hardwon.search.index import embedding; "
    yield _processes(bench, "A process that asks the hub's client for the model", "a glob", embedding, *_HUB_CACHE)
    yield _workers(bench)


def _outline(bench: Bench) -> Row:
    bodies = [Frontmatter(Lesson(number).text()).body for number in range(bench.small)]
    parser = MarkdownIt("commonmark").disable(["inline", "reference", "text_join"])

    def timed(parse: Callable[[str], object]) -> Callable[[int], Run]:
        def work(_: int) -> Run:
            wall, cpu = time.perf_counter(), time.process_time()
            for body in bodies:
                parse(body)
            return Run(time.perf_counter() - wall, time.process_time() - cpu, 0, "")

        return work

    library, own = bench.clock.medians(timed(parser.parse), timed(Outline))
    return ratio(f"markdown-it alone, on the blocks of {bench.small:,} lessons", library, own, "`Outline`")


def _processes(bench: Bench, work: str, ours: str, setup: str, *programs: str) -> Row:
    commands = [[sys.executable, "-c", setup + program] for program in programs]
    library, own = bench.clock.medians(*(lambda _, each=each: run(each, bench.folder, bench.env) for each in commands))
    return ratio(work, library, own, ours)


def _workers(bench: Bench) -> Row:
    """Always by the wall clock: workers save waiting, not processor time. `parallel` says why it uses no pool."""
    root = bench.corpus(bench.medium)
    alone, shared = (
        run([sys.executable, "-c", f"{_CHECK}{limit}run_check(Workspace())"], root, bench.env).wall
        for limit in ("parallel._MAX_PROCESSES = 1; ", "")
    )
    return ratio(f"`check` at {bench.medium:,} in one process", alone, shared, "that with workers")
