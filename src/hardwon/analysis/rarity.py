"""How rare a word is, and so how much it counts that two texts share it: IDF and TF-IDF."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from hardwon.analysis.stopwords import COMMON_WORDS, STOPWORDS
from hardwon.analysis.tokens import is_cjk

# The share of documents that is assumed to hold a term, before any have been counted.
_PRIOR_STOPWORD, _PRIOR_COMMON, _PRIOR_OTHER = 0.6, 0.3, 0.04
_PRIOR_DOCUMENTS = 20  # that assumption weighs as much as this many documents
_MIN_SHARE = 0.01  # caps the IDF, so that it does not grow with the collection

_AVERAGE_LENGTH = 700  # terms in a typical lesson
_K1, _B = 1.2, 0.75  # BM25's usual saturation and length normalisation


def idf(frequency: int, total: int) -> float:
    """The inverse document frequency of a term that `frequency` of `total` documents hold. It is never negative."""
    return math.log1p(total / max(frequency, 1))


def idf_with_prior(term: str, frequency: int, total: int) -> float:
    """An IDF that means the same among three documents as among thousands, so that a fixed threshold can judge it."""
    is_common = term in COMMON_WORDS or (len(term) == 1 and is_cjk(term))
    prior = _PRIOR_STOPWORD if term in STOPWORDS else _PRIOR_COMMON if is_common else _PRIOR_OTHER
    share = (frequency + _PRIOR_DOCUMENTS * prior) / (total + _PRIOR_DOCUMENTS)
    return -math.log(max(share, _MIN_SHARE))


def tf_weighted(idfs: Mapping[str, float], counts: Counter[str]) -> float:
    """The sum of the terms' IDFs, each scaled from 0 to 1 by how often a document has it for its length, as in BM25."""
    saturation = _K1 * (1 - _B + _B * counts.total() / _AVERAGE_LENGTH)
    return sum(weight * counts[term] / (counts[term] + saturation) for term, weight in idfs.items())


def tfidf_vectors(documents: Sequence[Mapping[str, int]], *, padding: int = 0) -> list[dict[str, float]]:
    """For each document's term counts a vector of length 1, so that `dot` gives the cosine of two.

    `padding` adds imaginary documents, which keeps a repeated word from counting as common among only a handful.
    """
    frequencies = Counter(term for counts in documents for term in counts)
    idfs = {term: idf(frequency, len(documents) + padding) for term, frequency in frequencies.items()}
    vectors = []
    for counts in documents:
        weights = {term: (1 + math.log(count)) * idfs[term] for term, count in counts.items()}
        length = math.hypot(*weights.values())
        vectors.append({term: weight / length for term, weight in weights.items()})
    return vectors


def dot(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    return math.fsum([one[term] * other[term] for term in one.keys() & other.keys()])
