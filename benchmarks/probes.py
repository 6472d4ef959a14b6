"""What has to be measured or prepared inside a process. `python -m benchmarks.probes NAME ROOT ARGS` prints figures."""

import statistics
import sys
import time
from collections.abc import Sequence

from benchmarks.lessons import Lesson
from hardwon.workspace.workspace import Workspace

_CALLS = 30


def _embedder(workspace: Workspace):
    from hardwon.search.index.embedding import load_embedder

    return load_embedder(workspace.reporter) or sys.exit("The embedding model cannot be had.")


def embed(root: str) -> list[float]:
    """Index and embed every lesson. Gives the time that the embedding took."""
    from hardwon.search.engine import Search

    search = Search(Workspace(root))
    _embedder(search.workspace)
    search.count()  # indexes the words
    started = time.perf_counter()
    search.build()
    return [time.perf_counter() - started]


def stand_in(root: str) -> list[float]:
    """Cache random unit vectors for the lessons that have none.

    Ranking multiplies the query by one dense matrix, whose values do not affect the time or the memory. The real
    model would take many minutes to fill it.
    """
    import numpy as np

    from hardwon.search.index.store import Index
    from hardwon.search.index.vectors import VectorCache
    from hardwon.search.rank.semantic import PASSAGES

    workspace, chance = Workspace(root), np.random.default_rng(0)
    real = VectorCache(_embedder(workspace), workspace.reporter)

    class Random:
        name = real.embedder.name

        def embed(self, texts: Sequence[str]):
            vectors = chance.normal(size=(len(texts), real.width))
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    index = Index(workspace)
    index.refresh()
    digests = set(" ".join(index.manifest.digests.values()).split())
    missing = sorted(digests - real.cached(list(digests)).keys())
    VectorCache(Random(), workspace.reporter).compute(missing, lambda _: [""] * PASSAGES)
    return [len(missing)]


def _queries(among: str) -> list[tuple[str, str]]:
    """Logs and questions by turns, each with the path that answers it. The first warms up."""
    lessons = [Lesson(number * 7 % int(among)) for number in range(_CALLS + 1)]
    return [(each.failure if number % 2 else each.question, each.path) for number, each in enumerate(lessons)]


def library(root: str, among: str) -> list[float]:
    """The medians of a warm `Repo.recall`: less its scan for changed files, that scan, and less it on new hits."""
    from hardwon import Repo
    from hardwon.search.index import sources

    scan, scans, rest = sources.scan, [], []

    def timed_scan(workspace: Workspace):
        started = time.perf_counter()
        found = scan(workspace)
        scans[-1] += time.perf_counter() - started
        return found

    sources.scan = timed_scan
    repo, queries = Repo(root), _queries(among)
    for query, path in queries * 2:
        scans.append(0.0)
        started = time.perf_counter()
        hits = repo.recall(query)
        rest.append(time.perf_counter() - started - scans[-1])
        if path not in [hit.path for hit in hits]:
            sys.exit(f"Recall did not find {path}.")
    return list(map(statistics.median, (rest[len(queries) :], scans[1:], rest[1 : len(queries)])))


def mcp(root: str, among: str) -> list[float]:
    """The median round trip of the recall tool, from the SDK's client."""
    import asyncio
    import os

    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def converse() -> list[float]:
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "hardwon", "mcp"], cwd=root, env=dict(os.environ)
        )
        times = []
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            for query, path in _queries(among):
                started = time.perf_counter()
                answer = await client.call_tool("recall", {"text": query})
                times.append(time.perf_counter() - started)
                if path not in answer.model_dump_json():
                    sys.exit(f"Recall did not find {path}.")
        return times

    return [statistics.median(asyncio.run(converse())[1:])]


if __name__ == "__main__":
    probes = {probe.__name__: probe for probe in (embed, stand_in, library, mcp)}
    print(*probes[sys.argv[1]](*sys.argv[2:]))
