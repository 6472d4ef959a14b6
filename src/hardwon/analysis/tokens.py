"""Text as search terms: identifiers whole and in parts, stems, no accents, and pairs of CJK characters."""

import functools
import re
import unicodedata
from typing import NamedTuple

import tantivy

_LONGEST = 64
_STEMMER = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).filter(tantivy.Filter.stemmer("english")).build()
_WORD = re.compile(r"\w+(?:'[a-z]{1,2}\b|(?<![a-zA-Z]{2})(?:\+\+|#)(?!\w))?")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_CJK = "\u1100-\u11ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"


class Tokens(NamedTuple):
    """`words` are in reading order, so that neighbours form phrases.

    `wholes` stand apart from that order: whole identifiers, and Chinese characters, each a word by itself.
    """

    words: list[str]
    wholes: list[str]


def tokenize(text: str) -> Tokens:
    """`flush_write_queue` and `flushWriteQueue` both give flush, write, queue and the whole flushwritequeue."""
    words: list[str] = []
    wholes: list[str] = []
    for chunk in text.split():
        parts, whole = _of_chunk(chunk)
        words += parts
        wholes += whole
    return Tokens(words, wholes)


def terms(text: str) -> list[str]:
    words, wholes = tokenize(text)
    return words + wholes


def stem(word: str) -> str:
    return _STEMMER.analyze(word)[0]


def is_cjk(term: str) -> bool:
    return term[0] >= "\u3005" or "\u1100" <= term[0] <= "\u11ff"


@functools.lru_cache(maxsize=200_000)
def _of_chunk(chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words and identifiers in what stands between two spaces."""
    words: list[str] = []
    wholes: list[str] = []
    for run, unspaced in _runs(chunk):
        if unspaced:  # no dictionary says where these words end, so every pair of characters stands for one
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
            wholes += [char for char in run if "\u3400" <= char <= "\u9fff" and char != run]
            continue
        for word in _WORD.findall(run):
            parts, whole = _of_word(word)
            words += parts
            wholes += whole
    return tuple(words), tuple(wholes)


def _runs(chunk: str) -> list[tuple[str, bool]]:
    if chunk.isascii():
        return [(chunk, False)]
    decomposed = unicodedata.normalize("NFKD", chunk.replace("’", "'"))
    folded = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))
    if not folded or max(folded) < "\u1100":
        return [(folded, False)]
    return [(run, bool(n % 2)) for n, run in enumerate(_cjk_runs().split(folded)) if run]


@functools.cache
def _cjk_runs() -> re.Pattern[str]:
    return re.compile(f"([{_CJK}]+)")  # slow to compile, and most queries never need it


@functools.lru_cache(maxsize=200_000)
def _of_word(word: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    word = word.removesuffix("'s").replace("'", "")
    if len(word) > _LONGEST:
        return (), ()
    if word[-1] in "+#":
        return (word.lower(),), ()
    parts = _PART.findall(word) if word.isascii() else [part for part in word.split("_") if part]
    stems = tuple(stem(part.casefold()) for part in parts)
    return stems, (stem("".join(parts).casefold()),) if len(parts) > 1 else ()
