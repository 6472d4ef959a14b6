"""What a query and an entry share, measured so that it means the same among three lessons as among thousands."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hardwon.analysis.stopwords import EVERYDAY, FILLER
from hardwon.analysis.tokens import is_cjk
from hardwon.search.query import Query
from hardwon.search.view import Stored, View

_PRIOR_LESSONS = 20  # what is known of words at large weighs as much as this many lessons
_RAREST = 0.01
_TELLING = 6  # two rare words
_CODE = 10  # a stem this long, such as that of ECONNREFUSED, is no ordinary word and will do alone
_USUAL_LENGTH = 700  # terms


class Evidence(NamedTuple):
    shared: dict[str, float]  # each term that both have, with what it tells
    total: float  # what all of the query's terms tell
    in_problem: float  # the part of `shared` that stands in the entry's problem, title or quoted errors
    dwelt_on: float
    in_pairs: float  # what is told by neighbouring words that are neighbours in the entry too
    phrase: list[str]  # the most telling run of words that both have
    in_phrase: float
    in_message: float  # the share that the entry has of the error message that it has most of; 1 if there is none
    quotes_it: bool  # its problem has every word of the output's main error, or the output one of its signs


def rarity(view: View, term: str, *, held: bool) -> float:
    """What it tells that an entry has this term. The entry in question, if it has, is not counted."""
    common = term in EVERYDAY or (len(term) == 1 and is_cjk(term))
    prior = 0.6 if term in FILLER else 0.3 if common else 0.04
    share = (max(view.frequency(term) - held, 0) + _PRIOR_LESSONS * prior) / (view.size - held + _PRIOR_LESSONS)
    return -math.log(max(share, _RAREST))


def dwelt_on(told: Mapping[str, float], body: Counter[str]) -> float:
    """What the terms tell, each by how often the entry has it for its length."""
    usual = 0.3 + 0.9 * body.total() / _USUAL_LENGTH  # as BM25 has it
    return sum(tells * body[term] / (body[term] + usual) for term, tells in told.items())


def weigh(view: View, query: Query, entry: Stored) -> Evidence:
    body = entry.terms("body")
    told = {term: weight * rarity(view, term, held=term in body) for term, weight in query.terms.items()}
    shared = {term: tells for term, tells in told.items() if term in body}
    problem = {*entry.terms("problem"), *entry.terms("head"), *entry.terms("quoted")}
    text = entry.text("body")
    paired = {
        term
        for pair in query.pairs
        if pair[0] in body and pair[1] in body and f" {' '.join(pair)} " in text
        for term in pair
    }
    runs = (run for _, words in query.lines for run in _shared_runs(words, paired | FILLER, text))
    phrase = max(runs, key=lambda run: _tells(set(run), told), default=[])
    return Evidence(
        shared,
        sum(told.values()),
        sum(tells for term, tells in shared.items() if term in problem),
        dwelt_on(shared, body),
        _tells(paired, told),
        phrase,
        _tells(set(phrase), told),
        max((_tells(each, shared) / (_tells(each, told) or 1) for each in query.messages if len(each) > 3), default=1),
        _quotes(problem, query.messages, told) or _shows_a_sign(query, entry, told),
    )


def _quotes(problem: set[str], messages: list[frozenset[str]], told: Mapping[str, float]) -> bool:
    quoted = {word for message in messages if message <= problem for word in message}
    least = _TELLING / 2 if any(len(word) >= _CODE for word in quoted) else _TELLING
    return _tells(quoted, told) >= max(least, _tells(frozenset().union(*messages), told) / 2)


def _shows_a_sign(query: Query, entry: Stored, told: Mapping[str, float]) -> bool:
    errors = "\n".join(f" {' '.join(words)} " for line, words in query.lines if line.is_error)
    shown = (sign.split() for sign in entry.signs if f" {sign} " in errors) if errors else ()
    return any(len(words) > 2 and _tells(set(words), told) >= _TELLING for words in shown)


def _tells(words: Iterable[str], told: Mapping[str, float]) -> float:
    return sum(told.get(word, 0) for word in words)


def _shared_runs(words: list[str], possible: set[str], text: str) -> list[list[str]]:
    runs, start = [], 0
    while start < len(words):
        end = start + 1
        while end < len(words) and words[end] in possible and f" {' '.join(words[start : end + 1])} " in text:
            end += 1
        if end - start > 1:
            runs.append(words[start:end])
        start = max(end - 1, start + 1)
    return runs
