"""Solutions whose code was in the repository when the lesson was written, and is no longer."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

from hardwon.analysis.definitions import is_source
from hardwon.upkeep.drift.cited import Standing
from hardwon.upkeep.drift.history import Commit
from hardwon.upkeep.drift.survey import Survey
from hardwon.upkeep.drift.symbols import sources
from hardwon.upkeep.drift.tree import is_foreign
from hardwon.upkeep.refresh.facts import Facts, squeezed
from hardwon.upkeep.refresh.results import Evidence
from hardwon.workspace.source import Source

_FEWEST = 2
_MOSTLY = 0.75
_MOST_FILES = 20
_BATCH = 50


def reworked(survey: Survey, lessons: Sequence[Facts], standings: Mapping[str, Standing]) -> dict[str, Evidence]:
    origins = {each.path: _origins(survey, each, standings[each.path]) for each in lessons if len(each.code) >= _FEWEST}
    changed = [each for each in lessons if origins.get(each.path)]
    absent = {line for each in changed for line in each.code}
    for _, data in sources(survey.tree, sorted(survey.tree.files)) if absent else ():
        absent.difference_update(map(squeezed, data.decode().split("\n")))
    doubtful = [each for each in changed if len(absent.intersection(each.code)) >= _FEWEST]
    found: dict[str, Evidence] = {}
    for start in range(0, len(doubtful), _BATCH):
        batch = doubtful[start : start + _BATCH]
        blobs = survey.workspace.git.blobs(name for each in batch for name in origins[each.path])
        lines = {name: set(map(squeezed, Source(data).text.split("\n"))) for name, data in blobs.items()}
        for lesson in batch:
            missing = absent.intersection(lesson.code)
            lost = {name: missing & lines[name] for name in origins[lesson.path] if name in lines}
            found.update(_verdict(survey, lesson, lost, len(lesson.code) - len(missing)))
    return found


def _origins(survey: Survey, lesson: Facts, standing: Standing) -> list[str]:
    """The files that the code may have come from and that have changed since, each as `COMMIT:path`."""
    history = survey.history
    versions = history.versions(lesson.path)
    if not versions:
        return []
    written = versions[0].commit
    cited = [*standing.paths.values(), *(lapse.drift.was for lapse in standing.lapses), *standing.symbols.values()]
    beside = history.edits_in[written] if len(history.edits_in[written]) <= 2 * _MOST_FILES else []
    paths = dict.fromkeys([*cited, *(edit.path for edit in beside)])
    changed = [path for path in paths if _changed_since(survey, path, written) and is_source(path)]
    return [f"{written.id}:{path}" for path in changed if not is_foreign(path)][:_MOST_FILES]


def _changed_since(survey: Survey, path: str, commit: Commit) -> bool:
    edits = survey.history.edits.get(path)
    return bool(edits and edits[0].commit.age < commit.age)


def _verdict(survey: Survey, lesson: Facts, lost: dict[str, set[str]], held: int) -> Iterator[tuple[str, Evidence]]:
    gone = set().union(*lost.values())
    if len(gone) >= _FEWEST and len(gone) >= _MOSTLY * (len(gone) + held):
        origin = max(lost, key=lambda name: len(lost[name]))
        path, first = origin.partition(":")[2], min(lost[origin], key=lesson.code.__getitem__)
        latest = survey.history.edits[path][0].commit
        message = f"{len(gone)} of the solution's {len(gone) + held} lines of code are no longer in {path} or elsewhere"
        key = f"code in {path} -> reworked {zlib.crc32(''.join(sorted(gone)).encode(errors='replace')):08x}"
        when = (latest.id, latest.subject, latest.date.isoformat()) if latest.id else ()
        yield lesson.path, Evidence("reworked", message, key, first, lesson.code[first], None, path, *when)
