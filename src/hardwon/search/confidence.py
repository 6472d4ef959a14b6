"""The decision to speak: the probability that a record applies to a query at all.

`benchmarks/fit.py` refits the models, as docs/recall.md describes. They lean towards silence.
"""

import math
from typing import NamedTuple

from hardwon.analysis.logistic import LogisticModel, sigmoid
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.search.evidence import MatchEvidence
from hardwon.search.query import Form, Query

CONFIDENT = 0.5  # from here a hit is marked confident, and may be given unasked
WORTH_EMBEDDING = 0.08  # a prompt's confidence by words alone, above which the slow embedding model is loaded

_LONG_QUERY_IDF = 60  # summed IDF above which any lesson shares many terms
_MIN_MESSAGE_SHARE = 0.2  # of an error message, for a lesson to be about that error
_CLEAR_LEAD = 0.5
_FEW_RECORDS = 10
_MAX_LENGTH = 20  # words, without stopwords; more of them tell no more
_MAX_KEYWORDS = 6  # a longer query is a sentence
_MIN_PHRASE_SHARE = 0.7  # of a query's IDF, for the query to be mostly one phrase


class Features(NamedTuple):
    """What is known of one record for one query. The sums of IDF are given as log(1 + sum)."""

    problem_share: float  # of the query's IDF, how much stands in its title, problem or quoted errors
    tf_weighted: float  # of all shared terms, each weighted by how often the record has it
    pair_idf: float  # of the terms that are neighbours in the query and in one of those three
    heading_share: float  # how much it has of a document's heading
    title_share: float  # how much the query has of its title
    lead: float  # of its score over the best other records'
    weighted_lead: float  # times `tf_weighted`: a lead that rests on one shared word is worth little
    gap_to_best: float  # 0 for the top hit, up to 1
    few_records: float  # near 1 for a single record, 0.5 for `_FEW_RECORDS`: among few, a lead comes by chance
    long_query: float  # 0 up to `_LONG_QUERY_IDF`, and the log of the ratio beyond it
    query_length: float  # the log of its number of words: a few words say too little to tell two problems apart
    cosine: float  # 0 without embeddings
    suggests_correction: bool  # the error says "did you mean", so it needs no lesson
    other_error: bool  # the record may share the place of the failure, but not its message
    is_entry: bool  # it is one of many in a log or a troubleshooting page, which share their tools' everyday words
    entry_in_crowd: float  # for output, how far an entry's lead falls short of `_CLEAR_LEAD`; 0 for other records
    is_exact: bool  # it quotes the error, or has every keyword of an explicit search


# Set by hand, because the cases have too few of each kind to fit.
FIXED_WEIGHTS = {"suggests_correction": -2.5, "other_error": -2.5, "is_entry": -1.5, "entry_in_crowd": -6}
# A floor, since a short exact match has too little IDF to pass.
_EXACT_MATCH = LogisticModel(bias=1.5, gap_to_best=-4, entry_in_crowd=FIXED_WEIGHTS["entry_in_crowd"])

MODELS = {
    "output_lexical": LogisticModel(
        bias=-9.61, pair_idf=0.99, tf_weighted=2.88, lead=3.65, gap_to_best=-9.25, long_query=-0.83, few_records=-1.78,
        **FIXED_WEIGHTS,
    ),
    "output_semantic": LogisticModel(
        bias=-9.89, pair_idf=1.03, tf_weighted=2.5, lead=1.85, gap_to_best=-10, long_query=-1.4, few_records=-0.85,
        cosine=2.65, **FIXED_WEIGHTS,
    ),
    "prose_lexical": LogisticModel(
        bias=-11.8, problem_share=3.15, query_length=1.71, lead=4.33, gap_to_best=-2.69, tf_weighted=1.79,
        long_query=-2.41,
    ),
    "prose_semantic": LogisticModel(
        bias=-7.91, problem_share=3.63, query_length=1.73, weighted_lead=1.16, gap_to_best=-5.91, cosine=3.56,
    ),
    "document_lexical": LogisticModel(bias=-6.78, heading_share=5.26, title_share=6.75, lead=4.3),
    "document_semantic": LogisticModel(bias=-7.8, heading_share=3.04, title_share=4.5, lead=2.35, cosine=5.14),
}  # fmt: skip


def model_name(form: Form, *, semantic: bool) -> str:
    """The key of `MODELS` for a form of query, ranked with embeddings or without."""
    return f"{form}_{'semantic' if semantic else 'lexical'}"


def features_of(
    query: Query,
    evidence: MatchEvidence,
    *,
    lead: float,
    gap_to_best: float,
    cosine: float,
    records: int,
    asked: bool,
    is_entry: bool,
) -> Features:
    """`asked` is true for an explicit search, and false where hardwon would speak unasked."""
    length = sum(word not in STOPWORDS for _, words in query.lines for word in words)
    return Features(
        problem_share=evidence.problem_idf / (evidence.query_idf + 1),
        tf_weighted=math.log1p(evidence.tf_weighted),
        pair_idf=math.log1p(evidence.pair_idf),
        heading_share=evidence.heading_share,
        title_share=evidence.title_share,
        lead=lead,
        weighted_lead=lead * math.log1p(evidence.tf_weighted),
        gap_to_best=gap_to_best,
        few_records=_FEW_RECORDS / (_FEW_RECORDS + records),
        long_query=max(math.log((evidence.query_idf + 1) / _LONG_QUERY_IDF), 0),
        query_length=math.log1p(min(length, _MAX_LENGTH)),
        cosine=cosine,
        suggests_correction=query.is_output and "did you mean" in query.text.lower(),
        other_error=evidence.message_share < _MIN_MESSAGE_SHARE,
        is_entry=is_entry,
        entry_in_crowd=max(_CLEAR_LEAD - lead, 0) if is_entry and query.is_output else 0,
        is_exact=evidence.quotes_error or (asked and _has_every_keyword(query, evidence)),
    )


def confidence_of(features: Features, model: LogisticModel) -> float:
    values = features._asdict()
    floor = _EXACT_MATCH.log_odds(values) if features.is_exact else -math.inf
    return sigmoid(max(model.log_odds(values), floor))


def is_decided_by_rule(features: Features, model: LogisticModel) -> bool:
    """Whether its confidence is the floor for an exact match, and not the model's."""
    return confidence_of(features, model) > model.probability(features._asdict())


def _has_every_keyword(query: Query, evidence: MatchEvidence) -> bool:
    """An explicit search for a few keywords, or for one phrase, is confident when every term matches."""
    if not evidence.shared or len(evidence.shared) != len(query.terms):
        return False
    is_short = sum(len(words) for _, words in query.lines) <= _MAX_KEYWORDS
    return is_short or evidence.phrase_idf > _MIN_PHRASE_SHARE * evidence.query_idf
