"""Specture's build metrics: a row for each epic, and the epics with the planning gate against those before it."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from hardwon.documents.json_lines import read_lines
from hardwon.documents.locations import SPECTURE_LOGS
from hardwon.upkeep.stats.readings import readings
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

METRICS = f"{SPECTURE_LOGS}/build-metrics.jsonl"

_DOWNSTREAM = ("needs_context_spec", "iteration_cap_spec", "blocked_spec")
_COUNTS = (
    "specs", "open_questions", "c7_rejections", *_DOWNSTREAM, "reviewer_rejected_major_spec_defect", "gate_rounds",
    "planner_redispatch_after_approved",
)  # fmt: skip
_AVERAGED = (*_COUNTS, "questions", "downstream_defects", "tokens")
_LARGEST = 1e15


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
        if fault := "not a JSON object" if record is None else _fault_of(record):
            malformed.append(number)
            workspace.reporter.note(f"{METRICS}:{number}: {fault}, so the line is skipped")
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
        "readings": [reading._asdict() for reading in readings(gate, baseline)],
        "malformed_lines": malformed,
    }


def _fault_of(record: dict[str, Any]) -> str:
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
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST
    return value if is_number else None


def _total(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def _mean(values: list[float]) -> float | None:
    """To two decimals, with a half rounded up as people do: `round` would make 0.125 into 0.12."""
    if not values:
        return None
    return float((Decimal(str(sum(values))) / len(values)).quantize(Decimal("0.01"), ROUND_HALF_UP))
