"""What the build metrics say about the planning gate."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hardwon.workspace.text import plural

_SILENT_SHARE = 0.8
_EPICS_TO_WEIGH = 10
_MANY_ROUNDS = 3


class Reading(NamedTuple):
    code: str
    text: str


def readings(gate: dict[str, Any], baseline: dict[str, Any]) -> Iterator[Reading]:
    if not gate["epics"]:
        yield Reading("no-gate", "Nothing to read yet: no epic has been through the gate.")
        return
    if not baseline["epics"]:
        yield Reading("no-baseline", "A baseline is needed: there is no epic from before the gate to compare with.")
    yield from _of_defects(gate, baseline)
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


def _of_defects(gate: dict[str, Any], baseline: dict[str, Any]) -> Iterator[Reading]:
    if defects := _Trend.of("downstream_defects", gate, baseline):
        silent, known = gate["without_questions"], gate["with_known_questions"]
        if defects.after < defects.before:
            yield Reading("gate-works", f"The planning gate catches real ambiguity: downstream defects {defects}.")
        elif known and silent / known >= _SILENT_SHARE:
            asked = f"{silent} of {plural(known, 'epic')} asked no question"
            yield Reading("no-questions", f"The planner does not ask: downstream defects {defects}, and {asked}.")
        else:
            yield Reading("inspect", f"Inspect the questions and the C7 rejections: downstream defects {defects}.")
    if spec := _Trend.of("reviewer_rejected_major_spec_defect", gate, baseline):
        if spec.after > spec.before:
            yield Reading("validate-per-spec", f"Keep validating per spec: spec defects {spec}.")
        else:
            so_far = "" if gate["epics"] >= _EPICS_TO_WEIGH else f" ({gate['epics']} so far)"
            yield Reading(
                "may-merge", f"Merging validation may be weighed from ten epics on{so_far}: spec defects {spec}."
            )
