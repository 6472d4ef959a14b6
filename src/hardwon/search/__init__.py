"""Finding lessons. `Search` is the way in; the other names serve capture's comparison of a draft with the index.

`index/` turns files into records and keeps them searchable, and `rank/` orders the records for a query. `evidence`
then measures what the query shares with each of the best, and `confidence` decides whether hardwon should speak.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.search.engine import Search, hit_of
    from hardwon.search.feedback import (
        VERDICTS,
        Feedback,
        add_feedback,
        is_noise,
        read_feedback,
        reported_wrong,
        take_back_feedback,
    )
    from hardwon.search.hit import Hit
    from hardwon.search.index.embedding import is_downloaded, load_embedder, model_name
    from hardwon.search.index.facets import path_suffixes
    from hardwon.search.index.records import Answer, Card
    from hardwon.search.index.vectors import VectorCache, Vectors
    from hardwon.search.index.view import IndexView, StoredRecord
    from hardwon.search.outcomes import Occasion, read_outcomes, record_outcome
    from hardwon.search.query import parse_query
    from hardwon.search.rank.by_text import Ranked, rank_by_text
    from hardwon.search.rank.semantic import SemanticIndex
    from hardwon.search.recall_log import read_recalls, record_recall, timestamp
else:
    __getattr__ = lazy_exports(__name__, __file__)
