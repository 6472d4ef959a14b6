"""Whether an entry applies to a query at all, as a probability."""

import math

from hardwon.search.evidence import Evidence
from hardwon.search.query import Query
from hardwon.search.ranking import Ranked

CONFIDENT = 0.5


def confidence_of(query: Query, ranked: Ranked, evidence: Evidence) -> float:
    odds = 10 * sum(evidence.shared.values()) / (evidence.total or 1) - 6 + 8 * ((ranked.cosine or 0.35) - 0.35)
    return 1 / (1 + math.exp(-odds))
