"""Items that say the same thing."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardwon.analysis.stopwords import FILLER
from hardwon.analysis.tokens import terms
from hardwon.mining.collect.items import Embed, LearningItem

_SAME_IN_MEANING = 0.57
_SAME_IN_WORDS = 0.5
_SPREAD = 0.08
_WORDS_SHARE = 0.25
_NEIGHBOURS = 8
_ROWS = 256


@dataclass(frozen=True)
class ItemGroup:
    """`items` are in the collection's order, so oldest first. `lead` speaks for them."""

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
        """A handoff that has one point under two headings has learned it once."""
        return len(self.sources)

    @property
    def learned(self) -> int:
        """An open issue that is copied from one handoff to the next has not been learned again."""
        return len({item.source for item in self.items if not item.is_status})

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.lead.id, "text": self.lead.headline, "times": self.times, "ids": self.ids}


def group_items(items: Sequence[LearningItem], embed: Embed | None) -> list[ItemGroup]:
    """Every item in one group. What was learned most often comes first, and then what is latest.

    The closest pairs join first, and only while their groups are alike on average, so that a chain of near misses
    does not merge two topics.
    """
    singles = _clusters([item.gist for item in items], embed) if items else []
    clusters = [_Cluster([*each.members], each.meaning, {**each.words}) for each in singles]
    enough = _SAME_IN_MEANING if embed else _SAME_IN_WORDS
    for _, one, other in sorted(_close_pairs(singles, enough), reverse=True):
        large, small = sorted((clusters[one], clusters[other]), key=lambda each: -len(each.members))
        if large is not small and large.likeness(small) >= enough - _SPREAD:
            large.absorb(small)
            for member in small.members:
                clusters[member] = large
    groups = [
        _group({items[index]: cluster.likeness(singles[index]) for index in sorted(cluster.members)})
        for cluster in dict.fromkeys(reversed(clusters))
    ]
    return sorted(groups, key=lambda each: (-max(each.learned, 1), -each.times, each.lead.category != "defect-pattern"))


def _group(typicality: dict[LearningItem, float]) -> ItemGroup:
    """The latest leads, because a later note often corrects an earlier one; but not an open issue, or an outlier."""
    fit = [item for item in typicality if not item.is_status] or list(typicality)
    if len(fit) > 3:
        middle = statistics.median_low(typicality[item] for item in fit)
        fit = [item for item in fit if typicality[item] >= middle]
    latest = (item for item in fit if item.source == fit[-1].source)
    return ItemGroup(list(typicality), max(latest, key=lambda item: len(item.content)))


@dataclass(eq=False)
class _Cluster:
    """The sums of its members' vectors, scaled so that a dot product is a likeness of at most 1."""

    members: list[int]
    meaning: NDArray[np.float32]
    words: dict[str, float]

    def likeness(self, other: "_Cluster") -> float:
        shared = sum(weight * self.words.get(word, 0) for word, weight in other.words.items())
        return (float(self.meaning @ other.meaning) + shared) / (len(self.members) * len(other.members))

    def absorb(self, other: "_Cluster") -> None:
        self.members += other.members
        self.meaning = self.meaning + other.meaning
        for word, weight in other.words.items():
            self.words[word] = self.words.get(word, 0) + weight


def _clusters(texts: Sequence[str], embed: Embed | None) -> list[_Cluster]:
    """By rare words, and by the meaning of the whole and of its opening: details differ where the point does not."""
    share = _WORDS_SHARE if embed else 1
    meanings = np.zeros((len(texts), 0), dtype=np.float32)
    if embed:
        meanings = np.hstack([embed(texts), embed([_opening(text) for text in texts])]) * math.sqrt((1 - share) / 2)
    words = [sorted(set(terms(text)) - FILLER) for text in texts]
    counts = Counter(word for each in words for word in each)
    clusters = []
    for index, each in enumerate(words):
        # The 20 keeps a repeated word from counting as common among a handful of items.
        weights = {word: math.log((len(texts) + 20) / counts[word]) for word in each}
        length = math.hypot(*weights.values()) / math.sqrt(share)
        clusters.append(_Cluster([index], meanings[index], {word: weight / length for word, weight in weights.items()}))
    return clusters


def _close_pairs(singles: Sequence[_Cluster], enough: float) -> Iterator[tuple[float, int, int]]:
    meanings = np.array([each.meaning for each in singles])
    holders = defaultdict(list)
    for index, each in enumerate(singles):
        for word in each.words:
            holders[word].append(index)
    postings = {word: (np.array(at), np.array([singles[i].words[word] for i in at])) for word, at in holders.items()}
    for start in range(0, len(singles), _ROWS):
        for index, likeness in enumerate(meanings[start : start + _ROWS] @ meanings.T, start):
            for word, weight in singles[index].words.items():
                likeness[postings[word][0]] += postings[word][1] * weight
            close = np.flatnonzero(likeness[:index] >= enough)
            nearest = close[np.argsort(likeness[close], kind="stable")[-_NEIGHBOURS:]]
            yield from ((float(likeness[other]), index, int(other)) for other in nearest)


def _opening(text: str) -> str:
    return re.split(r"(?<=[.!?。])\s", text, maxsplit=1)[0][:160]


# Former names, until their users have moved.
Group = ItemGroup
