"""What recurs, as proposed additions to a skill. Nothing is applied."""

import re
import textwrap
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hardwon.analysis.secrets import redact
from hardwon.documents import instructions, markdown, proposal
from hardwon.documents.slug import kebab
from hardwon.mining.collect.collection import Collection
from hardwon.mining.collect.extract import blocks_of
from hardwon.mining.collect.groups import ItemGroup
from hardwon.mining.collect.skills import GENERAL
from hardwon.mining.model.interface import MalformedReplyError, Model, ModelError
from hardwon.mining.model.skills import draft_skill_edit
from hardwon.upkeep.proposals import pending_proposals
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.text import one_line, plural, shorten
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace

Priority = Literal["high", "medium", "low"]
DEFAULT_PROPOSAL_LIMIT = 5
_SECTION = "Lessons learned"
_LESSON_HEADINGS = re.compile(r"(?i)lessons|learnings|gotchas|pitfalls|common mistakes")
_COVERED_SIMILARITY = 0.8
_MAX_ADDITION_CHARACTERS = 2_000


@dataclass(frozen=True)
class SkillProposal:
    """`path` is the proposal's file, and `diff` is what approving it would do to `target`."""

    id: str
    path: str
    title: str
    target: str
    section: str
    text: str
    priority: Priority
    source_ids: list[str]
    validation: str
    diff: str


@dataclass(frozen=True)
class SkillProposals:
    """The new proposals, and counts of the other relevant groups.

    `covered` are in the target already, `waiting` were proposed before, and `left` are past the limit.
    """

    target: str
    proposals: list[SkillProposal]
    covered: int
    waiting: int
    left: int


class _Addition(NamedTuple):
    section: str
    text: str
    validation: str


def propose_edits(
    workspace: Workspace,
    collection: Collection,
    *,
    limit: int = DEFAULT_PROPOSAL_LIMIT,
    model: Model | None = None,
    dry_run: bool = False,
) -> SkillProposals:
    """One proposal for each group that is relevant to the collection's target, by priority. `limit` 0 gives all.

    Pending proposals count towards the limit, so that a second run changes nothing.
    """
    proposer = _Proposer(workspace, collection, model, WriteMode(dry_run))
    groups = _ranked(collection)
    made: list[SkillProposal] = []
    covered = earlier = 0
    for group in groups:
        if limit and len(made) + earlier >= limit:
            break
        if proposer.is_pending(group):
            earlier += 1
        elif addition := proposer.addition(group):
            made.append(proposer.file(group, addition))
        else:
            covered += 1
    return SkillProposals(proposer.target, made, covered, earlier, len(groups) - len(made) - covered - earlier)


def _priority(group: ItemGroup) -> Priority:
    return "high" if group.learned > 2 else "medium" if group.learned == 2 else "low"


def _ranked(collection: Collection) -> list[ItemGroup]:
    """By priority, and within one by closeness to the skill. Open issues come last."""
    groups, embed = collection.for_target, collection.embed
    description = collection.skills[collection.target].description
    closeness = (
        embed([group.lead.comparable_text for group in groups]) @ embed([description])[0]
        if embed
        else [0] * len(groups)
    )
    ranked = sorted(zip(groups, closeness, strict=True), key=lambda each: (-min(each[0].learned, 3), -each[1]))
    return [group for group, _ in ranked]


class _Proposer:
    def __init__(self, workspace: Workspace, collection: Collection, model: Model | None, mode: WriteMode) -> None:
        self._workspace, self._model, self._mode = workspace, model, mode
        self.target = _target_file(workspace, collection)
        self._before: Source | None = change_to(workspace, self.target, "").before
        self._text = self._before.text if self._before else ""
        self._words = kebab(self._text)
        self._embed = collection.embed
        self._blocks = [
            one_line(markdown.plain(block.text)) for block in blocks_of(self._text) if block.shape != "code"
        ]
        self._pending = [each for each in pending_proposals(workspace) if each.proposal.target == self.target]

    def is_pending(self, group: ItemGroup) -> bool:
        titles = {one_line(item.title) for item in group.items}
        return any(each.change and each.proposal.title in titles for each in self._pending)

    def addition(self, group: ItemGroup) -> _Addition | None:
        """What to add to the target for this group, or None if the target says it already."""
        if self._is_covered(group):
            return None
        if self._model:
            try:
                edit = draft_skill_edit(
                    self._model, self._text, "\n\n".join(each.content for each in group.items[::-1])
                )
            except ModelError as error:
                self._workspace.reporter.note(f"{error} (the item's own words are proposed instead)")
                self._model = self._model if isinstance(error, MalformedReplyError) else None
            else:
                section = edit.section.lstrip("# ")
                text = markdown.contained(edit.text, 3)
                return (
                    None if edit.covered else _Addition(section if kebab(section) else _SECTION, text, edit.validation)
                )
        headings = (each.text for each in markdown.Outline(self._text).headings if each.level > 1)
        return _Addition(next(filter(_LESSON_HEADINGS.search, headings), _SECTION), _bullet(group), "")

    def file(self, group: ItemGroup, addition: _Addition) -> SkillProposal:
        workspace, lead = self._workspace, group.lead
        section, text, validation = (redact(each, workspace.settings.allow)[0] for each in addition)
        validation = validation or f"Repeat the work of {lead.source} with the edit in place: this should not recur."
        edit = Change(self.target, self._before, instructions.with_bullet(self._text, section, text))
        priority = _priority(group)
        quoted = (
            f"- {each.id}, `{each.source}`: {markdown.escape(each.headline.replace('`', ''))}"
            for each in group.items[:-11:-1]
        )
        rationale = (
            f"- **Section:** {section}\n- **Priority:** {priority}, from {plural(group.times, 'source')}\n"
            f"- **Source ids:** {', '.join(group.ids)}\n- **How to validate:** {validation}\n\n"
            "What the sources say, latest first:\n\n" + "\n".join(quoted)
        )
        with Transaction(workspace, self._mode) as transaction:
            sources = [f"{item.source}:{item.line}" for item in group.items]
            filed = proposal.propose(workspace, "skill", edit, rationale, sources, title=lead.title)
            stale = [each.proposal.path for each in self._pending if each.proposal.title == lead.title]
            gone = [change_to(workspace, path, None) for path in stale if path != filed.path]
            transaction.write([filed, *gone])
        name = proposal.id_of(filed.path)
        return SkillProposal(
            name, filed.path, lead.title, self.target, section, text, priority, group.ids, validation, edit.diff()
        )

    def _is_covered(self, group: ItemGroup) -> bool:
        if any(kebab(item.body) in self._words for item in group.items if len(kebab(item.body)) > 15):
            return True
        if not (self._embed and self._blocks):
            return False
        return bool(
            (self._embed(self._blocks) @ self._embed([group.lead.comparable_text]).T).max() >= _COVERED_SIMILARITY
        )


def _target_file(workspace: Workspace, collection: Collection) -> str:
    if not collection.target:
        raise HardwonError("proposals need a target", fix=f"Give --target one of {', '.join(collection.skills)}.")
    path = collection.skills[collection.target].path or instructions.instructions_path(workspace)
    if not collection.skills[collection.target].path and collection.target != GENERAL:
        workspace.reporter.note(f"this repository has no skill {collection.target}, so the proposals are for {path}")
    if instructions.is_personal(workspace, path):
        raise HardwonError("is among an agent's personal files, which hardwon never writes", path=path)
    return path


def _bullet(group: ItemGroup) -> str:
    first, _, rest = markdown.contained(shorten(group.lead.content, _MAX_ADDITION_CHARACTERS), 3).partition("\n")
    return f"- {first}\n{textwrap.indent(rest, '  ')}".rstrip()
