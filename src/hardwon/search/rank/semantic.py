"""Ranking by meaning: every record's embedded passages in one matrix."""

from collections.abc import Iterable, Sequence

import numpy as np

from hardwon.search.index.embedding import DEFAULT_MODEL, Embedder
from hardwon.search.index.facets import facet
from hardwon.search.index.vectors import VectorCache, Vectors
from hardwon.search.index.view import IndexView
from hardwon.workspace.reporter import Reporter

PASSAGES = 3  # what it is about, its problem and its remedy
_PROBLEM_PASSAGE = 1
_HEADING_WEIGHT = 0.4
_MAX_NON_LATIN_SHARE = 0.2


class Similarities:
    """How similar one text is to each record: the mean of its best, its problem and its average cosine."""

    def __init__(self, digests: Sequence[str], rows: dict[str, int], cosines: Vectors) -> None:
        self._digests, self._rows = digests, rows
        self._scores = (cosines.max(axis=1) + cosines[:, _PROBLEM_PASSAGE] + cosines.mean(axis=1)) / 3

    def of(self, digest: str) -> float:
        return float(self._scores[self._rows[digest]]) if digest in self._rows else 0.0

    def nearest(self, count: int) -> list[str]:
        """The digests of the most similar records, in no order."""
        if count >= len(self._digests):
            return list(self._digests)
        return [self._digests[row] for row in np.argpartition(-self._scores, count)[:count]]


class SemanticIndex:
    def __init__(self, embedder: Embedder, reporter: Reporter) -> None:
        self.cache = VectorCache(embedder, reporter)
        self._digests: list[str] = []
        self._rows: dict[str, int] = {}
        self._matrix: Vectors = np.empty((0, PASSAGES, self.cache.width), dtype=np.float32)

    def load(self, view: IndexView, digests: Iterable[str], max_new: int | None = None) -> int:
        """Load the vectors of exactly these records. If over `max_new` have none yet, only return how many."""
        wanted = list(dict.fromkeys(digests))
        if wanted == self._digests:
            return 0
        new = [digest for digest in wanted if digest not in self._rows]
        found = self.cache.cached(new)
        missing = [digest for digest in new if digest not in found]
        if max_new is not None and len(missing) > max_new:
            return len(missing)
        found |= self.cache.compute(missing, lambda digest: _passages(view, digest))
        matrix = np.empty((len(wanted), *self._matrix.shape[1:]), dtype=np.float32)
        for row, digest in enumerate(wanted):
            vectors = found.pop(digest) if digest in found else self._matrix[self._rows[digest]]
            matrix[row] = vectors if len(vectors) == PASSAGES else np.resize(vectors, matrix.shape[1:])
        self._digests, self._rows, self._matrix = wanted, {digest: n for n, digest in enumerate(wanted)}, matrix
        return 0

    def similarities(self, text: str, heading: str = "") -> Similarities:
        vector, *heading_vector = self.cache.embedder.embed([text, heading] if heading else [text])
        if heading_vector:
            vector += _HEADING_WEIGHT * heading_vector[0]
            vector /= np.linalg.norm(vector)
        cosines = np.vecdot(self._matrix, vector)  # `@` would wake BLAS's threads, which then spin
        return Similarities(self._digests, self._rows, cosines)

    def understands(self, text: str) -> bool:
        """To the default model, any two texts in another script look alike."""
        letters = [char for char in text[:2000] if char.isalpha()]
        non_latin = sum(char > "\u024f" for char in letters)
        return non_latin <= _MAX_NON_LATIN_SHARE * len(letters) or not self.cache.embedder.name.startswith(
            DEFAULT_MODEL
        )


def _passages(view: IndexView, digest: str) -> list[str]:
    found = view.best(view.having(facet("digest", digest)), 1)
    if not found:
        raise ValueError("the index and its manifest disagree")
    return view.stored(next(iter(found))).passages[:PASSAGES]
