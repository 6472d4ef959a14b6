"""What a query and a record share: measured in IDF for the confidence model, and put in words for the reader."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from hardwon.analysis.rarity import tf_weighted
from hardwon.analysis.stopwords import COMMON_WORDS, STOPWORDS
from hardwon.analysis.tokens import content_terms, is_cjk, tokenize
from hardwon.search.index.view import IndexView, StoredRecord
from hardwon.search.query import Query
from hardwon.workspace.text import shorten

# When a record counts as quoting an error.
_MIN_QUOTE_IDF = 6  # about two rare words
_ERROR_CODE_LENGTH = 10  # a stem this long, such as that of ECONNREFUSED, is no ordinary word and needs half as much
_MIN_QUOTED_SHARE = 0.5  # of the IDF of all the output's error messages
_MIN_SYMPTOM_WORDS = 3
_MIN_MESSAGE_WORDS = 4  # a shorter message is too vague to rule a record out

_SHARE_PADDING = 4  # IDF added to a title's or heading's own, so that one of a word or two is never fully shared

_MAX_WORDS_SHOWN = 5
_MIN_PHRASE_WORDS_SHOWN = 3


class MatchEvidence(NamedTuple):
    shared: dict[str, float]  # each term that both have, with its IDF
    query_idf: float  # summed over all of the query's terms
    problem_idf: float  # summed over the shared terms in the record's title, problem or quoted errors
    tf_weighted: float
    pair_idf: float  # summed over the terms that are neighbours in the query and in one of those three
    phrase: list[str]  # the shared run of words with the highest IDF
    phrase_idf: float
    message_share: float  # how much the record has of its best-covered error message; 1 if there is none
    heading_share: float  # how much the record has of a document's heading
    title_share: float  # how much a document has of the record's title
    quotes_error: bool  # its problem has every word of the output's main error, or the output has one of its symptoms


def evidence_of(view: IndexView, query: Query, record: StoredRecord) -> MatchEvidence:
    body, text = record.terms("body"), record.text("body")

    def idf(term: str) -> float:
        return view.idf(term, excluding_one=term in body)

    def share(terms: Iterable[str], among: Container[str]) -> float:
        weights = {term: idf(term) for term in terms}
        return sum(weights[term] for term in weights if term in among) / (sum(weights.values()) + _SHARE_PADDING)

    # Every failure in a file shares that file's name, frames and source code, so they are no evidence.
    idfs = {term: weight * idf(term) for term, weight in query.terms.items() if term not in query.place_terms}
    shared = {term: idf for term, idf in idfs.items() if term in body}
    problem_text = "".join(map(record.text, ("problem", "head", "quoted")))
    problem = set(problem_text.split())
    pairs = [pair for pair in query.pairs if pair[0] in body and pair[1] in body and f" {' '.join(pair)} " in text]
    paired = {term for pair in pairs for term in pair}
    in_problem = (
        pair for pair in pairs if query.place_terms.isdisjoint(pair) and f" {' '.join(pair)} " in problem_text
    )
    runs = (run for _, words in query.lines for run in _shared_runs(words, paired | STOPWORDS, text))
    phrase = max(runs, key=lambda run: _total(set(run), idfs), default=[])
    messages = (each for each in query.messages if len(each) >= _MIN_MESSAGE_WORDS)
    return MatchEvidence(
        shared=shared,
        query_idf=sum(idfs.values()),
        problem_idf=sum(idf for term, idf in shared.items() if term in problem),
        tf_weighted=tf_weighted(shared, body),
        pair_idf=_total({term for pair in in_problem for term in pair}, idfs),
        phrase=phrase,
        phrase_idf=_total(set(phrase), idfs),
        message_share=max((_total(each, shared) / (_total(each, idfs) or 1) for each in messages), default=1),
        heading_share=share(query.heading_terms, body),
        title_share=0 if query.is_output else share(content_terms(record.card.title), query.terms),
        quotes_error=_has_main_error(problem, query.messages, idfs) or _shows_symptom(query, record, idfs),
    )


def _has_main_error(problem: set[str], messages: list[frozenset[str]], idfs: Mapping[str, float]) -> bool:
    quoted = {word for message in messages if message <= problem for word in message}
    needed = _MIN_QUOTE_IDF / 2 if any(len(word) >= _ERROR_CODE_LENGTH for word in quoted) else _MIN_QUOTE_IDF
    return _total(quoted, idfs) >= max(needed, _MIN_QUOTED_SHARE * _total(frozenset().union(*messages), idfs))


def _shows_symptom(query: Query, record: StoredRecord, idfs: Mapping[str, float]) -> bool:
    """A symptom must tell more than the rest of its line. `Cannot find module` does not: it leaves out which one."""
    errors = [f" {' '.join(words)} " for line, words in query.lines if line.is_error]
    is_whole_failure = len(errors) == 1 and errors[0].strip() in record.symptoms
    needed = _MIN_QUOTE_IDF / 2 if is_whole_failure else _MIN_QUOTE_IDF
    return any(
        _total(set(symptom.split()), idfs) >= max(needed, _total(set(rest.split()), idfs))
        for symptom in record.symptoms
        if len(symptom.split()) >= _MIN_SYMPTOM_WORDS
        for _, shown, rest in (error.partition(f" {symptom} ") for error in errors)
        if shown
    )


def _total(terms: Iterable[str], idfs: Mapping[str, float]) -> float:
    return sum(idfs.get(term, 0) for term in terms)


def _shared_runs(words: list[str], possible: set[str], text: str) -> list[list[str]]:
    """The runs of two or more of `words` that stand in `text`. Only `possible` words are tried, to save time."""
    runs, start = [], 0
    while start < len(words):
        end = start + 1
        while end < len(words) and words[end] in possible and f" {' '.join(words[start : end + 1])} " in text:
            end += 1
        if end - start > 1:
            runs.append(words[start:end])
        start = max(end - 1, start + 1)
    return runs


def reason_for(query: Query, evidence: MatchEvidence) -> str:
    """Why the record matched, in the query's own spelling."""
    phrase = (
        evidence.phrase if sum(term not in STOPWORDS for term in evidence.phrase) >= _MIN_PHRASE_WORDS_SHOWN else []
    )
    quoted = _as_typed(query, phrase) if phrase else ""
    words = _shared_words(query, evidence, set(phrase) if quoted else set())
    named = [f'"{shorten(quoted, 70)}"', *words[:2]] if quoted else words[:_MAX_WORDS_SHOWN]
    return f"matches {', '.join(named)}" if named else "similar in meaning"


def _as_typed(query: Query, phrase: list[str]) -> str:
    """The stretch of the query that holds these terms in a row."""
    wanted = f" {' '.join(phrase)} "
    line = next(line.text for line, words in query.lines if wanted in f" {' '.join(words)} ")
    chunks = line.split()
    owners = [(number, word) for number, chunk in enumerate(chunks) for word in tokenize(chunk).words]
    words = [word for _, word in owners]
    start = next(n for n in range(len(words)) if words[n : n + len(phrase)] == phrase)
    if is_cjk(phrase[0]) and is_cjk(phrase[-1]):  # a chunk may be a whole sentence
        spelled = re.search(f"{re.escape(phrase[0])}.{{0,{3 * len(phrase)}}}?{re.escape(phrase[-1][-1])}", line)
        return spelled[0] if spelled else ""
    stretch = " ".join(chunks[owners[start][0] : owners[start + len(phrase) - 1][0] + 1]).strip(",.:;")
    unpaired = "".join(mark for mark in "\"'`" if stretch.count(mark) % 2 or stretch[0] == stretch[-1] == mark)
    return stretch.strip(f"{unpaired},.:;")


def _shared_words(query: Query, evidence: MatchEvidence, in_phrase: set[str]) -> list[str]:
    """The query's words whose every part the record has, the rarest first."""
    shared = evidence.shared
    found: dict[tuple[str, ...], tuple[float, str]] = {}
    for word in dict.fromkeys(re.findall(r"\w+(?:\+\+|#)?", query.text)):
        parts, wholes = tokenize(word)
        if parts and any(map(is_cjk, parts)):
            found |= {(part,): (shared[part], part) for part in parts if part in shared and part not in in_phrase}
        elif parts and all(term in shared for term in wholes or parts) and not in_phrase.issuperset(parts):
            found.setdefault(tuple(parts), (sum(shared.get(term, 0) for term in parts + wholes), word))
    uncommon = {parts: each for parts, each in found.items() if not COMMON_WORDS.issuperset(parts)}
    return [word for _, word in sorted((uncommon or found).values(), key=lambda each: -each[0])]
