"""Evidence beyond drift: guards that match no file, and excerpts of the code."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from hardwon.analysis.secrets import redact
from hardwon.documents.lesson import Lesson
from hardwon.guards import unmatched_guards
from hardwon.upkeep.drift.code_search import squeezed
from hardwon.upkeep.drift.scanner import DriftScanner
from hardwon.upkeep.drift.symbols import names_in
from hardwon.upkeep.refresh.results import Assessment, LessonEvidence
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_MAX_EXCERPTS = 6
_LINES_BEFORE, _EXCERPT_LINES, _EXCERPT_WIDTH = 3, 24, 160
_EXCERPT_BATCH = 200


def unmatched_guard_evidence(scanner: DriftScanner, lessons: Sequence[Lesson]) -> Iterator[tuple[str, LessonEvidence]]:
    """A lesson path and evidence for each guard pattern that matches no file. A pattern follows its moved folder."""
    guards = unmatched_guards(scanner.workspace, lessons) if lessons else []
    unmatched = [(guard, glob) for guard in guards for glob in dict.fromkeys([*guard.paths, guard.test_file]) if glob]
    fixed = {glob: _fixed_part(glob) for _, glob in unmatched}
    moved = scanner.moves.follow(fixed.values()) if unmatched else {}
    for guard, glob in unmatched:
        if glob.startswith("!") and fixed[glob] not in moved:
            continue
        new = glob.replace(fixed[glob], moved[fixed[glob]], 1) if fixed[glob] in moved else None
        message = f"a guard's path {glob} matches no file" + (f": the code moved to {new}" if new else "")
        yield guard.lesson, LessonEvidence("guard", message, f"guard {glob} -> {new or 'gone'}", glob, guard.line, new)


def _fixed_part(glob: str) -> str:
    """The folders before a pattern's first wildcard, or the whole of a plain path."""
    plain = glob.lstrip("!").removeprefix("./").lstrip("/")
    wild = re.search(r"[*?\[{]", plain)
    return plain[: wild.start()].rpartition("/")[0] if wild else plain.rstrip("/")


def add_code_excerpts(workspace: Workspace, assessments: Sequence[Assessment]) -> None:
    """Fill in `old_code` and `current_code`, so that removed code can be judged without a checkout."""
    wanted: list[tuple[LessonEvidence, str]] = []
    for assessment in (each for each in assessments if each.outcome != "keep"):
        lost = [
            each for each in assessment.evidence if each.path_today and (not each.moved_to or each.kind == "symbol")
        ]
        for each in sorted(lost, key=lambda each: each.kind != "reworked")[:_MAX_EXCERPTS]:
            wanted.append((each, f"{each.commit}^:{each.was}" if each.commit else f"HEAD:{each.was}"))
    for start in range(0, len(wanted), _EXCERPT_BATCH):
        batch = wanted[start : start + _EXCERPT_BATCH]
        blobs = workspace.git.blobs(name for _, name in batch)
        for evidence, name in batch:
            old = _lines(blobs.get(name, b""))
            at = _line_of(old, evidence)
            evidence.old_code = redact(_excerpt(evidence.was, old, at), workspace.settings.allow)[0]
            with contextlib.suppress(HardwonError):
                new = _lines(workspace.read(evidence.path_today).data)
                now = _excerpt(evidence.path_today, new, _matching_line(old, at, new))
                evidence.current_code = redact(now, workspace.settings.allow)[0]


def _lines(data: bytes) -> list[str]:
    text = Source(data).text
    return [] if "\0" in text or not text.strip() else text.rstrip("\n").split("\n")


def _line_of(lines: list[str], evidence: LessonEvidence) -> int:
    if evidence.kind == "reworked":
        code, starts = squeezed(evidence.reference), range(len(lines))
        alone = (number for number in starts if code in squeezed(lines[number]))
        wrapped = (number for number in reversed(starts) if code in squeezed("\n".join(lines[number : number + 8])))
        return next(chain(alone, wrapped), 0)
    if evidence.kind != "symbol":
        return 0
    named = re.compile(rf"\b(?:{'|'.join(map(re.escape, names_in(evidence.reference)))})\b")
    uses = [number for number, line in enumerate(lines) if named.search(line)]
    return min(uses, key=lambda number: len(lines[number]) - len(lines[number].lstrip()), default=0)


def _matching_line(old: list[str], at: int, new: list[str]) -> int:
    """The line of `new` that matches line `at` of `old`, found through the nearest line that is unique in `new`."""
    unique: dict[bytes, int] = {}
    for number, line in enumerate(map(squeezed, new)):
        unique[line] = -1 if line in unique or len(line) < 12 else number
    for distance in range(200):
        for near in (at - distance, at + distance):
            if 0 <= near < len(old) and (there := unique.get(squeezed(old[near]), -1)) >= 0:
                return max(there + max(min(at - near, _LINES_BEFORE), -_EXCERPT_LINES // 2), 0)
    return 0


def _excerpt(path: str, lines: list[str], at: int) -> str:
    start = max(min(at, len(lines) - 1) - _LINES_BEFORE, 0)
    shown = [line[:_EXCERPT_WIDTH] for line in lines[start : start + _EXCERPT_LINES]]
    return "\n".join([f"{path}:{start + 1}", *shown]) if shown else ""
