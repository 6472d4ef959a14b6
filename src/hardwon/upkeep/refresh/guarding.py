"""Guards whose paths match nothing any more, as evidence."""

import re
from collections.abc import Iterator, Sequence

from hardwon.documents.lesson import Lesson
from hardwon.guards import unmatched_guards
from hardwon.upkeep.drift.survey import Survey
from hardwon.upkeep.refresh.results import Evidence


def idle_guards(survey: Survey, lessons: Sequence[Lesson]) -> Iterator[tuple[str, Evidence]]:
    """Each pattern of such a guard, with the lesson's path. Where its folder or file moved, so does the pattern."""
    guards = unmatched_guards(survey.workspace, lessons) if lessons else []
    idle = [(guard, glob) for guard in guards for glob in dict.fromkeys([*guard.paths, guard.test_file]) if glob]
    fixed = {glob: _fixed_part(glob) for _, glob in idle}
    homes = survey.moves.follow(fixed.values()) if idle else {}
    for guard, glob in idle:
        if glob.startswith("!") and fixed[glob] not in homes:
            continue
        new = glob.replace(fixed[glob], homes[fixed[glob]], 1) if fixed[glob] in homes else None
        message = f"a guard's path {glob} matches no file" + (f": the code moved to {new}" if new else "")
        yield guard.lesson, Evidence("guard", message, f"guard {glob} -> {new or 'gone'}", glob, guard.line, new)


def _fixed_part(glob: str) -> str:
    """The folders before a pattern's first wildcard, or the whole of a plain path."""
    plain = glob.lstrip("!").removeprefix("./").lstrip("/")
    wild = re.search(r"[*?\[{]", plain)
    return plain[: wild.start()].rpartition("/")[0] if wild else plain.rstrip("/")
