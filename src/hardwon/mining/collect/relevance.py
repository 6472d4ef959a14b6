"""Who says which skills an item could improve: the agent, else the model, else embeddings, else nobody."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple

from hardwon.documents import yaml_text
from hardwon.documents.slug import kebab
from hardwon.mining.collect.items import Item, item_named
from hardwon.mining.collect.meaning import Embed, judge_by_meaning
from hardwon.mining.collect.skills import GENERAL, Skill
from hardwon.mining.model.interface import Model
from hardwon.mining.model.relevance import classify
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.limits import MB, QUERY_BYTES
from hardwon.workspace.source import Source
from hardwon.workspace.text import did_you_mean, plural
from hardwon.workspace.workspace import Workspace

_LABELS_FORM = 'Write them as {"L001": ["test-audit"], "L002": ["general"]}.'


class Relevance(NamedTuple):
    """`judged_by` is `agent`, `model`, `embeddings` or `none`."""

    skills: list[str]
    judged_by: str


def judge(
    workspace: Workspace,
    items: Sequence[Item],
    skills: Mapping[str, Skill],
    labels: Any,
    model: Model | None,
    embed: Embed | None,
) -> dict[str, Relevance]:
    """By item id. Each judge is asked only about what those before it left."""
    found = {name: Relevance(given, "agent") for name, given in _handed_back(labels, items, skills).items()}
    if model and (left := [item for item in items if item.id not in found]):
        descriptions = {name: skill.description for name, skill in skills.items()}
        answers = classify(model, [item.text for item in left], descriptions)
        found |= {each.id: Relevance(answers[each.text] or [GENERAL], "model") for each in left if each.text in answers}
    if embed and (left := [item for item in items if item.id not in found]):
        closest = judge_by_meaning(embed, [item.gist for item in left], skills)
        found |= {item.id: Relevance(names, "embeddings") for item, names in zip(left, closest, strict=True)}
    if unjudged := len(items) - len(found):
        workspace.reporter.note(
            f"with no model and no embeddings to judge relevance, {plural(unjudged, 'item')} fell back to general"
        )
    return {item.id: found.get(item.id) or Relevance([GENERAL], "none") for item in items}


def read_labels(file: BinaryIO) -> Any:
    """What a file of JSON or YAML holds."""
    name = str(getattr(file, "name", "the labels"))
    data = file.read(QUERY_BYTES + 1)
    if len(data) > QUERY_BYTES:
        raise HardwonError(f"is over the limit of {QUERY_BYTES // MB} MB", path=name)
    text = Source(data).text
    fenced = re.fullmatch(r"(?s)```\w*\n(.*)```", text.strip())  # as a chat gives it
    try:
        return yaml_text.load(f"\n{fenced[1]}" if fenced else text) or {}
    except HardwonError as error:
        raise error.at(name) from None


def _handed_back(labels: Any, items: Sequence[Item], skills: Mapping[str, Skill]) -> dict[str, list[str]]:
    """A mapping of ids to skills, or the collection's own `items` with their `skill_relevance` edited."""
    if isinstance(labels, Mapping) and "items" in labels:
        labels = labels["items"]
    if isinstance(labels, list) and all(isinstance(each, Mapping) for each in labels):
        labels = {yaml_text.as_text(each.get("id")): each.get("skill_relevance") for each in labels}
    if not isinstance(labels, Mapping | None):
        raise HardwonError("the labels are not a mapping of item ids to skills", fix=_LABELS_FORM)
    found = {
        item_named(items, str(name)).id: [kebab(each) or each for each in yaml_text.as_list(given)]
        for name, given in (labels or {}).items()
    }
    for name, given in found.items():
        if unknown := next((each for each in given if each not in skills), ""):
            fix = did_you_mean(unknown, skills) or f"The skills are {', '.join(skills)}."
            raise HardwonError(f"the label {unknown!r} of {name} is not a skill", fix=fix)
    return {name: list(dict.fromkeys(given)) or [GENERAL] for name, given in found.items()}
