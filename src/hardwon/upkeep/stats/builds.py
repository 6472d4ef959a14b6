"""Specture's build metrics: a row for each epic, and the epics with the planning gate against those before it."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from hardwon.documents.json_lines import read_lines
from hardwon.documents.locations import SPECTURE_LOGS
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import to_json
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

METRICS = f"{SPECTURE_LOGS}/build-metrics.jsonl"

_DOWNSTREAM = ("needs_context_spec", "iteration_cap_spec", "blocked_spec")
_COUNTS = (
    "specs", "open_questions", "c7_rejections", *_DOWNSTREAM, "reviewer_rejected_major_spec_defect", "gate_rounds",
    "planner_redispatch_after_approved",
)  # fmt: skip
_AVERAGED = (*_COUNTS, "questions", "downstream_defects", "tokens")
_MAX_NUMBER = 1e15

_NO_QUESTIONS_SHARE = 0.8
_MIN_EPICS_TO_COMPARE = 10
_MANY_ROUNDS = 3


def build_stats(workspace: Workspace, last: int | None = None) -> dict[str, Any] | None:
    """None where there is no such file. `last` keeps that many epics from its end, and never cuts the baseline."""
    if last is not None and last < 1:
        raise HardwonError(f"last is {last}", fix="It must be 1 or more.")
    if not workspace.exists(METRICS):
        return None
    records, malformed = [], []
    for number, record in read_lines(workspace, METRICS):
        if record and record.get("kind") == "compliance":
            continue
        if problem := "not a JSON object" if record is None else _problem_with(record):
            malformed.append(number)
            workspace.reporter.note(f"{METRICS}:{number}: {problem}, so the line is skipped")
        elif record:
            records.append(record)
    rows = _rows(records)
    epics = rows[-last:] if last else rows
    gate = _summary([row for row in epics if row["source"] == "gate"])
    baseline = _summary([row for row in rows if row["source"] == "baseline"])
    return {
        "path": METRICS,
        "total_epics": len(records),
        "epics": epics,
        "gate": gate,
        "baseline": baseline,
        "readings": to_json(list(readings(gate, baseline))),
        "malformed_lines": malformed,
    }


def _problem_with(record: dict[str, Any]) -> str:
    if not isinstance(record.get("epic"), str | int | float) or record["epic"] == "":
        return "it names no epic"
    unusable = (name for name in _COUNTS if record.get(name) not in (None, "") and _number(record[name]) is None)
    return next((f"{name} is not a number" for name in unusable), "")


def _rows(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A review's questions were asked for its whole batch, though only some of the batch's lines may carry them."""
    reviews: dict[str, float] = {}
    for record in records:
        if (batch := _batch(record)) and (asked := _number(record.get("review_questions"))) is not None:
            reviews.setdefault(batch, asked)
    return [_row(record, reviews.get(_batch(record))) for record in records]


def _batch(record: dict[str, Any]) -> str:
    return str(record.get("batch_id") or "").strip()


def _row(record: dict[str, Any], review_questions: float | None) -> dict[str, Any]:
    counts = {name: _number(record.get(name)) for name in _COUNTS}
    tokens = record["tokens"] if isinstance(record.get("tokens"), dict) else {}
    return {
        "ts": str(record.get("ts") or ""),
        "epic": str(record["epic"]),
        "source": "baseline" if record.get("source") == "baseline" else "gate",
        "outcome": str(record.get("outcome") or ""),
        **counts,
        "review_questions": review_questions,
        "questions": _total([counts["open_questions"], review_questions]),
        "downstream_defects": _total(counts[name] for name in _DOWNSTREAM),
        "tokens": _total(_number(tokens.get(name)) for name in ("input", "output")),
    }


def _summary(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "epics": len(rows),
        "means": {name: _mean([row[name] for row in rows if row[name] is not None]) for name in _AVERAGED},
        "with_known_questions": sum(row["questions"] is not None for row in rows),
        "without_questions": sum(row["questions"] == 0 for row in rows),
        "redispatches": sum(row["planner_redispatch_after_approved"] or 0 for row in rows),
    }


def _number(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,15}", value.strip()):
        return int(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _MAX_NUMBER
    return value if is_number else None


def _total(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def _mean(values: list[float]) -> float | None:
    """To two decimals, with a half rounded up as people do: `round` would make 0.125 into 0.12."""
    if not values:
        return None
    return float((Decimal(str(sum(values))) / len(values)).quantize(Decimal("0.01"), ROUND_HALF_UP))


class Reading(NamedTuple):
    """One conclusion that the metrics allow about the planning gate."""

    code: str
    text: str


def readings(gate: dict[str, Any], baseline: dict[str, Any]) -> Iterator[Reading]:
    if not gate["epics"]:
        yield Reading("no-gate", "Nothing to read yet: no epic has been through the gate.")
        return
    if not baseline["epics"]:
        yield Reading("no-baseline", "A baseline is needed: there is no epic from before the gate to compare with.")
    yield from _defect_readings(gate, baseline)
    means = gate["means"]
    if (means["c7_rejections"] or 0) >= 1:
        yield Reading(
            "wrong-citations",
            f"The planner cites sources wrongly: {means['c7_rejections']:.2f} C7 rejections per epic.",
        )
    if (means["gate_rounds"] or 0) >= _MANY_ROUNDS:
        yield Reading(
            "many-rounds", f"Review the validator's criteria: {means['gate_rounds']:.2f} gate rounds per epic."
        )
    if gate["redispatches"]:
        count = plural(gate["redispatches"], "re-dispatch", "re-dispatches")
        yield Reading("plans-reopened", f"Approved plans are being reopened: {count} after approval.")
    if (tokens := _Trend.of("tokens", gate, baseline)) and tokens.after > tokens.before:
        yield Reading("token-cost", f"Weigh the cost: tokens {tokens}.")


class _Trend(NamedTuple):
    before: float
    after: float

    @classmethod
    def of(cls, name: str, gate: dict[str, Any], baseline: dict[str, Any]) -> "_Trend | None":
        before, after = baseline["means"][name], gate["means"][name]
        return None if before is None or after is None else cls(before, after)

    def __str__(self) -> str:
        if self.before == self.after:
            return f"stayed at {self.after:,.2f} per epic"
        return f"{'rose' if self.after > self.before else 'fell'} from {self.before:,.2f} to {self.after:,.2f} per epic"


def _defect_readings(gate: dict[str, Any], baseline: dict[str, Any]) -> Iterator[Reading]:
    if defects := _Trend.of("downstream_defects", gate, baseline):
        silent, known = gate["without_questions"], gate["with_known_questions"]
        if defects.after < defects.before:
            yield Reading("gate-works", f"The planning gate catches real ambiguity: downstream defects {defects}.")
        elif known and silent / known >= _NO_QUESTIONS_SHARE:
            asked = f"{silent} of {plural(known, 'epic')} asked no question"
            yield Reading("no-questions", f"The planner does not ask: downstream defects {defects}, and {asked}.")
        else:
            yield Reading("inspect", f"Inspect the questions and the C7 rejections: downstream defects {defects}.")
    if spec := _Trend.of("reviewer_rejected_major_spec_defect", gate, baseline):
        if spec.after > spec.before:
            yield Reading("validate-per-spec", f"Keep validating per spec: spec defects {spec}.")
        else:
            so_far = "" if gate["epics"] >= _MIN_EPICS_TO_COMPARE else f" ({gate['epics']} so far)"
            yield Reading(
                "may-merge", f"Merging validation may be weighed from ten epics on{so_far}: spec defects {spec}."
            )
