"""Text as search terms: identifiers whole and in parts, stems, no accents, and pairs of CJK characters."""

import functools
import re
from typing import NamedTuple

import tantivy

from hardwon.analysis.stopwords import STOPWORDS
from hardwon.workspace.text import without_accents

_MAX_WORD_LENGTH = 64  # anything longer is a hash or encoded data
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
        parts, whole = _tokenize_chunk(chunk)
        words += parts
        wholes += whole
    return Tokens(words, wholes)


def terms(text: str) -> list[str]:
    words, wholes = tokenize(text)
    return words + wholes


def content_terms(text: str) -> list[str]:
    """`terms` without the stopwords."""
    return [term for term in terms(text) if term not in STOPWORDS]


def plain_words(text: str) -> list[str]:
    """The runs of letters and digits in lower case, unstemmed, for comparing texts word for word."""
    return re.findall(r"[^\W_]+", text.casefold())


def identifier_parts(name: str) -> list[str]:
    """`parseHTTPHeader` and `parse_http_header` both give parse, http, header."""
    return [part.casefold() for part in (_PART.findall(name) if name.isascii() else name.split("_")) if part]


def stem(word: str) -> str:
    return _STEMMER.analyze(word)[0]


def is_cjk(term: str) -> bool:
    return term[0] >= "\u3005" or "\u1100" <= term[0] <= "\u11ff"


@functools.lru_cache(maxsize=200_000)
def _tokenize_chunk(chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words and identifiers in a run of text without spaces."""
    words: list[str] = []
    wholes: list[str] = []
    for run, unspaced in _runs(chunk):
        if unspaced:  # no dictionary says where these words end, so every pair of characters stands for one
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
            wholes += [char for char in run if "\u3400" <= char <= "\u9fff" and char != run]
            continue
        for word in _WORD.findall(run):
            parts, whole = _tokenize_word(word)
            words += parts
            wholes += whole
    return tuple(words), tuple(wholes)


def _runs(chunk: str) -> list[tuple[str, bool]]:
    """The chunk without accents, cut where its script changes. Each run comes with whether it is CJK."""
    if chunk.isascii():
        return [(chunk, False)]
    folded = without_accents(chunk.replace("’", "'"))
    if not folded or max(folded) < "\u1100":
        return [(folded, False)]
    return [(run, bool(n % 2)) for n, run in enumerate(_cjk_runs().split(folded)) if run]


@functools.cache
def _cjk_runs() -> re.Pattern[str]:
    return re.compile(f"([{_CJK}]+)")  # slow to compile, and most queries never need it


@functools.lru_cache(maxsize=200_000)
def _tokenize_word(word: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    word = word.removesuffix("'s").replace("'", "")
    if len(word) > _MAX_WORD_LENGTH:
        return (), ()
    if word[-1] in "+#":
        return (word.lower(),), ()
    parts = identifier_parts(word)
    return tuple(map(stem, parts)), (stem("".join(parts)),) if len(parts) > 1 else ()
