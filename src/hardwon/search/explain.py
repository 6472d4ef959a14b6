"""For `recall --explain`: how a match came by its score and its confidence."""

from hardwon.search.answers import Match
from hardwon.search.confidence import CONFIDENT, MODELS, is_decided_by_rule
from hardwon.search.query import Query
from hardwon.search.rank.status_weight import status_weights

_FORMS = {"output": "a program's output", "prose": "a short question", "document": "a report or a plan"}
_FEATURES = {
    "problem_share": "how much of the query is in its title, problem or quoted errors",
    "tf_weighted": "shared words, by how often it uses them",
    "pair_idf": "phrases shared with its title, problem or quoted errors",
    "heading_share": "how much it has of the query's first line",
    "title_share": "how much the query has of its title",
    "lead": "its lead over the next best",
    "weighted_lead": "its lead over the next best, by how much it shares",
    "gap_to_best": "it is behind the best hit",
    "few_records": "there are few lessons to compare it with",
    "long_query": "a long query shares words with anything",
    "query_length": "how many words there are to go by",
    "cosine": "similarity in meaning",
    "suggests_correction": 'the error already says "did you mean"',
    "is_entry": "it is an entry, which needs more evidence",
    "entry_in_crowd": "it is an entry, and others fit almost as well",
    "other_error": "it lacks the error's message",
}


def explanation_of(query: Query, match: Match, near: str) -> tuple[str, ...]:
    """Lines for a person to read: the parts of the score, the verdict, and what each feature added to the log-odds."""
    return _score(match, near), *_confidence(query, match)


def _score(match: Match, near: str) -> str:
    ranked = match.ranked
    meaning = "" if ranked.cosine is None else f" + {ranked.score - ranked.lexical:.2f} for meaning"
    weights = "".join(f", times {weight:g} ({name})" for name, weight in status_weights(match.card, near).items())
    return f"score: {ranked.lexical:.2f} for words{meaning}{weights}"


def _confidence(query: Query, match: Match) -> list[str]:
    model, values = MODELS[match.model], match.features._asdict()
    verdict = f"confident from {CONFIDENT}" if match.confidence >= CONFIDENT else f"weak below {CONFIDENT}"
    heading = f"confidence: {match.confidence:.2f}, {verdict}; the query was read as {_FORMS[query.form]}"
    if is_decided_by_rule(match.features, model):
        return [heading, "  it quotes the error" if match.evidence.quotes_error else "  it has every keyword"]
    parts = [
        (added, f"{_FEATURES[name]} ({name} {values[name]:.2f})")
        for name, added in model.contributions(values).items()
        if round(added, 1)
    ]
    parts = [*sorted(parts, reverse=True), (model.bias, "the bar: it is confident when these add up to 0 or more")]
    return [heading, *(f"  {added:+5.1f} {text}" for added, text in parts)]
