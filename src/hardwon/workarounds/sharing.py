"""Handing a workaround to the team: as a draft of a lesson, or as a proposal for the instruction file."""

from typing import Any, NamedTuple

from hardwon.documents import instructions, proposal
from hardwon.documents.markdown import code_block, code_span
from hardwon.workarounds.manage import find_workaround
from hardwon.workarounds.telling import TAG
from hardwon.workspace.changes import change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import plural
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace


class ProposedWorkaround(NamedTuple):
    id: str  # of the proposal
    path: str
    target: str
    diff: str  # of the target


def draft_from_workaround(workspace: Workspace, name: str) -> dict[str, Any]:
    """Its title is what teammates are forewarned with, and its symptom is how their failure finds it."""
    workaround = find_workaround(workspace, name)
    rule = workaround.rule
    failing, remedy = code_span(rule.failing.text), code_span(rule.remedy.text)
    cost = plural(workaround.conversations, "conversation")
    return {
        "title": rule.instruction,
        "problem_type": "workflow_issue",
        "module": "tooling",
        "severity": "low",
        "tags": [TAG],
        "symptoms": [workaround.error],
        "applies_when": [f"Running {failing}"],
        "problem": f"{failing} failed in {cost}:\n\n{code_block(workaround.error)}",
        "solution": f"Run {remedy}, then {failing} again." if rule.kind == "step" else f"Use {remedy} instead.",
        "verified": f"It got past the failure in {plural(workaround.worked, 'conversation')}, with no edit.",
    }


def propose_workaround(workspace: Workspace, name: str, *, dry_run: bool = False) -> ProposedWorkaround:
    """The instruction file changes only when a person approves the proposal."""
    workaround, target = find_workaround(workspace, name), instructions.instructions_path(workspace)
    instruction = workaround.rule.instruction
    with Transaction(workspace, WriteMode(dry_run=dry_run)) as transaction:
        text = workspace.read(target).text if workspace.exists(target) else ""
        if instruction in text:
            raise HardwonError("already has this workaround", path=target)
        edit = change_to(workspace, target, instructions.with_bullet(text, "Workarounds", f"- {instruction}."))
        rationale = f"This failure has cost {plural(workaround.conversations, 'conversation')}."
        filed = proposal.propose(workspace, "skill", edit, rationale, title=instruction)
        transaction.write([filed])
    return ProposedWorkaround(proposal.id_of(filed.path), filed.path, target, edit.diff())
