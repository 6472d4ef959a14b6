"""When two spellings name the same concept, and where a text uses a name."""

import functools
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from hardwon.workspace.text import without_accents

_IRREGULAR = {
    "people": "person", "children": "child", "indices": "index", "matrices": "matrix", "vertices": "vertex",
    "criteria": "criterion", "analyses": "analysis", "hypotheses": "hypothesis", "diagnoses": "diagnosis",
    "schemata": "schema", "corpora": "corpus", "men": "man", "women": "woman", "shelves": "shelf",
    "halves": "half", "leaves": "leaf", "quizzes": "quiz",
}  # fmt: skip
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:\+\+|#(?!\w))?")
_MIN_TYPO_SIMILARITY = 0.88


def words_of(name: str) -> list[str]:
    """The words of a name in lower case, with `RefMap` as two."""
    return _WORD.findall(without_accents(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)).casefold())


@functools.lru_cache(maxsize=50_000)
def base_of(word: str) -> str:
    """What a word shares with its plural. It need not be a word: `policy` and `policies` give `polici`."""
    word = _IRREGULAR.get(word, word)
    if len(word) > 2 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3:
        word = re.sub(r"(?:ie|y)$", "i", word)
        word = re.sub(r"(?<=[sxzo])e$|(?<=[cs]h)e$|(?<=ion)e$", "", word)
        word = re.sub(r"(?<=[^s])s$", "", word)  # what `statuses` has left is `status`, which loses its s too
    return word


@functools.lru_cache(maxsize=50_000)
def key_of(name: str) -> str:
    """The same for every case, plural, accent and way of joining words."""
    return "".join(map(base_of, words_of(name))) or name.strip()


def names_in(heading: str) -> list[str]:
    """A heading, and the names that it is made of: `Eval / Eval YAML`, or an acronym and what it stands for."""
    names = [heading, *re.split(r"\s+/\s+", heading)]
    if pair := re.fullmatch(r"([^(（]+)[(（]([^)）]+)[)）]", heading):
        outside, inside = pair[1].strip(), pair[2].strip()
        is_acronym = any(name.removesuffix("s").isupper() and " " not in name for name in (outside, inside))
        names += [outside, inside] if is_acronym or outside.isascii() != inside.isascii() else []
    return list(dict.fromkeys(names))


def are_near(one: str, other: str) -> bool:
    """Whether two names differ by a typo, the order of their words, or a note in brackets."""
    ours, theirs = ([base_of(word) for word in words_of(name) if word not in ("of", "the")] for name in (one, other))
    if ours and sorted(ours) == sorted(theirs):
        return True
    if ("(" in one) != ("(" in other):
        return key_of(one.partition("(")[0]) == key_of(other.partition("(")[0])
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return len(ours) == len(theirs) and len(differing) == 1 and _is_typo(*differing[0])


def _is_typo(one: str, other: str) -> bool:
    if one[0] != other[0] or min(len(one), len(other)) < 5 or not (one + other).isalpha():
        return False
    if len(one) == len(other):
        return sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= _MIN_TYPO_SIMILARITY
    return abs(len(one) - len(other)) == 1 and SequenceMatcher(None, one, other).ratio() >= _MIN_TYPO_SIMILARITY


class Mentions:
    """Finds names in running text, in any case or plural. The longest name at a place wins."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        self._longest: dict[str, int] = {}
        for name in names:
            if words := tuple(map(base_of, words_of(name))):
                self._names.setdefault(words, name)
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def within(self, text: str) -> Iterator[str]:
        for clause in re.split(r"[.,;:!?。、]", text):
            words = [base_of(word) for word in words_of(clause)]
            at = 0
            while at < len(words):
                runs = (tuple(words[at : at + size]) for size in range(self._longest.get(words[at], 0), 0, -1))
                run = next((run for run in runs if run in self._names), ())
                if run:
                    yield self._names[run]
                at += len(run) or 1
