"""Relevance judged by embeddings. The thresholds suit the default model; benchmarks/relevance.py measures them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hardwon.mining.collect.exemplars import EXEMPLARS
from hardwon.mining.collect.skills import GENERAL, Skill
from hardwon.search import Vectors

Embed = Callable[[Sequence[str]], Vectors]

_OF_A_TYPE = 0.4
_OF_THE_BEST = 0.6  # a type that scores less than this share of the best is only its echo
_NEAREST = 3  # exemplars, whose mean is an item's closeness to everyday notes
_SKILL_CLEAR = 0.45
_SKILL_FLOOR, _SKILL_LEAD = 0.3, 0.1
_RUNNER_UP = 0.08


def judge_by_meaning(embed: Embed, texts: Sequence[str], skills: Mapping[str, Skill]) -> list[list[str]]:
    """For each text, the specific types, then the repository's skills, then `general`."""
    vectors = embed(texts)
    return [
        list(dict.fromkeys(sorted([*types, *own], key=lambda name: name == GENERAL))) or [GENERAL]
        for types, own in zip(_types(embed, vectors), _own_skills(embed, vectors, skills), strict=True)
    ]


def _types(embed: Embed, vectors: Vectors) -> list[list[str]]:
    """A ridge regression on the exemplars, which unlike plain closeness ignores what all notes on software share."""
    known = embed([sentence for sentences in EXEMPLARS.values() for sentence in sentences])
    answers = np.repeat(np.eye(len(EXEMPLARS)), [len(sentences) for sentences in EXEMPLARS.values()], axis=0)
    scores = vectors @ (known.T @ np.linalg.solve(known @ known.T + np.eye(len(known)), answers))
    floors = np.maximum(_OF_A_TYPE, _OF_THE_BEST * scores.max(axis=1))
    return [
        [name for name, score in zip(EXEMPLARS, row, strict=True) if score >= floor]
        for row, floor in zip(scores, floors, strict=True)
    ]


def _own_skills(embed: Embed, vectors: Vectors, skills: Mapping[str, Skill]) -> list[list[str]]:
    """An item must be close to a description, or clearly closer to it than to everyday notes."""
    own = [skill for skill in skills.values() if skill.path]
    described = vectors @ embed([f"{skill.name.replace('-', ' ')}: {skill.description}" for skill in own]).T
    everyday = np.sort(vectors @ embed(EXEMPLARS[GENERAL]).T, axis=1)[:, -_NEAREST:].mean(axis=1)
    floors = np.clip(everyday + _SKILL_LEAD, _SKILL_FLOOR, _SKILL_CLEAR)
    return [
        [own[at].name for at in np.argsort(-row) if row[at] >= max(floor, row.max() - _RUNNER_UP)]
        for row, floor in zip(described, floors, strict=True)
    ]
