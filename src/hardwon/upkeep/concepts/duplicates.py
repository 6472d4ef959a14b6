"""Glossary entries that define the same concept twice."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from hardwon.documents.glossary import Concept
from hardwon.documents.glossary_names import are_near, base_of, key_of, words_of

_MIN_SIMILARITY = 0.9
_MIN_WORDS = 5


class DuplicateEntries(NamedTuple):
    """`other` repeats `kept`: by its `name`, as a `retired` name of it, by a `near` name, or by its `definition`."""

    kept: Concept
    other: Concept
    by: Literal["name", "retired", "near", "definition"]

    @property
    def reason(self) -> str:
        return {
            "name": f"is defined twice: see {self.kept.term} on line {self.kept.line}",
            "retired": f"is a retired name of {self.kept.term}",
            "near": f"is nearly the name of {self.kept.term}",
            "definition": f"has nearly the definition of {self.kept.term}",
        }[self.by]


def definition_similarity(one: str, other: str) -> float:
    """How much of two definitions is the same words in the same order, from 0 to 1."""
    return SequenceMatcher(None, _content(one), _content(other), autojunk=False).ratio()


@functools.lru_cache(maxsize=10_000)
def _content(definition: str) -> tuple[str, ...]:
    return tuple(base_of(word) for word in words_of(definition[:2000]) if word not in ("a", "an", "the"))


def find_duplicates(concepts: Sequence[Concept]) -> list[DuplicateEntries]:
    """Each pair once. Only entries that share a name, or the start or end of a name or a definition, are compared."""
    buckets: defaultdict[object, list[int]] = defaultdict(list)
    for number, concept in enumerate(concepts):
        for key in set(_bucket_keys(concept)):
            buckets[key].append(number)
    pairs = {(one, other) for near in buckets.values() for at, other in enumerate(near) for one in near[:at][-25:]}
    return [found for one, other in sorted(pairs) if (found := _compared(concepts[one], concepts[other]))]


def duplicates_of(new: Concept, concepts: Sequence[Concept]) -> list[DuplicateEntries]:
    """Those of `concepts` that `new` repeats."""
    return [found for each in concepts if each is not new and (found := _compared(each, new))]


def _bucket_keys(concept: Concept) -> Iterator[object]:
    yield from map(key_of, [*concept.names, *concept.avoid, concept.term.partition("(")[0]])
    yield tuple(sorted(word[:2] for word in words_of(concept.term) if word not in ("of", "the")))
    words = _content(concept.definition)
    yield from (("opens", *words[:3]), ("ends", *words[-3:])) if len(words) >= _MIN_WORDS else ()


def _compared(first: Concept, second: Concept) -> DuplicateEntries | None:
    ours, theirs = ({key_of(name) for name in concept.names} for concept in (first, second))
    if ours & theirs:
        return DuplicateEntries(first, second, "name")
    if theirs & set(map(key_of, first.avoid)):
        return DuplicateEntries(first, second, "retired")
    if ours & set(map(key_of, second.avoid)):
        return DuplicateEntries(second, first, "retired")
    if are_near(first.term, second.term):
        return DuplicateEntries(first, second, "near")
    words = _content(first.definition)
    share_enough = len(words) >= _MIN_WORDS and 2 * len({*words} & {*_content(second.definition)}) > len({*words})
    if share_enough and definition_similarity(first.definition, second.definition) >= _MIN_SIMILARITY:
        return DuplicateEntries(first, second, "definition")
    return None
