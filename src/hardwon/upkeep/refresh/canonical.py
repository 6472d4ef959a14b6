"""Of lessons that overlap, which one stays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from hardwon.upkeep.refresh.facts import Facts
from hardwon.upkeep.refresh.inbound import Link
from hardwon.upkeep.refresh.overlap import CLOSE, Overlap
from hardwon.upkeep.refresh.results import Assessment, Evidence
from hardwon.upkeep.refresh.sentences import disagreement
from hardwon.workspace.text import shorten


def key_of(pair: Overlap, other: str) -> str:
    return f"{other} -> {'near-identical' if pair.identical else 'overlaps'}"


def consolidate(
    pairs: Sequence[Overlap],
    reviews: Mapping[str, Assessment],
    facts: Mapping[str, Facts],
    links: Mapping[str, list[Link]],
) -> None:
    """Give each lesson that another makes needless the outcome Consolidate. None goes into one that itself goes."""
    partners: defaultdict[str, dict[str, Overlap]] = defaultdict(dict)
    for pair in pairs:
        partners[pair.first][pair.second] = partners[pair.second][pair.first] = pair

    def merit(path: str) -> tuple[bool, bool, int, int, str, int]:
        """Trusted, accurate, linked to, full and recent, in that order.

        Between near-identical lessons, links come last: a merge moves them, so after an interruption they could
        turn the choice round.
        """
        sound = not reviews[path].stuck
        linkers = len({link.file for link in links[path]} - partners[path].keys())
        is_twin = any(pair.identical for pair in partners[path].values())
        return not facts[path].retired, sound, 0 if is_twin else linkers, facts[path].size, facts[path].date, linkers

    merits = {path: merit(path) for path in partners}
    staying: set[str] = set()
    for path in sorted(sorted(partners, key=lambda path: (len(path), path)), key=merits.__getitem__, reverse=True):
        review = reviews[path]
        for other, pair in partners[path].items():
            said = f"{pair.score:.0%} alike in words, {pair.shared:.0%} word for word"
            review.evidence.append(Evidence("overlap", f"overlaps {other}: {said}", key_of(pair, other), other))
        into = next((other for other in partners[path] if other in staying), None)
        if into is None:
            staying.add(path)
            continue
        pair = partners[path][into]
        review.outcome, review.into = "consolidate", into
        clash = disagreement(facts[path].solution, facts[into].solution) if pair.identical else None
        review.confidence = "high" if pair.identical and not clash else "medium" if pair.score >= CLOSE else "low"
        why = _why(merits[into], merits[path])
        how = {"high": "is near-identical to", "medium": "overlaps heavily with", "low": "may repeat"}
        review.reason = f"It {how[review.confidence]} {into}{why}."
        review.questions = [] if pair.identical else ["Is it one problem, and is that the better lesson to keep?"]
        if clash:
            ours, theirs = (shorten(each, 120) for each in clash)
            review.questions = [f'It says "{ours}", and the other "{theirs}". Is it one problem, and which holds?']


def _why(better: tuple[object, ...], worse: tuple[object, ...]) -> str:
    linked = "has more links to it"
    reasons = ("is not marked stale", "has less drift", linked, "says more", "is newer", linked)
    return next((f", which {why}" for why, a, b in zip(reasons, better, worse, strict=True) if a != b), "")
