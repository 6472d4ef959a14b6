"""Items that say the same thing."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardwon.analysis.rarity import dot, tfidf_vectors
from hardwon.analysis.tokens import content_terms
from hardwon.mining.collect.items import Embed, LearningItem

_THRESHOLD_WITH_EMBEDDINGS = 0.57
_THRESHOLD_WORDS_ONLY = 0.5
_AVERAGE_SLACK = 0.08  # how far two groups' average similarity may lie under the threshold
_LEXICAL_WEIGHT = 0.25
_MAX_NEIGHBOURS = 8
_BATCH_ROWS = 256


@dataclass(frozen=True)
class ItemGroup:
    """`items` are oldest first. `lead` is the one that represents the group."""

    items: list[LearningItem]
    lead: LearningItem

    @property
    def ids(self) -> list[str]:
        return [item.id for item in self.items]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(item.source for item in self.items))

    @property
    def times(self) -> int:
        """In how many files it occurs. One point under two headings of a handoff counts once."""
        return len(self.sources)

    @property
    def learned(self) -> int:
        """As `times`, without open issues, which are merely copied from one handoff to the next."""
        return len({item.source for item in self.items if not item.is_status})

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.lead.id, "text": self.lead.headline, "times": self.times, "ids": self.ids}


def group_items(items: Sequence[LearningItem], embed: Embed | None) -> list[ItemGroup]:
    """Every item in one group. What was learned most often comes first, and then what is latest.

    The closest pairs join first, and only while their groups are alike on average, so that a chain of near misses
    does not merge two topics.
    """
    singles = _clusters([item.comparable_text for item in items], embed) if items else []
    clusters = [_Cluster([*each.members], each.embedding, {**each.words}) for each in singles]
    threshold = _THRESHOLD_WITH_EMBEDDINGS if embed else _THRESHOLD_WORDS_ONLY
    for _, one, other in sorted(_close_pairs(singles, threshold), reverse=True):
        large, small = sorted((clusters[one], clusters[other]), key=lambda each: -len(each.members))
        if large is not small and large.similarity(small) >= threshold - _AVERAGE_SLACK:
            large.absorb(small)
            for member in small.members:
                clusters[member] = large
    groups = [
        _group({items[index]: cluster.similarity(singles[index]) for index in sorted(cluster.members)})
        for cluster in dict.fromkeys(reversed(clusters))
    ]
    return sorted(groups, key=lambda each: (-max(each.learned, 1), -each.times, each.lead.category != "defect-pattern"))


def _group(typicality: dict[LearningItem, float]) -> ItemGroup:
    """Choose the latest item as the lead, since it often corrects the others, unless it is an open issue or outlier."""
    eligible = [item for item in typicality if not item.is_status] or list(typicality)
    if len(eligible) > 3:
        middle = statistics.median_low(typicality[item] for item in eligible)
        eligible = [item for item in eligible if typicality[item] >= middle]
    latest = (item for item in eligible if item.source == eligible[-1].source)
    return ItemGroup(list(typicality), max(latest, key=lambda item: len(item.content)))


@dataclass(eq=False)
class _Cluster:
    """The sums of its members' vectors, scaled so that a dot product is a similarity of at most 1."""

    members: list[int]
    embedding: NDArray[np.float32]
    words: dict[str, float]

    def similarity(self, other: "_Cluster") -> float:
        shared = dot(self.words, other.words)
        return (float(self.embedding @ other.embedding) + shared) / (len(self.members) * len(other.members))

    def absorb(self, other: "_Cluster") -> None:
        self.members += other.members
        self.embedding = self.embedding + other.embedding
        for word, weight in other.words.items():
            self.words[word] = self.words.get(word, 0) + weight


def _clusters(texts: Sequence[str], embed: Embed | None) -> list[_Cluster]:
    """One cluster for each text, with its TF-IDF vector and embedding.

    The first sentence is embedded too, because two notes that make one point often differ in the details after it.
    """
    share = _LEXICAL_WEIGHT if embed else 1
    embeddings = np.zeros((len(texts), 0), dtype=np.float32)
    if embed:
        embeddings = np.hstack([embed(texts), embed([_opening(text) for text in texts])]) * math.sqrt((1 - share) / 2)
    vectors = tfidf_vectors([dict.fromkeys(content_terms(text), 1) for text in texts], padding=20)
    scaled = ({word: weight * math.sqrt(share) for word, weight in vector.items()} for vector in vectors)
    return [_Cluster([index], embeddings[index], words) for index, words in enumerate(scaled)]


def _close_pairs(singles: Sequence[_Cluster], threshold: float) -> Iterator[tuple[float, int, int]]:
    embeddings = np.array([each.embedding for each in singles])
    items_by_word = defaultdict(list)
    for index, each in enumerate(singles):
        for word in each.words:
            items_by_word[word].append(index)
    postings = {
        word: (np.array(at), np.array([singles[i].words[word] for i in at])) for word, at in items_by_word.items()
    }
    for start in range(0, len(singles), _BATCH_ROWS):
        for index, similarity in enumerate(embeddings[start : start + _BATCH_ROWS] @ embeddings.T, start):
            for word, weight in singles[index].words.items():
                similarity[postings[word][0]] += postings[word][1] * weight
            close = np.flatnonzero(similarity[:index] >= threshold)
            nearest = close[np.argsort(similarity[close], kind="stable")[-_MAX_NEIGHBOURS:]]
            yield from ((float(similarity[other]), index, int(other)) for other in nearest)


def _opening(text: str) -> str:
    return re.split(r"(?<=[.!?。])\s", text, maxsplit=1)[0][:160]
