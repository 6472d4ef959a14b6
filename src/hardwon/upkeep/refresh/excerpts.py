"""The code behind a finding, as it was and as it is, so that a reader can judge it without a checkout."""

import contextlib
import re
from collections.abc import Sequence

from hardwon.analysis.secrets import redact
from hardwon.upkeep.drift.survey import Survey
from hardwon.upkeep.drift.symbols import names_in
from hardwon.upkeep.refresh.facts import squeezed
from hardwon.upkeep.refresh.results import Assessment, Evidence
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source

_PER_LESSON = 6
_BEFORE, _LINES, _WIDTH = 3, 24, 160
_BATCH = 200


def add_code(survey: Survey, reviews: Sequence[Assessment]) -> None:
    """Fill in `old_code` and `current_code` where something was lost. A plain move needs neither."""
    wanted: list[tuple[Evidence, str]] = []
    for review in (each for each in reviews if each.outcome != "keep"):
        lost = [each for each in review.evidence if each.was and (not each.moved_to or each.kind == "symbol")]
        wanted += [(each, _version(survey, review, each)) for each in lost[:_PER_LESSON] if each.kind != "commit"]
    if not wanted:
        return
    homes = survey.moves.follow(each.was for each, _ in wanted)
    allowed = survey.workspace.settings.allow
    for start in range(0, len(wanted), _BATCH):
        batch = [(each, name) for each, name in wanted[start : start + _BATCH] if each.was not in survey.moves.held]
        blobs = survey.workspace.git.blobs(name for _, name in batch)
        for evidence, name in batch:
            old = _lines(blobs.get(name, b""))
            at = _place_in(old, evidence)
            evidence.old_code = redact(_excerpt(evidence.was, old, at), allowed)[0]
            home = homes.get(evidence.was, evidence.was)
            with contextlib.suppress(HardwonError):
                new = _lines(survey.workspace.read(home).data)
                evidence.current_code = redact(_excerpt(home, new, _same_place(old, at, new)), allowed)[0]


def _version(survey: Survey, review: Assessment, evidence: Evidence) -> str:
    if evidence.kind == "reworked":
        return f"{survey.history.versions(review.path)[0].commit.id}:{evidence.was}"
    return f"{evidence.commit}^:{evidence.was}" if evidence.commit else f"HEAD:{evidence.was}"


def _lines(data: bytes) -> list[str]:
    text = Source(data).text
    return [] if "\0" in text or not text.strip() else text.rstrip("\n").split("\n")


def _place_in(lines: list[str], evidence: Evidence) -> int:
    if evidence.kind == "reworked":
        return next((number for number, line in enumerate(lines) if squeezed(line) == evidence.reference), 0)
    if evidence.kind != "symbol":
        return 0
    named = re.compile(rf"\b(?:{'|'.join(map(re.escape, names_in(evidence.reference)))})\b")
    uses = [number for number, line in enumerate(lines) if named.search(line)]
    return min(uses, key=lambda number: len(lines[number]) - len(lines[number].lstrip()), default=0)


def _same_place(old: list[str], at: int, new: list[str]) -> int:
    """Where `new` has what stood around line `at` of `old`: told by the nearest line that each has once."""
    once: dict[str, int] = {}
    for number, line in enumerate(map(squeezed, new)):
        once[line] = -1 if line in once or len(line) < 12 else number
    for distance in range(200):
        for near in (at - distance, at + distance):
            if 0 <= near < len(old) and (there := once.get(squeezed(old[near]), -1)) >= 0:
                return max(there + max(min(at - near, _BEFORE), -_LINES // 2), 0)
    return 0


def _excerpt(path: str, lines: list[str], at: int) -> str:
    start = max(min(at, len(lines) - 1) - _BEFORE, 0)
    shown = [line[:_WIDTH] for line in lines[start : start + _LINES]]
    return "\n".join([f"{path}:{start + 1}", *shown]) if shown else ""
