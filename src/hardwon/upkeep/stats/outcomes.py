"""What came of the things that hardwon said on this machine. It counts what was seen, and claims no cause."""

from collections import Counter
from typing import Any

from hardwon.search.feedback import VERDICTS, read_feedback
from hardwon.search.outcomes import read_outcomes
from hardwon.workspace.workspace import Workspace


def outcome_stats(workspace: Workspace) -> dict[str, Any]:
    """`by_lesson` has the same counts for each lesson that has any, the most helpful first."""
    outcomes, feedback = read_outcomes(workspace), read_feedback(workspace)
    given = [each for each in outcomes if each.what == "given"]
    happened = Counter((each.what, each.kind) for each in outcomes)
    verdicts = Counter(each.verdict for each in feedback)
    by_lesson: dict[str, dict[str, int]] = {}
    for lesson, name in [*((each.lesson, each.what) for each in outcomes), *(each[:2] for each in feedback)]:
        if lesson:
            counts = by_lesson.setdefault(lesson, dict.fromkeys(("given", "passed", "mended", *VERDICTS), 0))
            counts[name] = counts.get(name, 0) + 1
    return {
        "since": outcomes[0].ts if outcomes else None,
        "messages": dict(Counter(each.kind for each in given).most_common()),
        "characters": sum(each.characters for each in given),
        "conversations": len({each.conversation for each in given if each.conversation}),
        "failures": {"given": happened["given", "failure"], "passed": happened["passed", "failure"]},
        "findings": {"given": happened["given", "finding"], "mended": happened["mended", "finding"]},
        "feedback": {verdict: verdicts[verdict] for verdict in VERDICTS},
        "by_lesson": [{"lesson": lesson, **counts} for lesson, counts in sorted(by_lesson.items(), key=_helpfulness)],
    }


def _helpfulness(item: tuple[str, dict[str, int]]) -> tuple[int, int, str]:
    lesson, counts = item
    return -(counts["passed"] + counts["mended"] + counts["useful"]), -counts["given"], lesson
