"""The decision to speak: the probability that a record applies to a query at all.

`benchmarks/fit.py` refits the models, as docs/recall.md describes. They lean towards silence.
"""

import math
from typing import NamedTuple

from hardwon.analysis.logistic import LogisticModel, sigmoid
from hardwon.search.evidence import MatchEvidence
from hardwon.search.query import Form, Query

CONFIDENT = 0.5  # from here a hit is marked confident, and may be given unasked
WORTH_EMBEDDING = 0.08  # a prompt's confidence by words alone, above which the slow embedding model is loaded

_LONG_QUERY_IDF = 60  # summed IDF above which any lesson shares many terms
_MIN_MESSAGE_SHARE = 0.2  # of an error message, for a lesson to be about that error
_FEW_RECORDS = 10
_MAX_LENGTH = 45  # words; about the longest short question, in a script that has spaces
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
    gap_to_best: float  # 0 for the top hit, up to 1
    few_records: float  # near 1 for a single record, 0.5 for `_FEW_RECORDS`: among few, a lead comes by chance
    long_query: float  # 0 up to `_LONG_QUERY_IDF`, and the log of the ratio beyond it
    query_length: float  # the log of its number of words: a few words say too little to tell two problems apart
    cosine: float  # 0 without embeddings
    suggests_correction: bool  # the error says "did you mean", so it needs no lesson
    other_error: bool  # the record may share the place of the failure, but not its message
    is_exact: bool  # it quotes the error, or has every keyword of an explicit search


# Set by hand, because the cases have too few of each kind to fit.
FIXED_WEIGHTS = {"suggests_correction": -2.5, "other_error": -2.5}
_EXACT_MATCH = LogisticModel(bias=1.5, gap_to_best=-4)  # a floor: a short exact match has too little IDF to pass

MODELS = {
    "output_lexical": LogisticModel(
        bias=-10.15, pair_idf=1.16, tf_weighted=2.81, lead=3.13, gap_to_best=-8.15, long_query=-2.21, few_records=-1.39,
        **FIXED_WEIGHTS,
    ),
    "output_semantic": LogisticModel(
        bias=-9.74, pair_idf=1.15, tf_weighted=2.54, lead=1.92, gap_to_best=-8.03, long_query=-2.48, few_records=-1.14,
        cosine=1.32, **FIXED_WEIGHTS,
    ),
    "prose_lexical": LogisticModel(
        bias=-11.99, problem_share=3.39, query_length=1.59, lead=4.40, gap_to_best=-2.71, tf_weighted=1.72,
        long_query=-2.62,
    ),
    "prose_semantic": LogisticModel(
        bias=-10.63, problem_share=4.39, query_length=1.99, lead=3.05, gap_to_best=-5.49, cosine=4.28,
    ),
    "document_lexical": LogisticModel(
        bias=-6.76, heading_share=5.28, title_share=6.79, lead=4.21,
    ),
    "document_semantic": LogisticModel(
        bias=-7.78, heading_share=3.14, title_share=4.52, lead=2.31, cosine=5.11,
    ),
}  # fmt: skip


def model_name(form: Form, *, semantic: bool) -> str:
    """The key of `MODELS` for a form of query, ranked with embeddings or without."""
    return f"{form}_{'semantic' if semantic else 'lexical'}"


def features_of(
    query: Query, evidence: MatchEvidence, *, lead: float, gap_to_best: float, cosine: float, records: int, asked: bool
) -> Features:
    """`asked` is true for an explicit search, and false where hardwon would speak unasked."""
    return Features(
        problem_share=evidence.problem_idf / (evidence.query_idf + 1),
        tf_weighted=math.log1p(evidence.tf_weighted),
        pair_idf=math.log1p(evidence.pair_idf),
        heading_share=evidence.heading_share,
        title_share=evidence.title_share,
        lead=lead,
        gap_to_best=gap_to_best,
        few_records=_FEW_RECORDS / (_FEW_RECORDS + records),
        long_query=max(math.log((evidence.query_idf + 1) / _LONG_QUERY_IDF), 0),
        query_length=math.log1p(min(query.length, _MAX_LENGTH)),
        cosine=cosine,
        suggests_correction=query.is_output and "did you mean" in query.text.lower(),
        other_error=evidence.message_share < _MIN_MESSAGE_SHARE,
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
    is_short = query.length <= _MAX_KEYWORDS
    return is_short or evidence.phrase_idf > _MIN_PHRASE_SHARE * evidence.query_idf
