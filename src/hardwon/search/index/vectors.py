"""Embeddings cached by content, shared by every repository, branch and work tree of this user."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hardwon.search.index.embedding import Embedder
from hardwon.workspace import places
from hardwon.workspace.reporter import Reporter

Vectors = NDArray[np.float32]
_BATCH = 16
_SCALE = 255  # no component of these unit vectors comes near 0.5, so one byte holds each


class VectorCache:
    """Groups of passages by their digest. Without a usable file, the vectors are computed but not kept."""

    def __init__(self, embedder: Embedder, reporter: Reporter) -> None:
        self.embedder = embedder
        self.reporter = reporter
        self.file = places.cache_home() / f"vectors-{hashlib.sha256(embedder.name.encode()).hexdigest()[:12]}.db"
        self.width = embedder.embed([""]).shape[1]

    def cached(self, digests: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        with self._database() as database:
            for start in range(0, len(digests), 500):
                chunk = digests[start : start + 500]
                sql = f"SELECT digest, data FROM vectors WHERE digest IN ({','.join('?' * len(chunk))})"
                for digest, data in database.execute(sql, chunk):
                    if len(data) % self.width == 0:
                        found[digest] = self._unpack(data)
        return found

    def compute(self, digests: Sequence[str], passages_of: Callable[[str], Sequence[str]]) -> dict[str, Vectors]:
        """Embed and store, a few at a time, so that an interruption keeps what was done."""
        found: dict[str, Vectors] = {}
        batch: dict[str, Sequence[str]] = {}
        for digest in self.reporter.progress(digests, "Embedding"):
            batch[digest] = passages_of(digest)
            if len(batch) == _BATCH or digest == digests[-1]:
                found |= self._store(batch)
                batch = {}
        return found

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One vector per text, from the cache where it has them."""
        digests = [hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24] for text in texts]
        by_digest = dict(zip(digests, texts, strict=True))
        found = self.cached(list(by_digest))
        found |= self.compute([each for each in by_digest if each not in found], lambda each: [by_digest[each]])
        return np.array([found[each][0] for each in digests], dtype=np.float32).reshape(-1, self.width)

    def _store(self, batch: Mapping[str, Sequence[str]]) -> dict[str, Vectors]:
        vectors = self.embedder.embed([text for passages in batch.values() for text in passages])
        packed = np.clip(np.round(vectors * _SCALE), -127, 127).astype(np.int8)
        groups = np.split(packed, np.cumsum([len(passages) for passages in batch.values()])[:-1])
        rows = [(digest, group.tobytes()) for digest, group in zip(batch, groups, strict=True)]
        with self._database() as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return {digest: self._unpack(data) for digest, data in rows}

    def _unpack(self, data: bytes) -> Vectors:
        return np.frombuffer(data, dtype=np.int8).reshape(-1, self.width).astype(np.float32) / np.float32(_SCALE)

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            database = self._open(str(self.file))
        except (OSError, sqlite3.Error) as error:
            self._on_failure(error)
            database = self._open(":memory:")
        try:
            yield database
        except sqlite3.Error as error:
            self._on_failure(error)
        finally:
            database.close()

    def _open(self, name: str) -> sqlite3.Connection:
        if name == str(self.file):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(name, timeout=20)
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, data BLOB NOT NULL)")
        return database

    def _on_failure(self, error: Exception) -> None:
        if type(error) is sqlite3.DatabaseError:  # damaged, as opposed to busy, full or read-only
            with contextlib.suppress(OSError):
                self.file.unlink()
            self.reporter.note(places.damaged_cache())
        else:
            self.reporter.note(places.unwritable_cache())
