"""Ranking by meaning: every entry's embedded passages in one matrix."""

from collections.abc import Iterable, Sequence

import numpy as np

from hardwon.search.embedding import DEFAULT_MODEL, Embedder
from hardwon.search.marks import mark
from hardwon.search.vectors import VectorCache, Vectors
from hardwon.search.view import View
from hardwon.workspace.reporter import Reporter

PASSAGES = 3  # what it is about, its problem and its remedy
_PROBLEM = 1
_HEADING = 0.4
_FOREIGN = 0.2


class Closeness:
    """How near one text is to each entry."""

    def __init__(self, digests: Sequence[str], rows: dict[str, int], cosines: Vectors) -> None:
        self._digests, self._rows = digests, rows
        self._scores = (cosines.max(axis=1) + cosines[:, _PROBLEM] + cosines.mean(axis=1)) / 3

    def of(self, digest: str) -> float:
        return float(self._scores[self._rows[digest]]) if digest in self._rows else 0.0

    def nearest(self, count: int) -> list[str]:
        """In no order."""
        if count >= len(self._digests):
            return list(self._digests)
        return [self._digests[row] for row in np.argpartition(-self._scores, count)[:count]]


class Meaning:
    def __init__(self, embedder: Embedder, reporter: Reporter) -> None:
        self.cache = VectorCache(embedder, reporter)
        self._digests: list[str] = []
        self._rows: dict[str, int] = {}
        self._matrix: Vectors = np.empty((0, PASSAGES, self.cache.width), dtype=np.float32)

    def cover(self, view: View, digests: Iterable[str], most: int | None = None) -> int:
        """Hold the vectors of exactly these entries. Where over `most` are yet to be embedded, return how many."""
        wanted = list(dict.fromkeys(digests))
        if wanted == self._digests:
            return 0
        new = [digest for digest in wanted if digest not in self._rows]
        found = self.cache.known(new)
        missing = [digest for digest in new if digest not in found]
        if most is not None and len(missing) > most:
            return len(missing)
        found |= self.cache.compute(missing, lambda digest: _passages(view, digest))
        matrix = np.empty((len(wanted), *self._matrix.shape[1:]), dtype=np.float32)
        for row, digest in enumerate(wanted):
            vectors = found.pop(digest) if digest in found else self._matrix[self._rows[digest]]
            matrix[row] = vectors if len(vectors) == PASSAGES else np.resize(vectors, matrix.shape[1:])
        self._digests, self._rows, self._matrix = wanted, {digest: n for n, digest in enumerate(wanted)}, matrix
        return 0

    def closeness(self, text: str, heading: str = "") -> Closeness:
        vector, *further = self.cache.embedder.embed([text, heading] if heading else [text])
        if further:
            vector += _HEADING * further[0]
            vector /= np.linalg.norm(vector)
        cosines = np.vecdot(self._matrix, vector)  # `@` would wake BLAS's threads, which then spin
        return Closeness(self._digests, self._rows, cosines)

    def understands(self, text: str) -> bool:
        """To the default model, any two texts in another script look alike."""
        letters = [char for char in text[:2000] if char.isalpha()]
        foreign = sum(char > "\u024f" for char in letters)
        return foreign <= _FOREIGN * len(letters) or not self.cache.embedder.name.startswith(DEFAULT_MODEL)


def _passages(view: View, digest: str) -> list[str]:
    found = view.best(view.marked(mark("digest", digest)), 1)
    if not found:
        raise ValueError("the index and its manifest disagree")
    return view.stored(next(iter(found))).passages[:PASSAGES]
