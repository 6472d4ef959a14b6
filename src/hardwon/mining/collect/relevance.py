"""Which skills an item could improve: by the agent's labels, else by the model, else by embeddings."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from hardwon.documents import yaml_text
from hardwon.documents.slug import kebab
from hardwon.mining.collect.items import Embed, LearningItem, item_named
from hardwon.mining.collect.skills import EXEMPLARS, GENERAL, Skill
from hardwon.mining.model.interface import Model
from hardwon.mining.model.skills import classify
from hardwon.search import Vectors
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.limits import MB, QUERY_BYTES
from hardwon.workspace.source import Source
from hardwon.workspace.text import did_you_mean, plural
from hardwon.workspace.workspace import Workspace

_LABELS_HINT = 'Write them as {"L001": ["test-audit"], "L002": ["general"]}.'

# These thresholds suit the default embedding model. benchmarks/relevance.py measures them.
_MIN_TYPE_SCORE = 0.4
_MIN_SHARE_OF_BEST = 0.6  # a second type must score at least this share of the best type's score
_NEAREST_EXEMPLARS = 3  # their mean similarity says how close an item is to general notes
_SKILL_CEILING = 0.45
_SKILL_FLOOR, _SKILL_MARGIN = 0.3, 0.1
_MAX_GAP_TO_BEST = 0.08


class Relevance(NamedTuple):
    """`judged_by` is `agent`, `model`, `embeddings` or `none`."""

    skills: list[str]
    judged_by: str


def judge_relevance(
    workspace: Workspace,
    items: Sequence[LearningItem],
    skills: Mapping[str, Skill],
    labels: Any,
    model: Model | None,
    embed: Embed | None,
) -> dict[str, Relevance]:
    """The relevance by item id. Each method is used only for the items that those before it left open."""
    found = {name: Relevance(given, "agent") for name, given in _parse_labels(labels, items, skills).items()}
    if model and (left := [item for item in items if item.id not in found]):
        descriptions = {name: skill.description for name, skill in skills.items()}
        answers = classify(model, [item.text for item in left], descriptions)
        found |= {each.id: Relevance(answers[each.text] or [GENERAL], "model") for each in left if each.text in answers}
    if embed and (left := [item for item in items if item.id not in found]):
        closest = _judge_by_embeddings(embed, [item.comparable_text for item in left], skills)
        found |= {item.id: Relevance(names, "embeddings") for item, names in zip(left, closest, strict=True)}
    if unjudged := len(items) - len(found):
        workspace.reporter.note(
            f"with no model and no embeddings to judge relevance, {plural(unjudged, 'item')} fell back to general"
        )
    return {item.id: found.get(item.id) or Relevance([GENERAL], "none") for item in items}


def read_labels(file: BinaryIO) -> Any:
    """The labels in a JSON or YAML file, not yet validated."""
    name = str(getattr(file, "name", "the labels"))
    data = file.read(QUERY_BYTES + 1)
    if len(data) > QUERY_BYTES:
        raise HardwonError(f"is over the limit of {QUERY_BYTES // MB} MB", path=name)
    text = Source(data).text
    fenced = re.fullmatch(r"(?s)```\w*\n(.*)```", text.strip())  # as copied from a chat
    try:
        return yaml_text.load(f"\n{fenced[1]}" if fenced else text) or {}
    except HardwonError as error:
        raise error.at(name) from None


def _parse_labels(labels: Any, items: Sequence[LearningItem], skills: Mapping[str, Skill]) -> dict[str, list[str]]:
    """A mapping of ids to skills, or the collection's own `items` with their `skill_relevance` edited."""
    if isinstance(labels, Mapping) and "items" in labels:
        labels = labels["items"]
    if isinstance(labels, list) and all(isinstance(each, Mapping) for each in labels):
        labels = {yaml_text.as_text(each.get("id")): each.get("skill_relevance") for each in labels}
    if not isinstance(labels, Mapping | None):
        raise HardwonError("the labels are not a mapping of item ids to skills", fix=_LABELS_HINT)
    found = {
        item_named(items, str(name)).id: [kebab(each) or each for each in yaml_text.as_list(given)]
        for name, given in (labels or {}).items()
    }
    for name, given in found.items():
        if unknown := next((each for each in given if each not in skills), ""):
            fix = did_you_mean(unknown, skills) or f"The skills are {', '.join(skills)}."
            raise HardwonError(f"the label {unknown!r} of {name} is not a skill", fix=fix)
    return {name: list(dict.fromkeys(given)) or [GENERAL] for name, given in found.items()}


def _judge_by_embeddings(embed: Embed, texts: Sequence[str], skills: Mapping[str, Skill]) -> list[list[str]]:
    """For each text, the specific types, then the repository's skills, then `general`."""
    vectors = embed(texts)
    return [
        list(dict.fromkeys(sorted([*types, *own], key=lambda name: name == GENERAL))) or [GENERAL]
        for types, own in zip(_types(embed, vectors), _own_skills(embed, vectors, skills), strict=True)
    ]


def _types(embed: Embed, vectors: Vectors) -> list[list[str]]:
    """The built-in types, by ridge regression on the exemplars.

    Unlike plain similarity, it ignores what all notes on software have in common.
    """
    known = embed([sentence for sentences in EXEMPLARS.values() for sentence in sentences])
    answers = np.repeat(np.eye(len(EXEMPLARS)), [len(sentences) for sentences in EXEMPLARS.values()], axis=0)
    scores = vectors @ (known.T @ np.linalg.solve(known @ known.T + np.eye(len(known)), answers))
    floors = np.maximum(_MIN_TYPE_SCORE, _MIN_SHARE_OF_BEST * scores.max(axis=1))
    return [
        [name for name, score in zip(EXEMPLARS, row, strict=True) if score >= floor]
        for row, floor in zip(scores, floors, strict=True)
    ]


def _own_skills(embed: Embed, vectors: Vectors, skills: Mapping[str, Skill]) -> list[list[str]]:
    """An item must be close to a description, or clearly closer to it than to everyday notes."""
    own = [skill for skill in skills.values() if skill.path]
    described = vectors @ embed([f"{skill.name.replace('-', ' ')}: {skill.description}" for skill in own]).T
    everyday = np.sort(vectors @ embed(EXEMPLARS[GENERAL]).T, axis=1)[:, -_NEAREST_EXEMPLARS:].mean(axis=1)
    floors = np.clip(everyday + _SKILL_MARGIN, _SKILL_FLOOR, _SKILL_CEILING)
    return [
        [own[at].name for at in np.argsort(-row) if row[at] >= max(floor, row.max() - _MAX_GAP_TO_BEST)]
        for row, floor in zip(described, floors, strict=True)
    ]
