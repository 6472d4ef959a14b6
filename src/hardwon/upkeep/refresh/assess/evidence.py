"""Evidence beyond drift: reworked solutions, guards that match no file, and excerpts of the code."""

import contextlib
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence

from hardwon.analysis.definitions import is_source
from hardwon.analysis.secrets import redact
from hardwon.documents.lesson import Lesson
from hardwon.guards import unmatched_guards
from hardwon.upkeep.drift.scanner import DriftScanner, ScanResult
from hardwon.upkeep.drift.symbols import names_in, source_files
from hardwon.upkeep.drift.tree import is_vendored
from hardwon.upkeep.refresh.assess.summary import LessonSummary, normalized_code
from hardwon.upkeep.refresh.results import Assessment, LessonEvidence
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import Commit
from hardwon.workspace.source import Source

# A solution counts as reworked once this many of its lines of code are gone, and this share of them.
_MIN_LOST_LINES = 2
_MIN_LOST_SHARE = 0.75
_MAX_ORIGIN_FILES = 20
_REWORK_BATCH = 50

_MAX_EXCERPTS = 6
_LINES_BEFORE, _EXCERPT_LINES, _EXCERPT_WIDTH = 3, 24, 160
_EXCERPT_BATCH = 200


def reworked_code(
    scanner: DriftScanner, lessons: Sequence[LessonSummary], scans: Mapping[str, ScanResult]
) -> dict[str, LessonEvidence]:
    """Evidence for each lesson whose solution's code was in the repository when it was written, and no longer is."""
    with_code = [each for each in lessons if len(each.code) >= _MIN_LOST_LINES]
    origins = {each.path: _origins(scanner, each, scans[each.path]) for each in with_code}
    changed = [each for each in with_code if origins[each.path]]
    absent = {line for each in changed for line in each.code}
    for _, data in source_files(scanner.tree, sorted(scanner.tree.files)) if absent else ():
        absent.difference_update(map(normalized_code, data.decode().split("\n")))
    candidates = [each for each in changed if len(absent.intersection(each.code)) >= _MIN_LOST_LINES]
    found: dict[str, LessonEvidence] = {}
    for start in range(0, len(candidates), _REWORK_BATCH):
        batch = candidates[start : start + _REWORK_BATCH]
        blobs = scanner.workspace.git.blobs(name for each in batch for name in origins[each.path])
        lines = {name: set(map(normalized_code, Source(data).text.split("\n"))) for name, data in blobs.items()}
        for lesson in batch:
            missing = absent.intersection(lesson.code)
            lost = {name: missing & lines[name] for name in origins[lesson.path] if name in lines}
            found.update(_rework_evidence(scanner, lesson, lost, len(lesson.code) - len(missing)))
    return found


def _origins(scanner: DriftScanner, lesson: LessonSummary, scan: ScanResult) -> list[str]:
    """The files that the code may have come from and that have changed since, each as `COMMIT:path`."""
    history = scanner.history
    versions = history.versions(lesson.path)
    if not versions:
        return []
    written = versions[0].commit
    cited = [*scan.paths.values(), *(finding.drift.was for finding in scan.findings), *scan.symbols.values()]
    same_commit = written.changes if len(written.changes) <= 2 * _MAX_ORIGIN_FILES else []
    paths = dict.fromkeys([*cited, *(change.path for change in same_commit)])
    changed = [path for path in paths if _changed_since(scanner, path, written) and is_source(path)]
    return [f"{written.id}:{path}" for path in changed if not is_vendored(path)][:_MAX_ORIGIN_FILES]


def _changed_since(scanner: DriftScanner, path: str, commit: Commit) -> bool:
    edits = scanner.history.edits.get(path)
    return bool(edits and scanner.history.age(edits[0].commit) < scanner.history.age(commit))


def _rework_evidence(
    scanner: DriftScanner, lesson: LessonSummary, lost: dict[str, set[str]], remaining: int
) -> Iterator[tuple[str, LessonEvidence]]:
    gone = set().union(*lost.values())
    total = len(gone) + remaining
    if len(gone) >= max(_MIN_LOST_LINES, _MIN_LOST_SHARE * total):
        origin = max(lost, key=lambda name: len(lost[name]))
        path, first = origin.partition(":")[2], min(lost[origin], key=lesson.code.__getitem__)
        latest = scanner.history.edits[path][0].commit
        message = f"{len(gone)} of the solution's {total} lines of code are no longer in {path} or elsewhere"
        key = f"code in {path} -> reworked {zlib.crc32(''.join(sorted(gone)).encode(errors='replace')):08x}"
        when = (latest.id, latest.subject, latest.date.isoformat()) if latest.id else ()
        yield lesson.path, LessonEvidence("reworked", message, key, first, lesson.code[first], None, path, *when)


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


def add_code_excerpts(scanner: DriftScanner, assessments: Sequence[Assessment]) -> None:
    """Fill in `old_code` and `current_code`, so that removed code can be judged without a checkout."""
    wanted: list[tuple[LessonEvidence, str]] = []
    for assessment in (each for each in assessments if each.outcome != "keep"):
        lost = [each for each in assessment.evidence if each.was and (not each.moved_to or each.kind == "symbol")]
        for each in lost[:_MAX_EXCERPTS]:
            if each.kind != "commit" and each.was not in scanner.moves.folder_files:
                wanted.append((each, _old_blob_name(scanner, assessment, each)))
    if not wanted:
        return
    moved = scanner.moves.follow(each.was for each, _ in wanted)
    allowed = scanner.workspace.settings.allow
    for start in range(0, len(wanted), _EXCERPT_BATCH):
        batch = wanted[start : start + _EXCERPT_BATCH]
        blobs = scanner.workspace.git.blobs(name for _, name in batch)
        for evidence, name in batch:
            old = _lines(blobs.get(name, b""))
            at = _line_of(old, evidence)
            evidence.old_code = redact(_excerpt(evidence.was, old, at), allowed)[0]
            path = moved.get(evidence.was, evidence.was)
            with contextlib.suppress(HardwonError):
                new = _lines(scanner.workspace.read(path).data)
                evidence.current_code = redact(_excerpt(path, new, _matching_line(old, at, new)), allowed)[0]


def _old_blob_name(scanner: DriftScanner, assessment: Assessment, evidence: LessonEvidence) -> str:
    """The file as it was before the change, as `COMMIT:path`."""
    if evidence.kind == "reworked":
        return f"{scanner.history.versions(assessment.path)[0].commit.id}:{evidence.was}"
    return f"{evidence.commit}^:{evidence.was}" if evidence.commit else f"HEAD:{evidence.was}"


def _lines(data: bytes) -> list[str]:
    text = Source(data).text
    return [] if "\0" in text or not text.strip() else text.rstrip("\n").split("\n")


def _line_of(lines: list[str], evidence: LessonEvidence) -> int:
    if evidence.kind == "reworked":
        return next((number for number, line in enumerate(lines) if normalized_code(line) == evidence.reference), 0)
    if evidence.kind != "symbol":
        return 0
    named = re.compile(rf"\b(?:{'|'.join(map(re.escape, names_in(evidence.reference)))})\b")
    uses = [number for number, line in enumerate(lines) if named.search(line)]
    return min(uses, key=lambda number: len(lines[number]) - len(lines[number].lstrip()), default=0)


def _matching_line(old: list[str], at: int, new: list[str]) -> int:
    """The line of `new` that matches line `at` of `old`, found through the nearest line that is unique in `new`."""
    unique: dict[str, int] = {}
    for number, line in enumerate(map(normalized_code, new)):
        unique[line] = -1 if line in unique or len(line) < 12 else number
    for distance in range(200):
        for near in (at - distance, at + distance):
            if 0 <= near < len(old) and (there := unique.get(normalized_code(old[near]), -1)) >= 0:
                return max(there + max(min(at - near, _LINES_BEFORE), -_EXCERPT_LINES // 2), 0)
    return 0


def _excerpt(path: str, lines: list[str], at: int) -> str:
    start = max(min(at, len(lines) - 1) - _LINES_BEFORE, 0)
    shown = [line[:_EXCERPT_WIDTH] for line in lines[start : start + _EXCERPT_LINES]]
    return "\n".join([f"{path}:{start + 1}", *shown]) if shown else ""
