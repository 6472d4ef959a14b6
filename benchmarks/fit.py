"""Refit the models that decide when hardwon speaks and what is a duplicate.

    python -m benchmarks.fit --clones DIR [--sets recall overlap]

It prints each model's new weights as source code, and three values of each figure: with the shipped weights, with the
new ones, and with weights fitted while the case's own repository was left out. Nothing is written but a cache.

A set is a file NAME.jsonl of cases like those of recall.jsonl or overlap.jsonl: give its folder with --cases and its
name with --sets. To try a feature, add it to the product's `Features` and give it the weight 0 in a model.
"""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from unittest import mock

import numpy as np

from benchmarks.dataset import Dataset, means
from benchmarks.samples import HOOK_LIMIT, REAL_LESSONS, TITLE_ALONE, Candidate, Sample, samples_of
from hardwon.analysis.logistic import LogisticModel
from hardwon.capture.duplicates import similarity
from hardwon.search import confidence

Models = Mapping[str, LogisticModel]
SHIPPED: Models = {
    **confidence.MODELS,
    "duplicate_lexical": similarity.LEXICAL_MODEL,
    "duplicate_semantic": similarity.SEMANTIC_MODEL,
}
_NOT_FITTED = {*confidence.FIXED_WEIGHTS, "shared_files"}
_SETS = ("recall", "plans", "reports", "overlap")
_L2_PENALTY = 0.02
_NEWTON_STEPS = 30
# The share of cases without an answer in which a model may speak. The noisiest group, usually a small sample, sets it.
FALSE_ALARMS = {
    "output_lexical": 0.05, "output_semantic": 0.035,
    "prose_lexical": 0.025, "prose_semantic": 0.025,
    "document_lexical": 0.07, "document_semantic": 0.07,
}  # fmt: skip
_MIN_GROUP = 40  # cases without an answer, for a group to be held to that share by itself
_DOUBTFUL_WEIGHT = 0.3
_REAL_LESSON_WEIGHT = 0.15  # they outnumber the labelled drafts, and a few of them are true duplicates
_DUPLICATE_ODDS = 1 / 3  # a missed duplicate costs a second file, and a false one only a question


def fit_all(samples: Sequence[Sample], false_alarms: Mapping[str, float] = FALSE_ALARMS) -> Models:
    """A model keeps its shipped weights unless it has both right and wrong candidates to learn from."""
    models = dict(SHIPPED)
    for name, shipped in SHIPPED.items():
        own = [sample for sample in samples if sample.model == name]
        rows = [each for sample in own for each in _instructive(sample)]
        counts = [_weight(sample) for sample in own for _ in _instructive(sample)]
        if len({each.is_right for each in rows}) == 2:
            model = _regression(shipped, [each.features for each in rows], [each.is_right for each in rows], counts)
            if name.startswith("duplicate"):  # so that a score passes HIGH at those odds
                model.bias += math.log(similarity.HIGH / (1 - similarity.HIGH) / _DUPLICATE_ODDS)
            else:
                model.bias -= _excess_log_odds(model, own, false_alarms[name])
            models[name] = LogisticModel(bias=round(model.bias, 2), **model.weights)
    return models


def _instructive(sample: Sample) -> list[Candidate]:
    """Exact matches are decided by rule. Of a query's right lessons only one need be found, and only near the top."""
    rows = sample.candidates
    if not sample.model.startswith("duplicate"):
        wanted = next((each for each in rows[:HOOK_LIMIT] if each.is_right), None)
        rows = [each for each in rows if each is wanted or not each.is_right]
    return [each for each in rows if not each.features.get("is_exact")]


def _weight(sample: Sample) -> float:
    if sample.group.endswith(REAL_LESSONS):
        return _REAL_LESSON_WEIGHT
    # A title cannot be held to the share of false alarms, but its labels do name every fair second choice.
    is_unanswered_title = TITLE_ALONE in sample.group and not sample.has_answer
    return _DOUBTFUL_WEIGHT if sample.is_doubtful and not is_unanswered_title else 1


def _regression(
    shipped: LogisticModel, rows: list[dict[str, float]], labels: list[bool], counts: list[float]
) -> LogisticModel:
    """Logistic regression with an L2 penalty, by Newton's method, on the features that `shipped` names."""
    fixed = LogisticModel(bias=0, **{name: value for name, value in shipped.weights.items() if name in _NOT_FITTED})
    names = [name for name in shipped.weights if name not in _NOT_FITTED]
    x = np.array([[1, *(row[name] for name in names)] for row in rows], dtype=float)
    offsets = np.array([fixed.log_odds(row) for row in rows])
    penalty = np.diag([1e-6] + [_L2_PENALTY] * len(names))
    weights = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = (1 + np.tanh((x @ weights + offsets) / 2)) / 2
        gradient = x.T @ ((predicted - labels) * counts) + penalty @ weights
        weights -= np.linalg.solve((x.T * predicted * (1 - predicted) * counts) @ x + penalty, gradient)
    bias, *rest = (round(float(weight), 2) for weight in weights)
    return LogisticModel(bias=bias, **dict(zip(names, rest, strict=True)), **fixed.weights)


def _excess_log_odds(model: LogisticModel, samples: Sequence[Sample], false_alarms: float) -> float:
    """How far the bias must fall for the model to speak in at most that share of the cases that have no answer.

    Each large group must keep to the share, so that easy ones, such as others' queries, cannot hide a noisy one.
    """
    groups = defaultdict(list)
    for sample in (each for each in samples if not each.has_answer and not each.is_doubtful):
        best = max((model.log_odds(each.features) for each in sample.candidates), default=-math.inf)
        groups[sample.group].append(best)
    held = [[*chain(*groups.values())], *(group for group in groups.values() if len(group) >= _MIN_GROUP)]
    highest = max((sorted(each)[-1 - int(false_alarms * len(each))] for each in held if each), default=-math.inf)
    threshold = math.log(confidence.CONFIDENT / (1 - confidence.CONFIDENT))
    return highest - threshold + 0.01 if math.isfinite(highest) else 0


def _outcomes(sample: Sample, models: Models) -> dict[str, bool]:
    """The figures that this sample counts towards."""
    if sample.model.startswith("duplicate"):
        return _duplicate_outcomes(sample, models)

    def confidence_of(features: dict[str, float], model: str) -> float:
        return confidence.confidence_of(confidence.Features(**features), models[model])

    given = [each for each in sample.candidates if confidence_of(each.features, sample.model) >= confidence.CONFIDENT]
    by_words = [confidence_of(each, sample.model.replace("semantic", "lexical")) for each in sample.lexical]
    if by_words and max(by_words) <= confidence.WORTH_EMBEDDING:
        given = []
    if sample.has_answer:
        return {"found": any(each.is_right for each in given[:HOOK_LIMIT])}
    return {"second_choices" if sample.is_doubtful else "false_alarms": bool(given)}


def _duplicate_outcomes(sample: Sample, models: Models) -> dict[str, bool]:
    def score(values: dict[str, float]) -> float:
        features = similarity.Features(*(values[name] for name in similarity.Features._fields))
        return similarity.score_of(features, semantic=sample.model == "duplicate_semantic")

    tried = {"LEXICAL_MODEL": models["duplicate_lexical"], "SEMANTIC_MODEL": models["duplicate_semantic"]}
    with mock.patch.multiple(similarity, **tried):
        scored = [(score(each.features), each.is_right) for each in sample.candidates]
    best, is_right = max(scored, default=(0, False))
    if sample.group.endswith(REAL_LESSONS):
        return {"false_alarms": best > similarity.HIGH}
    outcomes = {"precision": is_right} if best > similarity.HIGH else {}
    if sample.has_answer:
        outcomes["recall"] = best > similarity.HIGH and is_right
        outcomes["offered"] = any(right and value > similarity.MODERATE for value, right in scored)
    return outcomes


def figures(samples: Sequence[Sample], models_by_repo: Mapping[str, Models]) -> dict[str, float]:
    values = defaultdict(list)
    for sample in samples:
        for name, flag in _outcomes(sample, models_by_repo[sample.repos[0]]).items():
            values[f"{sample.model}: {sample.group}: {name}"].append(flag)
    return means(values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", metavar="NAME", help=f"(default: those there of {', '.join(_SETS)})")
    parser.add_argument("--json", action="store_true", help="print the weights and the figures as JSON")
    dataset, args = Dataset.from_command_line(parser)
    samples = [sample for name in args.sets or filter(dataset.has, _SETS) for sample in samples_of(dataset, name)]
    repos = {sample.repos[0] for sample in samples}
    if len(repos) < 2:
        parser.error("leaving a repository out needs cases from at least two")
    fitted = fit_all(samples)
    left_out = {repo: fit_all([each for each in samples if repo not in each.repos]) for repo in repos}
    columns = {
        "shipped": figures(samples, dict.fromkeys(repos, SHIPPED)),
        "refitted": figures(samples, dict.fromkeys(repos, fitted)),
        "left out": figures(samples, left_out),
    }
    changed = {name: model for name, model in fitted.items() if model is not SHIPPED[name]}
    if args.json:
        print(json.dumps({"models": {name: vars(model) for name, model in changed.items()}, "figures": columns}))
        return
    for name, model in changed.items():
        print(f"{name}: {model!r}")
    print(f"\n{'':66}", *(f"{heading:>9}" for heading in columns))
    for name in sorted({name for column in columns.values() for name in column}):
        print(f"{name:66}", *(f"{column.get(name, math.nan):9.3f}" for column in columns.values()))


if __name__ == "__main__":
    main()
