"""Finding lessons: tokens, the index, embeddings, ranking and the decision to speak."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.search.embedding import load_embedder
    from hardwon.search.engine import Search, hit_of
    from hardwon.search.entries import Card
    from hardwon.search.evidence import dwelt_on, rarity
    from hardwon.search.hit import Hit
    from hardwon.search.lookup import Opened, open_lesson
    from hardwon.search.marks import tails
    from hardwon.search.meaning import Meaning
    from hardwon.search.query import parse
    from hardwon.search.ranking import Ranked, rank
    from hardwon.search.recall_log import recalls, record_recall
    from hardwon.search.standing import slug_of
    from hardwon.search.vectors import VectorCache, Vectors
    from hardwon.search.view import Answer, Stored, View
else:
    __getattr__ = lazy_exports(__name__, __file__)
