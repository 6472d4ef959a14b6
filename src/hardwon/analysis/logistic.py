"""A logistic model whose features and weights have names. `benchmarks/fit.py` fits the weights."""

import math
from collections.abc import Mapping


class LogisticModel:
    """`LogisticModel(bias=-2, size=1.5).probability({"size": 3})`. A feature without a weight counts for nothing."""

    def __init__(self, *, bias: float, **weights: float) -> None:
        self.bias = bias
        self.weights = weights

    def contributions(self, features: Mapping[str, float]) -> dict[str, float]:
        """What each feature adds to the log-odds. A weight whose feature is missing raises `KeyError`."""
        return {name: weight * features[name] for name, weight in self.weights.items()}

    def log_odds(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(self.contributions(features).values())

    def probability(self, features: Mapping[str, float]) -> float:
        return sigmoid(self.log_odds(features))

    def __repr__(self) -> str:
        """Source code, so that a fitted model can be pasted in."""
        weights = (f"{name}={weight:g}" for name, weight in {"bias": self.bias, **self.weights}.items())
        return f"LogisticModel({', '.join(weights)})"


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2  # unlike the form with `exp`, this cannot overflow
