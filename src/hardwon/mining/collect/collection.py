"""What handoffs and memories have learned: every item, its relevance, and what recurs."""

import datetime
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.analysis.file_kinds import module_of
from hardwon.documents.fields import SECTION_KEYS
from hardwon.documents.headings import role_of
from hardwon.documents.slug import kebab
from hardwon.mining.collect.groups import ItemGroup, group_items
from hardwon.mining.collect.items import Embed, LearningItem, item_named, read_items
from hardwon.mining.collect.relevance import Relevance, judge_relevance
from hardwon.mining.collect.skills import Skill, find_skills
from hardwon.mining.collect.sources import KINDS, find_sources, parse_since
from hardwon.mining.model.interface import Model
from hardwon.search import VectorCache, load_embedder
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.json_value import json_fields
from hardwon.workspace.text import did_you_mean
from hardwon.workspace.workspace import Workspace

_TYPES = {
    "defect-pattern": "best_practice",
    "workflow-improvement": "workflow_issue",
    "tool-behavior": "developer_experience",
    "framework-observation": "developer_experience",
    "architecture-decision": "architecture_pattern",
}
_LABELLED_BULLET = re.compile(
    r"(?:[-*+] +)?(?:\*\*)?(?P<label>[^\W\d][\w '-]{1,30}?)(?::\*\*|\*\*:|:) +(?P<text>.*)", re.DOTALL
)
_LABELS = {
    "bug": "problem",
    "finding": "problem",
    "impact": "problem",
    "consequence": "problem",
    "symptoms": "problem",
    "rationale": "cause",
    "alternatives": "tried",
    "lesson": "prevention",
}


@dataclass(frozen=True)
class Collection:
    """`sources` counts the files read. Every item is in one of `groups`, of which the most repeated come first."""

    target: str
    sources: dict[str, int]
    since: int | None
    items: list[LearningItem]
    relevance: dict[str, Relevance]
    groups: list[ItemGroup]
    skills: dict[str, Skill]
    embed: Embed | None

    @property
    def skill_counts(self) -> dict[str, int]:
        return dict(Counter(name for each in self.relevance.values() for name in each.skills).most_common())

    @property
    def judges(self) -> dict[str, int]:
        """How many items each one judged."""
        return dict(Counter(each.judged_by for each in self.relevance.values()).most_common())

    @property
    def recurring(self) -> list[ItemGroup]:
        return [group for group in self.groups if group.times > 1]

    @property
    def for_target(self) -> list[ItemGroup]:
        """The groups of which half or more is relevant to the target. With no target, all of them."""
        return [
            group
            for group in self.groups
            if not self.target
            or 2 * sum(self.target in self.relevance[item.id].skills for item in group.items) >= len(group.items)
        ]

    def header(self) -> dict[str, Any]:
        target = self.target or "all"
        return {
            "run_slug": f"{kebab(target)}-{datetime.date.today():%Y%m%d}",
            "target": target,
            "sources": self.sources,
            "since": self.since,
            "total_items": len(self.items),
            "skill_types_detected": list(self.skill_counts),
            "judged_by": self.judges,
        }

    def to_dict(self) -> dict[str, Any]:
        """What `collect --json` prints."""
        times = {item.id: group.times for group in self.groups for item in group.items}
        items = [
            self.record(item)
            | {"line": item.line, "times": times[item.id], "judged_by": self.relevance[item.id].judged_by}
            for item in self.items
        ]
        return self.header() | {
            "skills": [json_fields(skill) | {"path": skill.path or None} for skill in self.skills.values()],
            "recurring": self.recurring,
            "items": items,
        }

    def record(self, item: LearningItem) -> dict[str, Any]:
        return {
            "id": item.id,
            "source": item.source,
            "section": item.section,
            "category": item.category,
            "skill_relevance": self.relevance[item.id].skills,
            "content": item.content,
        }


def collect_learnings(
    workspace: Workspace,
    *,
    since: int | str | None = None,
    sources: Sequence[str] = (),
    target: str = "",
    labels: Any = None,
    model: Model | None = None,
    anywhere: bool = False,
) -> Collection:
    """Nothing is written. `labels` maps item ids to skills. Only with `anywhere` may `sources` be outside the root."""
    first = parse_since(since)
    skills = find_skills(workspace)
    target = _target(workspace, target, skills)
    files = find_sources(workspace, sources, first, anywhere=anywhere)
    items = read_items(workspace, files, were_named=bool(sources))
    embedder = load_embedder(workspace.reporter) if items else None
    embed = VectorCache(embedder, workspace.reporter).embed if embedder else None
    groups = group_items(items, embed)
    relevance = judge_relevance(workspace, items, skills, labels, model, embed)
    for group in groups:  # an agent sees only each group's lead, so its label stands for the unlabelled members
        if (label := relevance[group.lead.id]).judged_by == "agent":
            relevance |= {name: label for name in group.ids if relevance[name].judged_by != "agent"}
    return Collection(
        target=target,
        sources={kind: sum(file.kind == kind for file in files) for kind in KINDS},
        since=first,
        items=items,
        relevance=relevance,
        groups=groups,
        skills=skills,
        embed=embed,
    )


def _target(workspace: Workspace, typed: str, skills: dict[str, Skill]) -> str:
    """A skill's name, from that or from the path of its file or folder."""
    if not typed or typed in skills:
        return typed
    path = workspace.relative(typed)
    for skill in skills.values():
        if skill.path and path in (skill.path, posixpath.dirname(skill.path)):
            return skill.name
    fix = did_you_mean(typed, skills) or f"The skills are {', '.join(skills)}."
    raise HardwonError(f"no skill is called {typed!r}", fix=fix)


def draft_from_item(workspace: Workspace, collection: Collection, item_id: str) -> dict[str, Any]:
    """A mapping that `capture` takes. It cites every source that says the same.

    If the item names no problem, the place where it was noted serves as the context.
    """
    item = item_named(collection.items, item_id)
    group = next(group for group in collection.groups if item in group.items)
    mentioned = re.findall(r"`([\w.][\w./@-]{0,200}\.\w+)(?::[\d-]+)?`", item.content)
    files = [path for path in dict.fromkeys(mentioned) if workspace.exists(path)]
    parts = _parts(item.body)
    again = f" It is in {len(group.sources)} sources in all." if group.times > 1 else ""
    draft = {
        "title": item.title,
        "problem_type": _TYPES[item.category],
        "module": module_of(files),
        **parts,
        "problem": parts["problem"] or f"Noted in `{item.source}`, under {item.section or 'its title'}.{again}",
        "files": files,
        "related": [f"`{source}`" for source in group.sources],
    }
    return {key: value for key, value in draft.items() if value}


def _parts(body: str) -> dict[str, str]:
    """Bullets such as `**Rationale**: ...` go where their label says; the rest is the guidance."""
    parts: dict[str, list[str]] = {name: [] for name in SECTION_KEYS}
    for piece in re.split(r"\n(?=[-*+] )", body) if "```" not in body else [body]:
        labelled = _LABELLED_BULLET.fullmatch(piece)
        label = labelled["label"].lower() if labelled else ""
        role = _LABELS.get(label.partition(" ")[0]) or role_of(label) or ""
        part = _LABELS.get(role, role)
        if labelled and part in parts and (label != "impact" or not parts["solution"]):
            parts[part].append(labelled["text"])
        else:
            parts["solution"].append(piece)
    return {name: "\n\n".join(pieces).replace("\n\n- ", "\n- ") for name, pieces in parts.items()}
