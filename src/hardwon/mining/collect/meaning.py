"""Relevance judged by embeddings. The thresholds suit the default model; benchmarks/relevance.py measures them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hardwon.mining.collect.exemplars import EXEMPLARS
from hardwon.mining.collect.skills import GENERAL, Skill
from hardwon.search.vectors import Vectors

Embed = Callable[[Sequence[str]], Vectors]

_NEAREST = 3  # exemplars, whose mean is an item's closeness to their type
_TYPE_FLOOR, _TYPE_LEAD = 0.24, 0.04
_SKILL_CLEAR = 0.45
_SKILL_FLOOR, _SKILL_LEAD = 0.3, 0.1
_RUNNER_UP = 0.08
_ALSO_GENERAL = 0.35


def judge_by_meaning(embed: Embed, texts: Sequence[str], skills: Mapping[str, Skill]) -> list[list[str]]:
    vectors = embed(texts)
    types = {
        name: np.sort(vectors @ embed(sentences).T, axis=1)[:, -_NEAREST:].mean(axis=1)
        for name, sentences in EXEMPLARS.items()
    }
    own = [skill for skill in skills.values() if skill.path]
    described = vectors @ embed([f"{skill.name.replace('-', ' ')}: {skill.description}" for skill in own]).T
    return [
        _labels(
            {name: float(closeness[row]) for name, closeness in types.items()},
            {skill.name: float(closeness) for skill, closeness in zip(own, described[row], strict=True)},
        )
        for row in range(len(texts))
    ]


def _labels(types: dict[str, float], skills: dict[str, float]) -> list[str]:
    """An item must be closer to a type, or a skill, than to the everyday notes that stand for `general`."""
    general = types.pop(GENERAL)
    enough = min(_SKILL_CLEAR, max(_SKILL_FLOOR, general + _SKILL_LEAD))
    names = _best(types, max(_TYPE_FLOOR, general + _TYPE_LEAD)) + _best(skills, enough)
    return list(dict.fromkeys([*names, GENERAL] if general >= _ALSO_GENERAL or not names else names))


def _best(closeness: dict[str, float], enough: float) -> list[str]:
    enough = max(enough, max(closeness.values(), default=0) - _RUNNER_UP)
    return [name for name in sorted(closeness, key=lambda name: -closeness[name]) if closeness[name] >= enough]
