"""Former names, kept until their users have moved."""

from hardwon.analysis.rarity import tf_weighted
from hardwon.documents.slug import slug_of_path
from hardwon.search.index.facets import path_suffixes
from hardwon.search.index.view import IndexView, StoredRecord
from hardwon.search.query import parse_query
from hardwon.search.ranking.by_text import rank_by_text
from hardwon.search.ranking.semantic import SemanticIndex

View = IndexView
Stored = StoredRecord
Meaning = SemanticIndex
dwelt_on, parse, rank, tails = tf_weighted, parse_query, rank_by_text, path_suffixes


def rarity(view: IndexView, term: str, *, held: bool) -> float:
    return view.idf(term, excluding_one=held)


def slug_of(path: str) -> str:
    return slug_of_path(path).lower()
